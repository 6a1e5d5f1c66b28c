package machine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// effect returns what an instruction with these operands reads and writes. Its immediates become part of its label.
func (l *lowering) effect(label string, operands []operand) *code.Effect {
	e := &code.Effect{Label: label}
	for i := range operands {
		switch o := &operands[i]; {
		case o.is("exec") || o.is("exec_lo"):
			require(!o.def)
		case o.is("mode") || o.is("flat_scr") || o.kind == physical && l.location(o).Reg == l.routine.StackPointer:
		case o.def:
			e.Defs = append(e.Defs, l.location(o))
		case o.isRegister():
			e.Uses = append(e.Uses, l.read(o))
		case o.kind == stackSlot || o.kind == fixedSlot:
			e.Uses = append(e.Uses, whole(l.frameAddress(o)))
		default:
			require(o.kind != blockNumber)
			e.Label += " " + o.name + strconv.FormatInt(o.value, 10)
		}
	}
	return e
}

// observe makes the operands results of the program, and gives made-up values to those that are written.
func (l *lowering) observe(label string, operands []operand) {
	e := l.effect(label, operands)
	e.Seen, e.Exact, e.Lanes = len(e.Uses) > 0 || label == code.AtReturn || len(e.Defs) > 0 && label != code.AtEnd, true, label == code.AtReturn
	if e.Seen {
		l.emit(code.Inst{Kind: code.Opaque, Effect: e})
	}
}

// export observes the sources that its mask enables.
func (l *lowering) export() {
	const sources, compressed, enabled = 4, 6, 7
	operands := []operand{*l.arg(0), *l.arg(compressed), *l.arg(enabled)}
	for i := range sources {
		mask := int64(1) << i
		if l.arg(compressed).number() != 0 {
			mask = 3 << (2 * i) & 0xf
		}
		if l.arg(enabled).number()&mask != 0 {
			operands = append(operands, *l.arg(1 + i))
		}
	}
	e := l.effect("an export", operands)
	e.Seen, e.Exact, e.Lanes = true, true, true
	l.emitEffect(e, true)
}

// inlineAssembly is an unknown function of its inputs, unless it has side effects. The numbers of its constraints vary.
func (l *lowering) inlineAssembly() {
	e := l.effect("inline assembly "+l.arg(0).name, slices.DeleteFunc(slices.Concat(l.in.args, l.in.implicit), func(o operand) bool { return !o.isRegister() }))
	e.Seen = l.arg(1).kind == immediate && l.arg(1).value&1 != 0 || strings.Contains(l.in.text, "[sideeffect]")
	e.Exact = e.Seen
	l.emitEffect(e, false)
}

// opaque takes an instruction whose meaning is not modelled as an unknown function of its operands. If it may write to
// memory, or has no result, those are results of the program.
func (l *lowering) opaque() {
	in := l.in
	require(!strings.HasPrefix(in.opcode, "SI_") || len(in.defs) > 0) // Those may steer the wave.
	if strings.HasPrefix(in.opcode, "IMAGE_") || strings.Contains(in.opcode, "INTERP") || strings.Contains(in.opcode, "PARAM_LOAD") {
		l.roughly("image and graphics instructions are not modelled")
	}
	e := l.effect(in.opcode, slices.Concat(in.defs, in.args, in.implicit))
	e.Seen = len(e.Defs) == 0 || strings.Contains(in.opcode, "ATOMIC") || strings.Contains(in.memory, "store")
	l.emitEffect(e, true)
}

func (l *lowering) emitEffect(e *code.Effect, waits bool) {
	step := code.Inst{Kind: code.Opaque, Effect: e}
	for _, p := range e.Uses {
		if waits && p.Reg != prog.SCC() {
			step.AddRead(p.Reg, code.Both)
		}
	}
	l.emit(step)
}
