package reduce

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// An edit is one simplification. It names instructions by their index in the base, so edits can be combined freely.
type edit struct {
	// site is what the edit changes. Two edits with one site are alternatives, and are never combined.
	site   site
	change func(*draft)
}

type site struct {
	aspect    string
	inst, arg int
}

// A base is a function that edits are made for.
type base struct {
	*prog.Func
	flow prog.Flow
	only []int // if set, the places of edits
}

func newBase(f *prog.Func) *base {
	b := &base{Func: f}
	b.flow.Analyze(f)
	return b
}

// places returns the instructions to make edits at. In a long function they are a sample, evenly spread, which is enough
// to cut off most of it in each round.
func (b *base) places() []int {
	if b.only != nil {
		return b.only
	}
	n := len(b.Insts)
	count := min(n, max(maxVolume/editsPerPlace/n, minPlaces))
	places := make([]int, count)
	for k := range places {
		places[k] = (2*k + 1) * n / (2 * count)
	}
	return places
}

// A draft is a copy of a base while edits are made to it. No instruction moves until it is finished.
type draft struct {
	*prog.Func
	removed []bool
	// spared are the instructions that were dead in the base. They stay unless an edit removes them: a fold may
	// depend on them, or expose them. What takes the place of one is spared too.
	spared   []bool
	prologue []prog.Inst
	ahead    [][]prog.Inst // what to put in front of each instruction, and at the end
	params   []int32       // IR: the values that are parameters
	// last are edits of the finished function as a whole.
	last []func(*prog.Func)
}

// apply returns the base with the edits made, and without what they left unused.
func (b *base) apply(edits ...edit) *prog.Func {
	n := len(b.Insts)
	d := &draft{Func: b.Clone(), removed: make([]bool, n), spared: make([]bool, n), ahead: make([][]prog.Inst, n+1)}
	for i, live := range b.flow.Live {
		d.spared[i] = !live
	}
	for id := range b.Params {
		d.params = append(d.params, int32(id))
	}
	for _, e := range edits {
		e.change(d)
	}
	return d.finish()
}

func (d *draft) finish() *prog.Func {
	insts, spared := d.prologue, slices.Repeat([]bool{false}, len(d.prologue))
	for i, ahead := range d.ahead {
		insts, spared = append(insts, ahead...), append(spared, slices.Repeat([]bool{i < len(d.spared) && d.spared[i]}, len(ahead))...)
		if i < len(d.Insts) && !d.removed[i] {
			in := d.Insts[i]
			if in.IsLabel() && !awaitsLabel(insts) {
				continue
			}
			in.Args = slices.DeleteFunc(in.Args, func(o prog.Operand) bool { return o.Kind == prog.None })
			insts, spared = append(insts, in), append(spared, d.spared[i])
		}
	}
	d.Insts = insts
	sweep(d.Func, spared)
	renumber(d.Func, d.params)
	if d.Lang == prog.MIR {
		declareInputs(d.Func)
		d.Allocated = len(d.Values) == 0 // as it will be read back
	}
	for _, change := range d.last {
		change(d.Func)
	}
	return d.Func
}

// awaitsLabel reports whether the last branch among the instructions has no target yet.
func awaitsLabel(insts []prog.Inst) bool {
	for i := range slices.Backward(insts) {
		if insts[i].IsBranch() || insts[i].IsLabel() {
			return insts[i].IsBranch()
		}
	}
	return false
}

// replace puts other instructions, or none, in the place of instruction i.
func (d *draft) replace(i int, with ...prog.Inst) {
	if !d.removed[i] {
		for k := range with {
			with[k].Line = d.Insts[i].Line
		}
		d.removed[i], d.ahead[i] = true, append(d.ahead[i], with...)
	}
}

// eachSource visits the operands that are read, in the instructions that edits have added too.
func (d *draft) eachSource(visit func(*prog.Operand)) {
	for _, insts := range append([][]prog.Inst{d.Insts}, d.ahead...) {
		for i := range insts {
			for _, list := range [][]prog.Operand{insts[i].Args, insts[i].Extra} {
				for j := range list {
					visit(&list[j])
				}
			}
		}
	}
}

// redirect makes the readers of a virtual value read another operand.
func (d *draft) redirect(id int32, to prog.Operand) {
	d.eachSource(func(o *prog.Operand) {
		if o.Kind == prog.Virtual && (o.ID == id || to.Kind == prog.Virtual && o.ID == to.ID) {
			o.Marks &^= prog.MarkKilled
		}
		if o.Kind == prog.Virtual && o.ID == id {
			o.Kind, o.ID, o.Imm = to.Kind, to.ID, to.Imm
		}
	})
}

// eachOperand visits every operand of f.
func eachOperand(f *prog.Func, visit func(*prog.Operand)) {
	for i := range f.Insts {
		in := &f.Insts[i]
		for _, list := range [][]prog.Operand{in.Args, in.Extra, in.Defs[:]} {
			for j := range list {
				visit(&list[j])
			}
		}
	}
}

// sweep deletes the instructions that neither an observer nor a spared instruction needs.
func sweep(f *prog.Func, spared []bool) {
	var flow prog.Flow
	flow.Analyze(f)
	keep := spared
	for i := len(f.Insts) - 1; i >= 0; i-- {
		if keep[i] = keep[i] || flow.Live[i]; keep[i] {
			for _, source := range flow.Feeds(i) {
				keep[source] = true
			}
		}
	}
	f.Keep(keep)
}

// renumber keeps the values that are mentioned: the parameters first, then the rest in order of appearance.
func renumber(f *prog.Func, params []int32) {
	mentioned := make([]bool, len(f.Values))
	eachOperand(f, func(o *prog.Operand) {
		if o.Kind == prog.Virtual {
			mentioned[o.ID] = true
		}
	})
	var values []prog.Value
	ids := make([]int32, len(f.Values)) // the new id, plus one
	number := func(id int32) int32 {
		if ids[id] == 0 {
			values = append(values, f.Values[id])
			ids[id] = int32(len(values))
		}
		return ids[id] - 1
	}
	for _, id := range params {
		if mentioned[id] {
			number(id)
		}
	}
	f.Params = len(values)
	eachOperand(f, func(o *prog.Operand) {
		if o.Kind == prog.Virtual {
			o.ID = number(o.ID)
		}
	})
	f.Values = values
}
