package cause

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// A diff pairs the instructions of the two sides of a rewrite. Instructions that stayed as they were are in no list.
type diff struct {
	before, after *prog.Func
	flow          prog.Flow // of before
	gone          []*prog.Inst
	edited        []edit
	added         []*prog.Inst
	touched       []*prog.Inst // gone and edited, in program order; all of them if there is no output
}

// An edit is an instruction that still does the same operation, in another form or on other operands.
type edit struct{ from, to *prog.Inst }

func compare(before, after *prog.Func) *diff {
	d := &diff{before: before, after: after}
	d.flow.Analyze(before)
	if after == nil {
		for i := range before.Insts {
			d.touched = append(d.touched, &before.Insts[i])
		}
		return d
	}
	var flow prog.Flow
	flow.Analyze(after)
	left, right := indices(d.flow.Live), indices(flow.Live)
	// An instruction that the rewrite left dead is gone too, whether or not this release erases it.
	left, right = match(left, right, d.flow.Hash, flow.Hash, nil)
	left, right = match(left, right, d.flow.Shape, flow.Shape, nil)
	for _, i := range left {
		d.touched = append(d.touched, &before.Insts[i])
	}
	pair := func(i, j int) { d.edited = append(d.edited, edit{&before.Insts[i], &after.Insts[j]}) }
	left, right = match(left, right, meanings(before), meanings(after), pair)
	for _, i := range left {
		d.gone = append(d.gone, &before.Insts[i])
	}
	for _, j := range right {
		d.added = append(d.added, &after.Insts[j])
	}
	return d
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

func indices(set []bool) []int {
	var list []int
	for i, member := range set {
		if member {
			list = append(list, i)
		}
	}
	return list
}

func meanings(f *prog.Func) []string {
	list := make([]string, len(f.Insts))
	for i := range f.Insts {
		list[i] = f.Insts[i].Info().Meaning
	}
	return list
}

// anywhere makes a trait of a fact about one instruction of the case.
func anywhere(fact func(*prog.Func, *prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool {
		for i := range d.before.Insts {
			if fact(d.before, &d.before.Insts[i]) {
				return true
			}
		}
		return false
	}
}

// inTouched is anywhere for the instructions that the rewrite touched.
func inTouched(fact func(*prog.Func, *prog.Inst) bool) func(*diff) bool {
	return func(d *diff) bool {
		return slices.ContainsFunc(d.touched, func(in *prog.Inst) bool { return fact(d.before, in) })
	}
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
