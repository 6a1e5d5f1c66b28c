package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// describeMIR names the class of the instructions that the pass folded away. One that it only edited, to take a
// constant or a modifier, could as a rule have been any other, so its class is left out.
func (c *Cause) describeMIR(d *diff) {
	c.Needs = first(holding(mirNeeds, d), 1)
	if d.after == nil {
		c.Class = first(classes(d.touched, mirClass), 1)
		return
	}
	c.Class = first(classes(d.gone, mirClass), 1)
	c.Change = cmp.Or(first(holding(mirChanges, d), 1), "folded")
	if c.Class == "" {
		c.Class = "instruction"
	}
}

func bucketMIR(d *diff) string {
	if d.after == nil {
		return ""
	}
	return strings.Join(slices.Concat(classes(d.gone, mirClass), holding(mirChanges, d), holding(mirNeeds, d)), ",")
}

// mirClass is empty for instructions that only carry values about.
func mirClass(in *prog.Inst) string {
	info := in.Info()
	switch info.Meaning {
	case "mov", "movk":
		return ""
	case "and", "or", "xor", "not", "nand", "nor", "xnor", "andn2", "orn2", "shl", "lshr", "ashr", "bfe", "lshl_or", "and_or":
		return "logic or shift"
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

// mirChanges are in order of how much they say about a cause.
var mirChanges = []trait{
	{"folded into omod", gains(func(in *prog.Inst) bool { return in.Omod != prog.NoOmod })},
	{"folded into clamp", gains(func(in *prog.Inst) bool { return in.Has(prog.Clamp) })},
	{"folded into an SDWA merge", gains(func(in *prog.Inst) bool { return in.DstUnused == prog.Preserve })},
	{"folded into an SDWA result", gains(func(in *prog.Inst) bool { return in.Enc == prog.SDWA && in.DstSel != prog.Dword })},
	{"folded into an SDWA source", becomes(func(in *prog.Inst) bool { return in.Enc == prog.SDWA })},
	{"turned into a swap", adds(func(info *prog.Info) bool { return info.Meaning == "swap" })},
	{"given a built-in constant", adds(func(info *prog.Info) bool {
		return info.Unit != prog.Memory && slices.ContainsFunc(info.Sources, func(s prog.Slot) bool { return s.Role == prog.Constant })
	})},
}

// gains holds if an instruction has a property that it lacked.
func gains(property func(*prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool {
		return slices.ContainsFunc(d.edited, func(e edit) bool { return property(e.to) && !property(e.from) })
	}
}

// becomes holds if a changed instruction has a property, whether or not it had it before.
func becomes(property func(*prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool {
		return slices.ContainsFunc(d.added, property) || slices.ContainsFunc(d.edited, func(e edit) bool { return property(e.to) })
	}
}

// adds holds if an opcode of that sort appears.
func adds(sort func(*prog.Info) bool) func(*diff) bool {
	property := func(in *prog.Inst) bool { return sort(in.Info()) }
	return func(d *diff) bool { return slices.ContainsFunc(d.added, property) || gains(property)(d) }
}

// mirNeeds are in order of how much they say about a cause.
var mirNeeds = []trait{
	{"a write to EXEC", anywhere(func(_ *prog.Func, in *prog.Inst) bool { return in.WritesExec() })},
	{"a frame index", anywhere(operand(func(o prog.Operand) bool { return o.Kind == prog.Frame }))},
	{"an undefined value", anywhere(readsUndef)},
	{"a subregister", anywhere(operand(func(o prog.Operand) bool { return o.Sub.Count != 0 }))},
	{"a live SCC", liveSCC},
	{"a physical register", anywhere(physicalInSSA)},
	{"an SDWA selection", inTouched(selects)},
	{"omod", inTouched(func(_ *prog.Func, in *prog.Inst) bool { return in.Omod != prog.NoOmod })},
	{"source modifiers", inTouched(modified)},
	{"clamp", inTouched(flagged(prog.Clamp))},
	{"packed operands", inTouched(func(_ *prog.Func, in *prog.Inst) bool { return in.Info().Unit == prog.Packed })},
	{"16-bit operands", inTouched(reads(16))},
	{"64-bit operands", inTouched(reads(64))},
}

func readsUndef(_ *prog.Func, in *prog.Inst) bool {
	return in.Info().Meaning == "implicit_def" ||
		slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Marks&prog.MarkUndef != 0 })
}

// liveSCC holds if the SCC of a touched instruction is read.
func liveSCC(d *diff) bool {
	live := false
	for i := range d.before.Insts {
		in := &d.before.Insts[i]
		reads := in.Info().Is(prog.ReadsSCC) || slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Reg == prog.SCC() })
		if reads && live {
			return true
		}
		if in.Info().Is(prog.WritesSCC) {
			live = slices.Contains(d.touched, in)
		}
	}
	return false
}

// physicalInSSA holds for a general register that is named outside of the copies that bring inputs in.
func physicalInSSA(f *prog.Func, in *prog.Inst) bool {
	general := func(o prog.Operand) bool {
		return o.Kind == prog.Physical && (o.Reg.IsVector() || o.Reg.First < prog.SGPRs)
	}
	if f.Allocated || in.Info().Is(prog.Observes) {
		return false
	}
	return slices.ContainsFunc(in.Defs[:], general) || in.Info().Meaning != "copy" && slices.ContainsFunc(in.Args, general)
}

func selects(_ *prog.Func, in *prog.Inst) bool {
	return in.Enc == prog.SDWA && (in.DstSel != prog.Dword || slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Sel != prog.Dword }))
}

func modified(_ *prog.Func, in *prog.Inst) bool {
	return slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Mods&^prog.OpSelHi != 0 })
}

func reads(bits uint8) func(*prog.Func, *prog.Inst) bool {
	return func(_ *prog.Func, in *prog.Inst) bool {
		return mirClass(in) != "" && slices.ContainsFunc(in.Info().Sources, func(s prog.Slot) bool { return s.Bits == bits })
	}
}
