// Package source holds what the readers of IR and of MIR share: their options,
// their results and their errors.
package source

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/difftest/difftest/internal/prog"
)

// The limits on input. Below them, reading takes linear time and memory.
const (
	MaxBytes = 64 << 20
	MaxDepth = 256
)

// Options say how to read what a file leaves open.
type Options struct {
	// Release is the LLVM major version whose meaning the text has. Zero, or
	// one newer than we know, is the newest.
	Release int
	// Target is for functions that name no processor of their own. Zero is gfx900.
	Target prog.Target
	// Denormals and DenormalsF32 are the values of those attributes for IR functions that have none.
	Denormals, DenormalsF32 string
	// FromTool says that opt or llc printed the text, so that what looks malformed is only new to us.
	FromTool bool
	// Arena, if set, holds the functions that are read.
	Arena *prog.Arena
}

// WithDefaults returns the options with every field set.
func (o Options) WithDefaults() Options {
	o.Release = Known(o.Release)
	if o.Target.CPU == 0 {
		o.Target.CPU = prog.GFX900
	}
	if o.Target.Wave == 0 || !o.Target.Has(prog.Wave32) {
		o.Target = prog.DefaultTarget(o.Target.CPU)
	}
	if o.Arena == nil {
		o.Arena = new(prog.Arena)
	}
	return o
}

// Known returns the known release whose dialect stands in for release.
func Known(release int) int {
	if release == 0 {
		return prog.NewestRelease
	}
	return min(max(release, prog.OldestRelease), prog.NewestRelease)
}

// Entry is one function of a file. Exactly one of Func and Unsupported is set.
type Entry struct {
	Name        string
	Line        int
	Func        *prog.Func
	Unsupported *Problem
	// Text is the function as the file has it: a slice of the reader's input.
	Text []byte
	// OwnCPU is set if the function names its processor itself.
	OwnCPU bool
	// Guessed is set if the text observes nothing, so that Func observes its unread results.
	Guessed bool
}

// Problem is the reason why a well-formed function is outside the model.
type Problem struct { //nolint:errname // the file is not in error
	Line   int
	Reason string
}

func (p *Problem) Error() string { return fmt.Sprintf("line %d: %s", p.Line, p.Reason) }

// Error is a syntax error. Lines and columns count from 1.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// ErrorAt returns the syntax error at a byte offset of text.
func ErrorAt(file string, text []byte, offset int, message string) *Error {
	before := text[:min(offset, len(text))]
	return &Error{
		File:    file,
		Line:    1 + bytes.Count(before, []byte{'\n'}),
		Column:  1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
		Message: message,
	}
}
