package reduce

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

const (
	// maxVolume bounds the instructions in one round's candidates for one case. A long function gets a sample of its edits.
	maxVolume = 200_000
	// A long function still gets minPlaces instructions edited, with about editsPerPlace edits each.
	minPlaces, editsPerPlace = 5, 4
	// maxFallbacks bounds the combinations of edits that one round tries.
	maxFallbacks = 6
)

// A search reduces one case. Each round bets that all edits which passed singly in the round before also pass together,
// and tries single edits on top of that. Smaller combinations are tried beside them, in case the bet is lost.
type search struct {
	best    Trial
	editsOf func(*base) []edit
	accepts func(Trial) bool

	base      *base
	fallbacks []*prog.Func // best first: from the base down to the best case so far
	secondBet *prog.Func   // what to try if the first round gains nothing
	singles   []candidate
	tried     map[uint64]*Trial // by fingerprint; nil for a candidate that lost the failure
	seed      maphash.Seed
	done      bool
}

type candidate struct {
	edit edit
	f    *prog.Func
}

func newSearch(t Trial, editsOf func(*base) []edit, accepts func(Trial) bool) *search {
	s := &search{best: t, editsOf: editsOf, accepts: accepts, tried: map[uint64]*Trial{}, seed: maphash.MakeSeed()}
	s.tried[s.fingerprint(t.Before)] = &t
	slice, _ := Slice(t)
	// Cases of one processor share a process, so the first bet is that the processor does not matter.
	if moved := cmp.Or(validOn(slice, prog.GFX900), validOn(slice, prog.GFX1010), validOn(slice, prog.GFX1030)); moved != nil {
		s.secondBet = slice
		slice = moved
	}
	s.plan(slice)
	return s
}

// plan prepares a round whose bet is the first of the fallbacks that is valid.
func (s *search) plan(fallbacks ...*prog.Func) {
	s.fallbacks = append(slices.DeleteFunc(fallbacks, func(f *prog.Func) bool { return f == nil || !s.allowed(f) }), s.best.Before)
	s.base, s.singles = newBase(s.fallbacks[0]), nil
	edits, same := s.editsOf(s.base), s.fingerprint(s.base.Func)
	if s.best.endsProcess() {
		edits = append(bundles(s.base, edits), edits...)
	}
	stride := 1 + len(edits)/max(2*maxVolume/len(s.base.Insts), 4*minPlaces*editsPerPlace)
	for i := 0; i < len(edits); i += stride {
		if f := s.base.apply(edits[i]); s.fingerprint(f) != same && s.allowed(f) {
			s.singles = append(s.singles, candidate{edits[i], f})
		}
	}
	slices.SortStableFunc(s.singles, func(a, b candidate) int { return cmp.Compare(weight(a.f), weight(b.f)) })
}

// allowed reports whether f is valid and has no more undefined values than the case.
func (s *search) allowed(f *prog.Func) bool {
	if s.best.Outcome.Verdict == result.Miscompile && unguardedSCC(f) && !unguardedSCC(s.best.Before) {
		return false
	}
	return isValid(f) && undefined(f) <= undefined(s.best.Before)
}

func isValid(f *prog.Func) bool {
	return verify.Func(f) == nil && syntax.Spellable(f, f.Release) == nil
}

// untried returns the programs of this round whose verdict is not known, the most promising first.
func (s *search) untried() []*prog.Func {
	var funcs []*prog.Func
	add := func(f *prog.Func) {
		key := s.fingerprint(f)
		if _, ok := s.tried[key]; !ok {
			s.tried[key], funcs = nil, append(funcs, f)
		}
	}
	for _, c := range s.singles {
		add(c.f)
	}
	for _, f := range s.fallbacks {
		add(f)
	}
	return funcs
}

// record takes the verdict on one of the untried programs, and reports whether it still fails.
func (s *search) record(t Trial) bool {
	ok := s.accepts(t)
	if ok {
		s.tried[s.fingerprint(t.Before)] = &t
	}
	return ok
}

// forget undoes untried for programs that were not run after all.
func (s *search) forget(funcs []*prog.Func) {
	for _, f := range funcs {
		delete(s.tried, s.fingerprint(f))
	}
}

// advance takes the best of the round, and plans the next.
func (s *search) advance() {
	var passed []edit
	for _, c := range s.singles {
		t := s.tried[s.fingerprint(c.f)]
		if t == nil || slices.ContainsFunc(passed, func(e edit) bool { return e.site == c.edit.site }) {
			continue
		}
		if passed = append(passed, c.edit); len(passed) == 1 {
			s.best = *t
		}
	}
	secondBet := s.secondBet
	s.secondBet = nil
	if len(passed) > 0 {
		s.plan(s.combinations(passed)...)
		return
	}
	for i, f := range s.fallbacks {
		if t := s.tried[s.fingerprint(f)]; t != nil {
			if s.best, s.done = *t, i == 0; !s.done {
				s.plan(secondBet)
			}
			return
		}
	}
}

// combinations applies the first so many of the edits: all of them, then fewer and fewer.
func (s *search) combinations(edits []edit) []*prog.Func {
	var funcs []*prog.Func
	for n := len(edits); n > 1; n -= 1 + len(edits)/maxFallbacks {
		funcs = append(funcs, s.base.apply(edits[:n]...))
	}
	return funcs
}

// weight orders candidates, lightest first.
func weight(f *prog.Func) int {
	total := 0
	for i := range f.Insts {
		if total += 3; f.Lang == prog.MIR && isInput(f, &f.Insts[i]) {
			total -= 2
		}
	}
	return total
}

// unguardedSCC reports whether the first SCC of f is read, and is a side effect. A pass that drops it leaves invalid
// code, which is not the miscompile that is being reduced and costs a process to learn.
func unguardedSCC(f *prog.Func) bool {
	i := slices.IndexFunc(f.Insts, writesSCC)
	return i >= 0 && f.Insts[i].Defs[0].IsReg() && sccIsRead(f.Insts[i+1:])
}

func writesSCC(in prog.Inst) bool { return in.Info().Is(prog.WritesSCC) }

// undefined counts the sources of undef and poison.
func undefined(f *prog.Func) int {
	count := 0
	for i := range f.Insts {
		in := &f.Insts[i]
		if in.Info().Meaning == prog.MeansImplicitDef {
			count++
		}
		for _, o := range in.Args {
			if isIndefinite(o) || o.Marks&prog.MarkUndef != 0 && f.Lang == prog.MIR ||
				o.Kind == prog.Aggregate && slices.ContainsFunc(f.Elements(o), isIndefinite) {
				count++
			}
		}
	}
	return count
}

// fingerprint is equal for programs that are the same.
func (s *search) fingerprint(f *prog.Func) uint64 {
	var h maphash.Hash
	h.SetSeed(s.seed)
	maphash.WriteComparable(&h, f.Setting)
	maphash.WriteComparable(&h, f.Return)
	for _, v := range f.Values {
		maphash.WriteComparable(&h, v)
	}
	for _, r := range f.LiveIns {
		maphash.WriteComparable(&h, r)
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		maphash.WriteComparable(&h, [...]uint32{
			uint32(in.Op), uint32(in.Enc), uint32(in.Flags), uint32(in.Omod), uint32(in.DstSel), uint32(in.DstUnused), uint32(in.Pred), in.Index,
		})
		maphash.WriteComparable(&h, in.DPP)
	}
	eachOperand(f, func(o *prog.Operand) {
		if o.Kind != prog.Aggregate {
			maphash.WriteComparable(&h, *o)
			return
		}
		for _, elem := range f.Elements(*o) {
			maphash.WriteComparable(&h, elem)
		}
	})
	return h.Sum64()
}
