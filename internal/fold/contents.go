package fold

import "github.com/difftest/difftest/internal/prog"

// constant is the value of a source, if it is known.
type constant struct {
	bits  uint64
	known bool
}

// dword is what is known of 32 bits of a register.
type dword struct {
	kind   prog.Kind // Imm, Frame, or None for anything else
	bits   uint32    // the constant, or the stack object
	writer int32     // the instruction that wrote it, plus one
}

// contents follows what the registers of a MIR function hold.
type contents struct {
	f       *prog.Func
	virtual []dword
	start   []int32 // of each register in virtual, and the end of the last
	units   [prog.Units]dword
	// execWriter is the last instruction that wrote EXEC, plus one. What is known
	// of a VGPR holds only in the lanes that were active when it was written.
	execWriter int32
	result     [prog.MaxDwords]dword
}

func (c *contents) reset(f *prog.Func) {
	c.f, c.execWriter, c.start = f, 0, append(c.start[:0], 0)
	total := 0
	for i := range f.Values {
		total += f.Values[i].Class.Dwords()
		c.start = append(c.start, int32(total))
	}
	c.virtual = zeroed(c.virtual, total)
	clear(c.units[:])
}

// storage returns the dwords that a register operand names.
func (c *contents) storage(o *prog.Operand) []dword {
	switch o.Kind {
	case prog.Physical:
		return c.units[o.Reg.First:o.Reg.End()]
	case prog.Virtual:
		if o.Sub.Count != 0 {
			return c.whole(o)[o.Sub.First:][:o.Sub.Count]
		}
		return c.whole(o)
	}
	return nil
}

func (c *contents) whole(o *prog.Operand) []dword { return c.virtual[c.start[o.ID]:c.start[o.ID+1]] }

// read returns dword i of a register operand, as all active lanes see it.
func (c *contents) read(o *prog.Operand, i int) dword {
	stored := c.storage(o)
	if i >= len(stored) || o.Marks&prog.MarkUndef != 0 || stored[i].writer <= c.execWriter && c.f.IsVector(*o) {
		return dword{}
	}
	return stored[i]
}

// source returns the value of an instruction's source i: all the bits of a
// register, before any selection or modifier, or what an immediate encodes.
func (c *contents) source(in *prog.Inst, i int) constant {
	o := &in.Args[i]
	if o.Kind == prog.Imm {
		return immediateValue(c.f, in.Info(), i, o.Imm)
	}
	low := c.read(o, 0)
	if low.kind != prog.Imm {
		return constant{}
	}
	switch len(c.storage(o)) {
	case 1:
		return constant{uint64(low.bits), true}
	case 2:
		high := c.read(o, 1)
		return constant{uint64(high.bits)<<32 | uint64(low.bits), high.kind == prog.Imm}
	}
	return constant{}
}

// execute applies the instruction at index at.
func (c *contents) execute(in *prog.Inst, at int) {
	writer := int32(at + 1)
	result := c.result[:len(c.storage(&in.Defs[0]))]
	clear(result)
	c.evaluate(in, result)
	c.write(&in.Defs[0], result, writer)
	c.write(&in.Defs[1], nil, writer)
	for i := range in.Extra {
		if in.Extra[i].Marks&prog.MarkDef != 0 {
			c.write(&in.Extra[i], nil, 0)
		}
	}
	if in.WritesExec() {
		c.execWriter = writer
	}
}

// evaluate fills in the dwords of the result that the instruction only moves.
func (c *contents) evaluate(in *prog.Inst, result []dword) {
	switch in.Op {
	case opCopy, opRegSequence:
		for i := range in.Args {
			c.place(in, i, result)
		}
	case opInsert:
		c.place(in, 0, result)
		c.place(in, 1, result)
	case opSMovK:
		result[0] = dword{kind: prog.Imm, bits: uint32(int16(in.Args[0].Imm))}
	case opSMov32, opSMov64, opSMov64Any, opVMov32, opVMov64:
		if in.Enc != prog.SDWA && in.Args[0].Mods == 0 {
			c.move(in, result)
		}
	}
}

func (c *contents) move(in *prog.Inst, result []dword) {
	switch o := &in.Args[0]; {
	case o.IsReg():
		c.place(in, 0, result)
	case o.Kind == prog.Frame && len(result) == 1:
		result[0] = dword{kind: prog.Frame, bits: uint32(o.ID)}
	default:
		if value := c.source(in, 0); value.known {
			for i := range result {
				result[i] = dword{kind: prog.Imm, bits: uint32(value.bits >> (32 * i))}
			}
		}
	}
}

// place copies register source i to where the instruction puts it in the result.
func (c *contents) place(in *prog.Inst, i int, result []dword) {
	o := &in.Args[i]
	if o.Place.Count != 0 {
		result = result[o.Place.First:][:o.Place.Count]
	}
	clear(result)
	if c.f.IsVector(*o) && !c.f.IsVector(in.Defs[0]) {
		return // which lane is read is not for us to say
	}
	for j := range result {
		result[j] = c.read(o, j)
	}
}

func (c *contents) write(d *prog.Operand, value []dword, writer int32) {
	if d.Kind == prog.Virtual && d.Marks&prog.MarkUndef != 0 {
		clear(c.whole(d))
	}
	stored := c.storage(d)
	clear(stored)
	if d.Kind == prog.Physical && !isOrdinary(d.Reg) {
		return
	}
	copy(stored, value)
	for i := range stored {
		stored[i].writer = writer
	}
}

// isOrdinary reports whether a register holds just what was last written to it
// by name. EXEC, SCC and the null register do not.
func isOrdinary(r prog.Reg) bool { return r.First <= prog.UnitM0 || r.IsVector() }
