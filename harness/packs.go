package harness

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// Cases are cut into blocks by index, and a block into packs by pass, since a tool runs one pass at a time and reducing
// costs some processes for each pack. The cuts depend on neither the workers, nor the shard, nor the subjects.
const (
	firstBlockSize = 128 * gen.RunLength // small, so that the first findings come soon
	blockSize      = 1024 * gen.RunLength
	maxPackRuns    = 384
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
			end := firstBlockSize
			if first >= end {
				end = (first/blockSize + 1) * blockSize
			}
			end = min(end, cases.end)
			for i, p := range cutBlock(g, span{first, end}, &arena) {
				// Rotating by block gives every shard its share of each pass.
				if mine := shard.Count == 0 || (block+i)%shard.Count == shard.Index-1; mine && !yield(p) {
					return
				}
			}
			first = end
		}
	}
}

// cutBlock returns a block's packs, the largest first so that workers finish together.
func cutBlock(g *gen.Generator, block span, arena *prog.Arena) []pack {
	byPass := map[string]pack{}
	for first := block.first; first < block.end; {
		run := span{first, min((first/gen.RunLength+1)*gen.RunLength, block.end)}
		arena.Reset()
		f := g.Case(uint64(first), arena)
		pass := f.Lang.String() + " " + f.Pass
		byPass[pass], first = append(byPass[pass], run), run.end
	}
	var cut []pack
	for _, pass := range slices.Sorted(maps.Keys(byPass)) {
		runs := byPass[pass]
		parts := (len(runs) + maxPackRuns - 1) / maxPackRuns
		cut = slices.AppendSeq(cut, slices.Chunk(runs, (len(runs)+parts-1)/parts))
	}
	slices.SortStableFunc(cut, func(a, b pack) int { return cmp.Compare(len(b), len(a)) })
	return cut
}
