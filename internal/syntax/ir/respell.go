package ir

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Respell returns a copy of f for a release. Flags and attributes that the
// release lacks are dropped, and poison becomes undef before there was any.
// That only makes values more defined, so the copy refines f.
func Respell(f *prog.Func, release int) *prog.Func {
	f = f.Clone()
	f.Release = source.Known(release)
	weaken := func(operands []prog.Operand) {
		for i := range operands {
			if operands[i].Kind == prog.Poison && f.Release < prog.PoisonSince {
				operands[i].Kind = prog.Undef
			}
		}
	}
	weaken(f.Elems)
	f.Return.Attrs = f.Return.Attrs.In(f.Release)
	for i := range f.Params {
		f.Values[i].Attrs = f.Values[i].Attrs.In(f.Release)
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		weaken(in.Args)
		if in.Info().Name == "shufflevector" {
			settleMask(f, &in.Args[2])
		}
		in.Flags &^= in.FlagsAfter(f.Release)
		if d := in.Defs[0]; d.Kind == prog.Virtual {
			f.Values[d.ID].Attrs = f.Values[d.ID].Attrs.OnCallIn(f.Release, d.Type)
		}
	}
	return f
}

// poisonMaskSince is the first release in which a shuffle's unchosen lane is poison.
const poisonMaskSince = 17

// settleMask gives a shuffle's unchosen lanes their meaning in f's release.
// LLVM keeps no difference between undef and poison there.
func settleMask(f *prog.Func, mask *prog.Operand) {
	unchosen := prog.Undef
	if f.Release >= poisonMaskSince {
		unchosen = prog.Poison
	}
	switch mask.Kind {
	case prog.Undef, prog.Poison:
		mask.Kind = unchosen
	case prog.Aggregate:
		for i, lane := range f.Elements(*mask) {
			if lane.Kind != prog.Imm {
				f.Elements(*mask)[i].Kind = unchosen
			}
		}
	}
}

// Unspellable returns what keeps a valid function from being printed for a release, or "".
func Unspellable(f *prog.Func, release int) string {
	if _, consistent := pointees(f); !consistent && release < opaquePointersSince {
		return "one pointer is used for stores of two types, which needs opaque pointers"
	}
	return ""
}
