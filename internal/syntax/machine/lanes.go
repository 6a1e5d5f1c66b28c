package machine

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// route takes an instruction that works across lanes, and reports false for any other.
func (l *lowering) route() bool {
	step := code.Inst{Kind: code.Route, Vector: true, Routing: code.Routing{RowMask: 0xf, BankMask: 0xf}}
	vector := func(i int) prog.Operand { return prog.Register(l.inFile(l.register(l.arg(i), 1), true)) }
	switch routing, opcode := &step.Routing, strings.TrimSuffix(l.in.opcode, "_e64"); {
	case opcode == "DS_BPERMUTE_B32":
		step.Kind, step.ViaLDS, step.Src = code.Compute, true, []prog.Operand{vector(0), vector(1)}
		step.ALU = []code.ALU{{Inst: prog.Inst{Op: prog.MustOp(opcode), Args: append(slices.Clone(step.Src), prog.Immediate(l.arg(2).number()))}}}
	case opcode == "DS_PERMUTE_B32":
		routing.Kind, routing.Control, step.ViaLDS, step.Src = code.Push, uint64(l.arg(2).number()), true, []prog.Operand{vector(0), vector(1)}
	case opcode == "DS_SWIZZLE_B32":
		routing.Kind, routing.Control, routing.ZeroIfNone, step.ViaLDS = code.Swizzle, uint64(uint16(l.arg(1).number())), true, true
		step.Src = []prog.Operand{vector(0)}
	case opcode == "V_PERMLANE64_B32":
		routing.Kind, routing.FetchInactive, step.Src = code.PermLane64, true, []prog.Operand{vector(0)}
	case opcode == "V_PERMLANE16_B32", opcode == "V_PERMLANEX16_B32":
		if routing.Kind = code.PermLane16; opcode != "V_PERMLANE16_B32" {
			routing.Kind = code.PermLaneX16
		}
		routing.FetchInactive, routing.ZeroIfNone = prog.Mods(l.arg(0).number())&prog.OpSel != 0, prog.Mods(l.arg(2).number())&prog.OpSel != 0
		step.Src = []prog.Operand{vector(1), l.scalar(l.arg(3)), l.scalar(l.arg(5))}
		l.startFrom(l.arg(6))
	case strings.HasPrefix(opcode, "V_MOV_B32_dpp8"):
		routing.Kind, routing.Control, routing.ZeroIfNone, routing.FetchInactive = code.DPP8, uint64(l.arg(2).number()), true, l.arg(3).number() != 0
		step.Src = []prog.Operand{vector(1)}
	case strings.HasPrefix(opcode, "V_MFMA_") && !strings.Contains(opcode, "SCALE"):
		step.Kind, step.Src = code.Matrix, []prog.Operand{l.value(l.arg(0)), l.value(l.arg(1)), l.value(l.arg(2))}
	case strings.HasPrefix(opcode, "V_WMMA_"):
		step.Kind, step.Src = code.Matrix, []prog.Operand{l.value(l.arg(1)), l.value(l.arg(3)), l.value(l.arg(5))}
		require(l.arg(1).isRegister() && l.arg(3).isRegister())
	default:
		return false
	}
	step.Dst = l.result(l.def(0))
	if require(step.Dst.IsVector()); step.ALU != nil {
		step.ALU[0].Defs[0] = prog.Register(step.Dst)
	}
	for _, o := range step.Src {
		step.AddRead(o.Reg, code.Both)
	}
	l.emit(step)
	return true
}

// startFrom gives the first result the value that it keeps wherever the instruction does not write it.
func (l *lowering) startFrom(old *operand) {
	dst := l.location(l.def(0))
	if !old.isRegister() {
		l.move(dst, whole(l.register(old, int(dst.Reg.Count))))
	} else if l.location(old) != dst || old.undef && !l.readsResult(old) {
		require(l.location(old) == dst || !l.readsResult(old))
		l.move(dst, l.read(old))
	}
}

// readsResult reports whether any explicit operand but one is the first result.
func (l *lowering) readsResult(except *operand) bool {
	dst := l.location(l.def(0)).Reg
	for i := range l.in.args {
		if o := &l.in.args[i]; o != except && o.isRegister() && l.location(o).Reg.Overlaps(dst) {
			return true
		}
	}
	return false
}

// firstChannels holds the dword that each of the first subregister indices starts at. LLVM numbers the others as it likes.
var firstChannels = map[int64]int{3: 0, 11: 1}

func (o *operand) channel() int {
	if o.kind == subregIndex {
		return o.subreg().first
	}
	channel, known := firstChannels[o.number()]
	require(known)
	return channel
}

// indexed takes a move to or from a register that another one chooses, and reports false for any other instruction.
func (l *lowering) indexed() bool {
	opcode, m0 := l.in.opcode, one(prog.UnitM0)
	has := func(part string) bool { return strings.Contains(opcode, part) }
	x := &code.Indexing{Operand: code.IndexedSource, By: m0, Mask: ^uint32(0)}
	var value prog.Reg // what is written
	var element prog.Reg
	switch {
	case has("SI_INDIRECT_SRC"):
		x.Within, x.By, x.Offset = l.read(l.arg(0)).Reg, l.register(l.arg(1), 1), int(l.arg(2).number())
	case has("SI_INDIRECT_DST"):
		x.By, x.Offset, value = l.register(l.arg(1), 1), int(l.arg(2).number()), l.register(l.arg(3), 1)
	case has("INDIRECT_REG_READ_GPR_IDX"):
		x.Within, x.By, x.Offset = l.read(l.arg(0)).Reg, l.register(l.arg(1), 1), l.arg(2).channel()
	case has("INDIRECT_REG_WRITE_GPR_IDX"):
		value, x.By, x.Offset = l.register(l.arg(1), 1), l.register(l.arg(2), 1), l.arg(3).channel()
	case has("INDIRECT_REG_WRITE") && has("_B32"):
		value, x.Offset = l.register(l.arg(1), 1), l.arg(2).channel()
	case has("_MOVRELS_B"), has("_indirect_read"):
		element = l.location(l.arg(0)).Reg
	case has("_MOVRELD_B") && len(l.in.defs) == 1:
		element = l.location(l.def(0)).Reg
		value = l.register(l.arg(0), int(element.Count))
	case has("_MOVRELD_B"), has("_indirect_write"):
		element = l.location(l.arg(0)).Reg
		value = l.register(l.arg(1), int(element.Count))
	default:
		return false
	}
	switch {
	case element.Count > 0: // An implicit operand names the tuple.
		if x.Within = element; has("_indirect_") {
			x.Mask = 0xff
		}
		for i := range l.in.implicit {
			if tuple := l.location(&l.in.implicit[i]).Reg; tuple.Overlaps(element) && tuple.Count > x.Within.Count {
				x.Within = tuple
			}
		}
	case value.Count > 0:
		x.Within = l.location(l.def(0)).Reg
		l.move(whole(x.Within), l.read(l.arg(0)))
		fallthrough
	default:
		element = one(x.Within.First)
	}
	step := code.Inst{Kind: code.Copy, Indexing: x, Moves: []code.Move{fit(whole(element), whole(value))}}
	if x.Operand = code.IndexedResult; value.Count == 0 {
		x.Operand, step.Moves[0] = code.IndexedSource, fit(l.location(l.def(0)), whole(element))
	}
	l.emit(step)
	return true
}
