package ir

import (
	"bytes"
	"maps"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Reprint returns text, which Read made into entries, with each entry's Func in
// place of its definition. All else stays, but for comments, so that unsupported
// functions keep what they refer to. Pointers are typed if the text's were.
func Reprint(text []byte, entries []source.Entry, release int) ([]byte, error) {
	r, err := readModule("", text, source.Options{Release: release})
	if err != nil {
		return nil, err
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
			p.b = appendWithoutComments(p.b, text[done:h.start])
			p.function(f)
			done = h.end
		}
	}
	p.b = appendWithoutComments(p.b, text[done:])
	p.b = append(bytes.TrimSpace(p.b), '\n')
	return p.withDeclarations(), nil
}

// appendWithoutComments appends text less its comments, and less the lines that hold nothing else.
func appendWithoutComments(dst, text []byte) []byte {
	for line := range bytes.Lines(text) {
		end := commentStart(line)
		code := bytes.TrimRight(line[:end], " \t")
		inLine := len(dst) > 0 && dst[len(dst)-1] != '\n'
		switch {
		case end < len(line) && (len(code) > 0 || inLine):
			dst = append(append(dst, code...), '\n')
		case end < len(line):
		case len(bytes.TrimSpace(line)) > 0 || !bytes.HasSuffix(dst, []byte("\n\n")):
			dst = append(dst, line...)
		}
	}
	return dst
}

func commentStart(line []byte) int {
	inString := false
	for i, c := range line {
		if c == ';' && !inString {
			return i
		}
		inString = inString != (c == '"')
	}
	return len(line)
}

// Respell returns a copy of f for a release. Flags and attributes that the
// release lacks are dropped, and poison becomes undef before there was any.
// That only makes values more defined, so the copy refines f.
func Respell(f *prog.Func, release int) *prog.Func {
	f = f.Clone()
	f.Release = source.Known(release)
	weaken := func(operands []prog.Operand) {
		for i := range operands {
			if operands[i].Kind == prog.Poison && f.Release < prog.PoisonSince {
				operands[i].Kind = prog.Undef
			}
		}
	}
	weaken(f.Elems)
	f.Return.Attrs = f.Return.Attrs.In(f.Release)
	for i := range f.Params {
		f.Values[i].Attrs = f.Values[i].Attrs.In(f.Release)
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		weaken(in.Args)
		in.Flags &^= in.FlagsAfter(f.Release)
		if d := in.Defs[0]; d.Kind == prog.Virtual {
			f.Values[d.ID].Attrs = f.Values[d.ID].Attrs.OnCallIn(f.Release, d.Type)
		}
	}
	return f
}

// Unspellable returns what keeps a valid function from being printed for a release, or "".
func Unspellable(f *prog.Func, release int) string {
	if _, consistent := pointees(f); !consistent && release < opaquePointersSince {
		return "one pointer is used for stores of two types, which needs opaque pointers"
	}
	return ""
}
