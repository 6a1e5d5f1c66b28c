// Package fold is difftest's own fold engine: named rules for exports, ldexp
// and the operands of MIR instructions.
//
// It shares no arithmetic with the oracle, so that each checks the other.
package fold

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// Engine applies the rules. It is not safe for concurrent use.
type Engine struct {
	rules []rule
	fired []int
	// forward and backward list, by opcode, the rules of each walk.
	forward, backward [][]int
	site              site
}

// New returns an engine with the named fault planted, or none for "".
func New(plant string) (*Engine, error) {
	rules := allRules()
	if err := plantFault(plant, rules); err != nil {
		return nil, err
	}
	e := &Engine{rules: rules, fired: make([]int, len(rules))}
	e.enable(func(*rule) bool { return true })
	return e, nil
}

// Only switches off every rule but the named one.
func (e *Engine) Only(name string) { e.enable(func(r *rule) bool { return r.name == name }) }

func (e *Engine) enable(wanted func(*rule) bool) {
	e.forward, e.backward = make([][]int, prog.OpCount()), make([][]int, prog.OpCount())
	for i := range e.rules {
		r, walk := &e.rules[i], e.forward
		if !wanted(r) {
			continue
		}
		if r.backward {
			walk = e.backward
		}
		for _, info := range rows(r.on) {
			walk[info.Op] = append(walk[info.Op], i)
		}
	}
}

// Fired returns how often each rule has fired since New, in the order of Rules.
// The slice is the engine's own, and goes on counting.
func (e *Engine) Fired() []int { return e.fired }

// Fold rewrites a valid function in place, and reports whether it changed.
// The function shares no memory with the engine afterwards.
func (e *Engine) Fold(f *prog.Func) bool {
	if f.Lang == prog.MIR && !follows(f) {
		return false
	}
	s := &e.site
	s.begin(f)
	changed := false
	for i := range f.Insts {
		s.moveTo(i)
		s.substitute()
		for s.kept[i] && e.applyFirst(e.forward[s.in.Op]) {
			changed = true
		}
		s.record()
	}
	for i := len(f.Insts) - 1; i >= 0; i-- {
		s.moveTo(i)
		if s.kept[i] && e.applyFirst(e.backward[s.in.Op]) {
			changed = true
		}
	}
	if changed {
		f.Keep(s.kept)
	}
	return changed
}

// follows reports whether the engine can follow the values of a MIR function: it knows nothing of DPP, halves and branches.
func follows(f *prog.Func) bool {
	for i := range f.Insts {
		in := &f.Insts[i]
		if in.DPP.On || in.IsBranch() || f.IsHalf(in.Defs[0]) || slices.ContainsFunc(in.Args, f.IsHalf) {
			return false
		}
	}
	return true
}

// applyFirst applies the first of the rules that fits the site.
func (e *Engine) applyFirst(candidates []int) bool {
	if len(candidates) == 0 {
		return false
	}
	e.site.readSources()
	for _, i := range candidates {
		if e.rules[i].apply(&e.site) {
			e.fired[i]++
			return true
		}
	}
	return false
}
