package cause

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// irSuspects blames the most particular operation of the case, and of several the last. What became of it is left out:
// InstCombine goes on to fold its own output, and each release does that differently.
func irSuspects(d *diff) suspects {
	s := suspects{changes: []string{"folded"}}
	culprit := culpritIR(d)
	if culprit == nil {
		return s
	}
	rivals := slices.DeleteFunc(slices.Clone(d.near), func(in *prog.Inst) bool { return in == culprit || irRank(in) < irRank(culprit) })
	s.classes, s.needs = append([]string{irClass(culprit)}, classes(rivals, irClass)...), holding(irNeeds, d)
	s.classes = append(s.classes, culprit.Info().Name)
	approximate := culprit.Info().Does(prog.Bounded)
	if approximate && d.linked(func(source, user *prog.Inst) bool { return source == culprit && irRank(user) > 0 }) {
		// What is known of these results is inferred in one place, and shows in their users.
		s.classes, s.needs = append([]string{"use of an approximation"}, s.classes...), append([]string{""}, s.needs...)
		return s
	}
	alone := !slices.ContainsFunc(d.near, func(in *prog.Inst) bool { return in != culprit && irRank(in) > 0 })
	s.certain = alone && (len(s.needs) == 0 || s.needs[0] == allConstant)
	return s
}

// culpritIR looks at neighbours too, since a fold can leave an operation looking as it did and change what it reads.
func culpritIR(d *diff) *prog.Inst {
	var culprit *prog.Inst
	best := 0
	for _, in := range d.near {
		score := 2 * irRank(in)
		if d.isTouched[in] {
			score++
		} else if in.Info().Is(prog.Observes) {
			continue // an export that is handed a wrong value
		}
		if score >= best {
			culprit, best = in, score
		}
	}
	return culprit
}

// irRank orders operations by how particular their folds are.
func irRank(in *prog.Inst) int {
	switch info := in.Info(); {
	case info.Unit == prog.Instruction && info.Is(prog.Observes):
		return 0
	case info.Unit == prog.Instruction || info.Is(prog.Observes): // an export is folded in most cases that have one
		return 1
	case strings.HasPrefix(info.Name, "llvm.amdgcn.") || info.Meaning == prog.MeansLdexp || info.Meaning == prog.MeansClass:
		return 3
	}
	return 2
}

// irFamilies are the intrinsics that LLVM folds with one piece of code, by the start of their names.
var irFamilies = []struct{ prefix, class string }{
	{"experimental.constrained.ldexp", "ldexp"}, {"is.fpclass", "class"},
	{"ubfe", "bfe"}, {"sbfe", "bfe"}, {"fmul.legacy", "legacy multiply"}, {"fma.legacy", "legacy multiply"},
	{"cube", "cube"}, {"cvt.pknorm", "cvt.pk"}, {"cvt.pk.", "cvt.pk"}, {"wave.reduce", "wave.reduce"},
	{"sin", "sin or cos"}, {"cos", "sin or cos"}, {"exp.compr", "exp"},
	{"readfirstlane", "readlane"}, {"permlane64", "readlane"},
	{"minnum", "minnum or maxnum"}, {"maxnum", "minnum or maxnum"},
	{"minimum", "minimum or maximum"}, {"maximum", "minimum or maximum"},
}

func irClass(in *prog.Inst) string {
	name := strings.TrimPrefix(strings.TrimPrefix(in.Info().Name, "llvm."), "amdgcn.")
	for _, family := range irFamilies {
		if in.Info().Unit == prog.Intrinsic && strings.HasPrefix(name, family.prefix) {
			return family.class
		}
	}
	if in.Info().Unit == prog.Intrinsic && in.Info().Is(prog.CrossLane) && strings.HasSuffix(name, "cmp") {
		return "wave compare"
	}
	return name
}

const allConstant = "constant operands"

// irNeeds are in order of how much they say about a cause.
var irNeeds = []trait{
	{"an undef operand", undefOperand},
	{"a chain of them", chained},
	{"a wide exponent", inCulprit(exponent(func(bits int) bool { return bits > 32 }))},
	{"a narrow exponent", inCulprit(exponent(func(bits int) bool { return bits < 32 }))},
	{allConstant, inCulprit(func(_ *prog.Func, in *prog.Inst) bool { return !slices.ContainsFunc(in.Args, prog.Operand.IsReg) })},
	{"a NaN operand", inCulprit(scalar(func(o prog.Operand) bool { return magnitude(o) > infinity(o) }))},
	{"an infinite operand", inCulprit(scalar(func(o prog.Operand) bool { return magnitude(o) == infinity(o) }))},
	{"flushed denormals", flushes},
}

// undefOperand also sees an undef through a cast, which LLVM folds first.
func undefOperand(d *diff) bool {
	hasUndef := scalar(func(o prog.Operand) bool { return o.Kind == prog.Undef })
	culprit := culpritIR(d)
	return hasUndef(d.before, culprit) || d.linked(func(source, user *prog.Inst) bool {
		return user == culprit && len(source.Args) == 1 && hasUndef(d.before, source)
	})
}

func inCulprit(fact func(*prog.Func, *prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool { return fact(d.before, culpritIR(d)) }
}

// scalar is operand, looking inside vector constants too.
func scalar(fact func(prog.Operand) bool) func(*prog.Func, *prog.Inst) bool {
	return func(f *prog.Func, in *prog.Inst) bool {
		return slices.ContainsFunc(in.Args, func(o prog.Operand) bool {
			return o.Kind == prog.Aggregate && slices.ContainsFunc(f.Elements(o), fact) || fact(o)
		})
	}
}

// magnitude returns the bits of a float constant without its sign, and 0 for any other operand.
func magnitude(o prog.Operand) uint64 {
	if o.Kind != prog.Imm || !o.Type.Elem.IsFloat() {
		return 0
	}
	return o.Imm &^ (1 << (o.Type.Elem.Bits() - 1))
}

func infinity(o prog.Operand) uint64 {
	switch o.Type.Elem {
	case prog.Half:
		return 0x7c00
	case prog.Float:
		return 0x7f800000
	}
	return 0x7ff << 52
}

// exponent is a fact about the width of the overloaded integer that an intrinsic takes beside a float.
func exponent(width func(bits int) bool) func(*prog.Func, *prog.Inst) bool {
	return func(_ *prog.Func, in *prog.Inst) bool {
		sources := in.Info().Sources
		return len(sources) == 2 && sources[1].Number == prog.TypeU && width(in.Args[1].Type.Elem.Bits())
	}
}

// chained holds if the culprit was merged with another of its class that it feeds or reads.
func chained(d *diff) bool {
	culprit := culpritIR(d)
	class := irClass(culprit)
	replaced := slices.ContainsFunc(d.added, func(in *prog.Inst) bool { return in.Info().Unit == prog.Intrinsic && irClass(in) != class })
	merged := slices.ContainsFunc(d.gone, func(in *prog.Inst) bool { return irClass(in) == class })
	return merged && !replaced && d.linked(func(source, user *prog.Inst) bool {
		return (source == culprit || user == culprit) && irClass(source) == irClass(user)
	})
}
