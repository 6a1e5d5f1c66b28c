// Package trial describes one comparison of whole programs: an IR function, what became of it, and how to launch it.
package trial

import (
	"fmt"
	"maps"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
)

// Trial is a function and what a compiler made of it: an Object, or else the IR function Rewritten.
type Trial struct {
	Func      *module.Func
	Object    *code.Object
	Rewritten *module.Func
	Target    prog.Target
	// Release is the LLVM whose calling convention the object follows.
	Release int
	// Unoptimised says that it was compiled at O0.
	Unoptimised bool
	Launch
	// Sharing is the number of functions that share the time which one alone would get.
	Sharing int
	// Inputs, if set, is how many inputs to try. They are the same ones for every trial of one function and launch.
	Inputs int
	// Work, if set, takes the place of the share: inputs are tried until about so many instructions have been run.
	Work int
}

// Launch is what the user has fixed. The rest is chosen to suit the function.
type Launch struct {
	// These are zero unless they are fixed.
	GroupSize, Groups [3]int
	// Args holds values, and Buffers the contents of buffers, by the parameter's name without its %.
	Args    map[string]string
	Buffers map[string][]byte
}

// Limits on a launch.
const (
	MaxGroupSize = 1024
	MaxItems     = 1 << 20
)

// Check returns an error for a launch that is past the limits.
func (l *Launch) Check() error {
	product := func(size [3]int) (n int) {
		n = 1
		for _, side := range size {
			n = min(n*min(max(side, 1), MaxItems+1), MaxItems+1)
		}
		return n
	}
	items := product(l.GroupSize)
	if l.GroupSize == [3]int{} {
		items = 64
	}
	switch {
	case items > MaxGroupSize:
		return fmt.Errorf("a group has at most %d work-items", MaxGroupSize)
	case items*product(l.Groups) > MaxItems:
		return fmt.Errorf("a launch has at most %d work-items", MaxItems)
	}
	return nil
}

// Names returns the parameters that the launch fixes, sorted.
func (l *Launch) Names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(l.Args)), maps.Keys(l.Buffers))))
}

// ArgumentError says that a value of the user's does not suit its parameter.
type ArgumentError struct{ Name, Problem string }

func (e *ArgumentError) Error() string { return e.Name + ": " + e.Problem }

// CannotRunError says that a function is outside the model, or undefined on the user's values.
type CannotRunError struct{ Reason string }

func (e *CannotRunError) Error() string { return "it cannot be run: " + e.Reason }

// CannotRun returns a *CannotRunError.
func CannotRun(reason string) error { return &CannotRunError{reason} }
