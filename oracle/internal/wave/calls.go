package wave

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/abi"
)

// Until a function of MIR has its prologue and epilogue, the machine gives it a frame, and keeps its caller's registers.

// frame is a call of MIR that is under way.
type frame struct {
	routine *code.Routine
	// call is nil for the function that was launched.
	call *code.Inst
	back int
	// arguments and base are private addresses, and pointer is what the stack pointer held on entry.
	arguments, base, pointer uint32
	kept, keptUnknown        *snapshot
}

// maxDepth bounds the calls that are under way.
const maxDepth = 256

// enterMIR completes the entry state of MIR.
func (w *wave) enterMIR() {
	r := w.routine
	start := uint32(abi.FunctionStack)
	if w.descriptor != nil {
		start = 0
	}
	if !r.Framed || w.Open != nil && !w.Open.Launched {
		w.setScalar(r.StackPointer, uint64(start*w.stackScale()))
		for _, reg := range r.Resources {
			for i, x := range abi.ScratchResource(w.scratchAddress) {
				*w.scalarUnit(int(reg.First) + i) = x
			}
		}
	}
	if w.Open != nil {
		w.enterOpen()
	}
	if w.push(frame{routine: r}); !r.Framed {
		start = w.frames[0].arguments
	}
	w.Frame = start
}

// stackScale is what the stack pointer counts for each byte of a lane.
func (w *wave) stackScale() uint32 {
	if w.target.Has(prog.FlatScratch) {
		return 1
	}
	return uint32(w.target.Wave)
}

func (w *wave) push(f frame) {
	r := f.routine
	if f.pointer = uint32(w.scalar(r.StackPointer)); !r.Framed {
		const stackAlign = 16
		f.arguments = f.pointer / w.stackScale()
		f.base = uint32(module.AlignUp(int(f.arguments)+r.ArgumentBytes, r.FrameAlign))
		size := max(r.FrameBytes, int(bit(w.Open == nil))) // A pointer of 0 would hide a mistake in its scale.
		w.setScalar(r.StackPointer, uint64(module.AlignUp(int(f.base)+size, stackAlign))*uint64(w.stackScale()))
		for _, reg := range r.Resources {
			for i := 0; i < int(reg.Count) && reg.IsVirtual() && f.call != nil; i++ {
				*w.scalarUnit(int(reg.First) + i) = w.scalars[i]
			}
		}
	}
	if w.frames = append(w.frames, f); len(w.frames) > maxDepth {
		w.fail(Unmodelled, "calls nest more than %d deep", maxDepth)
	}
}

func (w *wave) pop() frame {
	f := w.frames[len(w.frames)-1]
	if w.frames = w.frames[:len(w.frames)-1]; !f.routine.Framed {
		w.setScalar(f.routine.StackPointer, uint64(f.pointer))
	}
	return f
}

func (w *wave) frameAddress(in *code.Inst) {
	f := &w.frames[len(w.frames)-1]
	base := f.base
	if len(in.Src) > 1 {
		base = f.arguments
	}
	w.setScalar(in.Dst, uint64(base)+in.Src[0].Imm)
}

func (w *wave) call(in *code.Inst) {
	address, isTail := w.uniform(&in.Src[0]), in.Dst.Count == 0
	callee := w.object.MIR.Routines[address]
	if callee == nil {
		if w.Open == nil {
			w.jump(address) // It says what is wrong.
		} else if w.effect(in); isTail {
			w.leave(in)
		}
		return
	}
	f := frame{call: in, back: w.next}
	if isTail {
		f = w.pop()
	} else if w.setScalar(in.Dst, in.Address+uint64(in.Size)); !callee.Framed {
		again := slices.ContainsFunc(w.frames, func(f frame) bool { return f.routine == callee })
		if f.kept = w.snapshot(again); w.unknown != nil {
			f.keptUnknown = w.unknown.snapshot(again)
		}
	}
	f.routine = callee
	w.push(f)
	w.jump(address)
}

func (w *wave) leave(in *code.Inst) {
	f := w.pop()
	link := uint64(returnAddress)
	if f.call != nil {
		link = f.call.Address + uint64(f.call.Size)
	}
	if f.routine.Framed && !w.NoConvention && in.Dst.Count > 0 && w.scalar(in.Dst) != link && (f.call != nil || w.descriptor == nil) {
		w.fail(BrokenCall, "it returns to %#x, where its caller is not", w.scalar(in.Dst))
	}
	switch {
	case f.call == nil && w.descriptor == nil:
		w.returned()
	case f.call == nil:
		w.ended = true
	case f.kept != nil:
		if w.restore(f.kept, f.call.Effect.Defs); w.unknown != nil {
			w.unknown.restore(f.keptUnknown, f.call.Effect.Defs)
		}
	}
	w.next = f.back
}

// snapshot is a copy of registers.
type snapshot struct {
	scalars        [prog.UnitVGPR]uint32
	virtualScalars []uint32
	vectors        map[int]vector
	used           []bool
}

// snapshot copies the physical registers, and the virtual ones if they are asked for.
func (r *registers) snapshot(virtual bool) *snapshot {
	s := &snapshot{scalars: r.scalars, vectors: map[int]vector{}, used: slices.Clone(r.used[:physicalVectors])}
	if virtual {
		s.virtualScalars, s.used = slices.Clone(r.virtualScalars), slices.Clone(r.used)
	}
	for i, used := range s.used {
		if used {
			s.vectors[i] = r.vectors[i]
		}
	}
	return s
}

// restore brings back all but the results of a call.
func (r *registers) restore(s *snapshot, results []code.Place) {
	for _, p := range results {
		for unit := int(p.Reg.First); unit < p.Reg.End() && !p.Reg.IsVirtual(); unit++ {
			if p.Reg.IsVector() {
				s.vectors[unit-prog.UnitVGPR], s.used[unit-prog.UnitVGPR] = *r.vector(unit), true
			} else {
				s.scalars[unit] = r.scalars[unit]
			}
		}
	}
	r.scalars = s.scalars
	copy(r.virtualScalars, s.virtualScalars)
	copy(r.used, s.used)
	for i, v := range s.vectors {
		r.vectors[i] = v
	}
}
