package whole

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/prog/draft"
)

// An edit finds its place by name and ID, so it can be made to any later form of the program that still has the place.
type edit struct {
	site site
	// change is given the instruction at the site, if that names one. It leaves m as it is if it reports false.
	change func(m *draft.Module, f *draft.Func, in *draft.Inst) bool
	// exclusive is set if the edit throws away all but one result, and so does not go with another of its sort.
	exclusive bool
	// guess is set if it brings in a constant, which is the likeliest way from one bug to another. It then passes only if
	// the code stays the same: the compiler knew that constant.
	guess bool
}

// site tells an edit from all others.
type site struct {
	kind, function, name string
	inst, variant        int
}

func (e edit) applyTo(m *draft.Module) bool {
	f := m.Func(e.site.function)
	if f == nil {
		return false
	}
	in := f.Find(func(in *draft.Inst) bool { return in.ID == e.site.inst })
	if in == nil && e.site.inst != 0 || !e.change(m, f, in) {
		return false
	}
	m.Funcs, _ = m.Needed()
	for _, f := range m.Funcs {
		f.Sweep()
	}
	return true
}

// A place is an instruction of the best program so far.
type place struct {
	m  *draft.Module
	f  *draft.Func
	in *draft.Inst
}

func (p place) edit(kind string, variant int, change func(*draft.Module, *draft.Func, *draft.Inst) bool) edit {
	return edit{site: site{kind: kind, function: p.f.Name, inst: p.in.ID, variant: variant}, change: change}
}

// edits yields what may be tried on the best program, by kind: first those that gain most when they pass.
func (s *search) edits() iter.Seq[edit] {
	m := s.best.Module
	var places []place
	for _, f := range m.Funcs {
		for in := range f.Insts() {
			places = append(places, place{m, f, in})
		}
	}
	places, parameters := spread(places), s.fewerParameters(m)
	return func(yield func(edit) bool) {
		all := func(edits []edit) bool { return !slices.ContainsFunc(edits, func(e edit) bool { return !yield(e) }) }
		each := func(kinds ...func(place) []edit) bool {
			return !slices.ContainsFunc(kinds, func(kind func(place) []edit) bool {
				return slices.ContainsFunc(places, func(p place) bool { return !all(kind(p)) })
			})
		}
		_ = all(bare(m)) && all(parameters[:1]) && all(fewerEffects(m)) && each(s.returnValue, foldBranch, dropEffect, inline, toParameter, toOperand) &&
			all(fewerLanes(m)) && each(joinBlocks, observeOperand, toEarlierValue, toConstant, s.plainUser, plainOp, plainOperands) &&
			all(fewerOptions(m)) && (!s.needsParameters || all(parameters[1:]))
	}
}

// spread orders the places so that any few in a row lie all over the program.
func spread(places []place) []place {
	order := make([]place, 0, len(places))
	width := bits.Len(uint(len(places)))
	for i := range uint64(1) << width {
		if at := int(bits.Reverse64(i) >> (64 - width)); at < len(places) {
			order = append(order, places[at])
		}
	}
	return order
}
