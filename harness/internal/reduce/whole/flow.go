package whole

import (
	"slices"

	"github.com/difftest/difftest/internal/prog/draft"
)

func endsBlock(f *draft.Func, in *draft.Inst) bool {
	b, i := f.Locate(in)
	return i == len(b.Insts)-1
}

// deleteEffect removes a store, a call or the like, unless its result is used.
func deleteEffect(_ *draft.Module, f *draft.Func, in *draft.Inst) bool {
	if !in.HasEffect() || endsBlock(f, in) || in.Name != "" && f.Used()[in.Name] {
		return false
	}
	f.Delete(in)
	return true
}

func dropEffect(p place) []edit {
	if !p.in.HasEffect() {
		return nil
	}
	return []edit{p.edit("drop", 0, deleteEffect)}
}

// fewerEffects drops halves of the effects, then quarters, and so on.
func fewerEffects(m *draft.Module) (edits []edit) {
	for _, f := range m.Funcs {
		var ids []int
		for _, b := range f.Blocks {
			for _, in := range b.Insts[:len(b.Insts)-1] {
				if in.HasEffect() {
					ids = append(ids, in.ID)
				}
			}
		}
		for size := len(ids); size > 2; size = (size + 1) / 2 {
			for run := range slices.Chunk(ids, size) {
				edits = append(edits, edit{site: site{kind: "drop many", function: f.Name, inst: run[0], variant: run[len(run)-1]},
					change: func(m *draft.Module, f *draft.Func, _ *draft.Inst) (changed bool) {
						for _, in := range slices.Collect(f.Insts()) {
							changed = slices.Contains(run, in.ID) && deleteEffect(m, f, in) || changed
						}
						return changed
					}})
			}
		}
	}
	return edits
}

// foldBranch makes a branch go one way. A loop is left after one round.
func foldBranch(p place) (edits []edit) {
	targets := p.in.Labels()
	if !p.in.Is("br", "switch") || len(p.in.Args()) == 0 {
		return nil
	}
	for i, target := range targets {
		e := p.edit("fold", 0, func(_ *draft.Module, f *draft.Func, in *draft.Inst) bool {
			if len(in.Args()) == 0 || !slices.Contains(in.Labels(), target) {
				return false
			}
			b, _ := f.Locate(in)
			if !canReturn(f, target, b.Name) { // It takes long to give up on a loop that has lost its exit.
				return false
			}
			f.Retarget(b, draft.Branch(target))
			for _, b := range slices.Clone(f.Blocks) {
				f.Merge(b)
			}
			return true
		})
		if e.site.name = target; slices.Index(targets, target) == i {
			edits = append(edits, e)
		}
	}
	return edits
}

// canReturn reports whether a way leads from a block to the function's end that does not pass another block.
func canReturn(f *draft.Func, from, avoid string) bool {
	seen := map[string]bool{avoid: true}
	var visit func(name string) bool
	visit = func(name string) bool {
		if seen[name] {
			return false
		}
		seen[name] = true
		last := f.Block(name).Last()
		return last.Is("ret") || slices.ContainsFunc(last.Labels(), visit)
	}
	return visit(from)
}

// joinBlocks does away with the block that an instruction ends, or with one case of a switch.
func joinBlocks(p place) (edits []edit) {
	if !p.in.Is("br", "switch", "ret") {
		return nil
	}
	edits = append(edits, p.edit("join", 0, func(_ *draft.Module, f *draft.Func, in *draft.Inst) bool {
		b, _ := f.Locate(in)
		return f.Merge(b) || f.Bypass(b)
	}))
	for i := 1; p.in.Is("switch") && i < len(p.in.Args()); i++ {
		edits = append(edits, p.edit("case", i, func(_ *draft.Module, f *draft.Func, in *draft.Inst) bool {
			if !in.Is("switch") || i >= len(in.Args()) {
				return false
			}
			b, _ := f.Locate(in)
			f.Retarget(b, draft.Switch(slices.Delete(in.Args(), i, i+1), slices.Delete(in.Labels(), i, i+1)))
			return true
		}))
	}
	return edits
}

func inline(p place) []edit {
	if p.m.Func(p.in.Callee()) == nil {
		return nil
	}
	return []edit{p.edit("inline", 0, func(m *draft.Module, f *draft.Func, in *draft.Inst) bool {
		callee := m.Func(in.Callee())
		return callee != nil && f.Inline(in, callee)
	})}
}
