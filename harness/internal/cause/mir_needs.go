package cause

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// The features of a MIR case. Each list is in order of how much they say about a cause.
var (
	// commonNeeds are what any fold may overlook.
	commonNeeds = []trait{
		{"a live SCC", liveSCC},
		{"a write to EXEC", execChanges},
		{"an undefined value", nearby(readsUndef)},
		{"a subregister", nearby(operand(func(o prog.Operand) bool { return o.Sub.Count != 0 }))},
		{"a physical register", physicalInSSA},
	}
	// modifierNeeds are for an instruction that becomes a modifier of the one that feeds it.
	modifierNeeds = []trait{
		{"an integer result", modifies(func(result, _ prog.Slot) bool { return result.Number == prog.Signed || result.Number == prog.Unsigned })},
		{"a result of another width", modifies(func(result, read prog.Slot) bool {
			return !result.IsFloat() || result.Bits != read.Bits || result.Packed != read.Packed
		})},
		{"source modifiers", inGone(modified)},
		{"an SDWA instruction", inTouched(func(_ *prog.Func, in *prog.Inst) bool { return in.Enc == prog.SDWA })},
		{"both omod and clamp", func(d *diff) bool {
			return slices.ContainsFunc(d.edited, func(e edit) bool { return hasOmod(e.to) && e.to.Has(prog.Clamp) })
		}},
	}
	// selectionNeeds are for a shift or a mask that becomes an SDWA selection.
	selectionNeeds = []trait{
		{"a sign extension for a float", signExtendsFloat},
		{"a source selection", nearby(about(selectsSource))},
		{"a result selection", inTouched(about(selectsResult))},
		{"source modifiers", nearby(modified)},
		{"a signed 16-bit shift", inGone(func(f *prog.Func, in *prog.Inst) bool { return isSigned(f, in) && reads(16)(f, in) })},
		{"a 16-bit shift", inGone(reads(16))},
	}
	mergeNeeds = []trait{
		{"a sign-extended or preserved field", inTouched(about(func(in *prog.Inst) bool { return in.DstUnused != prog.Pad }))},
	}
	// operandNeeds are for all other changes.
	operandNeeds = []trait{
		{"a source selection", nearby(about(selectsSource))},
		{"a result selection", nearby(about(selectsResult))},
		{"omod", inTouched(about(hasOmod))},
		{"clamp", inTouched(flagged(prog.Clamp))},
		{"packed operands", inTouched(about(func(in *prog.Inst) bool { return in.Info().Unit == prog.Packed }))},
		{"source modifiers", inTouched(modified)},
		{"64-bit operands", inTouched(reads(64))},
		{"16-bit operands", nearby(reads(16))},
	}
)

// about makes a fact of a property that does not depend on the function.
func about(property func(*prog.Inst) bool) func(*prog.Func, *prog.Inst) bool {
	return func(_ *prog.Func, in *prog.Inst) bool { return property(in) }
}

// execChanges holds if EXEC is written, and not just by the instruction that takes the fold.
func execChanges(d *diff) bool {
	for i := range d.before.Insts {
		in := &d.before.Insts[i]
		endsInCompare := in.Info().Meaning == prog.MeansCompare && i == len(d.before.Insts)-2 // nothing runs under its EXEC
		if in.WritesExec() && !endsInCompare && !slices.ContainsFunc(d.edited, func(e edit) bool { return e.from == in }) {
			return true
		}
	}
	return false
}

func readsUndef(_ *prog.Func, in *prog.Inst) bool {
	return in.Info().Meaning == prog.MeansImplicitDef ||
		slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Marks&prog.MarkUndef != 0 })
}

// liveSCC holds if the SCC of an instruction that was folded away is read.
func liveSCC(d *diff) bool {
	live := false
	for i := range d.before.Insts {
		in := &d.before.Insts[i]
		reads := in.Info().Is(prog.ReadsSCC) || slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Reg == prog.SCC() })
		if reads && live {
			return true
		}
		if in.Info().Is(prog.WritesSCC) {
			live = in.Defs[0].IsReg() && d.isTouched[in]
		}
	}
	return false
}

// physicalInSSA holds for a general register that is named outside of the copies that bring inputs in.
func physicalInSSA(d *diff) bool {
	// Reducing can take the last virtual register from a case for a pass that runs before allocation.
	inSSA := len(d.before.Values) > 0 || d.minimal && d.before.Pass != prog.Shrink
	return inSSA && d.any(d.touched, namesGeneralRegister)
}

func namesGeneralRegister(_ *prog.Func, in *prog.Inst) bool {
	general := func(o prog.Operand) bool {
		return o.Kind == prog.Physical && (o.Reg.IsVector() || o.Reg.First < prog.SGPRs)
	}
	if in.Info().Is(prog.Observes) {
		return false
	}
	return slices.ContainsFunc(in.Defs[:], general) || in.Info().Meaning != prog.MeansCopy && slices.ContainsFunc(in.Args, general)
}

func modified(_ *prog.Func, in *prog.Inst) bool {
	var plain prog.Mods
	if in.Info().Unit == prog.Packed {
		plain = prog.OpSelHi
	}
	return slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Mods != plain })
}

func reads(bits uint8) func(*prog.Func, *prog.Inst) bool {
	return func(_ *prog.Func, in *prog.Inst) bool {
		return mirClass(in) != "" && slices.ContainsFunc(in.Info().Sources, func(s prog.Slot) bool { return s.Bits == bits })
	}
}

func isSigned(_ *prog.Func, in *prog.Inst) bool {
	return slices.ContainsFunc(in.Info().Results, func(s prog.Slot) bool { return s.Number == prog.Signed })
}

func signExtendsFloat(d *diff) bool {
	return d.any(d.gone, isSigned) && slices.ContainsFunc(d.edited, func(e edit) bool {
		return e.to.Enc == prog.SDWA && slices.ContainsFunc(e.to.Info().Sources, prog.Slot.IsFloat)
	})
}

// modifies compares the result of an instruction that gained omod or clamp with what the folded instruction read.
func modifies(mismatch func(result, read prog.Slot) bool) func(*diff) bool {
	return func(d *diff) bool {
		for _, e := range d.edited {
			gained := e.to.Omod != e.from.Omod || e.to.Has(prog.Clamp) && !e.from.Has(prog.Clamp)
			if gained && len(e.from.Info().Results) > 0 && slices.ContainsFunc(d.gone, func(in *prog.Inst) bool {
				sources := in.Info().Sources
				return len(sources) > 0 && sources[0].IsFloat() && mismatch(e.from.Info().Results[0], sources[0])
			}) {
				return true
			}
		}
		return false
	}
}
