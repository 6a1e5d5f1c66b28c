package fold

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// draft is an instance in the making.
type draft struct {
	*prog.Func
	su           *suite
	observed     []prog.Operand
	sgprs, vgprs int // physical registers taken so far
}

// lastNativeLdexp is the last release that has both ldexp intrinsics.
const lastNativeLdexp = 17

func newIR(mode prog.Mode) *draft {
	return &draft{Func: &prog.Func{Name: "instance", Setting: prog.Setting{
		Lang: prog.IR, Target: prog.DefaultTarget(prog.GFX900), Mode: mode, Release: lastNativeLdexp, Pass: prog.InstCombine,
	}}}
}

// param adds an IR parameter. Parameters come before all other values.
func (d *draft) param(t prog.Type) prog.Operand {
	d.Params++
	return d.NewValue(prog.Value{Name: string(rune('a' + d.Params - 1)), Type: t})
}

// ret ends an IR function, which returns one value or none.
func (d *draft) ret(result ...prog.Operand) *prog.Func {
	for _, o := range result {
		d.Return.Type = o.Type
	}
	d.Insts = append(d.Insts, prog.Inst{Op: prog.MustOp("ret"), Args: result})
	return d.Func
}

// newMIR starts a function for some processor, wave size and release that have the form.
func (su *suite) newMIR(f form) *draft {
	var settings []prog.Setting
	for cpu := range prog.CampaignCPUs().Each() {
		for _, release := range []int{prog.OldestRelease, wholeLiteralsSince - 1, wholeLiteralsSince, prog.NewestRelease} {
			if f.info.HasEnc(f.enc, release, cpu) {
				settings = append(settings, prog.Setting{Target: prog.DefaultTarget(cpu), Release: release})
			}
		}
	}
	if settings == nil { // the draft will be dropped as invalid
		settings = []prog.Setting{{Target: prog.DefaultTarget(prog.GFX900), Release: prog.NewestRelease}}
	}
	setting := pick(su, settings)
	setting.Lang, setting.Pass, setting.Mode = prog.MIR, prog.FoldOperands, pick(su, modes(32, prog.Keep, prog.Flush))
	if su.coin() {
		setting.Target.Wave = 64
	}
	return &draft{Func: &prog.Func{Name: "instance", Setting: setting}, su: su}
}

// virtual returns a new virtual register of 1, 2 or 4 dwords.
func (d *draft) virtual(vector bool, dwords int) prog.Operand {
	classes := [...]prog.Class{prog.SReg32, prog.SReg64, prog.SGPR128}
	if vector {
		classes = [...]prog.Class{prog.VGPR32, prog.VReg64, prog.VReg128}
	}
	return d.NewValue(prog.Value{Class: classes[dwords/2]})
}

// liveIn returns a physical register that holds a new input.
func (d *draft) liveIn(vector bool, dwords int) prog.Operand {
	reg, taken := prog.SGPR(d.sgprs, dwords), &d.sgprs
	if vector {
		reg, taken = prog.VGPR(d.vgprs, dwords), &d.vgprs
	}
	*taken += 4 // keeps every tuple aligned
	d.LiveIns = append(d.LiveIns, reg)
	return prog.Register(reg)
}

func (d *draft) define(op prog.Op, result prog.Operand, args ...prog.Operand) prog.Operand {
	in := prog.Inst{Op: op, Defs: [2]prog.Operand{result}, Args: args}
	if op == opVMov32 {
		in.Enc = prog.E32
	}
	d.Insts = append(d.Insts, in)
	return result
}

func (d *draft) copy(source prog.Operand, vector bool) prog.Operand {
	return d.define(opCopy, d.virtual(vector, d.Dwords(source)), source)
}

// move emits S_MOV_B32 or V_MOV_B32.
func (d *draft) move(op prog.Op, source prog.Operand) prog.Operand {
	return d.define(op, d.virtual(op == opVMov32, 1), source)
}

func (d *draft) word(vector bool, value uint64) prog.Operand {
	k := prog.Immediate(pick(d.su, []int64{int64(int32(value)), int64(uint32(value))}))
	if vector {
		return d.move(opVMov32, k)
	}
	return d.move(opSMov32, k)
}

func (d *draft) pair(vector bool, value uint64) prog.Operand {
	if !vector && prog.IsInline(value, 64) {
		return d.define(opSMov64, d.virtual(false, 2), prog.Immediate(int64(value)))
	}
	low, high := d.word(vector, value), d.word(vector, value>>32)
	low.Place, high.Place = prog.SubReg{First: 0, Count: 1}, prog.SubReg{First: 1, Count: 1}
	return d.define(opRegSequence, d.virtual(vector, 2), low, high)
}

// constant returns a register that holds value. The value gets there by one of
// the routes that the engine follows.
func (d *draft) constant(vector bool, dwords int, value uint64) prog.Operand {
	var o prog.Operand
	switch {
	case dwords == 2:
		o = d.pair(vector, value)
	case d.su.coin():
		o = d.word(vector, value)
	default:
		half, other := uint8(d.su.random.IntN(2)), ^value<<32
		o = d.pair(vector, [...]uint64{value&ones(32) | other, value<<32 | other>>32}[half])
		o.Sub = prog.SubReg{First: half, Count: 1}
	}
	switch d.su.random.IntN(8) {
	case 0:
		return d.copy(o, vector)
	case 1:
		return d.define(opCopy, d.liveIn(vector, dwords), o)
	}
	return o
}

// constantFor returns a register that holds value and can be source i of the form.
func (d *draft) constantFor(f form, i int, value uint64) prog.Operand {
	slot := f.info.Sources[i]
	if slot.Number == prog.LaneMask {
		return prog.Operand{}
	}
	vector := takesVGPR(f.info, slot) && (f.enc == prog.E32 && i == 1 || d.su.random.IntN(4) != 0)
	return d.constant(vector, slot.Dwords(d.Target), value)
}

func takesVGPR(info *prog.Info, slot prog.Slot) bool {
	return info.Unit != prog.SALU && slot.Role != prog.ScalarOnly && slot.Number != prog.LaneMask
}

func (d *draft) perhapsChangeExec() {
	if d.su.random.IntN(4) == 0 {
		d.define(opCopy, prog.Register(d.Target.Exec()), d.liveIn(false, d.Target.MaskDwords()))
	}
}

// emit appends an instruction and returns its first result. Sources that args
// leaves out or leaves zero are new inputs.
func (d *draft) emit(f form, args ...prog.Operand) prog.Operand {
	in := prog.Inst{Op: f.info.Op, Enc: f.enc, Args: make([]prog.Operand, len(f.info.Sources))}
	copy(in.Args, args)
	for i, slot := range f.info.Sources {
		if in.Args[i].Kind == prog.None {
			in.Args[i] = d.input(f, slot)
		}
	}
	for i, slot := range f.info.Results {
		switch {
		case slot.Number != prog.LaneMask:
			in.Defs[i] = d.virtual(takesVGPR(f.info, slot), slot.Dwords(d.Target))
		case f.enc == prog.E64:
			in.Defs[i] = d.mask()
		default:
			in.Defs[i] = prog.Register(d.Target.VCC())
		}
	}
	d.Insts = append(d.Insts, in)
	return in.Defs[0]
}

func (d *draft) mask() prog.Operand {
	return d.NewValue(prog.Value{Class: d.Target.MaskClass()})
}

func (d *draft) input(f form, slot prog.Slot) prog.Operand {
	if slot.Role == prog.Constant {
		return prog.Immediate(1)
	}
	vector := takesVGPR(f.info, slot)
	source := d.liveIn(vector, slot.Dwords(d.Target))
	switch {
	case slot.Number != prog.LaneMask:
		return d.copy(source, vector)
	case f.enc == prog.E64:
		return d.define(opCopy, d.mask(), source)
	}
	return d.define(opCopy, prog.Register(d.Target.VCC()), source)
}

// finish ends the function with one instruction of the form, with some of its
// modifiers, and observes what that instruction writes. SCC is observed only
// sometimes; it then has an earlier value, which shows if the write is lost.
func (d *draft) finish(f form, args ...prog.Operand) *prog.Func {
	sccLive := f.info.Is(prog.WritesSCC) && (len(f.info.Results) == 0 || d.su.random.IntN(3) == 0)
	if sccLive || f.info.Is(prog.ReadsSCC) {
		d.emit(form{info: prog.MustOp("S_CMP_EQ_U32").Info()}, prog.Operand{}, prog.Immediate(0))
	}
	d.emit(f, args...)
	in := &d.Insts[len(d.Insts)-1]
	if f.info.Is(prog.ReadsDst) {
		in.Defs[0] = d.liveIn(false, d.Dwords(in.Defs[0]))
	}
	d.modify(in)
	results := slices.Clone(in.Defs[:len(f.info.Results)])
	if f.info.Is(prog.WritesExec) {
		results = append(results, d.copy(prog.Register(d.Target.Exec()), false))
	}
	if sccLive {
		results = append(results, d.emit(form{info: prog.MustOp("S_CSELECT_B32").Info()}, prog.Immediate(1), prog.Immediate(0)))
	}
	return d.end(results...)
}

// modify gives the instruction a random choice of the modifiers that its form has.
func (d *draft) modify(in *prog.Inst) {
	random, allowed := d.su.random, in.Info().Form(in.Enc, d.Release, d.Target.CPU)
	if allowed.Clamp && random.IntN(4) == 0 {
		in.Flags |= prog.Clamp
	}
	if allowed.Omod && random.IntN(4) == 0 {
		in.Omod = prog.Omod(random.IntN(4))
	}
	if allowed.DstHigh && random.IntN(4) == 0 {
		in.DstSel = prog.Word1
	}
	if allowed.DstSel {
		in.DstSel, in.DstUnused = prog.Sel(random.IntN(7)), pick(d.su, []prog.Unused{prog.Pad, prog.SignExtend})
	}
	for i := range min(len(in.Args), len(allowed.Mods)) {
		in.Args[i].Mods = prog.Mods(random.Uint32()) & allowed.Mods[i]
		if allowed.Sel[i] {
			in.Args[i].Sel = prog.Sel(random.IntN(7))
		}
	}
}

// end closes a MIR function, observing the registers.
func (d *draft) end(registers ...prog.Operand) *prog.Func {
	d.Insts = append(d.Insts, prog.Inst{Op: prog.MustOp("S_ENDPGM"), Args: append(d.observed, registers...)})
	return d.Func
}
