package cause

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// A diff pairs the instructions of the two sides of a rewrite. Instructions that stayed as they were are in no list.
type diff struct {
	before, after *prog.Func
	stripped      bool      // before has nothing that the fault does not need
	flow          prog.Flow // of before
	gone          []*prog.Inst
	edited        []edit
	added         []*prog.Inst
	touched       []*prog.Inst // gone and edited, in program order
	isTouched     map[*prog.Inst]bool
	// near also has what reads or feeds a touched instruction: a fold may look at it and leave it as it is.
	near []*prog.Inst
}

// An edit is an instruction that still does the same operation, in another form or on other operands.
type edit struct{ from, to *prog.Inst }

func compare(before, after *prog.Func) *diff {
	d := &diff{before: before, after: after}
	var flow prog.Flow
	d.flow.Analyze(before)
	flow.Analyze(after)
	// An instruction that the rewrite left dead is gone too, whether or not this release erases it.
	left, right := indices(before, d.flow.Live), indices(after, flow.Live)
	left, right = match(left, right, d.flow.Hash, flow.Hash, nil)
	var touched []int
	different := left
	pair := func(i, j int) {
		if d.flow.Shape[i] != flow.Shape[j] {
			touched, d.edited = append(touched, i), append(d.edited, edit{&before.Insts[i], &after.Insts[j]})
		}
	}
	left, right = match(left, right, operations(before, &d.flow), operations(after, &flow), pair)
	left, right = match(left, right, d.flow.Shape, flow.Shape, nil)
	left, right = match(left, right, operations(before, nil), operations(after, nil), pair)
	for _, i := range left {
		touched, d.gone = append(touched, i), append(d.gone, &before.Insts[i])
	}
	if slices.Sort(touched); len(touched) == 0 {
		touched = different // the same instructions, in another order or on other registers
	}
	d.surround(touched)
	for _, j := range right {
		d.added = append(d.added, &after.Insts[j])
	}
	return d
}

// surround sets touched and near.
func (d *diff) surround(touched []int) {
	isTouched, isNear := make([]bool, len(d.before.Insts)), make([]bool, len(d.before.Insts))
	d.isTouched = make(map[*prog.Inst]bool, len(touched))
	for _, i := range touched {
		d.isTouched[&d.before.Insts[i]] = true
		isTouched[i], isNear[i], d.touched = true, true, append(d.touched, &d.before.Insts[i])
	}
	for i := range d.before.Insts {
		for _, source := range d.flow.Feeds(i) {
			isNear[i], isNear[source] = isNear[i] || isTouched[source], isNear[source] || isTouched[i]
		}
	}
	for i, near := range isNear {
		if near && d.flow.Live[i] {
			d.near = append(d.near, &d.before.Insts[i])
		}
	}
}

// match pairs the indices that have equal keys, from the end, and returns those that are left over.
func match[K comparable](left, right []int, leftKeys, rightKeys []K, pair func(i, j int)) (restLeft, restRight []int) {
	waiting := make(map[K][]int, len(right))
	for _, j := range right {
		waiting[rightKeys[j]] = append(waiting[rightKeys[j]], j)
	}
	for _, i := range slices.Backward(left) {
		same := waiting[leftKeys[i]]
		if len(same) == 0 {
			restLeft = append(restLeft, i)
			continue
		}
		waiting[leftKeys[i]] = same[:len(same)-1]
		if pair != nil {
			pair(i, same[len(same)-1])
		}
	}
	for _, same := range waiting {
		restRight = append(restRight, same...)
	}
	slices.Reverse(restLeft)
	slices.Sort(restRight)
	return restLeft, restRight
}

// indices returns the instructions to compare. A write to EXEC is among them even if the rewrite moved all that
// depended on it.
func indices(f *prog.Func, live []bool) []int {
	var list []int
	for i := range f.Insts {
		if live[i] || f.Insts[i].WritesExec() {
			list = append(list, i)
		}
	}
	return list
}

type operation struct {
	meaning string
	sources uint64
}

// operations returns what each instruction does and, given a flow, what it does that to.
func operations(f *prog.Func, flow *prog.Flow) []operation {
	list := make([]operation, len(f.Insts))
	for i := range f.Insts {
		list[i].meaning = strings.TrimSuffix(string(f.Insts[i].Info().Meaning), "rev") // commuting swaps the two forms
		if flow == nil {
			continue
		}
		for _, source := range flow.Feeds(i) {
			list[i].sources += flow.Hash[source]
		}
		if list[i].sources == 0 {
			list[i].sources = flow.Hash[i]
		}
	}
	return list
}

// linked reports whether the fact is true of some instruction and one that reads its result.
func (d *diff) linked(fact func(source, user *prog.Inst) bool) bool {
	for i := range d.before.Insts {
		if slices.ContainsFunc(d.flow.Feeds(i), func(source int32) bool { return fact(&d.before.Insts[source], &d.before.Insts[i]) }) {
			return true
		}
	}
	return false
}

// inTouched makes a trait of a fact about one instruction: that it is true of one that the rewrite touched.
func inTouched(fact func(*prog.Func, *prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool { return d.any(d.touched, fact) }
}

// inGone is inTouched for those that it folded away.
func inGone(fact func(*prog.Func, *prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool { return d.any(d.gone, fact) }
}

// nearby is inTouched for the touched instructions and their neighbours.
func nearby(fact func(*prog.Func, *prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool { return d.any(d.near, fact) }
}

func (d *diff) any(insts []*prog.Inst, fact func(*prog.Func, *prog.Inst) bool) bool {
	return slices.ContainsFunc(insts, func(in *prog.Inst) bool { return fact(d.before, in) })
}

// operand makes a fact about an instruction of a fact about one of its sources.
func operand(fact func(prog.Operand) bool) func(*prog.Func, *prog.Inst) bool {
	return func(_ *prog.Func, in *prog.Inst) bool { return slices.ContainsFunc(in.Args, fact) }
}

func flagged(flags prog.Flags) func(*prog.Func, *prog.Inst) bool {
	return func(_ *prog.Func, in *prog.Inst) bool { return in.Has(flags) }
}

func flushes(d *diff) bool {
	return d.before.Mode.F32 != prog.FormatMode{} || d.before.Mode.F16F64 != prog.FormatMode{}
}

// classes returns the distinct classes of the instructions, sorted.
func classes(insts []*prog.Inst, class func(*prog.Inst) string) []string {
	var names []string
	for _, in := range insts {
		if name := class(in); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
