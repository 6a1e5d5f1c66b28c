package cause

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// mirSuspects names the class of the instructions that the pass folded away. One that it only edited, to take a
// constant or a modifier, could as a rule have been any other, so its class is left out.
func mirSuspects(d *diff) suspects {
	s := suspects{needs: holding(commonNeeds, d)}
	for _, change := range mirChanges {
		if change.holds(d) {
			if len(s.changes) == 1 {
				s.needs = append(s.needs, "") // what a lesser change needs is no part of the name
			}
			s.changes, s.needs = append(s.changes, change.name), append(s.needs, holding(change.needs, d)...)
		}
	}
	if change := first(s.changes); change == intoMerge || change == losesClamp {
		// These changes are wrong by themselves, whatever else the case has.
		own := ""
		if s.changes[0] == intoMerge {
			own = first(holding(mergeNeeds, d))
		}
		s.classes, s.needs = append([]string{anyClass}, classes(d.gone, mirOperation)...), append([]string{own}, s.needs...)
		return s
	}
	operations := 1 // that one fold touches
	if len(s.changes) > 0 && s.changes[0] != givenConstant {
		operations = 2
	}
	switch {
	case operations == 1 && d.any(d.touched, operand(func(o prog.Operand) bool { return o.Kind == prog.Frame })):
		s.classes, operations = []string{"use of a frame index"}, 0
	case len(s.changes) > 0:
		s.classes = []string{anyClass} // the change says more than the class
	}
	if len(s.changes) == 0 {
		s.changes, s.needs = []string{"folded"}, append(s.needs, holding(operandNeeds, d)...)
	}
	// A fold that is wrong with no feature to blame is wrong about that very operation.
	if len(s.needs) > 0 {
		s.classes = append(s.classes, classes(d.gone, mirClass)...)
	}
	s.classes = slices.Concat(s.classes, classes(d.gone, mirOperation), []string{anyClass})
	for _, in := range d.touched {
		if mirClass(in) != "" {
			operations--
		}
	}
	s.certain = operations >= 0 && len(s.changes) == 1 && len(s.needs) == 0
	return s
}

// mirOperation is the opcode without its unit and its width: "OR" for S_OR_B32 and V_OR_B32.
func mirOperation(in *prog.Inst) string {
	if mirClass(in) == "" {
		return ""
	}
	return strings.ToUpper(string(in.Info().Meaning))
}

const (
	anyClass      = "instruction"
	logicClass    = "logic or shift"
	intoMerge     = "folded into an SDWA merge"
	losesClamp    = "loses its clamp"
	givenConstant = "given a constant"
)

// mirClass is empty for instructions that only carry values about.
func mirClass(in *prog.Inst) string {
	info := in.Info()
	switch info.Meaning {
	case "mov", "movk":
		return ""
	case "and", "or", "xor", "not", "nand", "nor", "xnor", "andn2", "orn2", "shl", "lshr", "ashr", "bfe", "lshl_or", "and_or":
		return logicClass
	case "cndmask", "cselect", "cmov":
		return "select"
	case "cmp", "class", "bitcmp0", "bitcmp1":
		return "compare"
	case "fmin", "fmax":
		return "float min or max"
	}
	switch {
	case info.Unit == prog.Pseudo:
		return ""
	case info.Unit == prog.Memory:
		return "memory access"
	case info.Is(prog.CrossLane):
		return "lane access"
	case info.Is(prog.WritesExec):
		return "EXEC operation"
	case slices.ContainsFunc(info.Sources, prog.Slot.IsFloat):
		return "float arithmetic"
	}
	return "integer arithmetic"
}

// mirChanges are in order of how much they say about a cause. Each has the features that matter to that kind of fold.
var mirChanges = []struct {
	trait
	needs []trait
}{
	{trait{"folded into omod", gains(hasOmod)}, modifierNeeds},
	{trait{"folded into clamp", gains(func(in *prog.Inst) bool { return in.Has(prog.Clamp) })}, modifierNeeds},
	{trait{intoMerge, mergesAnew}, mergeNeeds},
	{trait{"folded into an SDWA result", selectsResultAnew}, selectionNeeds},
	{trait{"folded into an SDWA source", selectsSourceAnew}, selectionNeeds},
	{trait{"turned into a swap", adds(func(info *prog.Info) bool { return info.Meaning == prog.MeansSwap })}, nil},
	{trait{losesClamp, func(d *diff) bool {
		return slices.ContainsFunc(d.edited, func(e edit) bool { return e.from.Has(prog.Clamp) && !e.to.Has(prog.Clamp) })
	}}, nil},
	{trait{givenConstant, takesConstant}, operandNeeds},
}

func hasOmod(in *prog.Inst) bool { return in.Omod != prog.NoOmod }

func selectsResult(in *prog.Inst) bool { return in.Enc == prog.SDWA && in.DstSel != prog.Dword }

func selectsSource(in *prog.Inst) bool {
	return slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Sel != prog.Dword })
}

// mergesAnew also counts, since a merge moves its instruction, which may then pair with another or with none.
func mergesAnew(d *diff) bool {
	preserves := func(in *prog.Inst) bool { return in.DstUnused == prog.Preserve }
	count := func(f *prog.Func) (n int) {
		for i := range f.Insts {
			if preserves(&f.Insts[i]) {
				n++
			}
		}
		return n
	}
	return gains(preserves)(d) || count(d.after) > count(d.before)
}

func selectsResultAnew(d *diff) bool {
	return gains(selectsResult)(d) || slices.ContainsFunc(d.added, selectsResult)
}

func selectsSourceAnew(d *diff) bool {
	// A selection can be merged into one that is there, and leave no other trace.
	if d.linked(func(source, user *prog.Inst) bool {
		bypassed := slices.Contains(d.gone, source) || len(d.gone)+len(d.edited) == 0 && d.isTouched[user]
		return user.Enc == prog.SDWA && mirClass(source) == logicClass && bypassed
	}) {
		return true
	}
	return slices.ContainsFunc(d.added, selectsSource) || slices.ContainsFunc(d.edited, func(e edit) bool {
		converted := e.to.Enc == prog.SDWA && e.from.Enc != prog.SDWA && !selectsResult(e.to)
		return converted || selectsSource(e.to) && !slices.EqualFunc(e.from.Args, e.to.Args, func(a, b prog.Operand) bool { return a.Sel == b.Sel })
	})
}

// takesConstant holds if an operation has an immediate where it had a register.
func takesConstant(d *diff) bool {
	immediates := func(in *prog.Inst) (count int) {
		for _, o := range in.Args {
			if o.Kind == prog.Imm {
				count++
			}
		}
		return count
	}
	return slices.ContainsFunc(d.edited, func(e edit) bool { return mirClass(e.from) != "" && immediates(e.to) > immediates(e.from) })
}

// gains holds if an instruction has a property that it lacked.
func gains(property func(*prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool {
		return slices.ContainsFunc(d.edited, func(e edit) bool { return property(e.to) && !property(e.from) })
	}
}

// adds holds if an opcode of that sort appears.
func adds(sort func(*prog.Info) bool) func(*diff) bool {
	property := func(in *prog.Inst) bool { return sort(in.Info()) }
	return func(d *diff) bool { return slices.ContainsFunc(d.added, property) || gains(property)(d) }
}
