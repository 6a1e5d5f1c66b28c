package meaning

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// This file says what else an instruction may compute under contract, reassoc, arcp and afn, or as fmuladd. An Open run
// encloses all of it. A run with Liberties takes a few of the ways that are allowed beyond doubt.

// role is the part that an opcode can play in an expression that is contracted or regrouped.
type role uint8

const (
	opaque role = iota // none
	sum
	product
	productSum
	quotient
	reciprocal
	root
	scaling
	negation
	absoluteValue
	selection
	conversion
	monotone // none, but it only rises or only falls with each source
	truncation
)

var roles = map[prog.Meaning]role{
	"fadd": sum, "fsub": sum, "fsubrev": sum, "fmul": product, "fma": productSum, "fmuladd": productSum, "fmad": productSum,
	"fmul_legacy": product, "fma_legacy": productSum, "fmad_legacy": productSum,
	"fdiv": quotient, "rcp": reciprocal, "ir.sqrt": root, "sqrt": root, "rsq": root, "ldexp": scaling,
	"fneg": negation, "fabs": absoluteValue, "select": selection, "convert": conversion,
	"canonicalize": monotone, "floor": monotone, "ceil": monotone, "trunc": monotone, "rndne": monotone, "round": monotone,
	"minnum": monotone, "maxnum": monotone, "minimum": monotone, "maximum": monotone, "minimumnum": monotone, "maximumnum": monotone,
	"fmin": monotone, "fmax": monotone, "fmed3": monotone, "log": monotone, "exp": monotone,
	"ir.fptosi": truncation, "ir.fptoui": truncation,
}

// rounds reports whether the role is that of arithmetic.
func (r role) rounds() bool { return r >= sum && r <= scaling }

// expression is a value with the way in which it was computed.
type expression struct {
	role     role
	flags    prog.Flags
	operands []*expression // of a sum, with the signs under which they are added
	span
	weight *weight // made on first use
}

// looseFlags returns the flags that allow an instruction another value. fmuladd is a product and a sum with contract.
func looseFlags(in *prog.Inst) prog.Flags {
	if in.Info().Meaning == prog.MeansFMulAdd {
		return in.Flags&prog.LooseMath | prog.Contract
	}
	return in.Flags & prog.LooseMath
}

// SpreadFlags returns those of contract, reassoc, arcp and afn that a rewrite has put on more arithmetic than had them,
// where some lacked them. Just bringing flagged instructions together, as x / 2 to x * 0.5 does, gains nothing.
func SpreadFlags(before, after *prog.Func) (spread prog.Flags) {
	count := func(f *prog.Func, flag prog.Flags) (with, without int) {
		for i := range f.Insts {
			switch in := &f.Insts[i]; {
			case !roles[in.Info().Meaning].rounds():
			case (looseFlags(in)|f.Mode.Assume)&flag != 0:
				with++
			default:
				without++
			}
		}
		return with, without
	}
	var used prog.Flags
	for i := range after.Insts {
		used |= looseFlags(&after.Insts[i])
	}
	for ; used != 0; used &= used - 1 {
		had, lacked := count(before, used&-used)
		if has, _ := count(after, used&-used); has > had && lacked > 0 {
			spread |= used & -used
		}
	}
	return spread
}

func tracksExpressions(f *prog.Func, options Options) bool {
	if !options.Open {
		return options.Reorders != 0
	}
	return f.Mode.Assume&prog.LooseMath != 0 || slices.ContainsFunc(f.Insts, func(in prog.Inst) bool { return looseFlags(&in) != 0 })
}

// expressionOf also sees through MIR's neg modifier.
func (r *Run) expressionOf(x term.Term) *expression {
	if e := r.expressions[x]; e != nil {
		return e
	}
	if e := r.expressions[negate(x)]; e != nil {
		return e.negated()
	}
	return &expression{span: exactly(x)}
}

func (e *expression) negated() *expression {
	return &expression{role: negation, operands: []*expression{e}, span: span{negate(e.centre), negate(e.hi), negate(e.lo), e.loose, e.wild}}
}

// under returns the operands of e if, negations aside, it has that role and the flag. They carry e's sign.
func (e *expression) under(role role, flag prog.Flags) []*expression {
	switch {
	case e.role == role && e.flags&flag != 0:
		return e.operands
	case e.role != negation:
		return nil
	}
	operands := slices.Clone(e.operands[0].under(role, flag))
	for i := range operands {
		if i == 0 || role == sum {
			operands[i] = operands[i].negated()
		}
	}
	return operands
}

// way is one formula for an instruction's result.
type way struct {
	operands []*expression
	compute  func(s *state, x []term.Term) term.Term
}

// on computes the way as hardware does.
func (w way) on(s *state, x []term.Term) term.Term {
	open, scratch := s.Open, *s
	s.Open = false
	defer func() { s.Open = open }()
	return w.compute(&scratch, x)
}

func (w way) onCentres(s *state) term.Term { return w.on(s, centres(w.operands)) }

func centres(operands []*expression) []term.Term {
	x := make([]term.Term, len(operands))
	for i, e := range operands {
		x[i] = e.centre
	}
	return x
}

func asWritten(s *state, x []term.Term) term.Term {
	copy(s.src[:], x)
	return semantics[s.in.Op](s)
}

func fused(s *state, x []term.Term) term.Term {
	return s.fma(s.flushInput(x[0]), s.flushInput(x[1]), s.flushInput(x[2]))
}

func plus(s *state, a, b term.Term) term.Term  { return s.add(s.flushInput(a), s.flushInput(b)) }
func times(s *state, a, b term.Term) term.Term { return s.mul(s.flushInput(a), s.flushInput(b)) }

func unfused(s *state, x []term.Term) term.Term { return plus(s, times(s, x[0], x[1]), x[2]) }

func byReciprocal(s *state, x []term.Term) term.Term {
	return times(s, x[0], asWritten(s, []term.Term{powerOfTwo(x[1], 0), x[1]}))
}

// otherWays returns the exact formulas that e may be computed by, besides the one that is written.
func (s *state) otherWays(e *expression) (ways []way) {
	switch {
	case s.info.Meaning == prog.MeansFMulAdd && (s.Open || e.flags&prog.Contract != 0):
		ways = append(ways, way{e.operands, unfused})
	case e.role == quotient && e.flags&prog.ARcp != 0:
		ways = append(ways, way{e.operands, byReciprocal})
	case e.role == sum && e.flags&prog.Contract != 0:
		for i, addend := range e.operands {
			if factors := addend.under(product, prog.Contract); factors != nil {
				ways = append(ways, way{[]*expression{factors[0], factors[1], e.operands[1-i]}, fused})
			}
		}
	}
	return ways
}

// takeLiberty returns another result than d that the flags of e allow, or d.
func (s *state) takeLiberty(e *expression, d term.Term) term.Term {
	if ways := s.otherWays(e); ways != nil {
		return ways[0].onCentres(s)
	}
	if e.flags&prog.AFn != 0 && (e.role == quotient || s.info.Meaning == "ir.sqrt") {
		return isModerate(d).Select(d.Add(d.K(1)), d)
	}
	combine := map[role]func(*state, term.Term, term.Term) term.Term{sum: plus, product: times}[e.role]
	if e.flags&prog.Reassoc == 0 || combine == nil {
		return d
	}
	for i, operand := range e.operands {
		if inner := operand.under(e.role, prog.Reassoc); inner != nil {
			return combine(s, inner[0].centre, combine(s, inner[1].centre, e.operands[1-i].centre))
		}
	}
	return d
}

// loosely is withEitherZero in a function where some value has more than one right result.
func (s *state) loosely(flags prog.Flags) term.Term {
	e := &expression{role: roles[s.info.Meaning], flags: flags}
	if !s.floatResult && e.role != truncation {
		return s.withEitherZero(flags)
	}
	sources := make([]*expression, s.n)
	for i := range sources {
		if sources[i] = (&expression{span: exactly(s.src[i])}); s.isFloat[i] {
			sources[i] = s.expressionOf(s.src[i])
		}
	}
	if e.role == truncation {
		s.src[0] = s.truncatesAlike(sources[0]).Select(sources[0].centre, s.src[0])
		return s.withEitherZero(flags)
	}
	if e.role == opaque {
		d := s.withEitherZero(flags)
		if e.operands, e.span = sources, exactly(d); s.expressions[d] == nil {
			s.expressions[d] = e
		}
		return d
	}
	switch e.operands = sources; s.info.Meaning {
	case prog.MeansFSub:
		e.operands = []*expression{sources[0], sources[1].negated()}
	case "fsubrev":
		e.operands = []*expression{sources[0].negated(), sources[1]}
	}
	copy(s.src[:], centres(sources))
	d := s.withEitherZero(flags)
	if s.Open {
		d = s.enclose(e, way{sources, asWritten}, d)
	} else {
		if other := s.takeLiberty(e, d); other != d {
			d = s.liberty(reordering).Select(other, d)
		}
		e.span = exactly(d)
	}
	s.remember(d, e)
	return d
}

// remember notes how d was computed. Two instructions can give one term: a doubt about their flags then favours the rewrite.
func (s *state) remember(d term.Term, e *expression) {
	twin := s.expressions[d]
	_, isConstant := d.Const()
	switch {
	case s.Open && twin != nil:
		e.flags |= twin.flags
	case twin != nil:
		e.flags &= twin.flags
	case isConstant && !s.Open:
		return
	}
	s.expressions[d] = e
}

// truncatesAlike is true where all that x may be converts to one integer.
func (s *state) truncatesAlike(x *expression) term.Term {
	if x.loose == s.no {
		return s.g.Bool(true)
	}
	return x.wild.Not().And(x.lo.FRoundInt(term.TowardZero).Eq(x.hi.FRoundInt(term.TowardZero)))
}
