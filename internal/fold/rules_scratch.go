package fold

import "github.com/difftest/difftest/internal/prog"

// The operands of a scratch access, counted back from its last.
const (
	scratchAddress = 4 - iota
	scratchDescriptor
	scratchSOffset
)

// placeholderUntil is the last release that writes the stack pointer beside a frame index.
const placeholderUntil = 11

func scratchRules() []rule {
	return []rule{{
		name: "scratch-frame-index", on: isScratchAccess,
		// Frame lowering overwrites the soffset beside a frame index, so a real offset would be lost.
		guard:     []condition{addressIsFrameIndex, usesScratchDescriptor, soffsetAddsNothing},
		rewrite:   inlineFrameIndex,
		instances: scratchInstances,
	}}
}

func isScratchAccess(info *prog.Info) bool {
	return info.Does(prog.ReachesScratch)
}

func (s *site) scratchOperand(which int) *prog.Operand { return &s.in.Args[len(s.in.Args)-which] }

func addressIsFrameIndex(s *site) bool {
	return s.contents.read(s.scratchOperand(scratchAddress), 0).kind == prog.Frame
}

func usesScratchDescriptor(s *site) bool {
	o := s.scratchOperand(scratchDescriptor)
	return o.Kind == prog.Physical && o.Reg == s.f.ScratchRsrc
}

// soffsetAddsNothing holds for 0, and for the stack pointer, which beside a stack address only stands for the frame.
func soffsetAddsNothing(s *site) bool {
	return s.sources[len(s.in.Args)-scratchSOffset] == constant{0, true} || s.soffsetIsStackPointer()
}

func (s *site) soffsetIsStackPointer() bool {
	o := s.scratchOperand(scratchSOffset)
	return o.Kind == prog.Physical && o.Reg == s.f.StackPtr
}

func inlineFrameIndex(s *site) bool {
	object := s.contents.read(s.scratchOperand(scratchAddress), 0).bits
	args := s.edit().Args
	args[len(args)-scratchAddress] = prog.Operand{Kind: prog.Frame, ID: int32(object)}
	args[len(args)-scratchSOffset] = prog.Immediate(0)
	if s.f.Release <= placeholderUntil && s.f.StackPtr.Count != 0 {
		args[len(args)-scratchSOffset] = prog.Register(s.f.StackPtr)
	}
	return s.commit()
}

func scratchInstances(su *suite, r *rule) {
	descriptor, other, stackPtr := prog.SGPR(96, 4), prog.SGPR(92, 4), prog.SGPR(32, 1)
	soffsets := []prog.Operand{prog.Immediate(0), prog.Immediate(64), prog.Register(stackPtr), {}}
	for form := range su.forms(r.on) {
		for _, soffset := range soffsets {
			for _, used := range []prog.Reg{descriptor, other} {
				for range 8 {
					d := su.newMIR(form)
					d.ScratchRsrc, d.StackPtr = descriptor, stackPtr
					d.LiveIns = append(d.LiveIns, descriptor, other, stackPtr)
					d.Stack = []prog.StackObject{{Size: 16, Align: 4}, {Size: 4096, Align: 4}}
					address := d.move(opVMov32, prog.Operand{Kind: prog.Frame, ID: su.random.Int32N(2)})
					args := make([]prog.Operand, len(form.info.Sources))
					offset := prog.Immediate(pick(su, []int64{0, 4, 4092}))
					copy(args[len(args)-scratchAddress:], []prog.Operand{address, prog.Register(used), soffset, offset})
					su.add(d.finish(form, args...))
				}
			}
		}
	}
}
