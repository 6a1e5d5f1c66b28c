package whole

import (
	"slices"

	"github.com/difftest/difftest/internal/prog/draft"
)

// bareBarriers counts the barriers that no acquiring fence follows in their block. The IR machine lets a barrier order memory without
// one, but to LLVM that is a race, so a reduction must not make more of them.
func bareBarriers(m *draft.Module) (count int) {
	for _, f := range m.Funcs {
		for _, b := range f.Blocks {
			fenced := false
			for _, in := range slices.Backward(b.Insts) {
				switch {
				case in.Is("fence"):
					fenced = fenced || !slices.ContainsFunc(in.Words, func(w draft.Word) bool { return w.Text == "release" })
				case in.Is("llvm.amdgcn.s.barrier", "llvm.amdgcn.s.barrier.wait"):
					if !fenced {
						count++
					}
					fenced = false
				}
			}
		}
	}
	return count
}
