package reduce

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// irEdits simplify instruction i of an IR function.
func irEdits(b *base, i int, known constants) []edit {
	in := &b.Insts[i]
	var edits []edit
	if def := in.Defs[0]; def.Kind == prog.Virtual && b.flow.Live[i] {
		replaceBy := func(operand func(*draft) prog.Operand) {
			edits = append(edits, edit{instSite(i), func(d *draft) { d.redirect(def.ID, operand(d)) }})
		}
		words := known[i]
		if words != nil {
			replaceBy(func(d *draft) prog.Operand { return d.constant(def.Type, words) })
		}
		if !def.Type.IsStruct() && words == nil {
			replaceBy(func(d *draft) prog.Operand { return d.parameter(def.Type, feedsUniform(b, def.ID)) })
		}
		for _, arg := range in.Args {
			if arg.Type == def.Type {
				replaceBy(func(*draft) prog.Operand { return arg })
			}
		}
	}
	for j := range in.Args {
		edits = append(edits, irOperandEdits(b, i, j)...)
	}
	return edits
}

func irOperandEdits(b *base, i, j int) []edit {
	in := &b.Insts[i]
	arg, info := in.Args[j], in.Info()
	if info.Is(prog.Variadic) || info.Sources[j].Role == prog.Constant {
		return nil
	}
	var edits []edit
	set := func(aspect string, operand func(*draft) prog.Operand) {
		edits = append(edits, edit{site{aspect, i, j}, func(d *draft) { d.Insts[i].Args[j] = operand(d) }})
	}
	// Folding constants is done by other code than folding expressions, so the one must not turn into the other.
	if !arg.IsReg() && slices.ContainsFunc(in.Args, prog.Operand.IsReg) || arg.IsReg() && isRepeated(in, j) {
		set("operand", func(d *draft) prog.Operand { return d.parameter(arg.Type, info.Sources[j].Role == prog.ScalarOnly) })
	}
	if isIndefinite(arg) && !arg.Type.IsStruct() {
		set("operand", func(d *draft) prog.Operand { return d.splat(arg.Type, prog.Const(arg.Type.Elem.Type(), 0)) })
	}
	if arg.Kind == prog.Aggregate && slices.ContainsFunc(b.Elements(arg), isIndefinite) {
		set("operand", func(d *draft) prog.Operand {
			elems := slices.Clone(d.Elements(arg))
			for k, e := range elems {
				elems[k] = prog.Const(arg.Type.ScalarAt(k).Type(), e.Imm)
			}
			return d.NewAggregate(arg.Type, elems...)
		})
	}
	// An overloaded integer operand, such as an exponent, is most often an i32.
	if info.Sources[j].Number == prog.TypeU && arg.Type.Elem.IsInt() && arg.Type.Elem != 32 && arg.Type.Lanes == 0 {
		set("operand", func(d *draft) prog.Operand {
			if arg.Kind != prog.Imm {
				return d.parameter(prog.Int(32), false)
			}
			unused := 64 - arg.Type.Elem.Bits()
			return prog.Const(prog.Int(32), uint64(int64(arg.Imm)<<unused>>unused))
		})
	}
	return edits
}

// isRepeated reports whether another source of the instruction is the same value as source j.
func isRepeated(in *prog.Inst, j int) bool {
	same := func(o prog.Operand) bool { return sameRegister(o, in.Args[j]) }
	return slices.ContainsFunc(in.Args[:j], same) || slices.ContainsFunc(in.Args[j+1:], same)
}

func isIndefinite(o prog.Operand) bool { return o.Kind == prog.Undef || o.Kind == prog.Poison }

// feedsUniform reports whether a value stands where all lanes must agree.
func feedsUniform(b *base, id int32) bool {
	for i := range b.Insts {
		in := &b.Insts[i]
		for j, slot := range in.Info().Sources {
			if slot.Role == prog.ScalarOnly && in.Args[j].Kind == prog.Virtual && in.Args[j].ID == id {
				return true
			}
		}
	}
	return false
}

func (d *draft) parameter(t prog.Type, uniform bool) prog.Operand {
	o := d.NewValue(prog.Value{Type: t, Attrs: prog.Attrs{InReg: uniform}})
	d.params = append(d.params, o.ID)
	return o
}

func (d *draft) constant(t prog.Type, words []uint64) prog.Operand {
	elems := make([]prog.Operand, len(words))
	for k, word := range words {
		elems[k] = prog.Const(t.ScalarAt(k).Type(), word)
	}
	if t.Lanes == 0 && !t.IsStruct() {
		return elems[0]
	}
	return d.NewAggregate(t, elems...)
}

func (d *draft) splat(t prog.Type, scalar prog.Operand) prog.Operand {
	return d.constant(t, slices.Repeat([]uint64{scalar.Imm}, t.Scalars()))
}

// irFunctionEdits drop attributes and strictness, and turn vectors into one of their lanes.
func irFunctionEdits(b *base) []edit {
	var edits []edit
	lanes := 0
	for id, v := range b.Values {
		lanes = max(lanes, int(v.Type.Lanes))
		if v.Attrs != (prog.Attrs{}) {
			edits = append(edits, edit{site{"attributes", id, 0}, func(d *draft) { d.Values[id].Attrs = prog.Attrs{} }})
		}
	}
	if b.Return.Attrs != (prog.Attrs{}) {
		edits = append(edits, edit{site{aspect: "return"}, func(d *draft) { d.Return.Attrs = prog.Attrs{} }})
	}
	if b.Strict || slices.ContainsFunc(b.Insts, func(in prog.Inst) bool { return in.Has(prog.StrictCall) }) {
		edits = append(edits, finally("strictfp", dropStrictness))
	}
	for lane := range lanes {
		edits = append(edits, finally("vectors", func(f *prog.Func) { keepLane(f, lane) }))
	}
	return edits
}

// finally is an edit of the whole function, made after those of single instructions.
func finally(aspect string, change func(*prog.Func)) edit {
	return edit{site{aspect: aspect}, func(d *draft) { d.last = append(d.last, change) }}
}

func dropStrictness(f *prog.Func) {
	f.Strict = false
	for i := range f.Insts {
		f.Insts[i].Flags &^= prog.StrictCall
	}
}

// keepLane makes every vector a scalar. That is valid only if all operations work lane by lane.
func keepLane(f *prog.Func, lane int) {
	eachOperand(f, func(o *prog.Operand) {
		if o.Kind == prog.Aggregate && !o.Type.IsStruct() {
			*o = f.Elements(*o)[min(lane, o.Type.Len()-1)]
		}
		if o.Kind != prog.Aggregate {
			o.Type.Lanes = 0
		}
	})
	for i := range f.Values {
		f.Values[i].Type.Lanes = 0
	}
	f.Return.Type.Lanes = 0
}
