package draft

import (
	"iter"
	"slices"
	"strings"
)

// Text prints the module, less the functions and symbols that the entry does not need.
func (m *Module) Text() string {
	funcs, symbols := m.Needed()
	var types, variables, declarations, nodes []string
	for _, s := range symbols {
		switch {
		case s.Name[0] == '!':
			nodes = append(nodes, s.Text)
		case s.Name[0] != '@':
			types = append(types, s.Text)
		case strings.HasPrefix(s.Text, "declare"):
			declarations = append(declarations, s.Text)
		default:
			variables = append(variables, s.Text)
		}
	}
	var header, named []string
	for _, line := range m.Header {
		if line[0] == '!' {
			named = append(named, line)
		} else {
			header = append(header, line)
		}
	}
	paragraphs := []string{strings.Join(header, "\n"), strings.Join(types, "\n"), strings.Join(variables, "\n")}
	for _, f := range funcs {
		paragraphs = append(paragraphs, f.String())
	}
	paragraphs = append(paragraphs, strings.Join(declarations, "\n"), strings.Join(append(named, nodes...), "\n"))
	return strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n") + "\n"
}

// Needed returns the entry and all that it or the header mentions, directly or not.
func (m *Module) Needed() ([]*Func, []Symbol) {
	needed := map[string]bool{}
	symbols := make(map[string]string, len(m.Symbols))
	for _, s := range m.Symbols {
		symbols[s.Name] = s.Text
	}
	var need func(text string)
	need = func(text string) {
		for name := range mentions(text) {
			if needed[name] {
				continue
			}
			needed[name] = true
			need(symbols[name])
			if f := m.Func(name); f != nil {
				need(f.signature())
				for in := range f.Insts() {
					for _, w := range in.Words {
						if w.Role != Label && (w.Role != Operand || !w.IsLocal()) {
							need(w.Text)
						}
					}
				}
			}
		}
	}
	need(m.Entry().Name + " " + strings.Join(m.Header, " "))
	return slices.DeleteFunc(slices.Clone(m.Funcs), func(f *Func) bool { return !needed[f.Name] }),
		slices.DeleteFunc(slices.Clone(m.Symbols), func(s Symbol) bool { return !needed[s.Name] })
}

// mentions yields the names in a text, with their sigils.
func mentions(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			start := strings.IndexAny(text, `@%!$"`)
			if start < 0 {
				return
			}
			text = text[start:]
			end := strings.IndexAny(text[1:]+" ", " ,()[]{}<>*")
			if quote := strings.IndexByte(text[:min(len(text), 2)], '"'); quote >= 0 {
				end = quote + 1 + strings.IndexByte(text[quote+1:], '"')
			}
			if text[0] != '"' && !yield(text[:end+1]) {
				return
			}
			text = text[end+1:]
		}
	}
}

func (f *Func) signature() string {
	var params []string
	for _, p := range f.Params {
		params = append(params, strings.Join(slices.Concat([]string{p.Type.Text}, p.Options, []string{p.Text}), " "))
	}
	call := []string{f.Result.Type.Text, f.Name + "(" + strings.Join(params, ", ") + ")"}
	return strings.Join(slices.Concat([]string{"define"}, f.Linkage, f.Result.Options, call, f.Options), " ")
}

func (f *Func) String() string {
	var text strings.Builder
	text.WriteString(f.signature() + " {\n")
	for i, b := range f.Blocks {
		if i > 0 {
			text.WriteString("\n")
		}
		if len(f.Blocks) > 1 {
			text.WriteString(b.Name[1:] + ":\n")
		}
		for _, in := range b.Insts {
			text.WriteString("  " + in.String() + "\n")
		}
	}
	return text.String() + "}"
}
