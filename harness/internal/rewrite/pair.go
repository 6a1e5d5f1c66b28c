// Package rewrite says what a pass did to each instruction of a straight-line case, in the facts that patterns ask for.
package rewrite

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// Pairing matches the instructions of the two sides of a rewrite, by index. Those that stayed as they were are in no list.
// Hashed ids are made from it, so it must not change.
type Pairing struct {
	Flow  prog.Flow // of before
	Gone  []int
	Added []int
	// Edited still do the same operation, in another form or on other operands.
	Edited [][2]int
	// Different compute something else than any instruction of after does, if only because their sources do.
	Different []int
}

// Pair compares two functions.
func Pair(before, after *prog.Func) *Pairing {
	p := &Pairing{}
	var flow prog.Flow
	p.Flow.Analyze(before)
	flow.Analyze(after)
	// An instruction that the rewrite left dead is gone too, whether or not this release erases it.
	left, right := indices(before, p.Flow.Live), indices(after, flow.Live)
	left, right = match(left, right, p.Flow.Hash, flow.Hash, nil)
	p.Different = left
	pair := func(i, j int) {
		if p.Flow.Shape[i] != flow.Shape[j] {
			p.Edited = append(p.Edited, [2]int{i, j})
		}
	}
	left, right = match(left, right, operations(before, &p.Flow), operations(after, &flow), pair)
	left, right = match(left, right, p.Flow.Shape, flow.Shape, nil)
	p.Gone, p.Added = match(left, right, operations(before, nil), operations(after, nil), pair)
	return p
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
