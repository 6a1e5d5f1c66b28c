package whole

import (
	"strings"

	"github.com/difftest/difftest/internal/prog/draft"
)

// What each part of a program weighs. A parameter is lighter than a constant or a second use of a value, so that
// those stay only where the bug needs them.
const (
	instWeight, blockWeight, kernelWeight    = 1000, 500, 300
	rareOpWeight, laneWeight                 = 120, 20
	constantWeight, reuseWeight, paramWeight = 40, 35, 30
	optionWeight                             = 5
)

// weight orders programs, the plainest first.
func weight(m *draft.Module) int {
	funcs, symbols := m.Needed()
	total := optionWeight * (len(m.Header) + len(symbols))
	for _, f := range funcs {
		if f.IsKernel() {
			total += kernelWeight
		}
		total += blockWeight*len(f.Blocks) + optionWeight*(len(f.Linkage)+len(f.Options)+len(f.Result.Options))
		for _, p := range f.Params {
			total += paramWeight + optionWeight*len(p.Options)
		}
		used := map[string]bool{}
		for in := range f.Insts() {
			total += instWeight
			if in.IsArithmetic() && !in.Is(plainOps...) {
				total += rareOpWeight
			}
			if in.HasResult() {
				total += laneWeight * (min(in.Type.Lanes(), 8) - 1)
			}
			for _, w := range in.Words {
				total += wordWeight(w, used)
			}
		}
	}
	return total
}

func wordWeight(w draft.Word, used map[string]bool) int {
	switch {
	case w.Role == draft.Option || w.Role == draft.Label:
		return optionWeight
	case w.Role != draft.Operand:
		return 0
	case w.IsLocal() && used[w.Text]:
		return reuseWeight
	case w.IsLocal():
		used[w.Text] = true
		return 0
	case strings.Contains(w.Text, "undef"):
		return 2 * constantWeight
	case w.Type.Known() && w.Text == draft.Zero(w.Type).Text:
		return constantWeight
	}
	return constantWeight + 1
}
