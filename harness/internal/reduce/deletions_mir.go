package reduce

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// isInput reports whether a MIR instruction only names an incoming register.
func isInput(f *prog.Func, in *prog.Inst) bool {
	return in.Info().Meaning == prog.MeansCopy && in.Defs[0].Kind == prog.Virtual && in.Defs[0].Sub.Count == 0 &&
		isGeneral(in.Args[0].Reg) && slices.Contains(f.LiveIns, in.Args[0].Reg) && f.IsVector(in.Defs[0]) == f.IsVector(in.Args[0])
}

func isMove(in *prog.Inst) bool { return in.Info().Meaning == prog.MeansMove }

// mirEdits simplify instruction i of a MIR function.
func mirEdits(b *base, i int, known constants) []edit {
	in := &b.Insts[i]
	if isInput(b.Func, in) {
		return nil
	}
	var edits []edit
	if b.flow.Live[i] && (!in.Info().Is(prog.Observes) || in.Defs[0].IsReg()) {
		edits = mirResultEdits(b, i, known[i])
	}
	if in.Defs[0].IsReg() && i == slices.IndexFunc(b.Insts, writesSCC) && slices.ContainsFunc(b.Insts[i+1:], writesSCC) {
		// It may be needed only for the older SCC that a wrong fold uncovers, and a compare gives that.
		edits = append(edits, edit{instSite(i), func(d *draft) {
			d.cut(i)
			d.spared[i] = true
			d.ahead[i] = append(d.ahead[i], anyCompare())
		}})
	}
	edits = append(edits, modifierEdits(in, i)...)
	for j := range in.Args {
		edits = append(edits, mirOperandEdits(b, i, j, known)...)
	}
	return edits
}

// anyCompare sets SCC, and needs nothing.
func anyCompare() prog.Inst {
	return prog.Inst{Op: prog.MustOp("S_CMP_EQ_U32"), Args: []prog.Operand{prog.Immediate(0), prog.Immediate(0)}}
}

// mirResultEdits get the results of instruction i from somewhere simpler.
func mirResultEdits(b *base, i int, words []uint64) []edit {
	in := &b.Insts[i]
	def := in.Defs[0]
	edits := []edit{{instSite(i), func(d *draft) { d.cut(i) }}}
	if plain := in.IsPlainMove() && in.Args[0].Kind == prog.Imm; !plain && words != nil {
		if move, ok := moveOf(b.Func, def, words); ok {
			edits = append(edits, edit{instSite(i), func(d *draft) { d.replace(i, cloned(move)) }})
		}
	}
	for _, arg := range in.Args {
		whole := def.Kind == prog.Virtual && arg.Kind == prog.Virtual && def.Sub == prog.SubReg{} && arg.Sub == prog.SubReg{} && b.IsHalf(def) == b.IsHalf(arg)
		if whole && arg.ID != def.ID && b.Dwords(arg) == b.Dwords(def) {
			edits = append(edits, edit{instSite(i), func(d *draft) { d.redirect(def.ID, arg) }})
		}
	}
	if !b.Allocated && isGeneral(def.Reg) {
		edits = append(edits, edit{instSite(i), func(d *draft) { d.makeVirtual(i, 0) }})
	}
	return edits
}

func cloned(in prog.Inst) prog.Inst {
	in.Args = slices.Clone(in.Args)
	return in
}

// cut removes an instruction and makes its results inputs of the function. Physical ones become live-in by themselves.
func (d *draft) cut(i int) {
	if d.removed[i] {
		return
	}
	d.replace(i)
	for _, def := range d.Insts[i].Defs {
		if def.Kind != prog.Virtual {
			continue
		}
		if def.Sub == (prog.SubReg{}) {
			def.Marks = 0
			d.prologue = append(d.prologue, d.copyOfInput(def))
		} else {
			d.ahead[i] = append(d.ahead[i], d.copyOfInput(def))
		}
	}
}

func (d *draft) copyOfInput(def prog.Operand) prog.Inst {
	source, _ := d.unusedRegister(d.IsVector(def), d.Dwords(def)) // with none left, the candidate is not valid
	input := prog.Register(source)
	if d.IsHalf(def) {
		input.Sub.Half = prog.LowHalf
	}
	return prog.Inst{Op: prog.MustOp("COPY"), Defs: [2]prog.Operand{def}, Args: []prog.Operand{input}}
}

// makeVirtual gives physical result n of instruction i a virtual register, up to its next definition.
func (d *draft) makeVirtual(i, n int) {
	def := &d.Insts[i].Defs[n]
	reg, class := def.Reg, classFor(def.Reg.IsVector(), int(def.Reg.Count))
	if n > 0 { // a carry
		class = d.Target.MaskClass()
	}
	if class == 0 || def.Kind != prog.Physical {
		return
	}
	*def = d.NewValue(prog.Value{Class: class})
	for k := i + 1; k < len(d.Insts); k++ {
		in := &d.Insts[k]
		for j := range in.Args {
			if in.Args[j].Reg == reg {
				setRegister(&in.Args[j], *def)
			}
		}
		if in.Defs[0].Reg.Overlaps(reg) {
			return
		}
	}
}

func classFor(vector bool, dwords int) prog.Class {
	if dwords > 4 {
		return 0
	}
	if vector {
		return [...]prog.Class{1: prog.VGPR32, prog.VReg64, prog.VReg96, prog.VReg128}[dwords]
	}
	return [...]prog.Class{1: prog.SReg32, 2: prog.SReg64, 4: prog.SGPR128}[dwords]
}

// setRegister makes o name another register, and keeps its modifiers.
func setRegister(o *prog.Operand, to prog.Operand) {
	*o = prog.Operand{Kind: to.Kind, ID: to.ID, Reg: to.Reg, Mods: o.Mods, Sel: o.Sel, Place: o.Place}
}

// moveOf returns the plainest instruction that puts a constant, given as dwords, in a register.
func moveOf(f *prog.Func, def prog.Operand, dwords []uint64) (prog.Inst, bool) {
	def.Marks &= prog.MarkUndef
	move := prog.Inst{Defs: [2]prog.Operand{def}}
	if len(dwords) == 0 || len(dwords) != f.Dwords(def) || len(dwords) > 2 {
		return move, false
	}
	k, name := int64(int32(dwords[0])), "S_MOV_B32"
	switch vector := f.IsVector(def); {
	case len(dwords) == 2:
		k, name = int64(dwords[0]|dwords[1]<<32), "S_MOV_B64"
		if vector {
			name = "V_MOV_B64_PSEUDO"
		} else if k>>31 != 0 && !prog.IsInline(uint64(k), 64) {
			name = "S_MOV_B64_IMM_PSEUDO"
		}
	case vector:
		name, move.Enc = "V_MOV_B32", prog.E32
	}
	move.Op, move.Args = prog.MustOp(name), []prog.Operand{prog.Immediate(k)}
	return move, true
}

// mirOperandEdits put a plain register in the place of a subregister, a frame index, an undefined value or, among
// virtual registers, a physical one.
func mirOperandEdits(b *base, i, j int, known constants) []edit {
	in := &b.Insts[i]
	arg := in.Args[j]
	odd := arg.Sub != prog.SubReg{} || arg.Kind == prog.Frame || arg.Marks&prog.MarkUndef != 0 || isGeneral(arg.Reg) && !b.Allocated
	dwords := max(b.Dwords(arg), 1)
	class := classFor(b.IsVector(arg), dwords)
	if b.IsHalf(arg) && b.IsVector(arg) && in.Info().Is(prog.OnHalves) {
		class = prog.VGPR16
	}
	if !odd || class == 0 {
		return nil
	}
	where := site{"operand", i, j}
	if b.Allocated {
		return []edit{{where, func(d *draft) { d.readUnusedRegister(i, j) }}}
	}
	edits := []edit{readAnew(in, i, j, class, (*draft).copyOfInput)}
	if words := known.ofOperand(b, i, arg); len(words) == dwords && dwords <= 2 {
		edits = append(edits, readAnew(in, i, j, class, func(d *draft, def prog.Operand) prog.Inst {
			move, _ := moveOf(d.Func, def, words)
			return move
		}))
	}
	if part, ok := partRead(b, i, arg); ok {
		edits = append(edits, edit{where, func(d *draft) {
			if o := &d.Insts[i].Args[j]; o.Kind != prog.None {
				setRegister(o, part)
				o.Sub = part.Sub
			}
		}})
	}
	return edits
}

// readAnew makes source j of in, which is instruction i, a new register that is defined at the start of the function.
func readAnew(in *prog.Inst, i, j int, class prog.Class, define func(*draft, prog.Operand) prog.Inst) edit {
	return edit{site{"operand", i, j}, func(d *draft) {
		fresh := d.NewValue(prog.Value{Class: class})
		d.prologue = append(d.prologue, define(d, fresh))
		for k := range in.Args { // some folds need the same register twice
			if o := &d.Insts[i].Args[k]; sameRegister(*o, in.Args[j]) {
				setRegister(o, fresh)
			}
		}
	}}
}

// partRead returns the register that was put into the subregister which instruction i reads, looking through copies.
func partRead(b *base, i int, o prog.Operand) (prog.Operand, bool) {
	source := definition(b, i, o)
	if source < 0 || o.Sub.Count == 0 {
		return o, false
	}
	in := &b.Insts[source]
	for _, part := range in.Args {
		if part.Kind != prog.Virtual || part.Marks&prog.MarkUndef != 0 {
			continue
		}
		if part.Place == o.Sub {
			return part, true
		}
		if in.Info().Meaning == prog.MeansCopy && part.Sub.Count == 0 {
			part.Sub = o.Sub
			return part, true
		}
	}
	return o, false
}

// readUnusedRegister makes a source a new live-in register.
func (d *draft) readUnusedRegister(i, j int) {
	if o := &d.Insts[i].Args[j]; o.Kind != prog.None {
		if r, ok := d.unusedRegister(d.IsVector(*o), max(d.Dwords(*o), 1)); ok {
			setRegister(o, prog.Register(r))
		}
	}
}

// The plainest DPP writes every row and bank, and exchanges neighbouring lanes. Every processor has it.
const everyLane, neighbours = 15, 0b10_11_00_01

func dropDPP(in *prog.Inst) {
	if in.DPP.On && in.HasOld() {
		in.Args[len(in.Args)-1].Kind = prog.None
	}
	in.DPP = prog.DPP{}
	for j := range in.Args {
		if in.Enc == prog.E32 {
			in.Args[j].Mods = 0
		}
	}
}

// modifierEdits clear one modifier each.
func modifierEdits(in *prog.Inst, i int) []edit {
	var edits []edit
	add := func(present bool, aspect string, arg int, change func(*prog.Inst)) {
		if present {
			edits = append(edits, edit{site{aspect, i, arg}, func(d *draft) { change(&d.Insts[i]) }})
		}
	}
	add(in.Omod != prog.NoOmod, "omod", 0, func(in *prog.Inst) { in.Omod = prog.NoOmod })
	add(in.Has(prog.Clamp), "clamp", 0, func(in *prog.Inst) { in.Flags &^= prog.Clamp })
	add(len(in.Extra) > 0, "extra", 0, func(in *prog.Inst) { in.Extra = nil })
	pad := func(in *prog.Inst) {
		if in.DstUnused == prog.Preserve {
			in.Args[len(in.Args)-1].Kind = prog.None
		}
		in.DstUnused = prog.Pad
	}
	add(in.DstSel != prog.Dword, "result", 0, func(in *prog.Inst) { pad(in); in.DstSel = prog.Dword })
	add(in.DstUnused != prog.Pad, "result", 0, pad)
	add(in.DPP.On, "dpp", 0, dropDPP)
	add(in.DPP.On && in.DPP.RowMask&in.DPP.BankMask != everyLane, "modifiers", -2, func(in *prog.Inst) { in.DPP.RowMask, in.DPP.BankMask = everyLane, everyLane })
	add(in.DPP.On && !in.DPP.ZeroIfNone, "modifiers", -3, func(in *prog.Inst) { in.DPP.ZeroIfNone = in.DPP.On })
	add(in.DPP.On && in.DPP.Control != neighbours, "modifiers", -4, func(in *prog.Inst) { in.DPP.Control = neighbours })
	var plain prog.Mods
	if in.Info().Unit == prog.Packed {
		plain = prog.OpSelHi
	}
	same := 0 // the sources that have the first one's modifiers
	for j, arg := range in.Args {
		if arg.Mods == in.Args[0].Mods {
			same++
		}
		add(arg.Mods != plain, "modifiers", j, func(in *prog.Inst) { in.Args[j].Mods = plain })
		add(arg.Sel != prog.Dword, "selection", j, func(in *prog.Inst) { in.Args[j].Sel = prog.Dword })
	}
	add(same > 1 && in.Args[0].Mods != plain, "modifiers", -1, func(in *prog.Inst) {
		for j := range in.Args {
			in.Args[j].Mods = plain
		}
	})
	return edits
}
