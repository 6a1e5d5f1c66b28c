package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
)

// emit appends an instruction, in any encoding and with the case's share of modifiers, and returns its result.
func (b *Builder) emit(op *prog.Info, args ...prog.Operand) prog.Operand {
	in := b.draft(op, b.encoding(op), args...)
	return b.put(&in)
}

// emitTo is emit with a given destination.
func (b *Builder) emitTo(dst prog.Operand, op *prog.Info, args ...prog.Operand) prog.Operand {
	in := b.draft(op, b.encoding(op), args...)
	in.Defs[0] = dst
	return b.put(&in)
}

// draft returns an instruction that an idiom can still change before put appends it.
func (b *Builder) draft(op *prog.Info, enc prog.Enc, args ...prog.Operand) prog.Inst {
	in := prog.Inst{Op: op.Op, Enc: enc, Args: b.arena.Operands(args...)}
	if op.Unit == prog.VALU || op.Unit == prog.Packed {
		if b.with.dpp && b.OneIn(2) && op.HasDPP(enc, b.f.Release, b.f.Target.CPU) {
			b.drawDPP(&in)
		}
		b.decorate(&in)
	}
	return in
}

func (b *Builder) hasEnc(op *prog.Info, enc prog.Enc) bool {
	return op.HasEnc(enc, b.f.Release, b.f.Target.CPU)
}

// encoding draws one of the opcode's encodings.
func (b *Builder) encoding(op *prog.Info) prog.Enc {
	switch {
	case op.Encs == 0:
		return 0
	case op.Op == b.focus.Op && b.focus.Enc != 0:
		return b.focus.Enc
	case b.with.sdwa && b.OneIn(2) && b.hasEnc(op, prog.SDWA):
		return prog.SDWA
	case op.Is(prog.OnHalves) && !b.f.Allocated: // the short form needs a physical register
	case b.f.Pass == prog.ExecMasking && op.IsCompare() && !b.OneIn(8): // the pass comes before most are shrunk
	case b.OneIn(3) && b.hasEnc(op, prog.E32) || !b.hasEnc(op, prog.E64):
		return prog.E32
	}
	return prog.E64
}

// mostly returns enc if the opcode has it, but for a few cases.
func (b *Builder) mostly(op *prog.Info, enc prog.Enc) prog.Enc {
	if b.hasEnc(op, enc) && !b.OneIn(12) {
		return enc
	}
	return b.encoding(op)
}

// mostlyLong prefers e64 in SSA form, where compilers seldom tie a mask to VCC.
func (b *Builder) mostlyLong(op *prog.Info) prog.Enc {
	if b.f.Allocated || b.OneIn(4) {
		return b.encoding(op)
	}
	return b.mostly(op, prog.E64)
}

func (b *Builder) form(in *prog.Inst) prog.Form {
	return in.Form(b.f.Release, b.f.Target.CPU)
}

// decorate draws the flags, modifiers and selections of a vector instruction.
func (b *Builder) decorate(in *prog.Inst) {
	op := in.Info()
	if op.Is(prog.HasOmod) || len(op.Sources) > 0 && op.Sources[0].IsFloat() {
		in.Flags = choice.Of(b.Dice, prog.NoFPExcept, prog.NoFPExcept, prog.NoFPExcept, prog.NoFPExcept|prog.NSZ)
		if b.OneIn(16) {
			in.Flags = choice.Of(b.Dice, 0, prog.NSZ, prog.NoFPExcept|prog.NNaN, prog.NoFPExcept|prog.Contract)
		}
	}
	if in.Enc == prog.E32 && !in.DPP.On || !b.with.modifiers && in.Enc != prog.SDWA && op.Unit != prog.Packed {
		return
	}
	form := b.form(in)
	for i := range min(len(in.Args), len(op.Sources), len(form.Mods)) {
		o := &in.Args[i]
		o.Mods, o.Sel = 0, prog.Dword
		if op.Unit == prog.Packed && (op.Sources[i].Packed || b.OneIn(2)) {
			o.Mods = prog.OpSelHi
		}
		if (b.with.modifiers || in.Enc == prog.SDWA) && b.OneIn(3) {
			o.Mods ^= choice.Of(b.Dice, prog.Neg, prog.Abs, prog.OpSel, prog.Mods(b.Below(16)), prog.Mods(b.Below(16))) | prog.Sext
		}
		o.Mods &= form.Mods[i]
		if form.Sel[i] {
			o.Sel = b.selection()
		}
	}
	if form.DstSel && b.OneIn(2) {
		in.DstSel, in.DstUnused = b.selection(), prog.Unused(b.Weighted(4, 1, 1))
	}
	if b.with.modifiers {
		b.decorateResult(in, &form)
	}
}

func (b *Builder) decorateResult(in *prog.Inst, form *prog.Form) {
	// Where clamp is the only modifier, it gets the others' share too.
	if form.Clamp && b.OneIn(2+2*when(form.Omod)) {
		in.Flags |= prog.Clamp
	}
	if form.Omod && b.OneIn(5) {
		in.Omod = prog.Omod(b.Between(1, 3))
	}
	if form.DstHigh && b.OneIn(3) {
		in.DstSel = prog.Word1
	}
}

func (b *Builder) selection() prog.Sel { return prog.Sel(b.Weighted(5, 2, 1, 1, 1, 3, 3)) }

// put makes an instruction legal, with more instructions before it where need
// be, appends it and returns its first result. If it cannot be made legal, an
// input stands in for that result.
func (b *Builder) put(in *prog.Inst) prog.Operand {
	op := in.Info()
	if op.Is(prog.ReadsSCC) && !b.sccWritten() {
		b.compareScalars()
	}
	b.fitSources(in)
	b.fitResults(in)
	for {
		b.fitFiles(in)
		b.tie(in)
		if verify.CheckInst(b.f, in) == "" {
			b.f.Insts = append(b.f.Insts, *in)
			return plain(in.Defs[0])
		}
		if !b.relieve(in) && !b.pin(in) {
			break
		}
	}
	if len(op.Results) == 0 {
		return prog.Operand{}
	}
	return b.input(b.shapeOf(in.Defs[0]))
}

func (b *Builder) sccWritten() bool {
	for i := range b.f.Insts {
		if b.f.Insts[i].Info().Is(prog.WritesSCC) {
			return true
		}
	}
	return false
}

// fitSources moves each source to the bank that its operand needs.
func (b *Builder) fitSources(in *prog.Inst) {
	op := in.Info()
	if in.Enc == prog.E32 && op.Is(prog.Commutes) && !b.f.IsVector(in.Args[1]) {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
	}
	for i, s := range op.Sources {
		o := &in.Args[i]
		switch {
		case s.Role == prog.Constant:
		case s.Number == prog.LaneMask:
			*o = b.asMask(*o, in.Enc != prog.E64)
		case op.Unit == prog.SALU || s.Role == prog.ScalarOnly:
			if b.f.IsVector(*o) || s.Role == prog.Tied && !o.IsReg() {
				b.relocate(o, shape{s.Dwords(b.f.Target), false})
			}
		case s.Role == prog.VectorOnly || s.Role == prog.Tied || s.Role == prog.Accumulator || in.Enc == prog.E32 && i == 1:
			if !b.f.IsVector(*o) {
				b.relocate(o, shape{s.Dwords(b.f.Target), true})
			}
		}
	}
	if in.HasOld() && len(in.Args) == len(op.Sources) {
		var args [maxSources + 1]prog.Operand
		n := copy(args[:], in.Args)
		args[n] = b.value(shape{op.Results[0].Dwords(b.f.Target), true})
		in.Args = b.arena.Operands(args[:n+1]...)
	}
}

// asMask returns a lane mask in a register that can serve as one.
func (b *Builder) asMask(o prog.Operand, inVCC bool) prog.Operand {
	vcc := prog.Register(b.f.Target.VCC())
	switch {
	case o.Reg == vcc.Reg:
		return o
	case inVCC:
		return b.moveTo(vcc, o)
	case o.Kind == prog.Physical && o.Reg.First < prog.SGPRs,
		o.Kind == prog.Virtual && b.f.Values[o.ID].Class == b.f.Target.MaskClass():
		return o
	}
	return b.moveTo(b.register(b.maskShape(), b.f.Target.MaskClass()), o)
}

// relocate puts a source into a new register of that shape, and keeps its modifiers.
func (b *Builder) relocate(o *prog.Operand, s shape) {
	var moved prog.Operand
	switch from := plain(*o); {
	case s.vector || !b.f.IsVector(from):
		moved = b.moveTo(b.register(s, s.class()), from)
	case s.dwords == 1:
		moved = b.emit(opReadFirstLane.Info(), from)
	default:
		moved = b.input(s)
	}
	moved.Mods, moved.Sel = o.Mods, o.Sel
	*o = moved
}

// relieve takes one source off the constant bus, and reports whether there was one.
func (b *Builder) relieve(in *prog.Inst) bool {
	op := in.Info()
	start := b.Below(max(len(op.Sources), 1))
	for n := range op.Sources {
		i := (start + n) % len(op.Sources)
		s, o := op.Sources[i], &in.Args[i]
		scalar := op.Unit == prog.SALU || s.Role == prog.ScalarOnly || s.Number == prog.LaneMask
		if s.Role == prog.ScalarOnly && edge.AimOf(in.Op, i) == edge.Lane && (o.Kind != prog.Imm || o.Imm >= 64) {
			*o = prog.Immediate(int64(b.Below(64)))
			return true
		}
		if s.Role != prog.Constant && !b.f.IsVector(*o) && (!scalar || !o.IsReg()) && edge.AimOf(in.Op, i) != edge.Lane {
			b.relocate(o, shape{s.Dwords(b.f.Target), !scalar})
			return true
		}
	}
	return false
}

// pin puts all VGPRs of the instruction in physical registers, which some short
// forms need, and reports whether any was not.
func (b *Builder) pin(in *prog.Inst) (changed bool) {
	fresh := func(o prog.Operand) prog.Operand {
		if b.f.IsHalf(o) {
			return b.anyHalf(b.fresh(shape{1, true}))
		}
		return b.fresh(b.shapeOf(o))
	}
	isVGPR := func(o *prog.Operand) bool { return o.Kind == prog.Virtual && b.f.IsVector(*o) && !b.f.MayBeAGPR(*o) }
	for i := range in.Args {
		if o := &in.Args[i]; isVGPR(o) {
			moved := b.moveTo(fresh(*o), plain(*o))
			o.Kind, o.ID, o.Sub, o.Marks, o.Reg, changed = prog.Physical, 0, moved.Sub, 0, moved.Reg, true
		}
	}
	if d := &in.Defs[0]; isVGPR(d) {
		*d, changed = fresh(*d), true
	}
	return changed
}

// fitResults gives the instruction the destinations that it does not have yet.
func (b *Builder) fitResults(in *prog.Inst) {
	op := in.Info()
	for i, s := range op.Results {
		d := &in.Defs[i]
		want := shape{s.Dwords(b.f.Target), isVectorResult(op, s)}
		switch {
		case s.Number == prog.LaneMask && in.Enc != prog.E64:
			*d = prog.Register(b.f.Target.VCC())
		case d.Kind != prog.None:
		case s.Number == prog.LaneMask && b.Percent(10+60*when(b.f.Allocated || b.f.Pass == prog.Shrink)):
			*d = prog.Register(b.f.Target.VCC())
		case s.Number == prog.LaneMask:
			*d = b.register(want, b.f.Target.MaskClass())
		case op.Is(prog.ReadsDst):
			*d = b.moveTo(b.fresh(want), b.existing(want))
		case s.Role == prog.ScalarOnly && op.Is(prog.CrossLane):
			*d = b.register(want, prog.SReg32XM0)
		case s.Role == prog.ScalarOnly:
			*d = b.register(want, [...]prog.Class{1: prog.SReg32XM0XExec, prog.SReg64XExec, prog.SGPR96, prog.SGPR128}[want.dwords])
		case s.Role == prog.Accumulator:
			*d = b.accumulator(want.dwords, false)
		case op.TakesHalf(s):
			*d = b.halfRegister()
		default:
			*d = b.destination(want, in.Args)
		}
	}
}

// destination returns a new register or, as an allocator would, one that a source had.
func (b *Builder) destination(s shape, sources []prog.Operand) prog.Operand {
	if b.f.Allocated || b.with.physical {
		for _, o := range sources {
			ordinary := o.Reg.IsVector() && (b.f.Allocated || o.Reg.First >= prog.UnitVGPR+writtenVGPRs) ||
				o.Reg.First >= firstSGPR && o.Reg.First < endSGPR
			if o.Kind == prog.Physical && ordinary && !b.f.MayBeAGPR(o) && b.shapeOf(o) == s && b.Percent(55) {
				return prog.Register(o.Reg)
			}
		}
	}
	if b.f.Allocated && b.OneIn(10) {
		return b.overlapping(s)
	}
	return b.register(s, s.class())
}

// tie makes tied operands one physical register, or else both virtual.
func (b *Builder) tie(in *prog.Inst) {
	op := in.Info()
	for i := range in.Args {
		d := &in.Defs[0]
		switch {
		case op.Meaning == prog.MeansSwap:
			d = &in.Defs[1-i]
		case i < len(op.Sources) && op.Sources[i].Role != prog.Tied:
			continue
		}
		o := &in.Args[i]
		if s := b.shapeOf(*o); o.Kind == prog.Physical {
			*d = prog.Operand{Kind: prog.Physical, Reg: o.Reg, Sub: o.Sub}
		} else if d.Kind == prog.Physical && b.f.IsHalf(*o) {
			*d = b.f.NewValue(prog.Value{Class: prog.VGPR16})
		} else if d.Kind == prog.Physical {
			*d = b.f.NewValue(prog.Value{Class: s.class()})
		}
	}
}

// pseudo appends a pseudo instruction with a new result of that shape.
func (b *Builder) pseudo(op prog.Op, s shape, args ...prog.Operand) prog.Operand {
	var dst prog.Operand
	if op == opSequence || op == opInsert {
		dst = b.f.NewValue(prog.Value{Class: s.class()})
	} else {
		dst = b.register(s, s.class())
	}
	return b.pseudoTo(dst, op, args...)
}

func (b *Builder) pseudoTo(dst prog.Operand, op prog.Op, args ...prog.Operand) prog.Operand {
	sources := b.arena.Operands(args...)
	for i, o := range sources {
		if b.f.IsHalf(o) && b.f.IsVector(o) && !b.f.IsHalf(dst) && o.Place.Half == 0 {
			sources[i] = b.wholeOf(plain(o))
			sources[i].Place = o.Place
		}
	}
	b.f.Insts = append(b.f.Insts, prog.Inst{Op: op, Defs: [2]prog.Operand{dst}, Args: sources})
	return dst
}

// copy returns a copy of a register, in a VGPR if it was in one or vector is set.
func (b *Builder) copy(o prog.Operand, vector bool) prog.Operand {
	return b.pseudo(opCopy, shape{b.f.Dwords(o), vector || b.f.IsVector(o)}, o)
}

// moveTo copies a register or a constant to dst, by COPY or by a move.
func (b *Builder) moveTo(dst, o prog.Operand) prog.Operand {
	s := b.shapeOf(dst)
	odd := b.f.IsHalf(o) || b.f.MayBeAGPR(o) || s.vector && s.dwords == 2 && !b.isEven(o) || !b.isEven(dst)
	if o.IsReg() && (s.dwords > 2 || odd || !b.OneIn(3*s.dwords)) {
		return b.pseudoTo(dst, opCopy, o)
	}
	in := prog.Inst{Op: opScalarMove[s.dwords], Defs: [2]prog.Operand{dst}, Args: b.arena.Operands(o)}
	switch wide := s.dwords == 2 && o.Kind == prog.Imm && !prog.IsInline(o.Imm, 64) && o.Imm > edge.Mask(31); {
	case s.vector:
		in.Op, in.Enc = opVectorMove[s.dwords], prog.E32&prog.Enc(when(s.dwords == 1))
	case wide && b.has(opWideLiteral) && (o.Imm > edge.Mask(32) || b.OneIn(2)):
		in.Op = opWideLiteral
	case wide:
		in.Args[0].Imm &= edge.Mask(32) // all that a literal can hold
	}
	b.f.Insts = append(b.f.Insts, in)
	return dst
}
