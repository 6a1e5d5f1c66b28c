package harness

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// Cases are cut into blocks by index, a block into chunks by pass, and a chunk into batches by llvm.Class. A batch is a
// process of a tool, and a chunk's failures are reduced together, which takes dozens of processes however few they are.
// So both must be large, and with some thirty classes so must blocks. The cuts depend on neither the workers, nor the
// shard, nor the subjects.
const (
	blockSize = 32768 * gen.RunLength
	// firstOpenBlock is the first block of a campaign with no end, which may have little time.
	firstOpenBlock = 512 * gen.RunLength
	maxChunkRuns   = 1024
	// More runs in a batch would hide a tool's start-up better, but all are in memory, and a crash has them read again.
	maxBatchRuns = 128
)

// endless is the end of the cases of a campaign that has no count.
const endless = math.MaxInt - blockSize

// span is the case indices from first up to, but not including, end.
type span struct{ first, end int }

// foldBatch is runs of cases of one class: what a worker takes at a time.
type foldBatch []span

// chunk is batches of one pass. A report has all of a chunk or none, and so has a shard.
type chunk []foldBatch

func (b foldBatch) size() int {
	total := 0
	for _, s := range b {
		total += s.end - s.first
	}
	return total
}

// schedule deals out the chunks of a campaign, a block at a time.
type schedule struct {
	generator *gen.Generator
	cases     span // those that are not yet dealt
	shard     int  // from 0
	loads     []int
	begun     bool
	arena     prog.Arena
}

func newSchedule(g *gen.Generator, cases span, shard result.Shard) *schedule {
	return &schedule{generator: g, cases: cases, shard: max(shard.Index-1, 0), loads: make([]int, max(shard.Count, 1))}
}

// nextBlock returns the chunks of the next block, and the shard that owns each.
func (s *schedule) nextBlock() (cut []chunk, owners []int) {
	first, isOpen, isFirst := s.cases.first, s.cases.end == endless, !s.begun
	block := span{first, min((first/blockSize+1)*blockSize, s.cases.end)}
	s.cases.first, s.begun = block.end, true
	switch {
	case isOpen && isFirst: // each shard has a block to itself, and so meets every pass however short its time
		block = span{first + s.shard*firstOpenBlock, first + (s.shard+1)*firstOpenBlock}
		s.cases.first = first + len(s.loads)*firstOpenBlock
	case isOpen:
		block.end = min(block.end, 4*first)
		s.cases.first = block.end
	}
	if cut = cutBlock(s.generator, block, &s.arena); isOpen {
		slices.Reverse(cut) // there is no end to balance, and the quickest chunks give the first results soonest
	}
	if isOpen && isFirst {
		return cut, slices.Repeat([]int{s.shard}, len(cut))
	}
	return cut, deal(cut, s.loads)
}

// own returns the shard's part of the chunks, less the empty ones.
func (s *schedule) own(chunks []chunk, owners []int) (part []chunk) {
	for i, p := range chunks {
		if owners[i] == s.shard && len(p) > 0 {
			part = append(part, p)
		}
	}
	return part
}

// chunks yields those that were dealt already, and then the shard's part of all further blocks.
func (s *schedule) chunks(dealt []chunk) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		for {
			for _, p := range dealt {
				if !yield(p) {
					return
				}
			}
			if s.cases.first >= s.cases.end {
				return
			}
			dealt = s.own(s.nextBlock())
		}
	}
}

// deal returns a shard for each chunk: the largest chunk goes first, to the shard whose load of cases is least so far.
func deal(chunks []chunk, loads []int) []int {
	order, sizes := make([]int, len(chunks)), make([]int, len(chunks))
	for i, p := range chunks {
		order[i], sizes[i] = i, slices.Concat(p...).size()
	}
	slices.SortStableFunc(order, func(a, b int) int { return sizes[b] - sizes[a] })
	owners := make([]int, len(chunks))
	for _, i := range order {
		owners[i] = slices.Index(loads, slices.Min(loads))
		loads[owners[i]] += sizes[i]
	}
	return owners
}

// cutBlock returns a block's chunks. The passes take turns, so that a run which is cut short has tried them all. MIR is
// first, since its chunks take longest to reduce, and other workers then have IR to go on with.
func cutBlock(g *gen.Generator, block span, arena *prog.Arena) []chunk {
	runsOf := map[llvm.Class]foldBatch{}
	for first := block.first; first < block.end; {
		run := span{first, min((first/gen.RunLength+1)*gen.RunLength, block.end)}
		arena.Reset()
		class := llvm.ClassOf(g.Case(uint64(first), arena))
		runsOf[class], first = append(runsOf[class], run), run.end
	}
	classes := slices.SortedFunc(maps.Keys(runsOf), func(a, b llvm.Class) int {
		return cmp.Or(cmp.Compare(b.Lang, a.Lang), cmp.Compare(a.Pass, b.Pass),
			cmp.Compare(a.Target.CPU, b.Target.CPU), cmp.Compare(a.Target.Wave, b.Target.Wave))
	})
	var turns [][]chunk
	for len(classes) > 0 {
		var batches []foldBatch
		for pass := classes[0].Pass; len(classes) > 0 && classes[0].Pass == pass; classes = classes[1:] {
			runs := runsOf[classes[0]]
			parts := ceilDiv(len(runs), maxBatchRuns)
			batches = slices.AppendSeq(batches, slices.Chunk(runs, ceilDiv(len(runs), parts)))
		}
		for turn, p := range gather(batches) {
			if turn == len(turns) {
				turns = append(turns, nil)
			}
			turns[turn] = append(turns[turn], p)
		}
	}
	return slices.Concat(turns...)
}

// gather joins neighbouring batches into the fewest chunks of about one size.
func gather(batches []foldBatch) []chunk {
	total := 0
	for _, b := range batches {
		total += len(b)
	}
	gathered := make([]chunk, ceilDiv(total, maxChunkRuns))
	runs := 0
	for _, b := range batches {
		at := runs * len(gathered) / total
		gathered[at], runs = append(gathered[at], b), runs+len(b)
	}
	return gathered
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
