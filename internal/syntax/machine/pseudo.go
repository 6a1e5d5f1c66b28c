package machine

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/syntax/isa"
)

var withoutEffect = strings.Fields(`BUNDLE CFI_INSTRUCTION LIFETIME_START LIFETIME_END ADJCALLSTACKUP ADJCALLSTACKDOWN ATOMIC_FENCE
	WAVE_BARRIER SCHED_BARRIER SCHED_GROUP_BARRIER IGLP_OPT SI_MASK_BRANCH EH_LABEL GC_LABEL FAKE_USE KILL S_WAITCNT_lds_direct`)

// isIdle reports whether an instruction leaves all values alone.
func (in *inst) isIdle() bool {
	isNop := isa.PlainKind(strings.ToLower(in.opcode)) == code.Nothing && (in.opcode != "S_NOP" || len(in.implicit) == 0)
	return isNop || slices.Contains(withoutEffect, in.opcode) && len(in.defs) == 0 || strings.HasPrefix(in.opcode, "DBG_") ||
		strings.HasPrefix(in.opcode, "S_WAIT") || in.opcode == "S_SENDMSG" && len(in.args) == 1 && in.args[0].value == deallocateVGPRs
}

// deallocateVGPRs is the message with which a wave gives its registers back as it ends.
const deallocateVGPRs = 3

// carryPseudos holds the scalar and the vector opcode of each pseudo that gives its carry as a lane mask.
var carryPseudos = map[string][2]string{
	"S_UADDO_PSEUDO": {"S_ADD_U32", "V_ADD_CO_U32"}, "S_USUBO_PSEUDO": {"S_SUB_U32", "V_SUB_CO_U32"},
	"S_ADD_CO_PSEUDO": {"S_ADDC_U32", "V_ADDC_U32"}, "S_SUB_CO_PSEUDO": {"S_SUBB_U32", "V_SUBB_U32"},
}

// pseudo takes an instruction that no processor has, and reports false for any other.
func (l *lowering) pseudo() bool {
	switch in := l.in; in.opcode {
	case "PHI":
	case "IMPLICIT_DEF":
		l.undefine(l.location(l.def(0)))
	case "WQM", "SOFT_WQM", "STRICT_WQM":
		l.roughly("whole quad mode is not modelled")
		fallthrough
	case "COPY", "PRED_COPY", "WWM", "STRICT_WWM", "S_INVERSE_BALLOT_U32", "S_INVERSE_BALLOT_U64", "EXIT_WWM", "EXIT_STRICT_WWM":
		l.copyOperand(l.location(l.def(0)), l.isBoolean(l.def(0)), l.arg(0))
	case "WWM_COPY":
		l.emit(code.Inst{Kind: code.Copy, WholeWave: true, Moves: []code.Move{fit(l.location(l.def(0)), l.read(l.arg(0)))}})
	case "KILL":
		if len(in.defs) > 0 && len(in.args) > 0 && l.location(l.def(0)).Reg.IsVirtual() {
			l.move(l.location(l.def(0)), l.read(l.arg(0)))
		}
	case "REG_SEQUENCE", "INSERT_SUBREG":
		l.assemble()
	case "EXTRACT_SUBREG":
		l.move(l.location(l.def(0)), l.arg(1).subreg().of(l.read(l.arg(0))))
	case "ENTER_WWM", "ENTER_STRICT_WWM":
		l.maskOp("S_OR_SAVEEXEC", l.result(l.def(0)), prog.Immediate(-1))
	case "V_SET_INACTIVE_B32", "V_SET_INACTIVE_B64":
		l.setInactive()
	case "SI_INIT_M0":
		l.op("S_MOV_B32", one(prog.UnitM0), l.scalar(l.arg(0)))
	case "S_GETPC_B64", "S_GETPC_B64_pseudo":
		l.op("S_MOV_B64", l.result(l.def(0)), prog.Immediate(0))
		l.sincePC, l.hasPC = -stepSize, true
	case "SI_PC_ADD_REL_OFFSET":
		const unbiasedSince = 18 // Until then the operand allows for the distance from S_GETPC_B64.
		address := l.address(l.arg(0))
		if l.Release < unbiasedSince {
			address -= stepSize
		}
		l.op("S_MOV_B64", l.result(l.def(0)), prog.Immediate(int64(address)))
	case "WAVE_BARRIER", "ATOMIC_FENCE":
		l.emit(code.Inst{Kind: code.Ordering})
	case "SI_MASKED_UNREACHABLE":
		l.emit(code.Inst{Kind: code.Nothing, Unreachable: true})
	case "S_NOP":
		l.observe("S_NOP", in.implicit)
	case "EXP", "EXP_DONE":
		l.export()
	case "INLINEASM":
		l.inlineAssembly()
	default:
		if names, is := carryPseudos[in.opcode]; is {
			l.carry(names[0], names[1])
			return true
		}
		return in.isIdle() && !strings.HasPrefix(in.opcode, "S_WAIT")
	}
	return true
}

// copyOperand is COPY, which also converts between the ways to hold a truth value.
func (l *lowering) copyOperand(dst code.Place, toBoolean bool, src *operand) {
	// SelectionDAG copies lane masks to and from SCC. GlobalISel, and whatever follows register allocation, copy numbers.
	masks := !l.f.Selected && (dst.Reg.IsVirtual() || src.kind == virtual)
	zero, allOnes, exec := prog.Immediate(0), prog.Immediate(-1), prog.Register(l.Target.Exec())
	switch {
	case !src.isRegister():
		l.move(dst, whole(l.register(src, int(dst.Reg.Count))))
	case src.is("scc"):
		truth := l.temporary(false, 2)
		if l.read(src); !masks {
			allOnes = prog.Immediate(1)
		}
		l.op("S_CSELECT_B64", truth, allOnes, zero)
		l.move(dst, whole(truth))
	case dst.Reg == prog.SCC() && masks:
		l.maskOp("S_AND", prog.Reg{}, l.scalar(src), exec)
	case dst.Reg == prog.SCC():
		value := l.scalar(src)
		l.op([...]string{"S_CMP_LG_U32", "S_CMP_LG_U64"}[value.Reg.Count/2%2], prog.Reg{}, value, zero)
	case toBoolean && !l.isBoolean(src):
		mask := l.value(src)
		if mask.Reg.IsVector() {
			truth := l.temporary(false, l.Target.MaskDwords())
			l.op("V_CMP_NE_U32", truth, mask, zero)
			mask = prog.Register(truth)
		}
		l.op("V_CNDMASK_B32", dst.Reg, zero, allOnes, mask)
	case l.isBoolean(src) && !dst.Reg.IsVector(), l.location(src).Reg.Count == 0:
		l.move(dst, whole(l.register(src, int(dst.Reg.Count))))
	default:
		l.move(dst, l.read(src))
	}
}

func (o *operand) subreg() subreg {
	s, known := parseSubreg(o.name)
	require(o.kind == subregIndex && known)
	return s
}

// assemble builds a tuple from its parts.
func (l *lowering) assemble() {
	dst, first := l.location(l.def(0)), 0
	var moves []code.Move
	if l.in.opcode == "INSERT_SUBREG" {
		moves, first = append(moves, fit(dst, l.read(l.arg(0)))), 1
	}
	for i := first; i < len(l.in.args); i += 2 {
		part := l.arg(i + 1).subreg().of(dst)
		if o := l.arg(i); o.isRegister() {
			moves = append(moves, fit(part, l.read(o)))
		} else {
			moves = append(moves, fit(part, whole(l.register(o, int(part.Reg.Count)))))
		}
	}
	l.emit(code.Inst{Kind: code.Copy, Moves: moves})
}

func (l *lowering) carry(scalarName, vectorName string) {
	dst, mask := l.result(l.def(0)), l.result(l.def(1))
	if dst.IsVector() {
		args := []prog.Operand{l.value(l.arg(0)), l.value(l.arg(1))}
		if len(l.in.args) > 2 {
			args = append(args, l.scalar(l.arg(2)))
		}
		require(len(args) == len(prog.MustOp(vectorName).Info().Sources))
		l.op(vectorName, dst, args...)
		l.steps[len(l.steps)-1].ALU[0].Defs[1] = prog.Register(mask)
		return
	}
	a, b := l.scalar(l.arg(0)), l.scalar(l.arg(1))
	if len(l.in.args) > 2 {
		l.maskOp("S_OR", prog.Reg{}, l.scalar(l.arg(2)), prog.Immediate(0))
	}
	l.op(scalarName, dst, a, b)
	l.maskOp("S_CSELECT", mask, prog.Immediate(-1), prog.Immediate(0))
}

// setInactive gives one value to the active lanes, and another to the rest. From LLVM 20 on it has modifiers, and
// si-wqm hands it the mask.
func (l *lowering) setInactive() {
	const withMask = 5
	active, inactive, mask := l.arg(0), l.arg(1), prog.Register(l.Target.Exec())
	if len(l.in.args) == withMask {
		require(l.arg(0).number() == 0 && l.arg(2).number() == 0)
		if active, inactive = l.arg(1), l.arg(3); l.f.hasOpcode("ENTER_STRICT_WWM") || l.arg(4).kind == physical {
			mask = prog.Register(l.location(l.arg(4)).Reg) // si-wqm leaves it marked `undef`.
		}
	}
	dst := l.location(l.def(0)).Reg
	lanes, a, b := l.temporary(false, l.Target.MaskDwords()), l.register(active, int(dst.Count)), l.register(inactive, int(dst.Count))
	require(a.Count == dst.Count && b.Count == dst.Count)
	l.maskOp("S_MOV", lanes, mask)
	for i := range uint16(dst.Count) {
		l.op("V_CNDMASK_B32", one(dst.First+i), prog.Register(one(b.First+i)), prog.Register(one(a.First+i)), prog.Register(lanes))
		l.steps[len(l.steps)-1].WholeWave = true
	}
}

func (f *Func) hasOpcode(opcodes ...string) bool {
	for in := range f.insts() {
		if slices.Contains(opcodes, in.opcode) {
			return true
		}
	}
	return false
}

// markWholeWave finds what STRICT_WWM is computed from, as si-wqm will.
func (l *lowering) markWholeWave() {
	if !l.f.hasOpcode("STRICT_WWM", "WWM") {
		return
	}
	l.roughly("whole wave mode is only approximated before si-wqm")
	definitions := map[string][]*inst{}
	for in := range l.f.insts() {
		for _, o := range in.defs {
			definitions[sigils[o.kind]+o.name] = append(definitions[sigils[o.kind]+o.name], in)
		}
	}
	var mark func(in *inst)
	mark = func(in *inst) {
		for _, o := range in.args {
			for _, source := range definitions["%"+o.name] {
				if o.kind == virtual && !l.wholeWave[source] && !strings.HasPrefix(source.opcode, "V_SET_INACTIVE") && !strings.HasPrefix(source.opcode, "S_") {
					l.wholeWave[source] = true
					mark(source)
				}
			}
		}
	}
	for in := range l.f.insts() {
		if in.opcode == "STRICT_WWM" || in.opcode == "WWM" {
			mark(in)
		}
	}
}

// control takes the waits, the barriers and the hardware registers, and reports false for any other instruction.
func (l *lowering) control() bool {
	name := strings.ToLower(l.in.opcode)
	name, isSoft := strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "_imm"), "32_mode"), "_soft")
	switch step := (code.Inst{Kind: isa.PlainKind(name)}); {
	case step.Kind == code.Nothing || name == "s_waitcnt_lds_direct":
	case step.Kind != code.Unknown:
		l.emit(step)
	case strings.HasPrefix(name, "s_wait"):
		var modelled bool
		step.Kind = code.Wait
		step.Limits, modelled = isa.WaitLimits(name, int(l.arg(len(l.in.args)-1).number()), l.Target)
		require(modelled)
		l.routine.Waits = l.routine.Waits || !isSoft && len(l.in.args) == 1
		l.emit(step)
	case name == "s_barrier_signal", name == "s_barrier_wait":
		require(int16(l.arg(0).number()) == -1)
		l.emit(code.Inst{Kind: map[string]code.Kind{"s_barrier_signal": code.BarrierSignal, "s_barrier_wait": code.BarrierWait}[name]})
	case name == "s_set_gpr_idx_on":
		l.emit(code.Inst{Kind: code.IndexOn, Src: []prog.Operand{l.scalar(l.arg(0)), prog.Immediate(l.arg(1).number() & 0xf)}})
	case isa.CacheControl(name) != nil:
		l.emit(code.Inst{Kind: code.Memory, Access: isa.CacheControl(name)})
	case strings.HasPrefix(name, "s_getreg_b"), strings.HasPrefix(name, "s_setreg_"), name == "s_round_mode", name == "s_denorm_mode":
		var modelled bool
		step.Field, modelled = isa.FieldOf(name, int(l.arg(len(l.in.args)-1).number()))
		if require(modelled); len(l.in.defs) > 0 {
			step.Kind, step.Dst = code.GetReg, l.result(l.def(0))
			require(!step.Dst.IsVector())
		} else {
			step.Kind, step.Src = code.SetReg, []prog.Operand{l.scalar(l.arg(0))}
		}
		l.emit(step)
	default:
		return false
	}
	return true
}
