package wave

import (
	"fmt"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// wave is the state of one wave.
type wave struct {
	*run
	registers
	waits
	stack
	number int
	junk   uint64
	// unknown, in a run that tracks them, holds the bits of each register that MIR leaves open.
	unknown   *registers
	frames    []frame           // of MIR
	effects   map[string]uint64 // how many of each label have been seen
	orderings int               // how many it has passed
	// seenUnknown holds the unknown bits of the operands of the present effect.
	seenUnknown [][][term.Lanes]uint32
	copied      []vector // room for the values of a copy

	next  int // in the object's instructions
	in    *code.Inst
	steps int
	ended bool
	mode  uint32
	// indexed holds the operands that M0 moves while s_set_gpr_idx_on is in force.
	indexed code.Indexed
	// signalled counts the barriers that it has come to, and awaited those that it has waited at.
	signalled, awaited int
	scalarCacheIsFresh bool

	onEntry *entryState // of a function
}

func (w *wave) fail(kind FaultKind, format string, args ...any) { w.failIn(-1, kind, format, args...) }

func (w *wave) failIn(lane int, kind FaultKind, format string, args ...any) {
	if w.Fault == nil {
		w.Fault = &Fault{kind, fmt.Sprintf("%s: %s", w.where(w.in), fmt.Sprintf(format, args...)), lane}
	}
}

func (w *wave) where(in *code.Inst) string {
	return fmt.Sprintf("`%s` at %s", in.Text, w.object.Where(in.Address))
}

func (w *wave) doubt(lanes uint64, reason string) {
	if lanes != 0 {
		w.Doubted, w.Doubt = w.Doubted|lanes, reason
	}
}

// proceed runs until the wave ends, fails, or waits at a barrier.
func (w *wave) proceed() {
	for awaited, insts := w.awaited, w.object.Insts; w.Fault == nil && !w.ended && w.awaited == awaited; {
		if w.next >= len(insts) {
			w.fail(Derailed, "the code runs off its end")
			return
		}
		w.in, w.next = &insts[w.next], w.next+1
		w.steps, w.Work = w.steps+1, w.Work+1
		if w.steps > w.MaxSteps || w.steps%1024 == 0 && w.ctx.Err() != nil {
			w.fail(Endless, "it is still running after %d instructions, far more than the IR took", w.MaxSteps)
		}
		if !w.in.WholeWave {
			w.execute(w.in)
			continue
		}
		exec := w.exec()
		w.setScalar(w.target.Exec(), w.target.AllLanes())
		w.execute(w.in)
		w.setScalar(w.target.Exec(), exec)
	}
}

func (w *wave) execute(in *code.Inst) {
	if w.descriptor != nil && w.routine == nil {
		w.checkAllotted(in)
	}
	if w.unknown != nil {
		w.track(in)
	}
	if w.checkWaits(in); in.Doubt != "" {
		w.doubt(w.exec(), in.Doubt)
	}
	switch in.Kind {
	case code.Nothing:
	case code.Compute:
		w.compute(in)
	case code.Memory:
		w.access(in.Access)
	case code.Wait:
		w.wait(in.Limits)
	case code.Route:
		w.route(in, &w.registers)
	case code.Matrix:
		w.Opaque = in
		w.matrix(in)
	case code.Branch:
		if w.holds(in.Condition) {
			w.jump(in.Target)
		}
	case code.Jump, code.GetPC:
		if in.Kind == code.Jump {
			w.jump(w.uniform(&in.Src[0]))
		}
		w.setScalar(in.Dst, in.Address+uint64(in.Size))
	case code.End:
		if w.ended = true; w.descriptor == nil && w.Open == nil {
			w.fail(BrokenCall, "the function ends the wave")
		}
	case code.Trap:
		w.fail(Derailed, "it traps")
	case code.Barrier, code.BarrierSignal, code.BarrierWait:
		if in.Kind != code.BarrierWait {
			w.signal()
		}
		if in.Kind != code.BarrierSignal {
			w.awaited++
		}
	case code.GetReg, code.SetReg:
		w.hardwareRegister(in)
	case code.IndexOn:
		w.scalars[prog.UnitM0], w.indexed = w.scalars[prog.UnitM0]&^0xff|uint32(w.uniform(&in.Src[0])&0xff), code.Indexed(in.Src[1].Imm)
	case code.IndexOff:
		w.indexed = 0
	case code.RefreshScalarCache:
		w.scalarCacheIsFresh = true
	case code.Copy:
		w.copy(in, &w.registers)
	case code.Undefine:
	case code.Ordering:
		w.orderings++
	case code.FrameAddress:
		w.frameAddress(in)
	case code.Call:
		w.call(in)
	case code.Return:
		w.leave(in)
	case code.Opaque:
		w.effect(in)
	default:
		w.fail(Unmodelled, "it is not modelled")
	}
	if in.ViaLDS {
		w.issue(code.LDSAccesses, pending{in: in, use: code.Use{Reg: in.Dst, Halves: code.Both}})
	}
}

func (w *wave) holds(c code.Condition) bool {
	switch c {
	case code.IfSCC0, code.IfSCC1:
		return (w.scalars[prog.UnitSCC] != 0) == (c == code.IfSCC1)
	case code.IfVCCZ, code.IfVCCNZ:
		return (w.scalar(w.target.VCC()) != 0) == (c == code.IfVCCNZ)
	case code.IfExecZ, code.IfExecNZ:
		return (w.exec() != 0) == (c == code.IfExecNZ)
	default:
		return true
	}
}

func (w *wave) jump(address uint64) {
	if address == returnAddress && w.onEntry != nil && w.routine == nil {
		w.returned()
		return
	}
	var found bool
	if w.next, found = w.object.Index(address); found {
		return
	}
	for name, symbol := range w.object.Symbols {
		if symbol.Address == address && !symbol.Defined {
			w.fail(Unmodelled, "it calls %s, which the object does not define", name)
		}
	}
	w.fail(Derailed, "it jumps to %#x, where there is no instruction", address)
}

func (w *wave) hardwareRegister(in *code.Inst) {
	// The high words of the apertures, less their low 16 bits.
	bases := uint32(memory.SharedAperture&^0xffff | memory.PrivateAperture>>16)
	register := &bases
	switch in.Field.Register {
	case code.RegMode:
		register = &w.mode
	case code.RegFlatScratchLo, code.RegFlatScratchHi:
		register = &w.scalars[prog.UnitFlatScratch+in.Field.Register-code.RegFlatScratchLo]
	}
	mask := uint32(uint64(1)<<in.Field.Width-1) << in.Field.Low
	if in.Kind == code.GetReg {
		w.setScalar(in.Dst, uint64(*register&mask>>in.Field.Low))
	} else {
		*register = *register&^mask | uint32(w.uniform(&in.Src[0]))<<in.Field.Low&mask
	}
}

// checkAllotted holds an instruction of a kernel to the registers that its descriptor asks for.
func (w *wave) checkAllotted(in *code.Inst) {
	check := func(reg prog.Reg) {
		file, first, allotted := "SGPRs", 0, w.descriptor.SGPRs
		switch {
		case reg.First >= prog.UnitAGPR:
			file, first, allotted = "AGPRs", prog.UnitAGPR, w.descriptor.AGPRs
		case reg.IsVector():
			file, first, allotted = "VGPRs", prog.UnitVGPR, w.descriptor.VGPRs
		case reg.First >= prog.SGPRs:
			return
		}
		if reg.End()-first > allotted {
			w.fail(SmallDescriptor, "the descriptor asks for only %d %s", allotted, file)
		}
	}
	for _, use := range in.Writes {
		check(use.Reg)
	}
	if in.Access != nil {
		check(in.Access.Dst)
	}
}
