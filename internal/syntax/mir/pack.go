package mir

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// A Pack is cases with equal Setting, as the blocks of one function. llc takes
// several times longer over the same cases as functions of their own.
//
// A wrong fold can reach across blocks, above all from a write to a physical
// register in SSA form, so what a pack shows must be confirmed alone.
type Pack struct {
	Name  string
	Cases []*prog.Func // at least one
}

// Block is what llc made of one case. Exactly one field is set.
type Block struct {
	// Func has the case's name, setting, live-ins and stack objects. Its
	// virtual registers are numbered in order of appearance.
	Func *prog.Func
	// Leaked: the block uses a register or a stack object of another block, so
	// the case must be run alone.
	Leaked      bool
	Unsupported *source.Problem
}

// AppendPacks appends a file for llc. It gives each pack its own target, so
// llc's command line must not set a wave size.
func AppendPacks(dst []byte, packs []Pack, release int) []byte {
	dst = AppendModule(dst, len(packs), func(i int) (string, prog.Target) { return packs[i].Name, packs[i].Cases[0].Target })
	for _, pack := range packs {
		dst = appendPack(dst, pack, release)
	}
	return dst
}

func appendPack(dst []byte, pack Pack, release int) []byte {
	p := newPrinter(dst, pack.Cases[0], release)
	p.packed = true
	p.header(pack.Name, pack.Cases)
	nop := prog.MustOp("S_NOP")
	for i, f := range pack.Cases {
		p.f = f
		p.blockStart(i, f.LiveIns)
		body, end := splitEnd(f)
		for j := range body {
			p.line(&body[j])
		}
		p.text("    ")
		p.inst(&prog.Inst{Op: nop, Args: end.Args})
		if i+1 < len(pack.Cases) {
			p.supplyFlags(pack.Cases[i+1])
		}
		p.text("\n")
		p.firstReg, p.firstStack = p.firstReg+len(f.Values), p.firstStack+len(f.Stack)
	}
	p.blockStart(len(pack.Cases), nil)
	return append(p.b, "    S_ENDPGM 0\n...\n"...)
}

// splitEnd parts a case from the instruction that ends it, which is zero if none does.
func splitEnd(f *prog.Func) (body []prog.Inst, end prog.Inst) {
	if n := len(f.Insts); n > 0 && f.Insts[n-1].Ends() {
		return f.Insts[:n-1], f.Insts[n-1]
	}
	return f.Insts, prog.Inst{}
}

// supplyFlags makes the closing instruction define the SCC and VCC that the
// next case takes as inputs. They would otherwise be live all through this one.
func (p *printer) supplyFlags(next *prog.Func) {
	for _, flag := range [...]prog.Reg{prog.SCC(), {First: prog.UnitVCC, Count: 2}} {
		if slices.ContainsFunc(next.LiveIns, flag.Overlaps) {
			p.implicit(&prog.Operand{Kind: prog.Physical, Reg: flag, Marks: prog.MarkDef})
		}
	}
}

// packBlock is the reader's state within one block of a pack.
type packBlock struct {
	firstStack int
	leaked     bool
}

// ReadPacks reads what llc, of the cases' own release, printed for AppendPacks'
// file. It appends to dst a Block for each case of each pack, in order.
func ReadPacks(dst []Block, text []byte, packs []Pack, arena *prog.Arena) ([]Block, error) {
	r := newReader("llc's output", text, source.Options{Arena: arena})
	r.pack = new(packBlock)
	for _, pack := range packs {
		if !r.skipPast("\nname:") || string(r.scalar(0)) != pack.Name || !r.skipPast("\nbody:") {
			return dst, errors.New("llc's output lacks the function " + pack.Name)
		}
		r.nextLine()
		r.pack.firstStack = 0
		for i, before := range pack.Cases {
			if r.blanks(); !r.eatText("bb.") || r.index() != i {
				return dst, fmt.Errorf("llc's output lacks block %d of %s", i, pack.Name)
			}
			dst = append(dst, r.readBlock(before))
			r.pack.firstStack += len(before.Stack)
		}
	}
	return dst, nil
}

func (r *reader) skipPast(mark string) bool {
	at := bytes.Index(r.text[r.pos:], []byte(mark))
	if at < 0 {
		return false
	}
	r.line += bytes.Count(r.text[r.pos:r.pos+at+len(mark)], []byte("\n"))
	r.pos += at + len(mark)
	return true
}

// readBlock reads from a block's label to the next.
func (r *reader) readBlock(before *prog.Func) Block {
	f := r.opts.Arena.NewFunc()
	f.Setting, f.Name, f.Family, f.Stack = before.Setting, before.Name, before.Family, append(f.Stack, before.Stack...)
	r.f, r.opts.Release, r.problem, r.pack.leaked = f, source.Known(before.Release), nil, false
	r.dialect = dialectBit(r.opts.Release, f.Target.CPU)
	r.regs.reset()
	for r.nextLine(); !r.atEnd(); r.nextLine() {
		if c := r.blanks(); c == 'b' && r.at("bb.") || r.atMarker() {
			break
		}
		if r.problem == nil && !r.at("liveins:") {
			r.bodyLine()
			r.forgiveError()
		}
	}
	problem := r.problem
	r.problem, f.LiveIns = nil, append(f.LiveIns, before.LiveIns...)
	switch {
	case problem != nil:
		return Block{Unsupported: problem}
	case r.pack.leaked || r.readsAnotherBlock() || !restoreEnd(f, before):
		return Block{Leaked: true}
	}
	return Block{Func: f}
}

// forgiveError turns a syntax error into a problem of the function in hand.
func (r *reader) forgiveError() {
	if err, ok := errors.AsType[*source.Error](r.err); ok {
		r.problem, r.err = &source.Problem{Line: err.Line, Reason: err.Message}, nil
	}
}

// readsAnotherBlock relies on llc printing a register's class only where it is
// defined, or if it is defined nowhere.
func (r *reader) readsAnotherBlock() bool {
	return slices.ContainsFunc(r.f.Values, func(v prog.Value) bool { return v.Class == 0 })
}

// restoreEnd turns the closing S_NOP back into what the case ended with.
func restoreEnd(f, before *prog.Func) bool {
	last := len(f.Insts) - 1
	if last < 0 || f.Insts[last].Info().Name != "S_NOP" {
		return false
	}
	if _, end := splitEnd(before); end.Op == 0 {
		f.Insts = f.Insts[:last]
	} else {
		in := &f.Insts[last]
		in.Op, in.Index, in.Extra = end.Op, end.Index, nil
	}
	return true
}

func (r *reader) packStackObject(id int) int32 {
	id -= r.pack.firstStack
	if id < 0 || id >= len(r.f.Stack) {
		r.pack.leaked = true
	}
	return int32(id)
}
