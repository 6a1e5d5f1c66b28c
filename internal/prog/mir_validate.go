package prog

import "strings"

// The states of a register during validation.
const (
	unwritten uint8 = iota
	live
	ended // its last definition was marked dead, or a use marked killed
)

// liveness follows registers through a function.
type liveness struct {
	f        *Func
	ssa      bool
	virtual  []uint8
	physical [Units]uint8
}

func validateMIR(f *Func) error {
	var few [128]uint8
	l := liveness{f: f, ssa: needsSSA(f.Pass), virtual: few[:]}
	if len(f.Values) > len(few) {
		l.virtual = make([]uint8, len(f.Values))
	}
	for _, r := range f.LiveIns {
		if !r.exists(f.Target.CPU) {
			return &Invalid{0, "a live-in register does not exist"}
		}
		l.setUnits(r, live)
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		reason := f.verify(in)
		if reason == "" {
			reason = l.step(in)
		}
		if reason == "" && in.Ends() && i != len(f.Insts)-1 {
			reason = "instructions follow the end of the program"
		}
		if reason != "" {
			return &Invalid{i, reason}
		}
	}
	return nil
}

// Ends reports whether a MIR instruction ends the program.
func (in *Inst) Ends() bool {
	info := in.Info()
	return info.Unit == Pseudo && info.Is(Observes) && info.Name != "S_NOP"
}

// needsSSA reports whether the passes assume one definition for each virtual
// register. They do not check it, and fold wrongly without it.
func needsSSA(passes string) bool {
	return passes == "" || strings.Contains(passes, FoldOperands) ||
		strings.Contains(passes, Peephole) || strings.Contains(passes, PeepholeSDWA)
}

func (l *liveness) step(in *Inst) string {
	info := in.Info()
	if info.Is(ReadsSCC) && l.physical[UnitSCC] != live {
		return "SCC is read but not defined"
	}
	lists := [...][]Operand{in.Args, in.Extra}
	for _, list := range lists {
		for i := range list {
			if o := &list[i]; o.IsReg() && o.Marks&(MarkUndef|MarkDef) == 0 && !l.isLive(o) {
				return "a register is read but not defined, or was marked dead or killed"
			}
		}
	}
	for _, list := range lists {
		for i := range list {
			if o := &list[i]; o.IsReg() && o.Marks&(MarkKilled|MarkUndef) == MarkKilled {
				l.set(o, ended)
			}
		}
	}
	for i := range in.Extra {
		if o := &in.Extra[i]; o.Marks&MarkDef != 0 {
			l.define(o)
		}
	}
	for i := range info.Results {
		d := &in.Defs[i]
		if d.Kind == Virtual && l.ssa && (l.virtual[d.ID] != unwritten || d.Sub.Count != 0) {
			return "the pass needs SSA form: one whole definition for each virtual register"
		}
		if d.Kind == Virtual && d.Sub.Count != 0 && d.Marks&MarkUndef == 0 && l.virtual[d.ID] != live {
			return "part of an undefined register is written without undef"
		}
		l.define(d)
	}
	if info.Is(WritesSCC) {
		l.physical[UnitSCC] = live
		if in.Has(DeadSCC) {
			l.physical[UnitSCC] = ended
		}
	}
	return ""
}

// isLive is as lenient as llc's verifier: one live unit will do for a tuple.
func (l *liveness) isLive(o *Operand) bool {
	if o.Kind == Virtual {
		return l.virtual[o.ID] == live
	}
	for unit := int(o.Reg.First); unit < o.Reg.End(); unit++ {
		if l.physical[unit] == live {
			return true
		}
	}
	return l.f.IsReserved(o.Reg)
}

// IsReserved reports whether a register holds a value without being a live-in.
func (f *Func) IsReserved(r Reg) bool {
	return r.IsExec() || r.First == UnitM0 || r.First == UnitNull || r.Overlaps(f.ScratchRsrc) || r.Overlaps(f.StackPtr)
}

func (l *liveness) define(d *Operand) {
	if d.Marks&MarkDead != 0 {
		l.set(d, ended)
	} else {
		l.set(d, live)
	}
}

func (l *liveness) set(o *Operand, state uint8) {
	if o.Kind == Virtual {
		l.virtual[o.ID] = state
	} else {
		l.setUnits(o.Reg, state)
	}
}

func (l *liveness) setUnits(r Reg, state uint8) {
	for unit := int(r.First); unit < r.End(); unit++ {
		l.physical[unit] = state
	}
}
