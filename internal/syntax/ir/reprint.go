package ir

import (
	"bytes"
	"maps"
	"slices"

	"github.com/difftest/difftest/internal/syntax/source"
)

// Reprint returns text, which Read made into entries, with each entry's Func in
// place of its definition. All else stays, but for comments, so that unsupported
// functions keep what they refer to. Pointers are typed if the text's were.
func Reprint(text []byte, entries []source.Entry, release int) []byte {
	r, err := readModule("", text, source.Options{Release: release})
	if err != nil {
		panic("ir: Reprint of a text that Read refuses: " + err.Error())
	}
	p := newPrinter(nil, release)
	p.typedPointers = p.typedPointers || r.starred
	p.declared = map[string]bool{}
	for name := range r.symbols {
		p.name(name)
		p.declared[string(p.b)], p.b = true, p.b[:0]
	}
	for _, name := range slices.Sorted(maps.Keys(r.groups)) {
		if group := r.groups[name]; group.strict && group.count == 1 {
			p.strictCall = " #" + name
			break
		}
	}
	done := 0
	for i, h := range r.headers[:min(len(r.headers), len(entries))] {
		if f := entries[i].Func; f != nil {
			p.b = source.AppendWithoutComments(p.b, text[done:h.start])
			p.function(f)
			done = h.end
		}
	}
	p.b = source.AppendWithoutComments(p.b, text[done:])
	p.b = append(bytes.TrimSpace(p.b), '\n')
	return p.withDeclarations()
}
