package fold

import "github.com/difftest/difftest/internal/prog"

// usage says who needs the results of a MIR function's instructions.
type usage struct {
	reads, writes []int32 // by virtual register
	sccRead       []bool  // by instruction: the SCC that it leaves is read
}

func (u *usage) analyze(f *prog.Func) {
	u.reads, u.writes = zeroed(u.reads, len(f.Values)), zeroed(u.writes, len(f.Values))
	u.sccRead = zeroed(u.sccRead, len(f.Insts))
	live := false
	for i := len(f.Insts) - 1; i >= 0; i-- {
		in := &f.Insts[i]
		u.count(in, +1)
		u.sccRead[i] = live
		// The dead mark is no help here: it may be missing where SCC is dead.
		info := in.Info()
		live = live && !info.Is(prog.WritesSCC) || info.Is(prog.ReadsSCC) || namesSCC(in.Args) || namesSCC(in.Extra)
	}
}

func namesSCC(operands []prog.Operand) bool {
	for i := range operands {
		if operands[i].Kind == prog.Physical && operands[i].Reg == prog.SCC() {
			return true
		}
	}
	return false
}

// count adds an instruction's reads and writes to the totals, or takes them off.
func (u *usage) count(in *prog.Inst, step int32) {
	u.countReads(in.Args, step)
	u.countReads(in.Extra, step)
	for i := range in.Defs {
		d := &in.Defs[i]
		if d.Kind != prog.Virtual {
			continue
		}
		u.writes[d.ID] += step
		if d.Sub.Count != 0 || in.Info().Is(prog.ReadsDst) {
			u.reads[d.ID] += step
		}
	}
}

func (u *usage) countReads(operands []prog.Operand, step int32) {
	for i := range operands {
		if o := &operands[i]; o.Kind == prog.Virtual {
			u.reads[o.ID] += step
		}
	}
}

// soleWrite reports whether o is a whole virtual register that one instruction writes.
func (u *usage) soleWrite(o *prog.Operand) bool {
	return o.Kind == prog.Virtual && o.Sub.Count == 0 && o.Marks&prog.MarkUndef == 0 && u.writes[o.ID] == 1
}
