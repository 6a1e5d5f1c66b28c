package meaning

import (
	"maps"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// state is one application of an opcode to scalars. The two languages' drivers
// fill it in, so that an intrinsic and its instruction share one semantic function.
type state struct {
	*Run
	in   *prog.Inst
	info *prog.Info

	// src holds the n sources. A lane mask is this lane's bit, and SCC comes last.
	src     [MaxSources]term.Term
	isFloat [MaxSources]bool
	n       int
	signed  bool // how the first source is read
	old     term.Term
	dpp     routing

	width       int // of the result
	floatResult bool
	flushAlways bool

	// second is SCC, a carry or a struct's second field. An SCC that is left unset is result != 0.
	second  term.Term
	poison  term.Term // the result is poison, whatever the sources are
	clamped bool      // the function has applied clamp itself
}

// semantic says what an opcode computes. Source modifiers come before it; omod,
// float clamp and the write to the destination come after.
type semantic func(s *state) term.Term

type semanticTable map[prog.Meaning]semantic

// semantics is indexed by opcode. Copies, observers and the like have no entry:
// they are part of the drivers.
var semantics = indexSemantics(integerSemantics(), bitSemantics(), irIntegerSemantics(), floatSemantics(),
	conversionSemantics(), approximateSemantics(), laneSemantics(), divisionSemantics(), fieldSemantics(), bfloatSemantics(),
	elementarySemantics())

func indexSemantics(groups ...semanticTable) []semantic {
	byMeaning := semanticTable{}
	for _, group := range groups {
		maps.Copy(byMeaning, group)
	}
	byOp := make([]semantic, prog.OpCount())
	for info := range prog.AllOps() {
		byOp[info.Op] = byMeaning[info.Meaning]
	}
	return byOp
}

func unary(op func(a term.Term) term.Term) semantic {
	return func(s *state) term.Term { return op(s.src[0]) }
}

func binary(op func(a, b term.Term) term.Term) semantic {
	return func(s *state) term.Term { return op(s.src[0], s.src[1]) }
}

func ternary(op func(a, b, c term.Term) term.Term) semantic {
	return func(s *state) term.Term { return op(s.src[0], s.src[1], s.src[2]) }
}

// begin readies the run's one state for another application.
func (r *Run) begin(in *prog.Inst) *state {
	info := in.Info()
	r.state = state{Run: r, in: in, info: info, poison: r.no, flushAlways: info.Is(prog.FlushesAlways)}
	r.state.signed = len(info.Sources) > 0 && info.Sources[0].Number != prog.Unsigned && info.Sources[0].Number != prog.Raw
	return &r.state
}

func (s *state) push(source term.Term, isFloat bool) {
	s.src[s.n], s.isFloat[s.n] = source, isFloat
	s.n++
	if isFloat {
		s.world.FloatWidths |= source.Width()
	}
}

// apply runs the semantic function under the instruction's fast-math flags.
func (s *state) apply() term.Term {
	if s.info.Is(prog.Reversed) {
		s.src[0], s.src[1] = s.src[1], s.src[0]
	}
	flags := (s.in.Flags | s.f.Mode.Assume) & prog.FastMath
	if s.expressions == nil && !s.Liberties && (flags == 0 || !s.Open && !s.MathPoison) {
		return semantics[s.in.Op](s)
	}
	if s.Liberties {
		flags = s.gainedFlags()
	}
	broken := s.no
	for i := range s.n {
		if s.flagsCover(i) {
			broken = broken.Or(breaksFlags(flags, s.src[i]))
		}
	}
	var d term.Term
	if s.expressions != nil {
		d = s.loosely(flags)
	} else {
		d = s.withEitherZero(flags)
	}
	if s.floatResult {
		broken = broken.Or(breaksFlags(flags, d))
	}
	if s.Open {
		broken = s.licensed(FastMath, broken)
	}
	switch {
	case s.f.Lang == prog.IR && (s.Open || s.MathPoison):
		s.poison = s.poison.Or(broken)
	case s.f.Lang == prog.IR:
	case s.Liberties && broken != s.no: // MIR has no poison.
		return broken.Select(s.arbitrary(d.Width()), d)
	default:
		return s.unspecified(broken, d)
	}
	return d
}

// application is an operation with the values that it is given.
type application struct {
	meaning prog.Meaning
	src     [MaxSources]term.Term
}

// gainedFlags returns the fast-math flags that a rewritten instruction has, and that the original did not have wherever it
// computed the same. What LLVM may assume about a value whose flags it leaves alone is not settled.
// Those in Reorders speak of several instructions at once, and count on both sides.
func (s *state) gainedFlags() prog.Flags {
	key, flags := application{s.info.Meaning, s.src}, s.in.Flags&prog.FastMath
	original, seen := s.world.flags[key]
	reorders := looseFlags(s.in) & s.Reorders
	if s.Rewritten {
		return flags&^(original|prog.LooseMath) | reorders
	}
	if seen {
		flags &= original
	}
	s.world.flags[key] = flags
	return reorders
}

// A select's flags speak of its result, not of the arm that it drops.
func (s *state) flagsCover(source int) bool {
	return s.isFloat[source] && s.info.Meaning != prog.MeansSelect
}

// withEitherZero runs the semantic function under nsz. LangRef has freed the sign of a zero result in some releases and
// not in others, so an Open run may use that, and a run with Liberties does not.
func (s *state) withEitherZero(flags prog.Flags) term.Term {
	for i := range s.n {
		if s.flagsCover(i) {
			s.src[i] = s.eitherZero(flags, s.src[i], i)
		}
	}
	d := semantics[s.in.Op](s)
	if s.floatResult && (s.Open || s.info.Meaning == prog.MeansSelect) {
		d = s.eitherZero(flags, d, 0)
	}
	return d
}

func (s *state) eitherZero(flags prog.Flags, x term.Term, source int) term.Term {
	switch {
	case flags&prog.NSZ == 0:
	case s.Open:
		return s.licensed(FastMath, isZero(x)).Select(negate(x), x)
	case s.Liberties:
		return s.liberty(source%reordering).And(isZero(x)).Select(negate(x), x)
	}
	return x
}

func breaksFlags(flags prog.Flags, x term.Term) term.Term {
	broken := x.Graph().Bool(false)
	if flags&prog.NNaN != 0 {
		broken = isNaN(x)
	}
	if flags&prog.NInf != 0 {
		broken = broken.Or(isInf(x))
	}
	return broken
}

// extend widens or narrows x as the opcode's signedness says.
func (s *state) extend(x term.Term, width int) term.Term { return resize(x, width, s.signed) }

func resize(x term.Term, width int, signed bool) term.Term {
	switch {
	case width <= x.Width():
		return x.Trunc(width)
	case signed:
		return x.SExt(width)
	}
	return x.ZExt(width)
}

func signBit(x term.Term) term.Term { return x.Bit(x.Width() - 1) }

// deposit returns x with field in its bits from low on.
func deposit(x, field term.Term, low int) term.Term {
	if low > 0 {
		field = field.Concat(x.Trunc(low))
	}
	if rest := x.Width() - field.Width(); rest > 0 {
		field = x.Extract(field.Width(), rest).Concat(field)
	}
	return field
}
