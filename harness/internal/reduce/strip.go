package reduce

import (
	"context"

	"github.com/difftest/difftest/internal/prog"
)

// Strip goes on where Shrink and Locate stop. It also takes away what a case needs only to bring its fault to light,
// such as a second, harmless fold. Like them, it brings in no new constant.
func (r Reducer) Strip(ctx context.Context, trials []Trial) ([]Trial, error) {
	searches := make([]*search, len(trials))
	for i, t := range trials {
		searches[i] = newSearch(t, r.editsBy(stripEdits), t.failsLike)
	}
	return r.finish(ctx, searches, func(Trial) bool { return false })
}

func stripEdits(b *base, known constants) []edit {
	edits := shrinkEdits(b, known)
	if b.Lang == prog.IR {
		return edits
	}
	for _, i := range b.places() {
		in := &b.Insts[i]
		if isGeneral(in.Defs[1].Reg) && !b.Allocated {
			edits = append(edits, edit{site{"carry", i, 0}, func(d *draft) { d.makeVirtual(i, 1) }})
		}
		for j, arg := range in.Args {
			if source := definition(b, i, arg); source >= 0 && arg.Sub.Count == 0 && !isList(in) {
				edits = append(edits, foldByHand(&b.Insts[source], i, j)...)
			}
		}
	}
	return append(edits, modeEdits(b)...)
}

// foldByHand gives source j of instruction i what a move put in its register, so that the pass has one fold less to make.
func foldByHand(move *prog.Inst, i, j int) []edit {
	if !isMove(move) || move.Enc == prog.SDWA || move.Args[0].IsReg() {
		return nil
	}
	moved := move.Args[0]
	return []edit{{site{"operand", i, j}, func(d *draft) {
		if o := &d.Insts[i].Args[j]; o.Kind != prog.None {
			moved.Mods, moved.Sel, moved.Place = o.Mods, o.Sel, o.Place
			*o = moved
		}
	}}}
}
