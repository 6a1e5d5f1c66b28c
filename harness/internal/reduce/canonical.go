package reduce

import (
	"slices"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
)

// canonicalEdits make a small case easy to read.
func canonicalEdits(b *base, known constants) []edit {
	edits := append(Deletions(b, known), finally("names", rename), finally("marks", dropMarks), finally("assumptions", flagAssumptions))
	edits = append(edits, singleFlagEdits(b)...)
	if b.Lang == prog.IR {
		return append(edits, finally("dynamic", flushDynamic), finally("return", returnResult), finally("convention", func(f *prog.Func) { f.CallConv = "" }),
			finally("convention", func(f *prog.Func) { f.CallConv, f.Mode.IEEE = "", true }))
	}
	for _, i := range b.places() {
		edits = append(edits, formEdits(b, i)...)
	}
	return append(append(edits, modeEdits(b)...), finally("scratch", func(f *prog.Func) { f.ScratchRsrc, f.StackPtr = prog.Reg{}, prog.Reg{} }))
}

// singleFlagEdits leave NoFPExcept and DeadSCC: they promise nothing about values, and newer releases fold only with them.
func singleFlagEdits(b *base) []edit {
	var edits []edit
	for _, i := range b.places() {
		for rest := b.Insts[i].Flags & (prog.PoisonFlags | prog.FastMath); rest != 0; rest &= rest - 1 {
			edits = append(edits, dropFlags(i, rest&-rest))
		}
	}
	return edits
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
	add(isList(in) && i == len(b.Insts)-1, "return", func(in *prog.Inst) { in.Op, in.Index = prog.MustOp("S_ENDPGM"), 0 })
	if in.Info().Is(prog.WritesExec) {
		edits = append(edits, edit{instSite(i), func(d *draft) { d.setExecPlainly(i) }})
	}
	for j, arg := range in.Args {
		// A live-in register has no defining instruction either, and makes a better example.
		if arg.Marks&prog.MarkUndef != 0 {
			edits = append(edits, edit{site{"operand", i, j}, func(d *draft) { d.readUnusedRegister(i, j) }})
		}
	}
	return append(edits, classEdits(b, i)...)
}

// classEdits give the result of instruction i the plainest class of its size and bank.
func classEdits(b *base, i int) []edit {
	def := b.Insts[i].Defs[0]
	if def.Kind != prog.Virtual {
		return nil
	}
	class := b.Values[def.ID].Class
	plain := classFor(class.IsVector(), class.Dwords()).On(b.Target)
	needsNarrower := !class.IsVector() && b.Insts[i].Info().Unit == prog.VALU // in newer releases
	if plain == 0 || plain == class || class.IsHalf() || needsNarrower || isLaneMask(b.Func, def) {
		return nil
	}
	return []edit{{site{"class", i, 0}, func(d *draft) { d.Values[def.ID].Class = plain }}}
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

// flagAssumptions moves the function's fast-math attributes to its instructions, where it shows which of them matter.
func flagAssumptions(f *prog.Func) {
	for i := range f.Insts {
		in := &f.Insts[i]
		if f.Lang == prog.IR {
			in.Flags |= f.Mode.Assume & in.AllowedFlags(f.Release)
		} else if slices.ContainsFunc(in.Info().Sources, prog.Slot.IsFloat) {
			in.Flags |= f.Mode.Assume
		}
	}
	f.Mode.Assume = 0
}

// flushDynamic makes a mode that is only known at run time one that flushes, which older releases can spell too.
func flushDynamic(f *prog.Func) {
	for _, m := range []*prog.FormatMode{&f.Mode.F32, &f.Mode.F16F64} {
		if m.Input == prog.Dynamic || m.Output == prog.Dynamic {
			m.Input, m.Output = prog.Flush, prog.Flush
		}
	}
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

// hoistInputs moves the copies of inputs in front of the moves of constants that open a function.
func hoistInputs(f *prog.Func) {
	rank := func(in prog.Inst) int {
		if isInput(f, &in) {
			return 0
		} else if isMove(&in) && in.Args[0].Kind == prog.Imm && in.Defs[0].Kind == prog.Virtual && in.Defs[0].Sub.Count == 0 {
			return 1
		}
		return 2
	}
	opening := slices.IndexFunc(f.Insts, func(in prog.Inst) bool { return rank(in) == 2 })
	slices.SortStableFunc(f.Insts[:max(opening, 0)], func(a, b prog.Inst) int { return rank(a) - rank(b) })
	renumber(f, nil)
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
		hoistInputs(f)
		renameRegisters(f)
	}
}
