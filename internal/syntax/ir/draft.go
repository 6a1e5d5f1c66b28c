package ir

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/prog/module"
)

// ReadDraft reads a function and all that it needs, to be edited. For "" that is the module's first entry. Comments and
// debug information are left out. Attribute groups and plain metadata nodes are written where they are used.
func ReadDraft(text []byte, entry string) (d *draft.Module, err error) {
	spans := &spans{phrases: map[int]phrase{}, statements: map[*module.Inst]int{}}
	r, err := readWhole("", text, nil, spans)
	if err != nil {
		return nil, err
	}
	root := r.m.Func(entry)
	if entries := r.m.Entries(); entry == "" && len(entries) > 0 {
		root = entries[0]
	}
	if root == nil || !root.Defined {
		return nil, fmt.Errorf("there is no function @%s", entry)
	}
	defer catchSyntaxError("", text, &err)
	w := &drafter{moduleReader: r, d: &draft.Module{Types: r.types, TypedPointers: r.starred}, groups: map[string][]draft.Word{}}
	w.topLevel()
	for _, g := range module.Reachable(root) {
		switch {
		case g.Func == nil || !g.Func.Defined:
			w.symbol(g)
		case g.Problem != "":
			return nil, fmt.Errorf("@%s: %s", g.Name, g.Problem)
		default:
			w.d.Funcs = append(w.d.Funcs, w.definition(g.Func))
		}
	}
	return w.d, nil
}

// spans is where the module reader has found things.
type spans struct {
	phrases    map[int]phrase // by their first byte
	statements map[*module.Inst]int
}

// phrase is a type, an operand or a label.
type phrase struct {
	role draft.Role
	end  int
	typ  *module.Type
}

// note records that a phrase has just been read. Of those with one start, the outermost ends last, and so stays.
func (r *moduleReader) note(role draft.Role, start int, t *module.Type) {
	if r.spans != nil {
		r.spans.phrases[start] = phrase{role, r.lastEnd, t}
	}
}

// drafter goes over the text of a module a second time, and cuts it into words.
type drafter struct {
	*moduleReader
	d      *draft.Module
	groups map[string][]draft.Word
	// roles says of each local name of the function in hand whether it is an operand or a label.
	roles map[string]draft.Role
}

// seek goes to a global or an instruction. The brace that ends a body may follow either.
func (w *drafter) seek(offset int) {
	w.offset, w.depth, w.closers[0] = offset, 1, '}'
	w.next()
}

// nesting counts the brackets that have been opened since, with the token's own.
func (w *drafter) nesting() int { return w.depth - 1 }

// since returns the text from an offset to the last token that was passed, on one line.
func (w *drafter) since(start int) string {
	text := w.src[start:w.lastEnd]
	if strings.Contains(text, "\n") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// topLevel reads all that is no global.
func (w *drafter) topLevel() {
	globals := w.m.Globals
	for w.seek(0); w.tok.kind != eof; {
		first := w.tok
		if len(globals) > 0 && first.start == globals[0].Start {
			w.seek(globals[0].End)
			globals = globals[1:]
			continue
		}
		if w.acceptWord("attributes") {
			name := w.take('#', "an attribute group")
			w.expect('=')
			for w.expect('{'); !w.accept('}'); {
				w.groups[name] = append(w.groups[name], w.attributeWords()...)
			}
			continue
		}
		w.next()
		name := w.since(first.start)
		w.skipLine()
		switch _, numbered := first.ordinal(); {
		case first.kind == '%' || numbered || name[0] == '$':
			w.d.Symbols = append(w.d.Symbols, draft.Symbol{Name: name, Text: w.since(first.start)})
		case first.text == "target" || first.text == "module" || first.kind == '!' && !strings.HasPrefix(first.text, "llvm.dbg."):
			w.d.Header = append(w.d.Header, w.since(first.start))
		}
	}
}

// attributeWords reads one attribute with its value, or a group of them.
func (w *drafter) attributeWords() []draft.Word {
	t := w.tok
	switch w.skip(); {
	case t.kind == '#':
		return w.groups[t.text]
	case w.accept('='), t.kind == word && slices.Contains([]string{"align", "section", "gc"}, t.text) && w.tok.kind != '(':
		w.skip()
	case w.tok.start == w.lastEnd:
		w.skipArguments()
	}
	return []draft.Word{{Value: draft.Value{Text: w.since(t.start)}, Role: draft.Option}}
}

// attachmentWords reads metadata such as "!range !3". It has a comma before it if it ends an instruction.
func (w *drafter) attachmentWords(comma string) []draft.Word {
	kind := w.take('!', "metadata")
	start, name := w.tok.start, w.tok.text
	w.nodeText()
	node := w.since(start)
	if text, known := w.nodeTexts[name]; known && !strings.Contains(text, "!") && kind != "llvm.access.group" {
		node = "!{" + text + "}"
	}
	if kind == "dbg" || kind == "DIAssignID" {
		return nil
	}
	return []draft.Word{{Value: draft.Value{Text: comma + "!" + kind + " " + node}, Role: draft.Option, Tight: comma != ""}}
}

var optionWords = strings.Fields(`inbounds nusw volatile tail notail noundef inreg nofpclass range signext zeroext noext immarg returned
	nonnull noalias nocapture captures nofree readonly readnone writeonly writable dereferenceable dereferenceable_or_null initializes
	byval byref sret dead_on_unwind dead_on_return`)

// words cuts the text up to an offset.
func (w *drafter) words(end int) (words []draft.Word) {
	var last draft.Type // the type that an operand is written under
	called, afterArguments := false, false
	for w.tok.start < end {
		t, tight := w.tok, w.tok.start == w.lastEnd
		one := draft.Word{Tight: tight}
		p, isPhrase := w.spans.phrases[t.start]
		switch {
		case t.kind == ',' && strings.HasPrefix(strings.TrimLeft(w.src[w.offset:], " \t\n"), "!") && w.nesting() == 0:
			w.next()
			words = append(words, w.attachmentWords(", ")...)
			continue
		case afterArguments && w.nesting() == 0 && (t.kind == '#' || t.kind == quoted || t.kind == word),
			t.kind == word && (flagNamed(t.text) != 0 || slices.Contains(optionWords, t.text) || t.text == "align" && w.nesting() > 0):
			words = append(words, w.attributeWords()...)
			continue
		case t.kind == '@' && strings.HasPrefix(w.src[w.offset:], "(") && w.nesting() == 0:
			one.Role, called = draft.Callee, true
			w.next()
		case isPhrase:
			for one.Role = p.role; w.tok.start < p.end; {
				w.next()
			}
			if p.role == draft.TypeName {
				last = w.spelled(p.typ, t.start)
			}
			if p.role != draft.Label && last.Type == p.typ {
				one.Type = last
			}
			called = called || p.role == draft.Operand && w.tok.kind == '(' && w.nesting() == 1
		default:
			if t.kind == '%' {
				one.Role = w.roles[t.name()]
			}
			w.next()
			afterArguments = afterArguments || called && t.kind == ')'
		}
		if one.Text = w.since(t.start); t.kind == '%' && (one.Role == draft.Operand || one.Role == draft.Label) {
			one.Text = localName(t.name())
		} else if lanes := one.Lanes(); one.Role == draft.Operand && t.text == "splat" && len(lanes) > 0 {
			one.Value = draft.Vector(one.Type, lanes) // which every release reads
		}
		words = append(words, one)
	}
	return words
}

// spelled returns a type that has just been read.
func (w *drafter) spelled(t *module.Type, start int) draft.Type {
	if text := w.since(start); strings.Contains(text, "*") {
		return draft.Type{Type: t, Text: text}
	}
	return draft.TypeOf(t)
}

var (
	plainName  = regexp.MustCompile(`^[-a-zA-Z$._][-\w$.]*$`)
	needsGuard = regexp.MustCompile(`["\\\x00-\x1f]`)
)

// localName spells a name. A number is quoted, and so becomes a name that need not be in sequence.
func localName(name string) string {
	if plainName.MatchString(name) {
		return "%" + name
	}
	return `%"` + needsGuard.ReplaceAllStringFunc(name, func(c string) string { return fmt.Sprintf(`\%02X`, c[0]) }) + `"`
}

// symbol adds a variable or a declaration. LLVM knows the attributes of its intrinsics.
func (w *drafter) symbol(g *module.Global) {
	w.seek(g.Start)
	name, words := w.src[g.Start:w.offset], w.words(g.End)
	if g.Func != nil {
		name = (&draft.Inst{Words: words}).Callee()
	}
	if strings.HasPrefix(g.Name, "llvm.") {
		words = slices.DeleteFunc(words, func(one draft.Word) bool { return one.Role == draft.Option })
	}
	w.d.Symbols = append(w.d.Symbols, draft.Symbol{Name: name, Text: draft.Spell(words), Space: g.Space})
}

func (w *drafter) definition(f *module.Func) *draft.Func {
	d := w.header(f)
	w.roles = map[string]draft.Role{}
	for _, p := range f.Params {
		w.roles[p.Value.Name] = draft.Operand
	}
	for _, b := range f.Blocks {
		w.roles[b.Name] = draft.Label
		for _, in := range b.Insts {
			w.roles[w.resultName(in)] = draft.Operand
		}
	}
	for _, b := range f.Blocks {
		block := &draft.Block{Name: localName(b.Name)}
		for _, in := range b.Insts {
			if _, written := w.spans.statements[in]; written && in.Op.String() != "llvm.dbg.*" {
				d.Append(block, w.inst(in))
			}
		}
		d.Blocks = append(d.Blocks, block)
	}
	if w.starred {
		spellPointers(d)
	}
	return d
}

// resultName returns "" if there is none. Otherwise it leaves the reader at the opcode.
func (w *drafter) resultName(in *module.Inst) (name string) {
	start, written := w.spans.statements[in]
	if !written {
		return ""
	}
	w.seek(start)
	if t := w.optionalName(); w.accept('=') {
		name = t.name()
	}
	if in.Result != nil {
		return in.Result.Name
	}
	return name
}

func (w *drafter) inst(in *module.Inst) *draft.Inst {
	d := &draft.Inst{Line: in.Line, Op: in.Op}
	if name := w.resultName(in); name != "" {
		d.Name = localName(name)
	}
	if in.Result != nil {
		d.Type = draft.TypeOf(in.Result.Type)
	}
	d.Words = w.words(w.spans.statements[in] + len(in.Text))
	n := 0
	for i := range d.Words {
		if one := &d.Words[i]; one.Role == draft.Operand {
			one.Fixed = !one.IsLocal() && needsConstant(in, n)
			n++
		}
	}
	return d
}

// needsConstant reports whether operand i may be one that has to be a constant.
func needsConstant(in *module.Inst, i int) bool {
	switch info := in.Info(); {
	case in.Op == 0 || info.Meaning == prog.MeansAlloca:
		return true
	case info.Unit == prog.Intrinsic:
		return i >= len(info.Sources) || info.Sources[i].Role == prog.Constant
	case info.Meaning == prog.MeansShuffle || info.Meaning == prog.MeansElementPointer:
		return i >= 2
	default:
		return info.Name == "switch" && i > 0
	}
}

// spellPointers gives each result the type that its users write. What a typed pointer points to is not modelled.
func spellPointers(f *draft.Func) {
	types := map[string]draft.Type{}
	for in := range f.Insts() {
		for _, arg := range in.Args() {
			if arg.Type.Known() {
				types[arg.Text] = arg.Type
			}
		}
	}
	for in := range f.Insts() {
		if in.HasResult() && strings.Contains(in.Type.Text, "ptr") {
			in.Type = types[in.Name]
		}
	}
}

// header reads a definition up to its body.
func (w *drafter) header(f *module.Func) *draft.Func {
	d := &draft.Func{}
	w.seek(f.Start)
	w.next()
	start := w.tok.start
	if w.linkage(); w.tok.start > start {
		d.Linkage = strings.Fields(w.since(start))
	}
	d.Result.Options = w.optionsUntil(func() bool { return w.spans.phrases[w.tok.start].role == draft.TypeName })
	start = w.tok.start
	d.Result.Type = w.spelled(w.typ(), start)
	d.Name = w.src[w.tok.start:w.offset]
	w.next()
	w.expect('(')
	for _, p := range f.Params {
		start = w.tok.start
		param := draft.Param{Value: draft.Value{Text: localName(p.Value.Name), Type: w.spelled(w.typ(), start)}}
		param.Options = w.optionsUntil(func() bool { return w.tok.kind == '%' || w.tok.kind == ',' || w.tok.kind == ')' })
		w.accept('%')
		w.accept(',')
		d.Params = append(d.Params, param)
	}
	w.expect(')')
	d.Options = w.optionsUntil(func() bool { return w.tok.kind == '{' })
	return d
}

func (w *drafter) optionsUntil(done func() bool) (options []string) {
	for !done() {
		read := w.attributeWords
		if w.tok.kind == '!' {
			read = func() []draft.Word { return w.attachmentWords("") }
		}
		for _, one := range read() {
			if one.Text != "comdat" { // It would have to be renamed with the function.
				options = append(options, one.Text)
			}
		}
	}
	return options
}
