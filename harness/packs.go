package harness

import (
	"iter"
	"slices"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// Cases are cut into blocks by index, and a block into packs by llvm.Class, since a process serves one class and
// reducing costs several processes for each pack. There are some thirty classes, so blocks must be large. The cuts
// depend on neither the workers, nor the shard, nor the subjects.
const (
	blockSize   = 8192 * gen.RunLength
	maxPackRuns = 256
)

// span is the case indices from first up to, but not including, end.
type span struct{ first, end int }

// pack is the unit of work: a worker runs all of it or none, and so does a shard.
type pack []span

func (p pack) size() int {
	total := 0
	for _, s := range p {
		total += s.end - s.first
	}
	return total
}

// packs yields the shard's part of the cases.
func packs(g *gen.Generator, cases span, shard result.Shard) iter.Seq[pack] {
	return func(yield func(pack) bool) {
		var arena prog.Arena
		for block, first := 0, cases.first; first < cases.end; block++ {
			end := min((first/blockSize+1)*blockSize, cases.end)
			for i, p := range cutBlock(g, span{first, end}, &arena) {
				// Rotating by block gives every shard its share of each class.
				if mine := shard.Count == 0 || (block+i)%shard.Count == shard.Index-1; mine && !yield(p) {
					return
				}
			}
			first = end
		}
	}
}

// cutBlock returns a block's packs. The passes take turns, so that a run which is cut short has tried them all, and the
// large packs of each come first, so that workers finish together.
func cutBlock(g *gen.Generator, block span, arena *prog.Arena) []pack {
	var classes []llvm.Class
	runsOf := map[llvm.Class]pack{}
	for first := block.first; first < block.end; {
		run := span{first, min((first/gen.RunLength+1)*gen.RunLength, block.end)}
		arena.Reset()
		class := llvm.ClassOf(g.Case(uint64(first), arena))
		if runsOf[class] == nil {
			classes = append(classes, class)
		}
		runsOf[class], first = append(runsOf[class], run), run.end
	}
	slices.SortStableFunc(classes, func(a, b llvm.Class) int { return len(runsOf[b]) - len(runsOf[a]) })
	var turns [][]pack
	taken := map[string]int{} // turns, by pass
	for _, class := range classes {
		for p := range evenChunks(runsOf[class], maxPackRuns) {
			if taken[class.Pass] == len(turns) {
				turns = append(turns, nil)
			}
			turns[taken[class.Pass]] = append(turns[taken[class.Pass]], p)
			taken[class.Pass]++
		}
	}
	return slices.Concat(turns...)
}

// evenChunks cuts p into the fewest parts that have at most so many runs, all of about one size.
func evenChunks(p pack, limit int) iter.Seq[pack] {
	parts := (len(p) + limit - 1) / limit
	return slices.Chunk(p, (len(p)+parts-1)/parts)
}
