package mir

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// This file turns branches and labels into blocks, and back.

// startsBlock reports whether a new block begins at instruction i.
func startsBlock(f *prog.Func, i int) bool {
	return i > 0 && f.Insts[i-1].IsBranch() || f.Insts[i].IsLabel()
}

// blockOf returns the number of the block that holds the instruction before end.
func blockOf(f *prog.Func, end int) (number int) {
	for i := range end {
		if startsBlock(f, i) {
			number++
		}
	}
	return number
}

func targetOf(f *prog.Func, branch int) int {
	return blockOf(f, branch+1+slices.IndexFunc(f.Insts[branch:], func(in prog.Inst) bool { return in.IsLabel() }))
}

// blocks writes the instructions of a function that branches, after the start of its first block.
func (p *printer) blocks() {
	f := p.f
	live := make([]prog.UnitSet, len(f.Insts))
	var l prog.Liveness
	for i := range slices.Backward(f.Insts) {
		l.Writes(&f.Insts[i])
		l.Reads(&f.Insts[i])
		live[i] = l.Live
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		if startsBlock(f, i) {
			p.blockStart(blockOf(f, i+1), liveIns(&live[i], f.Target))
		}
		if in.IsBranch() {
			p.target = targetOf(f, i)
		}
		if !in.IsLabel() {
			p.line(in)
		}
	}
}

// liveIns names scalars by registers of the size of a lane mask, as an allocator would: passes look for that very name.
func liveIns(live *prog.UnitSet, target prog.Target) (list []prog.Reg) {
	for r := (prog.Reg{}); r.End() < prog.Units; {
		if r = (prog.Reg{First: uint16(r.End()), Count: 1}); r.First <= prog.UnitVCC {
			r.Count = uint8(target.MaskDwords())
		}
		if live.Count(r) > 0 && !r.IsExec() && r.First != prog.UnitNull {
			list = append(list, r)
		}
	}
	return list
}

func (p *printer) branchOperands(in *prog.Inst) {
	p.text(" %bb.")
	p.number(int64(p.target))
	p.first = false
	for _, o := range in.Args {
		if o.Reg != prog.SCC() { // the whole pair, at either wave size
			o.Reg.Count = 2
		}
		p.implicit(&o)
	}
}

// branch reads the operands of a branch.
func (r *reader) branch(info *prog.Info, target *operand, implicit []operand) {
	if !target.isBlock || r.pack != nil || r.target != 0 {
		r.unsupported("control flow: only a branch that skips ahead over plain code is modelled")
		return
	}
	r.target, r.branchLine = int(target.Imm)+1, r.line
	if len(info.Sources) == 0 {
		return
	}
	condition := prog.Register(info.Condition(r.f.Target))
	for i := range implicit {
		if implicit[i].Reg.Overlaps(condition.Reg) {
			condition.Marks = implicit[i].Marks
		}
	}
	r.args = append(r.args, condition)
}

// joinBranch puts a label at the start of a block, if it is the one that the open branch leads to.
func (r *reader) joinBranch(block int) {
	if r.target == block+1 {
		r.f.Insts, r.target = append(r.f.Insts, prog.Inst{Op: prog.MustOp("bb"), Line: int32(r.line)}), 0
	}
}

func (r *reader) checkBranches() {
	switch {
	case r.target != 0:
		r.problem = &source.Problem{Line: r.branchLine, Reason: "control flow: a branch leads back, or nowhere"}
	case r.branchLine != 0 && len(r.f.Values) > 0:
		r.problem = &source.Problem{Line: r.branchLine, Reason: "control flow: a branch among virtual registers"}
	case r.forkLine != 0 && r.branchLine == 0:
		r.problem = &source.Problem{Line: r.forkLine, Reason: "control flow: a block has several successors"}
	}
}
