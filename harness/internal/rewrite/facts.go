package rewrite

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// Users store facts in their lists, so a fact keeps its name and its meaning. docs/records.md lists them.

// factList collects the facts that hold.
type factList []string

func (l *factList) add(holds bool, fact string) {
	if holds {
		*l = append(*l, fact)
	}
}

var unitNames = [...]string{prog.Pseudo: "pseudo", prog.SALU: "salu", prog.VALU: "valu", prog.Packed: "packed", prog.Memory: "memory", prog.Instruction: "instruction", prog.Intrinsic: "intrinsic"}

var flagNames = []struct {
	flag prog.Flags
	name string
}{
	{prog.NUW, "nuw"}, {prog.NSW, "nsw"}, {prog.Exact, "exact"}, {prog.Disjoint, "disjoint"}, {prog.NNeg, "nneg"}, {prog.SameSign, "samesign"},
	{prog.NNaN, "nnan"}, {prog.NInf, "ninf"}, {prog.NSZ, "nsz"}, {prog.ARcp, "arcp"}, {prog.Contract, "contract"}, {prog.AFn, "afn"},
	{prog.Reassoc, "reassoc"}, {prog.Clamp, "clamp"},
}

// appendOperation adds what instruction i does, and under which conditions.
func (r *Rewrite) appendOperation(facts factList, i int) factList {
	f, in := r.before, &r.before.Insts[i]
	info := in.Info()
	facts = append(facts, "op="+operationName(in), "opcode="+info.Name, "unit="+unitNames[info.Unit], "cpu="+f.Target.CPU.String())
	for _, flag := range flagNames {
		facts.add(in.Has(flag.flag) || f.Mode.Assume&flag.flag != 0, flag.name)
	}
	facts.add(in.Omod != prog.NoOmod, "omod")
	facts = append(facts, "generation="+[...]string{"gfx9", "gfx10", "gfx11", "gfx12"}[f.Target.CPU.Generation()])
	facts.add(in.Enc == prog.SDWA, "sdwa")
	facts.add(in.DPP.On, "dpp")
	facts.add(in.DstSel != prog.Dword, "dst=sel")
	facts.add(in.DstUnused == prog.SignExtend, "dst=sext")
	facts.add(in.DstUnused == prog.Preserve, "dst=preserve")
	facts.add(f.Mode.F32 != prog.FormatMode{} || f.Mode.F16F64 != prog.FormatMode{}, "flush")
	facts.add(!f.Mode.IEEE, "no-ieee")
	facts.add(!r.pairing.Flow.Live[i], "dead")
	facts.add(r.sccIsRead(i), "scc-read")
	observes := func(k int) bool { return f.Insts[k].Info().Is(prog.Observes) }
	facts.add(len(slices.DeleteFunc(slices.Compact(slices.Clone(r.users[i])), observes)) > 1, "shared")
	writes := 0
	for k := range f.Insts {
		if k != i && f.Insts[k].WritesExec() {
			writes++
		}
	}
	facts.add(writes > 0, "exec-written")
	facts.add(writes > 1, "exec-written-twice")
	facts.add(in.WritesExec(), "dst=exec")
	for n, def := range in.Defs {
		if def.Kind == prog.None {
			continue
		}
		for _, fact := range registerFacts(f, def) {
			facts = append(facts, "dst="+fact)
		}
		for _, name := range typeNames(def, slotAt(info.Results, n)) {
			facts.add(n == 0, "gives="+name)
		}
	}
	return facts
}

func (r *Rewrite) sccIsRead(i int) bool {
	readsSCC := func(k int) bool {
		in := &r.before.Insts[k]
		return in.Info().Is(prog.ReadsSCC) || slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Reg == prog.SCC() })
	}
	for k := i + 1; k < len(r.before.Insts) && r.before.Insts[i].Info().Is(prog.WritesSCC); k++ {
		if readsSCC(k) {
			return true
		}
		if r.before.Insts[k].Info().Is(prog.WritesSCC) {
			break
		}
	}
	return false
}

// appendFate adds what the rewrite did to instruction i.
func (r *Rewrite) appendFate(facts factList, i int) factList {
	if r.after == nil {
		return facts
	}
	facts.add(slices.Contains(r.pairing.Gone, i), "gone")
	facts.add(slices.Contains(r.pairing.Different, i), "changed")
	for _, name := range r.Added(func(*prog.Inst) bool { return true }) {
		facts = append(facts, "adds="+name)
	}
	at := slices.IndexFunc(r.pairing.Edited, func(e [2]int) bool { return e[0] == i })
	if at < 0 {
		return facts
	}
	from, to := &r.before.Insts[i], &r.after.Insts[r.pairing.Edited[at][1]]
	facts = append(facts, "edited")
	for _, change := range changes {
		was, is := change.measure(from), change.measure(to)
		facts.add(is != was && is != 0, "+"+change.name)
		facts.add(is < was, "-"+change.name)
	}
	return facts
}

// changes are what an instruction can gain or lose and still do the same operation.
var changes = []struct {
	name    string
	measure func(*prog.Inst) int
}{
	{"clamp", func(in *prog.Inst) int { return int(in.Flags & prog.Clamp) }},
	{"omod", func(in *prog.Inst) int { return int(in.Omod) }},
	{"flags", func(in *prog.Inst) int { return int(in.Flags & (prog.PoisonFlags | prog.FastMath)) }},
	{"sdwa", func(in *prog.Inst) int { return int(in.Enc & prog.SDWA) }},
	{"dpp", oneIf(func(in *prog.Inst) bool { return in.DPP.On })},
	{"reversed-dpp", oneIf(func(in *prog.Inst) bool { return in.DPP.On && in.Info().Is(prog.Reversed) })},
	{"dst-sel", func(in *prog.Inst) int { return int(in.DstSel) }},
	{"preserve", func(in *prog.Inst) int { return int(in.DstUnused & prog.Preserve) }},
	{"sel", sumOverSources(func(o prog.Operand) int { return int(o.Sel) * int(o.Sel) })},
	{"const", sumOverSources(func(o prog.Operand) int {
		if o.IsReg() {
			return 0
		}
		return 1
	})},
}

func oneIf(holds func(*prog.Inst) bool) func(*prog.Inst) int {
	return func(in *prog.Inst) int {
		if holds(in) {
			return 1
		}
		return 0
	}
}

func sumOverSources(weight func(prog.Operand) int) func(*prog.Inst) int {
	return func(in *prog.Inst) (sum int) {
		for _, o := range in.Args {
			sum += weight(o)
		}
		return sum
	}
}
