package fold

import (
	"iter"
	"math"

	"github.com/difftest/difftest/internal/prog"
)

// The rules look at a vector element by element; all elements must fit.
func ldexpRules() []rule {
	ldexp := named("llvm.amdgcn.ldexp", "llvm.ldexp")
	return []rule{
		// These three hold in every mode, and so under strictfp.
		{
			name: "ldexp-undef-source", on: ldexp,
			guard:     []condition{sourceIsUndef},
			rewrite:   eachElement(func(s *site, _ int) uint64 { return s.format().quietNaN() }),
			instances: ldexpInstances(undefOperands, variable), complete: true,
		},
		{
			name: "ldexp-zero-source", on: ldexp,
			guard:     []condition{sourceIs(format.isZero)},
			rewrite:   keepSource,
			instances: ldexpInstances(floats(func(format) []uint64 { return []uint64{0} }), variable), complete: true,
		},
		{
			name: "ldexp-infinite-source", on: ldexp,
			guard:     []condition{sourceIs(format.isInfinite)},
			rewrite:   keepSource,
			instances: ldexpInstances(floats(func(t format) []uint64 { return []uint64{t.infinity()} }), variable), complete: true,
		},
		{
			name: "ldexp-nan-source", on: ldexp,
			guard:     []condition{sourceIs(format.isNaN), notStrict},
			rewrite:   eachElement(propagatedNaN),
			instances: ldexpInstances(floats(someNaNs), variable),
		},
		{
			name: "ldexp-constant", on: ldexp,
			guard:     []condition{operandsAreConstant, notStrict, roundsByDefault, sameInEveryDynamicMode},
			rewrite:   eachElement(func(s *site, i int) uint64 { return s.scaled(i, s.formatMode()) }),
			instances: ldexpConstantInstances,
		},
		// These two leave a signalling NaN unquieted and a denormal unflushed, under licence.
		{
			name: "ldexp-zero-exponent", on: ldexp,
			guard:     []condition{exponentIsZero, notStrict, modeIsStatic},
			rewrite:   keepSource,
			instances: ldexpInstances(variable, zeroAndNeighbours), complete: true,
		},
		{
			name: "ldexp-undef-exponent", on: ldexp,
			guard:     []condition{exponentIsUndef, notStrict, modeIsStatic},
			rewrite:   keepSource,
			instances: ldexpInstances(variable, undefOperands), complete: true,
		},
	}
}

func (s *site) format() format              { return formatOf(s.in.Defs[0].Type.Elem.Bits()) }
func (s *site) formatMode() prog.FormatMode { return s.f.Mode.For(s.in.Defs[0].Type.Elem.Bits()) }

// element returns element i of a constant argument. Any other argument stands for all its elements.
func (s *site) element(arg, i int) *prog.Operand {
	o := &s.in.Args[arg]
	if o.Kind == prog.Aggregate {
		return &s.f.Elements(*o)[i]
	}
	return o
}

func (s *site) everyElement(arg int, holds func(*prog.Operand) bool) bool {
	for i := range s.in.Args[arg].Type.Len() {
		if !holds(s.element(arg, i)) {
			return false
		}
	}
	return true
}

func sourceIs(class func(format, uint64) bool) condition {
	return func(s *site) bool {
		return s.everyElement(0, func(o *prog.Operand) bool { return o.Kind == prog.Imm && class(s.format(), o.Imm) })
	}
}

func sourceIsUndef(s *site) bool {
	return s.everyElement(0, func(o *prog.Operand) bool { return isUndef(*o) })
}

func exponentIsUndef(s *site) bool {
	return s.everyElement(1, func(o *prog.Operand) bool { return isUndef(*o) })
}

func exponentIsZero(s *site) bool {
	return s.everyElement(1, func(o *prog.Operand) bool { return o.Kind == prog.Imm && o.Imm == 0 })
}

// operandsAreConstant lets an exponent be undef, which then counts as 0.
func operandsAreConstant(s *site) bool {
	return s.everyElement(0, func(o *prog.Operand) bool { return o.Kind == prog.Imm }) &&
		s.everyElement(1, func(o *prog.Operand) bool { return o.Kind != prog.Virtual })
}

func notStrict(s *site) bool { return !s.in.Has(prog.StrictCall) && !s.f.Strict }

func roundsByDefault(s *site) bool { return s.formatMode().Round == 0 && !s.f.Mode.FP16Overflow }

func modeIsStatic(s *site) bool {
	mode := s.formatMode()
	return mode.Input != prog.Dynamic && mode.Output != prog.Dynamic
}

// sameInEveryDynamicMode compares keeping with flushing wherever the mode is
// dynamic. Flushing only ever makes a zero, so the mixed modes lie between.
func sameInEveryDynamicMode(s *site) bool {
	if modeIsStatic(s) {
		return true
	}
	keeping := s.formatMode()
	flushing := prog.FormatMode{Input: min(keeping.Input, prog.Flush), Output: min(keeping.Output, prog.Flush)}
	for i := range s.in.Args[0].Type.Len() {
		if s.scaled(i, keeping) != s.scaled(i, flushing) {
			return false
		}
	}
	return true
}

func keepSource(s *site) bool { return s.replaceWith(s.in.Args[0]) }

// eachElement replaces the call with the constant whose elements compute gives.
func eachElement(compute func(s *site, i int) uint64) func(*site) bool {
	return func(s *site) bool {
		t := s.in.Defs[0].Type
		if t.Lanes == 0 {
			return s.replaceWith(prog.Const(t, compute(s, 0)))
		}
		s.trialArgs = s.trialArgs[:0]
		for i := range t.Len() {
			s.trialArgs = append(s.trialArgs, prog.Const(t.Elem.Type(), compute(s, i)))
		}
		return s.replaceWith(s.f.NewAggregate(t, s.trialArgs...))
	}
}

// propagatedNaN is element i of the source, which only IEEE mode quiets.
func propagatedNaN(s *site, i int) uint64 {
	if s.f.Mode.IEEE {
		return s.element(0, i).Imm | s.format().quietBit()
	}
	return s.element(0, i).Imm
}

// scaled computes element i of an ldexp of constants.
func (s *site) scaled(i int, mode prog.FormatMode) uint64 {
	t, x := s.format(), s.element(0, i).Imm
	if t.isNaN(x) {
		return propagatedNaN(s, i)
	}
	return t.ldexp(x, s.exponent(i), mode)
}

func (s *site) exponent(i int) int64 {
	o := s.element(1, i)
	if isUndef(*o) {
		return 0
	}
	return int64(signExtend(o.Imm, o.Type.Elem.Bits()))
}

// operands lists the arguments to try at one type. A Virtual one becomes a parameter.
type operands func(t prog.Type) []prog.Operand

func variable(t prog.Type) []prog.Operand { return []prog.Operand{{Kind: prog.Virtual, Type: t}} }

func undefOperands(t prog.Type) []prog.Operand {
	return []prog.Operand{{Kind: prog.Undef, Type: t}, {Kind: prog.Poison, Type: t}}
}

func zeroAndNeighbours(t prog.Type) []prog.Operand {
	return []prog.Operand{prog.Const(t, 0), prog.Const(t, 1), prog.Const(t, 1<<(t.Elem.Bits()-1))}
}

// floats lists the magnitudes with both signs.
func floats(magnitudes func(format) []uint64) operands {
	return func(t prog.Type) (list []prog.Operand) {
		ft := formatOf(t.Elem.Bits())
		for _, x := range magnitudes(ft) {
			list = append(list, prog.Const(t, x), prog.Const(t, x|ft.sign()))
		}
		return list
	}
}

func someNaNs(t format) []uint64 { return []uint64{t.infinity() + 1, t.quietNaN(), t.sign() - 1} }

// ldexpForm is a call without its operands.
type ldexpForm struct {
	op               prog.Op
	source, exponent prog.Type
	mode             prog.Mode
	strict           bool
}

// ldexpForms yields every scalar overload in every mode, with and without strictfp.
func ldexpForms(r *rule) iter.Seq[ldexpForm] {
	return func(yield func(ldexpForm) bool) {
		for _, info := range rows(r.on) {
			exponents := info.U
			if exponents == nil {
				exponents = []prog.Scalar{32}
			}
			for _, t := range info.T {
				for _, u := range exponents {
					for _, mode := range modes(t.Bits(), prog.Keep, prog.Flush, prog.Dynamic) {
						if !yield(ldexpForm{info.Op, t.Type(), u.Type(), mode, false}) ||
							!yield(ldexpForm{info.Op, t.Type(), u.Type(), mode, true}) {
							return
						}
					}
				}
			}
		}
	}
}

func (form ldexpForm) draft(source, exponent prog.Operand) *prog.Func {
	d := newIR(form.mode)
	call := prog.Inst{Op: form.op, Args: []prog.Operand{source, exponent}}
	for i, o := range call.Args {
		if o.Kind == prog.Virtual {
			call.Args[i] = d.param(o.Type)
		}
	}
	if d.Strict = form.strict; d.Strict {
		call.Flags = prog.StrictCall
	}
	call.Defs[0] = d.NewValue(prog.Value{Type: form.source})
	d.Insts = append(d.Insts, call)
	return d.ret(call.Defs[0])
}

func ldexpInstances(sources, exponents operands) func(*suite, *rule) {
	return func(su *suite, r *rule) {
		for form := range ldexpForms(r) {
			for _, source := range sources(form.source) {
				for _, exponent := range exponents(form.exponent) {
					su.add(form.draft(source, exponent))
				}
			}
		}
	}
}

// ldexpConstantInstances pairs edge and random sources with exponents that take
// them to the ends of the format, or that are too wide for a narrower integer.
func ldexpConstantInstances(su *suite, r *rule) {
	for form := range ldexpForms(r) {
		t := formatOf(form.source.Elem.Bits())
		bias, precision := t.maxExponent()/2, int64(t.fractionBits)
		sources := []uint64{
			1, t.minNormal() - 1, t.minNormal(), 2*t.minNormal() - 1, t.powerOfTwo(0) | t.quietBit(), t.powerOfTwo(0) | 3,
			t.infinity() - 1, su.random.Uint64(),
		}
		exponents := []int64{0, 1, -1, precision, -precision, bias, -bias, 1 - bias - precision, 1<<16 + 1, 1<<32 + 1, math.MinInt64}
		for _, x := range sources {
			for range 2 {
				source := prog.Const(form.source, x^su.random.Uint64()&t.sign())
				su.add(form.draft(source, prog.Const(form.exponent, uint64(pick(su, exponents)))))
			}
		}
	}
}
