package module

import (
	"iter"
	"slices"
	"strings"
)

// Entries returns the functions that something outside the module can run. The others are judged through these.
func (m *Module) Entries() []*Func {
	var entries []*Func
	for _, g := range m.Globals {
		if f := g.Func; f != nil && f.Defined && (!f.Local || f.IsKernel()) {
			entries = append(entries, f)
		}
	}
	return entries
}

// Func returns the function with that name, or nil.
func (m *Module) Func(name string) *Func {
	if i := slices.IndexFunc(m.Globals, func(g *Global) bool { return g.Name == name }); i >= 0 {
		return m.Globals[i].Func
	}
	return nil
}

// Reachable returns the functions and all that they mention, directly or not.
func Reachable(roots ...*Func) []*Global {
	var found []*Global
	seen := map[*Global]bool{}
	add := func(g *Global) {
		if !seen[g] {
			seen[g], found = true, append(found, g)
		}
	}
	for _, f := range roots {
		add(f.Global)
	}
	for i := 0; i < len(found); i++ { //nolint:intrange // The list grows.
		for _, g := range found[i].Uses {
			add(g)
		}
	}
	return found
}

// Insts yields the instructions of the function and of all that it may call.
func (f *Func) Insts() iter.Seq[*Inst] {
	return func(yield func(*Inst) bool) {
		for _, g := range Reachable(f) {
			if g.Func == nil {
				continue
			}
			for _, b := range g.Func.Blocks {
				for _, in := range b.Insts {
					if !yield(in) {
						return
					}
				}
			}
		}
	}
}

// Extract returns the module's text without the globals that the functions do not need.
func (m *Module) Extract(roots ...*Func) []byte {
	needed := map[*Global]bool{}
	for _, g := range Reachable(roots...) {
		needed[g] = true
	}
	var text []byte
	from := 0
	for _, g := range m.Globals {
		if !needed[g] {
			text, from = append(text, m.Text[from:g.Start]...), g.End
		}
	}
	return append(text, m.Text[from:]...)
}

// Source returns the global's own text.
func (m *Module) Source(g *Global) string { return strings.TrimSpace(string(m.Text[g.Start:g.End])) }
