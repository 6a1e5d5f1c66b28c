package machine

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// The operands of an ALU opcode differ between releases and processors. No table of that is kept: how many there are
// shows whether the sources have modifiers, and what follows them is always in one order.

// spelling is an opcode's name, taken apart.
type spelling struct {
	name                                  string
	e32, e64, sdwa, dpp, isPseudo, noMask bool
}

func spellingOf(opcode string) (s spelling) {
	var kept []string
	for part := range strings.SplitSeq(opcode, "_") {
		switch part {
		case "e32":
			s.e32 = true
		case "e64":
			s.e64 = true
		case "sdwa":
			s.sdwa = true
		case "dpp", "DPP":
			s.dpp = true
		case "PSEUDO":
			s.isPseudo = true
		case "nosdst":
			s.noMask = true
		case "t16", "fake16", "opsel", "pseudo", "term", "gfx11", "gfx12", "IMM":
		default:
			kept = append(kept, part)
		}
	}
	s.name = strings.Join(kept, "_")
	return s
}

var otherNames = map[string]string{
	"AV_MOV_B32": "V_MOV_B32", "AV_MOV_B64": "V_MOV_B64", "S_MUL_U64_U32": "S_MUL_U64", "S_MUL_I64_I32": "S_MUL_U64",
	"SI_SPILL_S32_TO_VGPR": "V_WRITELANE_B32", "SI_RESTORE_S32_FROM_VGPR": "V_READLANE_B32", "V_FMA_MIX_F16": "V_FMA_MIXLO_F16",
}

// carriesUpTo is the last release in which V_ADD_I32 and its kin are the opcodes with a carry.
const carriesUpTo = 11

func rowOf(s spelling) (*prog.Info, bool) {
	name := strings.Replace(s.name, "V_CMPX_", "V_CMP_", 1)
	if other := otherNames[name]; other != "" {
		name = other
	}
	op, known := prog.LookupAny(name)
	if !known {
		op, known = prog.OpOfMnemonic(strings.TrimSuffix(name, "_gfx9"))
	}
	info := op.Info()
	return info, known && (info.Unit == prog.SALU || info.Unit == prog.VALU || info.Unit == prog.Packed) && !strings.Contains(name, "MOVREL")
}

func (l *lowering) compute() {
	in, s := l.in, spellingOf(l.in.opcode)
	if l.Release <= carriesUpTo && slices.Contains([]string{"V_ADD_I32", "V_SUB_I32", "V_SUBREV_I32"}, s.name) {
		s.name = strings.Replace(s.name, "_I32", "_CO_U32", 1)
	}
	step := code.Inst{Kind: code.Compute}
	switch dual, isDual := strings.CutPrefix(s.name, "V_DUAL_"); {
	case isDual:
		first, second, _ := strings.Cut(dual, "_X_")
		require(len(in.defs) == 2 && !in.has(func(o *operand) bool { return o.kind == virtual }))
		rest := l.operation(&step, spelling{name: "V_" + first, e32: true}, in.defs[:1], in.args, true)
		require(len(l.operation(&step, spelling{name: "V_" + second, e32: true}, in.defs[1:], rest, true)) == 0)
	case strings.HasPrefix(s.name, "V_SWAP_B"):
		l.emit(code.Inst{Kind: code.Copy, Moves: []code.Move{fit(l.location(l.def(0)), l.read(l.arg(0))), fit(l.location(l.def(1)), l.read(l.arg(1)))}})
		return
	default:
		l.operation(&step, s, in.defs, in.args, false)
	}
	l.emit(step)
	for i := range in.implicit { // A pseudo may say that it leaves junk.
		if o := &in.implicit[i]; o.def && s.isPseudo && (o.is("scc") || o.is("vcc") || o.is("vcc_lo")) {
			l.undefine(l.location(o))
		}
	}
}

// operation is an ALU operation while it is being read.
type operation struct {
	*lowering
	spelling
	step *code.Inst
	info *prog.Info
	alu  code.ALU
	args []operand
}

func (op *operation) take() *operand {
	require(len(op.args) > 0)
	o := &op.args[0]
	op.args = op.args[1:]
	return o
}

// takeLast takes so many immediates off the end.
func (op *operation) takeLast(n int) (values []int64) {
	require(len(op.args) >= n)
	for i := range op.args[len(op.args)-n:] {
		values = append(values, op.args[len(op.args)-n+i].number())
	}
	op.args = op.args[:len(op.args)-n]
	return values
}

// operation adds an operation to a step. It returns the operands that it leaves, if it is half of a dual instruction.
func (l *lowering) operation(step *code.Inst, s spelling, defs, args []operand, isHalf bool) []operand {
	info, known := rowOf(s)
	require(known)
	op := &operation{lowering: l, spelling: s, step: step, info: info, args: args}
	op.alu = code.ALU{Inst: prog.Inst{Op: info.Op, Flags: l.in.flags}, ToExec: strings.HasPrefix(s.name, "V_CMPX_")}
	if l.f.Info.NoSignedZero {
		op.alu.Flags |= prog.NSZ
	}
	if s.sdwa {
		op.alu.Enc = prog.SDWA
	}
	if l.in.has(func(o *operand) bool { return o.is("scc") && o.def && o.dead }) {
		op.alu.Flags |= prog.DeadSCC
	}
	var old *operand
	if s.dpp {
		old = op.readDPP()
	}
	op.readSources(!isHalf && op.hasModifiers())
	if !isHalf {
		op.readControls()
	}
	op.readResults(defs, old)
	op.encodeImmediates()
	step.Vector = info.Unit != prog.SALU && !info.Is(prog.CrossLane)
	step.ALU = append(step.ALU, op.alu)
	return op.args
}

// readDPP takes the operands that DPP adds, and returns the one whose value stays where no lane is read.
func (op *operation) readDPP() (old *operand) {
	control := op.takeLast(4)
	op.alu.Lanes = &code.Routing{Kind: code.DPP, Control: uint64(control[0]), RowMask: uint8(control[1] & 0xf), BankMask: uint8(control[2] & 0xf), ZeroIfNone: control[3]&1 != 0}
	if accumulates := op.info.Sources[len(op.info.Sources)-1].Role == prog.Tied; op.info.IsCompare() || accumulates && !op.e64 && op.info.Unit != prog.Packed {
		return nil
	}
	return op.take()
}

// isImplicit reports whether a source is not among the explicit operands.
func (op *operation) isImplicit(slot prog.Slot) bool {
	return slot.Number == prog.LaneMask && (op.e32 || op.sdwa || op.dpp && !op.e64 || op.info.Meaning == "div_fmas")
}

func (op *operation) takesModifier(i int) bool {
	slot := op.info.Sources[i]
	switch {
	case slot.Number == prog.LaneMask || slot.Role == prog.Constant:
		return false
	case slot.Role == prog.Tied:
		return op.e64 && i < 3 || op.info.Unit == prog.Packed && i < 3
	}
	return op.info.Meaning != "class" || len(op.args) > 1 // Its mask may have none.
}

func (op *operation) hasModifiers() bool {
	sources := 0
	for _, slot := range op.info.Sources {
		if !op.isImplicit(slot) {
			sources++
		}
	}
	switch extra := len(op.args) - sources; {
	case op.info.Unit == prog.SALU || extra <= 0:
		return false
	case op.sdwa || op.info.Unit == prog.Packed || op.info.Sources[0].IsFloat():
		return true
	case sources == 1: // Two more are the clamp and omod of a conversion, or else a modifier and op_sel.
		return extra != 2 || !op.info.Results[0].IsFloat()
	default:
		return extra > 1
	}
}

const dstHighBit = 8 // in the first modifier operand

func (op *operation) readSources(hasModifiers bool) {
	for i, slot := range op.info.Sources {
		var bits int64
		if hasModifiers && op.takesModifier(i) {
			bits = op.take().number()
		}
		var arg prog.Operand
		switch {
		case op.isImplicit(slot):
			arg = prog.Register(op.Target.VCC())
			if at := slices.IndexFunc(op.in.implicit, func(o operand) bool { return !o.def && o.undef && strings.HasPrefix(o.name, "vcc") }); at >= 0 {
				op.read(&op.in.implicit[at])
			}
			op.step.AddRead(arg.Reg, code.Both)
		case i == 3 && op.name == "V_FMA_MIX_F16":
			arg = prog.Immediate(0)
		case i == 3 && op.info.Unit == prog.Packed: // It follows the clamp.
			clamp := *op.take()
			arg = op.source(op.take(), slot, 0)
			op.args = append([]operand{clamp}, op.args...)
		default:
			arg = op.source(op.take(), slot, op.modifiers(bits, i))
		}
		op.alu.Args = append(op.alu.Args, arg)
	}
}

// modifiers returns those of the bits of a modifier operand that reach the encoding.
func (op *operation) modifiers(bits int64, source int) prog.Mods {
	const sextBitSince, selectsWithSignsSince = 21, 16
	mods, slot := prog.Mods(bits), op.info.Sources[source]
	switch signs := slot.IsFloat() || op.info.Meaning == prog.MeansCndMask && (!op.sdwa || op.Release >= selectsWithSignsSince); {
	case op.info.Unit == prog.Packed:
		return mods & (prog.Neg | prog.NegHi | prog.OpSel | prog.OpSelHi)
	case op.sdwa && signs:
		return mods & (prog.Neg | prog.Abs)
	case op.sdwa && (op.Release < sextBitSince && bits&1 != 0 || op.Release >= sextBitSince && mods&prog.Sext != 0):
		return prog.Sext
	case op.sdwa:
		return 0
	case slot.Packed: // of a dot product that accumulates
		return mods & (prog.Neg | prog.Abs)
	}
	if source == 0 && bits&dstHighBit != 0 {
		op.alu.DstSel = prog.Word1
	}
	return mods & (prog.Neg | prog.Abs | prog.OpSel)
}

func (op *operation) source(o *operand, slot prog.Slot, mods prog.Mods) (arg prog.Operand) {
	isHalf, halves := slot.Bits == 16 && !slot.Packed && !op.sdwa && op.info.Unit == prog.VALU, code.Both
	switch {
	case isHalf && o.isRegister() && op.location(o).Half == code.High:
		arg, mods = prog.Register(op.read(o).Reg), mods|prog.OpSel
	case slot.Number == prog.LaneMask || slot.Role == prog.ScalarOnly && op.info.Unit != prog.SALU || op.info.Unit == prog.SALU && !op.isByLane():
		arg = op.scalar(o)
	default:
		arg = op.value(o)
	}
	switch isHigh := mods&prog.OpSel != 0; {
	case op.info.Unit == prog.Packed:
	case slot.Packed:
		mods |= prog.OpSelHi
	case isHalf && isHigh:
		halves = code.High
	case isHalf:
		halves = code.Low
	case isHigh:
		arg.Sel, mods = prog.Word1, mods&^prog.OpSel
	}
	if dwords := uint8(slot.Dwords(op.Target)); arg.Kind != prog.Imm {
		require(arg.Reg.Count == dwords || arg.Reg.Count > dwords && !arg.Reg.IsVector())
		arg.Reg.Count = dwords
	}
	op.step.AddRead(arg.Reg, halves)
	arg.Mods = mods
	return arg
}

// isByLane reports whether a scalar instruction has been given a vector result.
func (op *operation) isByLane() bool {
	return len(op.in.defs) > 0 && op.location(op.def(0)).Reg.IsVector() && !op.isBoolean(op.def(0))
}

func selection(k int64) prog.Sel {
	require(k >= 0 && k <= 6)
	return prog.Sel(k+1) % 7
}

// readControls takes what follows the sources: clamp, omod, and then the selections of SDWA or copies of op_sel.
func (op *operation) readControls() {
	alu, info := &op.alu, op.info
	if op.sdwa {
		selected := slices.IndexFunc(append(slices.Clone(info.Sources), prog.Slot{Role: prog.Tied}), func(s prog.Slot) bool { return s.Number == prog.LaneMask || s.Role == prog.Tied })
		for i, k := range op.takeLast(selected) {
			alu.Args[i].Sel = selection(k)
		}
		if !info.IsCompare() {
			controls := op.takeLast(2)
			require(controls[1] >= 0 && controls[1] <= int64(prog.Preserve))
			alu.DstSel, alu.DstUnused = selection(controls[0]), prog.Unused(controls[1])
		}
	}
	controls := op.takeLast(len(op.args))
	for i, k := range controls {
		switch {
		case k == 0:
		case i == 0 && (info.Is(prog.HasClamp) || op.sdwa):
			if k&1 != 0 {
				alu.Flags |= prog.Clamp
			}
		case info.Unit == prog.Packed || i == 2:
		default:
			require(i == 1 && k > 0 && k <= int64(prog.Div2) && len(info.Results) > 0 && info.Results[0].IsFloat() && (len(controls) > 2 || !info.Is(prog.HasOpSel) || info.Results[0].Bits > 16))
			alu.Omod = prog.Omod(k)
		}
	}
}

func (op *operation) readResults(defs []operand, old *operand) {
	alu := &op.alu
	if alu.DstUnused == prog.Preserve {
		at := slices.IndexFunc(op.in.implicit, func(o operand) bool { return o.tied })
		require(at >= 0)
		old = &op.in.implicit[at]
	} else if op.dpp && old == nil && !op.info.IsCompare() {
		old = op.arg(len(op.in.args) - 5)
	}
	if old != nil {
		op.startFrom(old)
	}
	require(len(defs) <= len(op.info.Results))
	for i, slot := range op.info.Results {
		reg, halves := op.Target.VCC(), code.Both
		switch isHalf := slot.Bits == 16 && !slot.Packed && !op.sdwa && op.info.Unit == prog.VALU; {
		case i >= len(defs):
			if require(slot.Number == prog.LaneMask); op.noMask {
				continue
			}
		case isHalf && op.location(&defs[i]).Half != 0 && op.Target.Has(prog.KeepsHighHalf) && slot.Role != prog.ScalarOnly:
			p := op.location(&defs[i])
			if reg, halves, alu.DstSel = p.Reg, p.Half, prog.Dword; p.Half == code.High {
				alu.DstSel = prog.Word1
			}
		default:
			if reg = op.result(&defs[i]); isHalf || strings.Contains(op.info.Name, "MIXLO") || strings.Contains(op.info.Name, "MIXHI") {
				alu.Overwrites, halves = isHalf && old == nil, 0
			}
			require(alu.DstSel == prog.Dword || isHalf || op.sdwa)
		}
		if reg.Count == 0 {
			continue
		}
		isScalar := slot.Number == prog.LaneMask || slot.Role == prog.ScalarOnly
		require(int(reg.Count) == slot.Dwords(op.Target) || slot.Number == prog.LaneMask && reg.Count == 2)
		require(reg.IsVector() != isScalar || op.info.Unit == prog.SALU)
		alu.Defs[i] = prog.Register(reg)
		op.step.AddWrite(reg, halves)
	}
}

// encodeImmediates puts in what the hardware will read for each immediate.
func (op *operation) encodeImmediates() {
	setting := prog.Func{Setting: prog.Setting{Lang: prog.MIR, Target: op.Target, Release: op.Release}}
	for i, slot := range op.info.Sources {
		arg := &op.alu.Args[i]
		switch {
		case arg.Kind != prog.Imm || op.isPseudo:
		case op.info.Unit == prog.Packed && !slot.Packed && prog.IsInlineInt(int64(arg.Imm)): // A mix reads all 32 bits of one.
		case slot.Packed && slot.Dwords(op.Target) == 2:
			if !prog.IsInlineInt(int64(arg.Imm)) {
				arg.Imm = uint64(uint32(arg.Imm))
			}
			if arg.Imm != 0 && arg.Mods&(prog.OpSel|prog.OpSelHi) != 0 {
				op.step.Doubt = "the high dword of a constant in a packed operand"
			}
		default:
			k := setting.Encode(&op.alu.Inst, i)
			if arg.Imm = k.Bits; k.Doubt != "" && (!k.InputOnly || !op.Rewritten) {
				op.step.Doubt = k.Doubt
			}
		}
	}
}
