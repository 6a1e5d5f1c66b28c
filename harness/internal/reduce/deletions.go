package reduce

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// Deletions take things away: instructions, modifiers, flags and modes. They bring in no constant that the case does
// not already compute, because a new constant is the likeliest way from a rare bug to a frequent one.
func Deletions(b *base, known constants) []edit {
	edits := observationEdits(b)
	if slices.Contains(b.flow.Live, false) {
		edits = append(edits, dropDeadCode())
	}
	for _, i := range b.places() {
		if !b.flow.Live[i] {
			edits = append(edits, removal(i))
		}
		if flags := b.Insts[i].Flags & (prog.PoisonFlags | prog.FastMath); flags != 0 && b.Lang == prog.IR {
			edits = append(edits, dropFlags(i, flags))
		}
		if b.Lang == prog.IR {
			edits = append(edits, irEdits(b, i, known)...)
		} else {
			edits = append(edits, mirEdits(b, i, known)...)
		}
	}
	if b.Lang == prog.IR {
		edits = slices.Concat(edits, irFunctionEdits(b), modeEdits(b))
	}
	return edits
}

func instSite(i int) site { return site{aspect: "instruction", inst: i} }

func removal(i int) edit { return edit{instSite(i), func(d *draft) { d.replace(i) }} }

func dropDeadCode() edit {
	return edit{site{aspect: "dead code"}, func(d *draft) { clear(d.spared) }}
}

// isList reports whether an instruction observes its operands and does nothing else, so that any can be left out.
func isList(in *prog.Inst) bool { return in.Info().Meaning == prog.MeansObserve }

// observationEdits observe less, or observe a value nearer to the fault.
func observationEdits(b *base) []edit {
	var edits []edit
	all := observers(b.Func)
	for _, i := range all {
		in := &b.Insts[i]
		if i != len(b.Insts)-1 && len(all) > 2 {
			edits = append(edits, removal(i))
		}
		for j := range in.Args {
			if isList(in) && (len(in.Args) > 1 || len(all) > 2) {
				edits = append(edits, edit{site{"operand", i, j}, func(d *draft) { d.unobserve(i, j) }})
			}
		}
	}
	for _, i := range b.places() {
		for _, o := range resultsOf(b, i) {
			if !isOnlyObserved(b, all, i, o) {
				edits = append(edits, observeResults(i, o))
			}
		}
	}
	return edits
}

// resultsOf returns the results of instruction i that could be wrong.
func resultsOf(b *base, i int) []prog.Operand {
	in := &b.Insts[i]
	if isInput(b.Func, in) || isMove(in) && in.Args[0].Kind == prog.Imm {
		return nil
	}
	var results []prog.Operand
	for _, def := range in.Defs {
		if def.IsReg() && def.Marks&prog.MarkDead == 0 && !def.Type.IsStruct() && !def.Reg.IsExec() {
			def.Marks = 0
			results = append(results, def)
		}
	}
	if in.Info().Is(prog.WritesSCC) && !in.Has(prog.DeadSCC) {
		results = append(results, prog.Register(prog.SCC()))
	}
	return results
}

// isOnlyObserved reports whether observing that result, and nothing else, is what the function already does.
func isOnlyObserved(b *base, all []int, i int, result prog.Operand) bool {
	count := 0
	for _, observer := range all {
		count += len(b.Insts[observer].Args)
	}
	if count != 1 || i+1 == len(b.Insts) {
		return false
	}
	next := &b.Insts[i+1]
	return isList(next) && len(next.Args) == 1 && sameRegister(next.Args[0], result)
}

func sameRegister(a, b prog.Operand) bool {
	return a.Kind == b.Kind && a.ID == b.ID && a.Reg == b.Reg && a.Sub == b.Sub
}

// endAfter ends the function after instruction i, and leaves all before it as it is.
func endAfter(b *base, i int) edit {
	observe := observeResults(i, resultsOf(b, i)...)
	return edit{observe.site, func(d *draft) {
		observe.change(d)
		for k := range i + 1 {
			d.spared[k], d.removed[k] = true, false
		}
	}}
}

// observeResults ends the function after instruction i, and observes only those results.
func observeResults(i int, results ...prog.Operand) edit {
	return edit{site{aspect: "observation"}, func(d *draft) {
		for k := range d.Insts {
			if k > i || k < i && d.Insts[k].Info().Is(prog.Observes) && d.Insts[k].Defs[0].Kind == prog.None {
				d.replace(k)
			}
		}
		end := &d.ahead[len(d.Insts)]
		if d.Lang == prog.MIR {
			*end = []prog.Inst{{Op: prog.MustOp("S_ENDPGM"), Args: slices.Clone(results)}}
			return
		}
		*end = []prog.Inst{{Op: prog.MustOp("sink"), Args: slices.Clone(results)}, {Op: prog.MustOp("ret")}}
		d.Return = prog.Value{}
	}}
}

// onlyObserve keeps one operand of one observer.
func onlyObserve(observer, operand int) edit {
	return edit{site{aspect: "observation"}, func(d *draft) {
		for _, i := range observers(d.Func) {
			in := &d.Insts[i]
			switch {
			case i != observer && i < len(d.Insts)-1 && in.Defs[0].Kind == prog.None:
				d.replace(i)
			case isList(in):
				for j := range in.Args {
					if i != observer || j != operand && operand >= 0 && operand < len(in.Args) {
						d.unobserve(i, j)
					}
				}
			}
		}
	}}
}

// unobserve leaves an operand out of a list. An IR sink that is left with none goes too.
func (d *draft) unobserve(i, j int) {
	in := &d.Insts[i]
	in.Args[j].Kind, in.Text = prog.None, ""
	switch empty := !slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Kind != prog.None }); {
	case i == len(d.Insts)-1:
		d.Return = prog.Value{}
	case empty:
		d.replace(i)
	}
}

func dropFlags(i int, flags prog.Flags) edit {
	return edit{site{"flags", i, int(flags)}, func(d *draft) { d.Insts[i].Flags &^= flags }}
}

// modeEdits set one part of the mode each to its default.
func modeEdits(b *base) []edit {
	var edits []edit
	for n, reset := range []func(*prog.Mode){
		func(m *prog.Mode) { m.F32 = prog.FormatMode{} },
		func(m *prog.Mode) { m.F16F64 = prog.FormatMode{} },
		func(m *prog.Mode) { m.F32.Input = prog.Keep },
		func(m *prog.Mode) { m.F16F64.Input = prog.Keep },
		func(m *prog.Mode) { m.IEEE = true },
		func(m *prog.Mode) { m.DX10Clamp = true },
		func(m *prog.Mode) { m.Assume, m.FP16Overflow = 0, false },
	} {
		mode := b.Mode
		if reset(&mode); mode != b.Mode {
			edits = append(edits, edit{site{"mode", 0, n}, func(d *draft) { reset(&d.Mode) }})
		}
	}
	return edits
}
