package verify

import (
	"cmp"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// The states of a register during validation.
const (
	unwritten uint8 = iota
	live
	ended // its last definition was marked dead, or a use marked killed
)

// liveness follows registers through a function.
type liveness struct {
	f        *prog.Func
	ssa      bool
	virtual  []uint8
	physical [prog.Units]uint8
	// atBranch is physical as it was at the branch that may skip the instruction in hand, or nil.
	atBranch *[prog.Units]uint8
}

func validateMIR(f *prog.Func) error {
	var few [128]uint8
	l := liveness{f: f, ssa: needsSSA(f.Pass), virtual: few[:]}
	if len(f.Values) > len(few) {
		l.virtual = make([]uint8, len(f.Values))
	}
	for _, r := range f.LiveIns {
		if !exists(r, f.Target.CPU) {
			return &Invalid{0, "a live-in register does not exist"}
		}
		l.setUnits(r, live)
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		reason := verify(f, in)
		if reason == "" {
			reason = cmp.Or(l.step(in), l.followBranches(in))
		}
		if reason == "" && in.Ends() && i != len(f.Insts)-1 {
			reason = "instructions follow the end of the program"
		}
		if reason == "" && in.Info().Meaning == prog.MeansStoreDwords && !f.Insts[len(f.Insts)-1].Ends() {
			reason = "a store is observed at the end of the program, and there is none"
		}
		if reason != "" {
			return &Invalid{i, reason}
		}
	}
	if l.atBranch != nil {
		return &Invalid{len(f.Insts) - 1, "a branch has no target"}
	}
	return nil
}

func (l *liveness) followBranches(in *prog.Inst) string {
	switch info := in.Info(); {
	case in.IsLabel() && l.atBranch != nil:
		for unit, state := range l.atBranch {
			if state == ended {
				l.physical[unit] = ended
			}
		}
		l.atBranch = nil
	case in.IsLabel():
		return "no branch leads to a label"
	case l.atBranch != nil && (in.IsBranch() || info.Unit == prog.Memory || info.Is(prog.Observes)):
		return "control flow: a branch may skip only what computes"
	case in.IsBranch() && len(l.f.Values) > 0:
		return "control flow: a branch among virtual registers"
	case in.IsBranch():
		l.atBranch = new(l.physical)
	}
	return ""
}

// needsSSA reports whether the passes assume one definition for each virtual
// register. They do not check it, and fold wrongly without it.
func needsSSA(passes string) bool {
	for pass := range strings.SplitSeq(passes, ",") {
		switch pass {
		case "", prog.FoldOperands, prog.Peephole, prog.PeepholeSDWA, prog.MachineCSE, prog.DPPCombine, prog.LoadStoreOpt:
			return true
		}
	}
	return false
}

func (l *liveness) step(in *prog.Inst) string {
	info := in.Info()
	if info.Is(prog.ReadsSCC) && l.physical[prog.UnitSCC] != live {
		return "SCC is read but not defined"
	}
	lists := [...][]prog.Operand{in.Args, in.Extra}
	for _, list := range lists {
		for i := range list {
			if o := &list[i]; o.IsReg() && o.Marks&(prog.MarkUndef|prog.MarkDef) == 0 && !l.isLive(o) {
				return "a register is read but not defined, or was marked dead or killed"
			}
		}
	}
	for _, list := range lists {
		for i := range list {
			if o := &list[i]; o.IsReg() && o.Marks&(prog.MarkKilled|prog.MarkUndef) == prog.MarkKilled {
				l.set(o, ended)
			}
		}
	}
	for i := range in.Extra {
		if o := &in.Extra[i]; o.Marks&prog.MarkDef != 0 {
			l.define(o)
		}
	}
	for i := range info.Results {
		d := &in.Defs[i]
		if d.Kind == prog.Virtual && l.ssa && (l.virtual[d.ID] != unwritten || d.Sub != prog.SubReg{}) {
			return "the pass needs SSA form: one whole definition for each virtual register"
		}
		if d.Kind == prog.Virtual && d.Sub != (prog.SubReg{}) && d.Marks&prog.MarkUndef == 0 && l.virtual[d.ID] != live {
			return "part of an undefined register is written without undef"
		}
		l.define(d)
	}
	if info.Is(prog.WritesSCC) {
		l.physical[prog.UnitSCC] = live
		if in.Has(prog.DeadSCC) {
			l.physical[prog.UnitSCC] = ended
		}
	}
	return ""
}

// isLive is as lenient as llc's verifier: one live unit will do for a tuple.
func (l *liveness) isLive(o *prog.Operand) bool {
	if o.Kind == prog.Virtual {
		return l.virtual[o.ID] == live
	}
	for unit := int(o.Reg.First); unit < o.Reg.End(); unit++ {
		if l.physical[unit] == live {
			return true
		}
	}
	return l.f.IsReserved(o.Reg)
}

func (l *liveness) define(d *prog.Operand) {
	if d.Marks&prog.MarkDead != 0 {
		l.set(d, ended)
	} else {
		l.set(d, live)
	}
}

func (l *liveness) set(o *prog.Operand, state uint8) {
	if o.Kind == prog.Virtual {
		l.virtual[o.ID] = state
	} else {
		l.setUnits(o.Reg, state)
	}
}

func (l *liveness) setUnits(r prog.Reg, state uint8) {
	for unit := int(r.First); unit < r.End(); unit++ {
		l.physical[unit] = state
	}
}
