package cause

import (
	"slices"

	"github.com/difftest/difftest/harness/internal/rewrite"
	"github.com/difftest/difftest/internal/prog"
)

// A diff pairs the instructions of the two sides of a rewrite. Instructions that stayed as they were are in no list.
type diff struct {
	before, after *prog.Func
	minimal       bool       // before has nothing that the fault does not need
	flow          *prog.Flow // of before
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
	pairing := rewrite.Pair(before, after)
	d := &diff{before: before, after: after, flow: &pairing.Flow}
	var touched []int
	for _, e := range pairing.Edited {
		touched, d.edited = append(touched, e[0]), append(d.edited, edit{&before.Insts[e[0]], &after.Insts[e[1]]})
	}
	for _, i := range pairing.Gone {
		touched, d.gone = append(touched, i), append(d.gone, &before.Insts[i])
	}
	if slices.Sort(touched); len(touched) == 0 {
		touched = pairing.Different // the same instructions, in another order or on other registers
	}
	d.surround(touched)
	for _, j := range pairing.Added {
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
