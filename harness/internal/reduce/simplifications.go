package reduce

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// Simplifications are Deletions, and the edits that take away what a case needs only to bring its fault to light, such
// as a second, harmless fold. They too bring in no new constant.
func Simplifications(b *base, known constants) []edit {
	edits := Deletions(b, known)
	for _, i := range b.places() {
		if b.Lang == prog.IR {
			edits = append(edits, passUndefOn(b, i)...)
		} else {
			edits = append(edits, mirSimplifications(b, i, known)...)
		}
	}
	if b.Lang == prog.MIR {
		edits = append(edits, modeEdits(b)...)
	}
	return edits
}

// passUndefOn puts an undef in the place of an instruction that reads one.
func passUndefOn(b *base, i int) []edit {
	def := b.Insts[i].Defs[0]
	if def.Kind != prog.Virtual || !slices.ContainsFunc(b.Insts[i].Args, func(o prog.Operand) bool { return o.Kind == prog.Undef }) {
		return nil
	}
	return []edit{{instSite(i), func(d *draft) { d.redirect(def.ID, prog.Operand{Kind: prog.Undef}) }}}
}

func mirSimplifications(b *base, i int, known constants) []edit {
	in := &b.Insts[i]
	var edits []edit
	if isGeneral(in.Defs[1].Reg) && !b.Allocated {
		edits = append(edits, edit{site{"carry", i, 0}, func(d *draft) { d.makeVirtual(i, 1) }})
	}
	if b.MayBeAGPR(in.Defs[0]) {
		edits = append(edits, classEdits(b, i)...)
	}
	if isList(in) || isInput(b.Func, in) {
		return edits
	}
	if in.Info().Meaning == prog.MeansImplicitDef && !b.flow.Live[i] { // dead code can crash a pass, and an input may do as well
		edits = append(edits, edit{instSite(i), func(d *draft) { d.cut(i) }})
	}
	for j, arg := range in.Args {
		if source := definition(b, i, arg); source >= 0 && arg.Sub.Count == 0 {
			edits = append(edits, foldByHand(&b.Insts[source], i, j)...)
		}
		// A second SGPR in the place of a subregister may be one too many for the constant bus.
		if class := classFor(true, b.Dwords(arg)); arg.Sub.Count != 0 && !b.IsVector(arg) && class != 0 {
			edits = append(edits, readAnew(in, i, j, class, (*draft).copyOfInput))
		}
	}
	if in.Info().Is(prog.CrossLane) && len(in.Args) > 0 { // all lanes of a constant are that constant
		if move, ok := moveOf(b.Func, in.Defs[0], known.ofOperand(b, i, in.Args[0])); ok {
			edits = append(edits, edit{instSite(i), func(d *draft) { d.replace(i, cloned(move)) }})
		}
	}
	return edits
}

// foldByHand gives source j of instruction i what a move put in its register, so that the pass has one fold less to make.
func foldByHand(move *prog.Inst, i, j int) []edit {
	if !move.IsPlainMove() || move.Args[0].IsReg() {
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
