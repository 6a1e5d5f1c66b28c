package syntax

import (
	"bytes"
	"errors"
	"regexp"
	"sort"

	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/syntax/source"
)

// maxReread bounds the bytes that are read again for the unknown words of one file.
const maxReread = 256 << 20

// newWord is how a flag or an attribute looks, and something must follow it.
var newWord = regexp.MustCompile(`^([a-z][a-z0-9_]*(?:\([^()]*\))?) +[\w%@<"{\[-]`)

// readIR is ir.Read for IR that may be newer than we are. If a line is well formed but for a word, that is taken for a
// new flag or attribute, and costs the function that has it.
func readIR(name string, text []byte, opts source.Options) ([]Entry, error) {
	entries, firstErr := ir.Read(name, text, opts)
	if firstErr == nil {
		return entries, nil
	}
	var unknown []Problem
	without := bytes.Clone(text)
	for err := firstErr; err != nil; entries, err = ir.Read(name, without, opts) {
		at, isSyntax := errors.AsType[*Error](err)
		if !isSyntax || len(unknown) > min(maxReread/len(text), 1000) {
			return nil, firstErr
		}
		if len(unknown) > 0 && unknown[len(unknown)-1].Line != at.Line {
			firstErr = err
		}
		before, rest := cutAt(without, at.Line, at.Column)
		match := newWord.FindSubmatch(rest)
		if match == nil || len(bytes.TrimSpace(before)) == 0 {
			return nil, firstErr
		}
		unknown = append(unknown, Problem{Line: at.Line, Reason: "the word " + string(match[1][:min(len(match[1]), 40)]) + " is not known here"})
		blank(match[1])
	}
	for i := range entries {
		e := &entries[i]
		start := cap(without) - cap(e.Text)
		e.Text = text[start : start+len(e.Text)]
		next := sort.Search(len(unknown), func(k int) bool { return unknown[k].Line >= e.Line })
		if next < len(unknown) && unknown[next].Line <= e.Line+bytes.Count(e.Text, []byte("\n")) {
			e.Func, e.Unsupported = nil, &unknown[next]
		}
	}
	return entries, nil
}

// cutAt returns the two parts of a line, before a column and from it on.
func cutAt(text []byte, number, column int) (before, rest []byte) {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			for at := range string(line) {
				if column--; column == 0 {
					return line[:at], line[at:]
				}
			}
			break
		}
	}
	return nil, nil
}

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}
