package fold

import (
	"github.com/difftest/difftest/internal/prog"
)

// A multiplication by 2, 4 or 0.5 becomes the output modifier of the instruction
// that produced its operand.
func omodRules() []rule {
	return []rule{
		omodRule("omod-mul-f32", "V_MUL_F32"),
		omodRule("omod-mul-f16", "V_MUL_F16"),
		omodRule("omod-add-f32", "V_ADD_F32"),
		omodRule("omod-add-f16", "V_ADD_F16"),
	}
}

func omodRule(name, opcode string) rule {
	return rule{
		name: name, on: named(opcode),
		guard: []condition{
			// The hardware ignores omod in any other mode. Where it acts, it turns -0 into +0.
			ieeeIsOff, outputIsFlushed, ignoresSignOfZero,
			scalesAResult, unmodified, soleUser,
			producerTakesOmod, producerHasSameType, producerFlushes, producerIsUnmodified, sameHighHalf,
		},
		rewrite:   func(s *site) bool { return s.scaleProducer(s.scaling().omod) },
		instances: omodInstances,
	}
}

// scaling is an instruction seen as a register times a power of two.
type scaling struct {
	omod  prog.Omod // NoOmod if it is not one
	arg   int       // the register
	reads int32     // how often the instruction names it
}

func (s *site) scaling() scaling {
	a, b := &s.in.Args[0], &s.in.Args[1]
	if s.info.Meaning == prog.MeansFAdd {
		if a.Kind == prog.Virtual && b.Kind == prog.Virtual && a.ID == b.ID && s.usage.soleWrite(b) {
			return scaling{prog.Mul2, 0, 2}
		}
		return scaling{}
	}
	t := formatOf(s.width())
	for i, factor := range s.sources[:2] {
		if !factor.known {
			continue
		}
		switch factor.bits & ones(t.bits) {
		case t.powerOfTwo(1):
			return scaling{prog.Mul2, 1 - i, 1}
		case t.powerOfTwo(2):
			return scaling{prog.Mul4, 1 - i, 1}
		case t.powerOfTwo(-1):
			return scaling{prog.Div2, 1 - i, 1}
		}
	}
	return scaling{}
}

func (s *site) scaledOperand() *prog.Operand { return &s.in.Args[s.scaling().arg] }

func (s *site) producer() *prog.Inst {
	return &s.f.Insts[s.contents.read(s.scaledOperand(), 0).writer-1]
}

func ieeeIsOff(s *site) bool         { return !s.f.Mode.IEEE }
func outputIsFlushed(s *site) bool   { return s.f.Mode.For(s.width()).Output == prog.Flush }
func ignoresSignOfZero(s *site) bool { return (s.in.Flags|s.f.Mode.Assume)&prog.NSZ != 0 }

// scalesAResult holds if the operand was produced in the lanes that are active
// now, and the producer can write the result's register instead.
func scalesAResult(s *site) bool {
	if s.scaling().omod == prog.NoOmod {
		return false
	}
	o := s.scaledOperand()
	return s.usage.soleWrite(o) && s.contents.read(o, 0).writer != 0 && s.usage.soleWrite(&s.in.Defs[0]) && len(s.in.Extra) == 0
}

func soleUser(s *site) bool { return s.usage.reads[s.scaledOperand().ID] == s.scaling().reads }

func producerTakesOmod(s *site) bool {
	p := s.producer()
	return p.Enc == prog.E64 && p.Info().Form(p.Enc, s.f.Release, s.f.Target.CPU).Omod && p.Info().Evidence != prog.Disputed
}

func producerHasSameType(s *site) bool { return s.producer().Info().Results[0] == s.info.Results[0] }

// producerFlushes rules out the opcodes that pass a denormal along. The
// multiplication can make it normal, where omod makes it zero.
func producerFlushes(s *site) bool {
	info := s.producer().Info()
	return !info.Is(prog.PassesDenormals) && !info.Does(prog.PicksCubeFace)
}

// producerIsUnmodified is needed because there is one omod, and clamp acts after it.
func producerIsUnmodified(s *site) bool {
	p := s.producer()
	return p.Omod == prog.NoOmod && !p.Has(prog.Clamp)
}

// sameHighHalf holds if both instructions treat the rest of an f16 result's
// register alike. On gfx9 the VOP2 opcodes zero it, and those with op_sel keep it.
func sameHighHalf(s *site) bool {
	p := s.producer()
	if s.width() != 16 {
		return true
	}
	return p.DstSel == prog.Dword && (s.f.Target.Has(prog.KeepsHighHalf) || !p.Info().Is(prog.HasOpSel))
}

func (s *site) scaleProducer(omod prog.Omod) bool {
	p, result := s.producer(), &s.in.Defs[0]
	s.contents.write(result, nil, s.contents.read(s.scaledOperand(), 0).writer)
	s.usage.count(p, -1)
	p.Defs[0].ID, p.Omod = result.ID, omod
	p.Flags &= s.in.Flags | ^prog.FastMath // ninf on the producer says nothing of the scaled value
	s.usage.count(p, +1)
	return s.remove()
}

// omodInstances tries every producer where the rule should fire, and a simple
// one at every factor, in every mode and with each thing that should stop it.
func omodInstances(su *suite, r *rule) {
	consumer := rows(r.on)[0]
	width := int(consumer.Results[0].Bits)
	flushing := withDenormals(prog.Mode{DX10Clamp: true}, width, prog.Keep, prog.Flush)
	add := func(producer *prog.Info, mode prog.Mode, power int64, spoil func(d *draft, producer, consumer *prog.Inst)) {
		d := su.newMIR(form{producer, prog.E64})
		d.Mode = mode
		product := d.emit(form{producer, prog.E64})
		first, factor := len(d.Insts)-1, product
		if consumer.Meaning == prog.MeansFMul {
			factor = prog.Immediate(int64(formatOf(width).powerOfTwo(power)))
		}
		d.observed = append(d.observed, d.emit(form{consumer, prog.E64}, product, factor))
		last := &d.Insts[len(d.Insts)-1]
		last.Flags |= prog.NSZ
		spoil(d, &d.Insts[first], last)
		su.add(d.end())
	}
	nothing := func(*draft, *prog.Inst, *prog.Inst) {}
	for _, producer := range rows(func(info *prog.Info) bool { return info.Is(prog.HasOmod) && info.Results[0].Bits <= 32 }) {
		add(producer, flushing, pick(su, []int64{-1, 1, 2}), nothing)
	}
	simple := prog.MustOp("V_LDEXP" + consumer.Name[len("V_MUL"):]).Info()
	for _, mode := range modes(width, prog.Keep, prog.Flush) {
		add(simple, mode, 1, nothing)
	}
	if consumer.Meaning == prog.MeansFMul {
		for _, power := range []int64{-2, -1, 0, 2, 3} {
			add(simple, flushing, power, nothing)
		}
	}
	for _, spoil := range []func(*draft, *prog.Inst, *prog.Inst){
		func(_ *draft, p, _ *prog.Inst) { p.Flags |= prog.Clamp },
		func(_ *draft, p, _ *prog.Inst) { p.Omod = prog.Mul4 },
		func(_ *draft, _, c *prog.Inst) { c.Flags |= prog.Clamp },
		func(_ *draft, _, c *prog.Inst) { c.Flags &^= prog.NSZ },
		func(_ *draft, _, c *prog.Inst) { c.Omod = prog.Div2 },
		func(_ *draft, _, c *prog.Inst) { c.Args[0].Mods = prog.Neg },
		func(_ *draft, _, c *prog.Inst) { c.Args[1].Mods = prog.Abs | prog.Neg },
		func(d *draft, p, _ *prog.Inst) { d.observed = append(d.observed, p.Defs[0]) },
	} {
		add(simple, flushing, 1, spoil)
	}
}
