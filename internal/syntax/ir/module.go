package ir

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
)

// ReadModule reads a whole module. What is outside the model costs only the global or the instruction that holds it.
// defaults are string attributes for the functions that lack them. A syntax error is a *source.Error.
func ReadModule(name string, text []byte, defaults map[string]string) (*module.Module, error) {
	r, err := readWhole(name, text, defaults, nil)
	if err != nil {
		return nil, err
	}
	return r.m, nil
}

func readWhole(name string, text []byte, defaults map[string]string, spans *spans) (r *moduleReader, err error) {
	r = &moduleReader{
		m: &module.Module{Text: text}, types: module.NewTypes(), defaults: defaults, spans: spans,
		globals: map[string]*module.Global{}, named: map[string]*namedType{},
		attributeGroups: map[string]map[string]string{}, nodeTexts: map[string]string{},
	}
	r.src, r.tok.line = string(text), 1
	defer catchSyntaxError(name, text, &err)
	// Everything may be used before it is defined, so a first pass finds where each thing stands.
	for r.next(); r.tok.kind != eof; {
		r.index()
	}
	for i, g := range r.m.Globals {
		r.position, r.global = r.starts[i], g
		r.line = g.Line
		read := r.variable
		if g.Func != nil {
			read = r.function
		}
		if problem := catchProblem(read); problem != nil {
			g.Problem = problem.Reason
		}
		r.position = r.starts[i]
		r.findUses(g)
	}
	return r, nil
}

type moduleReader struct {
	reader
	m        *module.Module
	types    module.Types
	defaults map[string]string
	spans    *spans // nil unless a draft is being read

	starts          []position // beside m.Globals
	globals         map[string]*module.Global
	named           map[string]*namedType
	attributeGroups map[string]map[string]string
	nodeTexts       map[string]string // what stands between a metadata node's braces

	global *module.Global // the one that is being read
	body
}

func (r *moduleReader) index() {
	start, t := r.position, r.tok
	switch {
	case r.is("define"):
		r.addGlobal(start, r.skipDefinition()).Func.Defined = true
	case r.is("declare"):
		name := r.skipSignature()
		for r.tok.kind != eof && (!r.tok.first || !r.atEntity()) {
			r.skip()
		}
		r.addGlobal(start, name)
	case t.kind == '@':
		r.next()
		r.skipLine()
		r.addGlobal(start, t.name()).Func = nil
	case r.acceptWord("attributes"):
		name := r.take('#', "an attribute group such as #0")
		r.expect('=')
		r.expect('{')
		if r.attributeGroups[name] == nil {
			r.attributeGroups[name] = map[string]string{}
		}
		for !r.accept('}') {
			r.attribute(r.attributeGroups[name])
		}
	case !r.atEntity():
		r.expected("a definition or a declaration")
	default:
		r.next()
		r.indexRest(t)
		r.skipLine()
	}
}

// indexRest notes a type, a metadata node or the triple, whose first token has been passed.
func (r *moduleReader) indexRest(first token) {
	switch {
	case first.kind == '%':
		r.expect('=')
		r.expectWord("type")
		r.named[first.name()] = &namedType{at: r.scanner}
	case first.kind == '!' && r.accept('='):
		r.acceptWord("distinct")
		if r.tok.kind == '!' && r.tok.text == "" {
			r.nodeTexts[first.text] = r.nodeText()
		}
	case first.text == "target" && r.acceptWord("triple"):
		r.expect('=')
		r.m.Triple = r.take(quoted, "a string")
	}
}

func (r *moduleReader) addGlobal(start position, name string) *module.Global {
	if r.globals[name] != nil {
		panic(syntaxError{start.tok.start, "redefinition of @" + shorten(name)})
	}
	g := &module.Global{Name: name, Line: start.tok.line, Start: start.tok.start, End: r.lastEnd}
	g.Func = &module.Func{Global: g}
	r.globals[name], r.m.Globals, r.starts = g, append(r.m.Globals, g), append(r.starts, start)
	return g
}

// findUses goes by the text, so that it also sees into what is not modelled.
func (r *moduleReader) findUses(g *module.Global) {
	seen := map[*module.Global]bool{nil: true}
	own := true
	for ; r.tok.start < g.End; r.next() {
		if r.tok.kind != '@' {
			continue
		}
		if used := r.globals[r.tok.name()]; !own && !seen[used] {
			seen[used], g.Uses = true, append(g.Uses, used)
		}
		own = false
	}
}

// nodeText reads a metadata operand, and returns the text of a node, or else a string's.
func (r *moduleReader) nodeText() string {
	t := r.tok
	switch r.take('!', "metadata"); {
	case t.escape:
		return t.text
	case r.tok.kind == '{' && t.text == "":
		start := r.tok.start
		r.skip()
		return r.src[start+1 : r.lastEnd-1]
	}
	r.skipArguments()
	return r.nodeTexts[t.text]
}

// nodeNumbers returns the numbers of a node such as "i32 1, i32 5", as they are written.
func nodeNumbers(text string) []string {
	var numbers []string
	for item := range strings.SplitSeq(text, ",") {
		if words := strings.Fields(item); len(words) == 2 {
			numbers = append(numbers, words[1])
		}
	}
	return numbers
}

// attribute reads one function attribute, or passes one token of anything else. Keywords are kept like strings.
func (r *moduleReader) attribute(into map[string]string) {
	t := r.tok
	switch r.skip(); {
	case t.kind == eof:
		r.expected("'}'")
	case t.kind == '#':
		maps.Copy(into, r.attributeGroups[t.text])
	case t.kind == quoted && r.accept('='):
		into[t.text] = r.take(quoted, "a string")
	case t.text == "denormal_fpenv":
		var a attributes
		r.denormalEnvironment(&a)
		into["denormal-fp-math"], into["denormal-fp-math-f32"] = a.denormal, a.denormalF32
	case t.kind == quoted || t.kind == word:
		into[t.text] = ""
		r.skipArguments()
	}
}

// linkage reads the keywords before a global's type, and returns a calling convention among them.
func (r *moduleReader) linkage() (callConv string) {
	for r.tok.kind == word {
		switch name := r.tok.text; {
		case name == "private" || name == "internal":
			r.global.Local = true
		case name == "cc":
			r.unsupported("a numbered calling convention")
		case name == "thread_local":
			r.unsupported("a thread-local variable")
		case slices.Contains(linkageWords, name):
		case strings.HasPrefix(name, "amdgpu_") || strings.HasPrefix(name, "spir_") || strings.HasSuffix(name, "cc"):
			callConv = name
		default:
			return callConv
		}
		r.next()
	}
	return callConv
}

var linkageWords = strings.Fields(`available_externally linkonce linkonce_odr weak weak_odr common appending extern_weak external
	dso_local dso_preemptable default hidden protected dllimport dllexport ccc unnamed_addr local_unnamed_addr`)

func (r *moduleReader) variable() {
	g := r.global
	r.next()
	r.expect('=')
	r.linkage()
	g.Space = module.Space(r.addressSpace())
	r.acceptWord("externally_initialized")
	if g.ReadOnly = r.acceptWord("constant"); !g.ReadOnly && !r.acceptWord("global") {
		r.unsupported("an alias")
	}
	g.Type = r.typ()
	if g.Align = g.Type.Align; !r.tok.first && r.tok.kind != ',' && r.tok.kind != '#' {
		r.body = body{}
		g.Init = r.value(g.Type)
	}
	for r.tok.start < g.End {
		if r.acceptWord("align") {
			g.Align = r.alignment()
		} else {
			r.skip()
		}
	}
}

func (r *moduleReader) alignment() int {
	start, align := r.tok.start, r.number()
	if align == 0 || align&(align-1) != 0 || align > 1<<32 {
		panic(syntaxError{start, "an alignment is a power of two"})
	}
	return int(align)
}

func (r *moduleReader) function() {
	f := r.global.Func
	if !f.Defined {
		return
	}
	r.startBody(f)
	r.next()
	f.CallConv = r.linkage()
	r.attrs(&f.Result.Attrs)
	f.Result.Type = r.sized(r.typ())
	r.expect('@')
	// The attributes come first: even a function that cannot be judged is listed under its processor.
	parameters := r.position
	r.skip()
	r.functionAttributes(f)
	blocks := r.position
	r.restore(parameters)
	r.formals(f)
	r.restore(blocks)
	r.blocks()
}

// restore goes back to a token that opens a bracket at the top level.
func (s *scanner) restore(p position) {
	s.offset, s.depth, s.tok.line = p.tok.start, 0, p.tok.line
	s.next()
}

func (r *moduleReader) formals(f *module.Func) {
	for r.expect('('); !r.accept(')'); {
		if len(f.Params) > 0 {
			r.expect(',')
		}
		if r.is("...") {
			r.unsupported("a variable number of arguments")
		}
		p := module.Param{Type: r.sized(r.typ())}
		r.attrs(&p.Attrs)
		p.Value = r.defineLocal(r.optionalName(), p.Type)
		f.Params = append(f.Params, p)
	}
}

func (r *moduleReader) functionAttributes(f *module.Func) {
	f.Attributes = map[string]string{}
	maps.Copy(f.Attributes, r.defaults)
	for r.tok.kind != '{' {
		if r.tok.kind != '!' {
			r.attribute(f.Attributes)
			continue
		}
		kind, numbers := r.take('!', "metadata"), nodeNumbers(r.nodeText())
		for i := 0; kind == "reqd_work_group_size" && i < min(len(numbers), len(f.GroupSize)); i++ {
			f.GroupSize[i], _ = strconv.Atoi(numbers[i]) // the launch refuses a size of 0
		}
	}
	var a attributes
	for key, value := range f.Attributes {
		a.set(key, value)
	}
	// -fp-contract=fast has no attribute of its own.
	if f.Attributes["fp-contract"] == "fast" {
		a.assume |= prog.Contract
	}
	var unsupported string
	_, f.Strict = f.Attributes["strictfp"]
	if f.Mode, unsupported = a.mode(f.CallConv); unsupported != "" {
		r.unsupported(unsupported)
	}
}

// attrs reads the attributes of a parameter, an argument or a result.
func (r *moduleReader) attrs(a *module.Attrs) {
	for r.tok.kind == word || r.tok.kind == quoted {
		switch {
		case r.acceptWord("signext"):
			a.SignExt = true
		case r.acceptWord("zeroext"):
			a.ZeroExt = true
		case r.acceptWord("nonnull"):
			a.NonNull = true
		case r.acceptWord("align"):
			a.Align = enclosed(r, r.alignment)
		case r.acceptWord("dereferenceable"), r.acceptWord("dereferenceable_or_null"):
			a.Dereferenceable = int(min(enclosed(r, r.number), module.MaxSize))
		case r.acceptWord("byval"):
			a.ByVal = enclosed(r, r.typ)
		case r.acceptWord("byref"):
			a.ByRef = enclosed(r, r.typ)
		case !r.valueAttribute(&a.Attrs):
			return
		}
	}
}

// enclosed reads something that may stand in parentheses.
func enclosed[T any](r *moduleReader, read func() T) T {
	open := r.accept('(')
	v := read()
	if open {
		r.expect(')')
	}
	return v
}

// nameOr returns the name of a token, or for the zero token the next number.
func (r *moduleReader) nameOr(t token) string {
	if n, numbered := t.ordinal(); numbered {
		r.unnamed = n
	} else if t.kind != eof {
		return cmp.Or(t.name(), `""`)
	}
	r.unnamed++
	return strconv.Itoa(r.unnamed - 1)
}
