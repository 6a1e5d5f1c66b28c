package gen

import (
	"cmp"
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/rows"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
)

// corpusFamily is the family of the mutants of the user's functions.
const corpusFamily = "corpus"

// maxParent is the most instructions that a function of the corpus may have:
// in a longer one, a mutation is lost and every case is slow.
const maxParent = 200

// mutated returns an option for each setting and focus among the usable functions of the corpus.
func (s *selection) mutated(options Options, w *wishes) (found []weightedOption) {
	type key struct {
		setting prog.Setting
		focus   rows.Focus
	}
	index := map[key]int{}
	for _, original := range options.Corpus {
		for _, f := range s.parentsFrom(original, options, w) {
			s.donors[f.Lang] = append(s.donors[f.Lang], f)
			for _, focus := range w.focusesIn(f.Lang) {
				if !focus.In(f) {
					continue
				}
				i, known := index[key{f.Setting, focus}]
				if !known {
					i, index[key{f.Setting, focus}] = len(found), len(found)
					found = append(found, weightedOption{option: &option{focus: focus}})
				}
				found[i].parents = append(found[i].parents, f)
				found[i].weight++
			}
		}
	}
	return found
}

// parentsFrom returns a copy of the function, in the form of a case, for each pass that it is to meet.
func (s *selection) parentsFrom(original *prog.Func, options Options, w *wishes) (parents []*prog.Func) {
	if len(original.Insts) > maxParent || !w.allows(corpusFamily, original.Lang) || !s.allowsCPU(original.Target.CPU, options.CPUs) {
		return nil
	}
	passes := []string{cmp.Or(original.Pass, [...]string{prog.IR: prog.InstCombine, prog.MIR: prog.FoldOperands}[original.Lang])}
	if len(options.Passes) > 0 {
		passes = slices.DeleteFunc(slices.Clone(options.Passes), func(pass string) bool { return languageOf(pass) != original.Lang })
	}
	for _, pass := range passes {
		f := original.Clone()
		f.Name, f.Family, f.Release, f.Pass = "", corpusFamily, s.release, pass
		for i := range f.Values {
			f.Values[i].Name = ""
		}
		if verify.Func(f) == nil && adopt(f) && verify.Func(f) == nil {
			parents = append(parents, f)
		}
	}
	return parents
}

// mutant returns a valid variation of one of the plan's parents or, failing that, the parent itself.
func (m *maker) mutant(p *plan, arena *prog.Arena) *prog.Func {
	parent := choice.Of(m.Dice, p.parents...)
	const tries = 6
	for range tries {
		f, donor := arena.Clone(parent), choice.Of(m.Dice, p.donors...)
		if f.Lang == prog.IR {
			m.ir.Mutate(f, donor, arena)
		} else {
			m.mir.Mutate(f, donor, arena)
		}
		if p.focus.In(f) && verify.Func(f) == nil {
			return f
		}
	}
	return arena.Clone(parent)
}
