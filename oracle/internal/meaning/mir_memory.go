package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// privateAddresses holds the bits that a lane's scratch address can have.
const privateAddresses = 1<<17 - 1

// stackAddress returns a stack object's address in each lane's own scratch, or for -1 the frame's.
func (r *Run) stackAddress(object int) term.Term {
	align := uint64(4)
	if object >= 0 && object < len(r.f.Stack) {
		align = min(max(1, uint64(r.f.Stack[object].Align)), 1<<16)
	}
	return r.world.input(Input{Kind: StackAddress, Index: object, Allowed: privateAddresses &^ (align - 1)}, 32, true)
}

func (r *Run) constant32(o prog.Operand) term.Term {
	if o.Kind == prog.Frame {
		return r.stackAddress(int(o.ID))
	}
	return r.g.Const(32, o.Imm)
}

func (r *Run) read32(o prog.Operand) term.Term {
	if o.IsReg() {
		return r.readDword(o, 0, false)
	}
	return r.constant32(o)
}

// observeLanes shows which lanes take part. It stands for operand -1.
func (r *Run) observeLanes() {
	r.observe(-1, r.lanesSeen(), r.no, r.g.Bool(true))
}

func (r *Run) export(in *prog.Inst) {
	const firstSource, compressed, enable = 1, 6, 7
	r.observeLanes()
	for i, o := range in.Args {
		switch source := i - firstSource; {
		case source < 0 || source >= 4:
			r.observe(i, r.g.Const(32, o.Imm), r.no, r.g.Bool(true))
		case channelEnabled(in.Args[enable].Imm, source, in.Args[compressed].Imm != 0):
			r.observe(i, r.read32(o), r.no, r.lanesSeen())
		}
	}
}

// scratch observes a buffer access: its data, its address and its descriptor.
// What a load gives is an input that both sides share.
func (r *Run) scratch(in *prog.Inst) {
	vaddr := len(in.Args) - 4
	r.observeLanes()
	if vaddr > 0 {
		r.observeOperand(0, in.Args[0])
	}
	r.observe(vaddr, r.bufferOffset(in.Args[vaddr:]), r.no, r.lanesSeen())
	r.observeOperand(vaddr+1, in.Args[vaddr+1])
	if vaddr == 0 {
		r.define(in.Defs[0], r.world.input(Input{Kind: Loaded, Index: r.regs.loads}, 32, false), 0, false)
		r.regs.loads++
	}
}

// bufferOffset returns lane 0's distance from the descriptor's base.
func (r *Run) bufferOffset(args []prog.Operand) term.Term {
	vaddr, descriptor, soffset := args[0], args[1], args[2]
	address, scalar := r.read32(vaddr), r.read32(soffset)
	offset, wave := address.Add(address.K(args[3].Imm)), address.K(uint64(r.f.Target.Wave))
	// Frame lowering replaces the soffset beside a frame index, so the stack pointer there is a placeholder. Beside a
	// register that holds a frame index, the original may mean it as one too.
	switch {
	case vaddr.Kind == prog.Frame:
		scalar = scalar.K(0)
	case r.Open && soffset.Kind == prog.Physical && soffset.Reg == r.f.StackPtr:
		holdsIndex := r.isStackAddress(address)
		scalar = holdsIndex.And(r.anyUndef(1, holdsIndex)).Select(scalar.K(0), scalar)
	}
	if descriptor.Kind == prog.Physical && descriptor.Reg == r.f.ScratchRsrc {
		inDword := offset.And(offset.K(3))
		return scalar.Add(offset.Sub(inDword).Mul(wave)).Add(inDword)
	}
	if vaddr.Kind == prog.Frame {
		// The frame's part moves to soffset, scaled by the wave size. Only scratch's swizzle undoes that.
		frame := r.stackAddress(-1)
		return frame.Mul(wave).Add(offset.Sub(frame))
	}
	return scalar.Add(offset)
}

func (r *Run) isStackAddress(t term.Term) term.Term {
	is := r.no
	for _, in := range r.world.Inputs {
		if in.Kind == StackAddress && in.Index >= 0 {
			is = is.Or(t.Eq(r.stackAddress(in.Index)))
		}
	}
	return is
}
