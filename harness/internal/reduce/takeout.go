package reduce

import (
	"cmp"
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// gentleAspects are what can be changed while every instruction stays, the least first.
var gentleAspects = []string{"mode", "flags", "modifiers", "selection", "omod", "clamp", "result", "dpp", "marks", "extra", "constant", "operand", "carry", "vectors", "class", "opcode"}

// Vary returns f with the smallest single edit, at one of the places or of the whole function, that the caller accepts.
// It is nil if there is none.
func Vary(f *prog.Func, places []int, accepts func(*prog.Func) bool) *prog.Func {
	b := newBase(f)
	b.only = places
	edits := slices.Concat(Simplifications(b, nil), substitutions(b), singleFlagEdits(b), []edit{finally("marks", dropMarks)})
	for _, i := range places {
		for j, arg := range f.Insts[i].Args {
			if arg.Kind == prog.Imm && arg.Imm == 0 && !arg.Type.Elem.IsFloat() { // nothing is simpler, so it needs another way out
				edits = append(edits, edit{site{"constant", i, j}, func(d *draft) { d.Insts[i].Args[j].Imm = 1 }})
			}
		}
		if writesSCC(f.Insts[i]) && sccIsRead(f.Insts[i+1:]) { // its readers go, or else get another SCC
			edits = append(edits, cutSCCReaders(f, i), edit{site{"flags", i, 0}, func(d *draft) { d.spared[i], d.ahead[i+1] = true, append(d.ahead[i+1], anyCompare()) }})
		}
	}
	rank := func(e edit) int {
		if e.site.aspect == "instruction" {
			return len(gentleAspects)
		}
		return slices.Index(gentleAspects, e.site.aspect)
	}
	edits = slices.DeleteFunc(edits, func(e edit) bool { return rank(e) < 0 })
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(rank(a), rank(b)) })
	for _, e := range edits {
		if varied := b.apply(e); accepts(varied) && isValid(varied) && undefined(varied) <= undefined(f) {
			return varied
		}
	}
	return nil
}

func cutSCCReaders(f *prog.Func, i int) edit {
	return edit{site{"flags", i, 0}, func(d *draft) {
		d.spared[i] = true
		for k := i + 1; k < len(f.Insts) && sccIsRead(f.Insts[k:]); k++ {
			switch in := &d.Insts[k]; {
			case !sccIsRead(f.Insts[k : k+1]):
			case in.Info().Is(prog.Observes):
				in.Args = slices.DeleteFunc(in.Args, func(o prog.Operand) bool { return o.Reg == prog.SCC() })
			default:
				d.cut(k)
			}
			if writesSCC(f.Insts[k]) {
				break
			}
		}
	}}
}

// Cut returns f with inputs in the place of the results of instruction i, or nil. What fed it stays observed, so that
// no other fault goes with it.
func Cut(f *prog.Func, i int) *prog.Func {
	b := newBase(f)
	cuts := []edit{removal(i)}
	if def := f.Insts[i].Defs[0]; f.Lang == prog.MIR {
		cuts[0] = edit{change: func(d *draft) {
			if d.cut(i); writesSCC(f.Insts[i]) && sccIsRead(f.Insts[i+1:]) {
				d.ahead[i] = append(d.ahead[i], anyCompare())
			}
		}}
	} else if def.Type.IsStruct() {
		for k := range f.Insts {
			if slices.Contains(b.flow.Feeds(k), int32(i)) {
				cuts = append(cuts, toParameter(b, k))
			}
		}
	} else if def.IsReg() {
		cuts = append(cuts, toParameter(b, i))
	}
	for _, edits := range [][]edit{append([]edit{observeSources(b, i)}, cuts...), cuts} {
		if cut := b.apply(edits...); isValid(cut) {
			return cut
		}
	}
	return nil
}

func toParameter(b *base, i int) edit {
	return edit{instSite(i), func(d *draft) {
		if def := b.Insts[i].Defs[0]; def.IsReg() {
			d.replace(i)
			d.redirect(def.ID, d.parameter(def.Type, feedsUniform(b, def.ID)))
		}
	}}
}

func observeSources(b *base, i int) edit {
	observer := prog.Inst{Op: prog.MustOp("S_NOP")}
	if b.Lang == prog.IR {
		observer.Op = prog.MustOp("sink")
	}
	for _, o := range b.Insts[i].Args {
		if source := definition(b, i, o); source >= 0 && !o.Type.IsStruct() && !isInput(b.Func, &b.Insts[source]) {
			observer.Args = append(observer.Args, prog.Operand{Kind: o.Kind, ID: o.ID, Reg: o.Reg, Type: o.Type, Sub: o.Sub})
		}
	}
	return edit{change: func(d *draft) {
		if len(observer.Args) > 0 && b.flow.Live[i] {
			d.ahead[i] = append(d.ahead[i], cloned(observer))
		}
	}}
}
