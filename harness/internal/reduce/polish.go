package reduce

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
)

// polishEdits make a small case easy to read.
func polishEdits(b *base, known constants) []edit {
	edits := append(shrinkEdits(b, known), finally("names", rename), finally("marks", dropMarks))
	for i := range b.Insts {
		for j := range b.Insts[i].Args {
			edits = append(edits, constantEdits(b, i, j)...)
		}
	}
	for i := range b.Insts {
		// NoFPExcept and DeadSCC stay: they promise nothing about values, and newer releases fold only with them.
		for rest := b.Insts[i].Flags & (prog.PoisonFlags | prog.FastMath); rest != 0; rest &= rest - 1 {
			edits = append(edits, dropFlags(i, rest&-rest))
		}
	}
	if b.Lang == prog.IR {
		return append(edits, finally("return", returnResult), finally("convention", func(f *prog.Func) { f.CallConv = "" }),
			finally("convention", func(f *prog.Func) { f.CallConv, f.Mode.IEEE = "", true }))
	}
	for i := range b.Insts {
		edits = append(edits, formEdits(b, i)...)
	}
	return append(append(edits, modeEdits(b)...), finally("scratch", func(f *prog.Func) { f.ScratchRsrc, f.StackPtr = prog.Reg{}, prog.Reg{} }))
}

// formEdits spell a MIR instruction as a compiler would.
func formEdits(b *base, i int) []edit {
	in := &b.Insts[i]
	var edits []edit
	add := func(applies bool, aspect string, change func(*prog.Inst)) {
		if applies {
			edits = append(edits, edit{site{aspect, i, 0}, func(d *draft) { change(&d.Insts[i]) }})
		}
	}
	add(in.Info().Is(prog.WritesSCC) && !in.Has(prog.DeadSCC) && !sccIsRead(b.Insts[i+1:]), "scc", func(in *prog.Inst) { in.Flags |= prog.DeadSCC })
	add(in.Enc == prog.SDWA, "encoding", func(in *prog.Inst) { in.Enc = prog.E64 })
	add(isMove(in) && in.Enc == prog.E64, "encoding", func(in *prog.Inst) { in.Enc = prog.E32 })
	add(isList(in) && i == len(b.Insts)-1, "opcode", func(in *prog.Inst) { in.Op, in.Index = prog.MustOp("S_ENDPGM"), 0 })
	if in.Info().Is(prog.WritesExec) {
		edits = append(edits, edit{instSite(i), func(d *draft) { d.setExecPlainly(i) }})
	}
	for j, arg := range in.Args {
		// A live-in register has no defining instruction either, and makes a better example.
		if arg.Marks&prog.MarkUndef != 0 {
			edits = append(edits, edit{site{"operand", i, j}, func(d *draft) { d.readUnusedRegister(i, j) }})
		}
	}
	if def := in.Defs[0]; def.Kind == prog.Virtual {
		class := b.Values[def.ID].Class
		if plain := classFor(class.IsVector(), class.Dwords()); plain != 0 && plain != class && !isLaneMask(b.Func, def) {
			edits = append(edits, edit{site{"class", i, 0}, func(d *draft) { d.Values[def.ID].Class = plain }})
		}
	}
	return edits
}

// setExecPlainly puts a move of an input in the place of an instruction that writes EXEC on the side.
func (d *draft) setExecPlainly(i int) {
	if d.removed[i] {
		return
	}
	d.cut(i)
	exec := prog.Register(d.Target.Exec())
	source := d.copyOfInput(exec).Args[0]
	if !d.Allocated {
		mask := d.NewValue(prog.Value{Class: classFor(false, d.Target.MaskDwords())})
		d.prologue, source = append(d.prologue, d.copyOfInput(mask)), mask
	}
	move, _ := moveOf(d.Func, exec, make([]uint64, d.Target.MaskDwords()))
	move.Args[0] = source
	d.ahead[i] = append(d.ahead[i], move)
}

func sccIsRead(rest []prog.Inst) bool {
	for _, in := range rest {
		if in.Info().Is(prog.ReadsSCC) || slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Reg == prog.SCC() }) {
			return true
		}
		if in.Info().Is(prog.WritesSCC) {
			break
		}
	}
	return false
}

func dropMarks(f *prog.Func) {
	eachOperand(f, func(o *prog.Operand) { o.Marks &= prog.MarkUndef | prog.MarkDef | prog.MarkEarlyClobber })
}

// returnResult returns the one value that an IR function passes to a sink.
func returnResult(f *prog.Func) {
	n := len(f.Insts)
	if n < 2 || len(observers(f)) != 2 || len(f.Insts[n-1].Args) != 0 || !isList(&f.Insts[n-2]) || len(f.Insts[n-2].Args) != 1 {
		return
	}
	value := f.Insts[n-2].Args[0]
	value.Marks = 0
	f.Insts = append(f.Insts[:n-2], prog.Inst{Op: prog.MustOp("ret"), Args: []prog.Operand{value}})
	f.Return = prog.Value{Type: value.Type}
}

func rename(f *prog.Func) {
	for id := range f.Values {
		switch v := &f.Values[id]; {
		case f.Lang == prog.MIR:
			v.Name = ""
		case id < min(f.Params, 4):
			v.Name = "xyzw"[id : id+1]
		case id == len(f.Values)-1:
			v.Name = "r"
		default:
			v.Name = "t" + strconv.Itoa(id)
		}
	}
	if f.Lang == prog.MIR {
		renameRegisters(f)
	}
}

// constantEdits try the constants that are simpler than source j of instruction i.
func constantEdits(b *base, i, j int) []edit {
	in := &b.Insts[i]
	arg := in.Args[j]
	if b.Lang == prog.IR && in.Info().Is(prog.Variadic) {
		return nil
	}
	var edits []edit
	try := func(place int, o prog.Operand, ladder []uint64, at func(*draft) *prog.Operand) {
		for _, k := range simplerThan(o.Imm, ladder) {
			edits = append(edits, edit{site{"constant", i, j<<8 | place}, func(d *draft) {
				if now := at(d); now.Kind == prog.Imm && now.Type == o.Type {
					now.Imm = k
				}
			}})
		}
	}
	if arg.Kind == prog.Imm {
		try(0, arg, ladderFor(b, i, j), func(d *draft) *prog.Operand { return &d.Insts[i].Args[j] })
	}
	if arg.Kind == prog.Aggregate {
		for k, elem := range b.Elements(arg) {
			if elem.Kind == prog.Imm {
				try(k, elem, irLadder(elem.Type), func(d *draft) *prog.Operand { return &d.Elements(arg)[k] })
			}
		}
	}
	return edits
}

// simplerThan returns the rungs of the ladder that are below k. A constant that is not on it may also lose set bits.
func simplerThan(k uint64, ladder []uint64) []uint64 {
	if rung := slices.Index(ladder, k); rung >= 0 {
		return ladder[:rung]
	}
	simpler := slices.Clone(ladder)
	if int64(k) < 0 && int64(k) > -1<<16 {
		return simpler // a small negative number would only get longer
	}
	for _, kept := range []int{1, 4, 9, 12, 32} {
		if dropped := bits.Len64(k) - kept; dropped > 0 && k>>dropped<<dropped != k {
			simpler = append(simpler, k>>dropped<<dropped)
		}
	}
	return simpler
}

// ladderFor returns the constants that suit a source, simplest first.
func ladderFor(b *base, i, j int) []uint64 {
	in := &b.Insts[i]
	if b.Lang == prog.IR {
		return irLadder(in.Args[j].Type)
	}
	// What a move holds is read as its users read it.
	slot := slotOf(in, j)
	for k := i + 1; k < len(b.Insts) && isMove(in); k++ {
		for n, o := range b.Insts[k].Args {
			if user := slotOf(&b.Insts[k], n); user.IsFloat() && sameRegister(o, in.Defs[0]) {
				slot = user
			}
		}
	}
	if slot.IsFloat() {
		return slices.Concat(floatLadder(int(slot.Bits))[:5], integerLadder(64))
	}
	return integerLadder(64)
}

func slotOf(in *prog.Inst, j int) prog.Slot {
	if sources := in.Info().Sources; j < len(sources) {
		return sources[j]
	}
	return prog.Slot{}
}

func irLadder(t prog.Type) []uint64 {
	if t.Elem.IsFloat() {
		return floatLadder(t.Elem.Bits())
	}
	return integerLadder(t.Elem.Bits())
}

// integerLadder has 1000 as the plain case of a constant that needs a literal.
func integerLadder(width int) []uint64 {
	var ladder []uint64
	for _, k := range []int64{0, 1, 2, -1, 8, 16, 1000, 255, 65535, 1<<31 - 1, -1 << 31} {
		if cut := uint64(k) << (64 - width) >> (64 - width); !slices.Contains(ladder, cut) {
			ladder = append(ladder, cut)
		}
	}
	return ladder
}

// floatLadder is 1, 2, 0, -1, 3, -0, the infinities, the quiet NaN, and the largest and smallest powers of two that are denormal.
func floatLadder(width int) []uint64 {
	fraction := [...]int{10, 23, 52}[width/32]
	sign, half := uint64(1)<<(width-1), uint64(1)<<(fraction-1)
	two, infinity := sign>>1, sign-2*half
	one := two - 2*half
	return []uint64{one, two, 0, sign | one, two | half, sign, infinity, sign | infinity, infinity | half, half, 1}
}
