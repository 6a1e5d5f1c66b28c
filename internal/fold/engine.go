// Package fold is difftest's own fold engine.
package fold

import (
	"fmt"

	"github.com/difftest/difftest/internal/prog"
)

// Engine applies the rules. It is not safe for concurrent use.
type Engine struct{ fired []int }

// New returns an engine with the named fault planted, or none for "".
func New(plant string) (*Engine, error) {
	if plant != "" {
		return nil, fmt.Errorf("unknown plant %q", plant)
	}
	return &Engine{}, nil
}

// Fold rewrites f in place and reports whether it changed.
func (e *Engine) Fold(*prog.Func) bool { return false }

// Fired returns how often each rule has fired, in the order of Rules.
func (e *Engine) Fired() []int { return e.fired }

// Rules returns the names of the rules.
func Rules() []string { return nil }

// Plants returns the names of the faults that New can plant.
func Plants() []string { return nil }
