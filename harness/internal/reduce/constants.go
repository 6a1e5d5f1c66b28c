package reduce

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle"
)

// constants holds, by instruction, the first result of those that depend on no input: a word for each IR scalar or MIR dword.
type constants map[int][]uint64

// findConstants leaves out what the oracle knows of MIR only by algebra, such as x & 0. InstCombine knows that too,
// but a MIR pass would be handed a constant that it never had.
func findConstants(judge *oracle.Judge, b *base) constants {
	known, closed := constants{}, make([]bool, len(b.Insts))
	for i := range b.Insts {
		closed[i] = b.Lang == prog.IR || isClosed(b, i, closed)
	}
	if !slices.Contains(closed, true) {
		return known
	}
	for i, words := range judge.Constants(b.Func) {
		if !closed[i] || len(words) == 0 {
			continue
		}
		if b.Lang == prog.MIR && b.Dwords(b.Insts[i].Defs[0]) == 2 {
			words = []uint64{words[0] << 32 >> 32, words[0] >> 32}
		}
		known[i] = words
	}
	return known
}

func isClosed(b *base, i int, closed []bool) bool {
	in := &b.Insts[i]
	return len(in.Args) > 0 && in.Defs[0].IsReg() && !slices.ContainsFunc(in.Args, func(o prog.Operand) bool {
		source := definition(b, i, o)
		return o.IsReg() && (source < 0 || !closed[source])
	})
}

// definition returns the instruction whose first result is all of a register that instruction i reads, or -1.
func definition(b *base, i int, o prog.Operand) int {
	o.Sub = prog.SubReg{}
	for _, source := range b.flow.Feeds(i) {
		if sameRegister(b.Insts[source].Defs[0], o) {
			return int(source)
		}
	}
	return -1
}

// ofOperand returns the dwords of a MIR source of instruction i, if they are known.
func (known constants) ofOperand(b *base, i int, o prog.Operand) []uint64 {
	words := known[definition(b, i, o)]
	if end := int(o.Sub.First + o.Sub.Count); o.Sub.Count != 0 && end <= len(words) {
		return words[o.Sub.First:end]
	}
	return words
}
