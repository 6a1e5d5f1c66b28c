package fold

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// site is what a rule sees: one instruction, and what is known at that point.
type site struct {
	f    *prog.Func
	at   int
	in   *prog.Inst
	info *prog.Info
	arg  int    // the source under an eachConstant rule
	kept []bool // by instruction

	// IR: what stands for each value from now on, if anything does.
	replacement []prog.Operand

	// MIR.
	usage        usage
	contents     contents
	sources      [maxSources]constant // of the instruction's first sources
	constantRegs []int                // which of those are registers that hold a constant
	trial        prog.Inst            // a rewrite whose legality is being checked
	trialArgs    []prog.Operand
}

// maxSources covers the operands that can take an immediate.
const maxSources = 4

func (s *site) begin(f *prog.Func) {
	s.f, s.kept = f, s.kept[:0]
	for range f.Insts {
		s.kept = append(s.kept, true)
	}
	if f.Lang == prog.IR {
		s.replacement = zeroed(s.replacement, len(f.Values))
		return
	}
	s.usage.analyze(f)
	s.contents.reset(f)
}

func (s *site) moveTo(i int) {
	s.at, s.in = i, &s.f.Insts[i]
	s.info = s.in.Info()
}

// substitute puts in the values that replace folded IR instructions.
func (s *site) substitute() {
	if s.f.Lang != prog.IR {
		return
	}
	for i := range s.in.Args {
		if o := &s.in.Args[i]; o.Kind == prog.Virtual && s.replacement[o.ID].Kind != prog.None {
			*o = s.replacement[o.ID]
		}
	}
}

// record notes the effects of the instruction, once the rules are done with it.
func (s *site) record() {
	if s.f.Lang == prog.MIR && s.kept[s.at] {
		s.contents.execute(s.in, s.at)
	}
}

// remove deletes the instruction.
func (s *site) remove() bool {
	s.kept[s.at] = false
	if s.f.Lang == prog.MIR {
		s.usage.count(s.in, -1)
	}
	return true
}

// replaceWith deletes an IR instruction and gives its users o.
func (s *site) replaceWith(o prog.Operand) bool {
	s.replacement[s.in.Defs[0].ID] = o
	return s.remove()
}

func zeroed[T any](list []T, n int) []T {
	list = slices.Grow(list[:0], n)[:n]
	clear(list)
	return list
}
