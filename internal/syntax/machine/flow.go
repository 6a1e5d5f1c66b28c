package machine

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/syntax/isa"
)

// PHIs and the control-flow pseudos mean what LLVM lowers them to. A PHI is a copy at the end of each predecessor and
// one at the start of its block, each under the EXEC of that place. SI_END_CF, and the first half of SI_ELSE, act at
// the start of their block.

func isTerminator(in *inst) bool {
	return in.opcode != "PHI" && in.has(func(o *operand) bool { return o.kind == blockNumber }) || strings.HasSuffix(in.opcode, "_term")
}

func (l *lowering) lowerBlock(b *block, index int) {
	l.in, l.hasPC = &inst{text: "the start of a block", line: l.f.Line}, false
	if l.Alone && len(l.f.blocks) > 1 && !l.f.Pasted {
		l.notePath(b)
	}
	l.enterPHIs(b, false)
	for i, in := range b.insts {
		if (in.opcode == "SI_END_CF" || in.opcode == "SI_ELSE") && len(in.args) > 0 &&
			!slices.ContainsFunc(b.insts[:i], func(earlier *inst) bool { return earlier.opcode != "PHI" && earlier.defines(&in.args[0]) }) {
			l.in = in
			l.opened[in] = l.attempt(l.reopenLanes)
		}
	}
	l.enterPHIs(b, true)
	end := slices.IndexFunc(b.insts, isTerminator)
	if end < 0 {
		end = len(b.insts)
	}
	for _, in := range b.insts[:end] {
		l.lowerInst(in)
	}
	l.leaveForPHIs(b, b.insts[end:])
	for _, in := range b.insts[end:] {
		l.lowerInst(in)
	}
	l.copyLate()
	if last := index+1 == len(l.f.blocks); last || b.successors != nil && !slices.Contains(b.successors, l.f.blocks[index+1].number) {
		l.in = &inst{text: "the end of a block", line: l.in.line}
		l.emit(code.Inst{Kind: code.End, Unreachable: len(l.f.blocks) > 1})
	}
}

// notePath keeps a hash of the blocks that have been run, as a result that nothing reads. A test of branches often has no other.
func (l *lowering) notePath(b *block) {
	const name, prime = "the order of blocks", 0x1000193
	path := l.named(name, false, 2)
	l.op("S_MUL_U64", path, prog.Register(path), prog.Immediate(prime))
	l.op("S_ADD_U64", path, prog.Register(path), prog.Immediate(int64(b.number)))
	l.routine.Results[name] = code.Result{Place: whole(path), Unread: true}
}

// incoming returns the register in which a PHI's value crosses the edge.
func (l *lowering) incoming(phi *inst) code.Place {
	require(len(phi.defs) == 1)
	p := l.location(&phi.defs[0])
	p.Reg = l.named("into %"+phi.defs[0].name, p.Reg.IsVector(), int(p.Reg.Count))
	return p
}

func (l *lowering) enterPHIs(b *block, vector bool) {
	for _, in := range b.insts {
		if in.opcode == "PHI" && l.incoming(in).Reg.IsVector() == vector {
			l.in = in
			l.move(l.location(&in.defs[0]), l.incoming(in))
		}
	}
}

func (l *lowering) leaveForPHIs(from *block, terminators []*inst) {
	l.late = nil
	for _, to := range l.f.blocks {
		for _, in := range to.insts {
			if in.opcode != "PHI" {
				break
			}
			for i := 0; i+1 < len(in.args); i += 2 {
				value := &in.args[i]
				switch l.in = in; {
				case int(in.args[i+1].value) != from.number:
				case slices.ContainsFunc(terminators, func(t *inst) bool { return t.defines(value) }):
					l.late = append(l.late, fit(l.incoming(in), l.location(value)))
				default:
					require(l.attempt(func() { l.copyOperand(l.incoming(in), l.isBoolean(&in.defs[0]), value) }))
				}
			}
		}
	}
}

func (l *lowering) copyLate() {
	if len(l.late) > 0 {
		l.emit(code.Inst{Kind: code.Copy, Moves: l.late})
	}
}

func (l *lowering) branch(condition code.Condition, to *operand) {
	require(to.kind == blockNumber)
	l.copyLate()
	step := code.Inst{Kind: code.Branch, Condition: condition, Target: uint64(to.value)}
	if condition == code.IfVCCZ || condition == code.IfVCCNZ {
		step.AddRead(l.Target.VCC(), code.Both)
	}
	for i := range l.in.implicit {
		if o := &l.in.implicit[i]; o.undef && o.kind == physical {
			l.read(o)
		}
	}
	l.emit(step)
}

// earlierLanes is where SI_ELSE keeps the lanes that took the first side.
func (l *lowering) earlierLanes() prog.Reg {
	return l.named("else %"+l.def(0).name, false, l.Target.MaskDwords())
}

func (l *lowering) reopenLanes() {
	exec := l.Target.Exec()
	if l.in.opcode == "SI_ELSE" {
		l.move(whole(l.earlierLanes()), whole(exec))
	}
	l.maskOp("S_OR", exec, prog.Register(exec), l.scalar(l.arg(0)))
}

// flow takes an instruction that steers the wave, and reports false for any other.
func (l *lowering) flow() bool {
	exec := l.Target.Exec()
	lanes := prog.Register(exec)
	switch condition, branches := isa.BranchCondition(strings.ToLower(l.in.opcode)); l.in.opcode {
	case "SI_IF":
		taken := l.temporary(false, int(exec.Count))
		l.maskOp("S_AND", taken, lanes, l.scalar(l.arg(0)))
		l.maskOp("S_XOR", l.result(l.def(0)), lanes, prog.Register(taken))
		l.move(whole(exec), whole(taken))
		l.branch(code.IfExecZ, l.arg(1))
	case "SI_END_CF", "SI_ELSE":
		if !l.opened[l.in] {
			l.reopenLanes()
		}
		if l.in.opcode == "SI_ELSE" {
			dst := l.result(l.def(0))
			l.maskOp("S_AND", dst, lanes, prog.Register(l.earlierLanes()))
			l.maskOp("S_XOR", exec, lanes, prog.Register(dst))
			l.branch(code.IfExecZ, l.arg(1))
		}
	case "SI_IF_BREAK":
		leaving := l.temporary(false, int(exec.Count))
		l.maskOp("S_AND", leaving, lanes, l.scalar(l.arg(0)))
		l.maskOp("S_OR", l.result(l.def(0)), prog.Register(leaving), l.scalar(l.arg(1)))
	case "SI_LOOP":
		l.maskOp("S_ANDN2", exec, lanes, l.scalar(l.arg(0)))
		l.branch(code.IfExecNZ, l.arg(1))
	case "SI_WATERFALL_LOOP":
		l.branch(code.IfExecNZ, l.arg(0))
	case "SI_BR_UNDEF":
		l.undefine(whole(prog.SCC()))
		l.branch(code.IfSCC1, l.arg(0))
	default:
		if branches {
			l.branch(condition, l.arg(0))
		}
		return branches || l.callOrReturn()
	}
	return true
}

func (l *lowering) callOrReturn() bool {
	switch opcode := l.in.opcode; {
	case opcode == "S_ENDPGM":
		l.observe(code.AtEnd, l.in.implicit)
		l.emit(code.Inst{Kind: code.End})
	case opcode == "SI_RETURN_TO_EPILOG":
		l.observe(code.AtEnd, slices.Concat(l.in.args, l.in.implicit))
		l.emit(code.Inst{Kind: code.End})
	case opcode == "S_SETPC_B64" && len(l.block.successors) == 1: // a branch too long for its field
		l.branch(code.Always, &operand{kind: blockNumber, value: int64(l.block.successors[0])})
	case opcode == "SI_RETURN", opcode == "S_SETPC_B64_return", opcode == "S_SETPC_B64" && len(l.block.successors) == 0:
		l.observe(code.AtReturn, l.in.implicit)
		step := code.Inst{Kind: code.Return, Dst: prog.SGPR(returnAddress, 2)}
		if opcode != "SI_RETURN" {
			step.Dst = l.location(l.arg(0)).Reg
		}
		step.AddRead(step.Dst, code.Both)
		l.emit(step)
	case opcode == "SI_CALL", opcode == "SI_CALL_ISEL", strings.HasPrefix(opcode, "SI_TCRETURN"):
		callee := l.scalar(l.arg(0))
		step := code.Inst{Kind: code.Call, Src: []prog.Operand{callee}, Effect: l.effect("a call", l.in.implicit)}
		step.Effect.Seen, step.Effect.Exact, step.Effect.Lanes = true, true, true
		if step.Effect.Uses = append([]code.Place{whole(callee.Reg)}, step.Effect.Uses...); opcode == "SI_CALL" {
			step.Dst = l.result(l.def(0))
		} else if opcode == "SI_CALL_ISEL" {
			step.Dst = l.temporary(false, 2)
		}
		step.AddRead(callee.Reg, code.Both)
		l.emit(step)
	default:
		return false
	}
	return true
}

// returnAddress is the first of the two SGPRs that hold it.
const returnAddress = 30
