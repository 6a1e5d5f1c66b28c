package llvm

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/neighbour"
)

// maxPack is the most cases in one function. Passes get slower than linear from a few hundred on. Large MIR functions
// have one run of the verifier name many guilty cases.
var maxPack = [...]int{prog.IR: 64, prog.MIR: 192}

// maxOpenPacks bounds the search for a function that has room for a case.
const maxOpenPacks = 8

// group is the positions of the cases that share one function.
type group []int

// apart returns a group for each case.
func (g group) apart() []group {
	groups := make([]group, len(g))
	for i := range g {
		groups[i] = g[i : i+1 : i+1]
	}
	return groups
}

// pack puts together cases that have equal settings and cannot affect each other.
func pack(cases []*prog.Func, members group) (groups []group, unpackable group) {
	var used []neighbour.Footprint // by group
	open := map[prog.Setting][]int{}
	for _, i := range members {
		f := cases[i]
		if f.Lang == prog.IR && !packableIR(f) || f.Lang == prog.MIR && neighbour.NeedsOwnFunction(f) {
			unpackable = append(unpackable, i)
			continue
		}
		needs, candidates := neighbour.FootprintOf(f), open[f.Setting]
		at := slices.IndexFunc(candidates, func(g int) bool { return len(groups[g]) < maxPack[f.Lang] && !used[g].Clashes(&needs) })
		if at < 0 {
			candidates = append(candidates[max(len(candidates)-maxOpenPacks+1, 0):], len(groups))
			at, open[f.Setting] = len(candidates)-1, candidates
			groups, used = append(groups, nil), append(used, neighbour.Footprint{})
		}
		g := candidates[at]
		groups[g] = append(groups[g], i)
		used[g].Add(&needs)
	}
	return groups, unpackable
}
