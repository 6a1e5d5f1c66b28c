// Package draft is IR that can be edited. An instruction is kept as the words of its text, so what an edit does not
// touch stays as it was spelled, even where it is outside the model.
package draft

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/module"
)

// Module is one function or kernel, and all that it needs. Names have their sigils throughout.
type Module struct {
	// Header holds the lines that nothing refers to, such as the triple.
	Header []string
	// Funcs begins with the entry.
	Funcs []*Func
	// Symbols are printed only if something mentions them.
	Symbols []Symbol
	// Types is shared with clones, which must therefore stay in one goroutine.
	Types         module.Types
	TypedPointers bool
}

// Symbol is a named type, a variable, a declaration or a metadata node.
type Symbol struct {
	Name, Text string
	// Space is that of a variable.
	Space module.Space
}

// Entry returns the function that is run.
func (m *Module) Entry() *Func { return m.Funcs[0] }

// Func returns the defined function with that name, or nil.
func (m *Module) Func(name string) *Func {
	if i := slices.IndexFunc(m.Funcs, func(f *Func) bool { return f.Name == name }); i >= 0 {
		return m.Funcs[i]
	}
	return nil
}

// Clone returns a copy that can be edited apart from m.
func (m *Module) Clone() *Module {
	c := *m
	c.Header, c.Symbols, c.Funcs = slices.Clone(m.Header), slices.Clip(m.Symbols), nil
	for _, f := range m.Funcs {
		c.Funcs = append(c.Funcs, f.clone())
	}
	return &c
}

// Size counts the instructions.
func (m *Module) Size() (n int) {
	for _, f := range m.Funcs {
		for _, b := range f.Blocks {
			n += len(b.Insts)
		}
	}
	return n
}

// Declare adds the declaration that a call of an intrinsic needs.
func (m *Module) Declare(call *Inst) {
	name := call.Callee()
	if slices.ContainsFunc(m.Symbols, func(s Symbol) bool { return s.Name == name }) {
		return
	}
	var types []string
	for _, arg := range call.Args() {
		types = append(types, arg.Type.Text)
	}
	m.Symbols = append(m.Symbols, Symbol{Name: name, Text: "declare " + call.Type.Text + " " + name + "(" + strings.Join(types, ", ") + ")"})
}

// PointerTo returns the type of a pointer to t.
func (m *Module) PointerTo(t Type, space module.Space) Type {
	pointer := TypeOf(m.Types.Pointer(space))
	if m.TypedPointers {
		pointer.Text = t.Text + strings.TrimPrefix(pointer.Text, "ptr") + "*"
	}
	return pointer
}
