// Package ir reads and prints straight-line LLVM IR, and reads whole modules. It
// reads every release's spelling, and prints for the release that it is told.
package ir

import (
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Read returns the functions of a module, or of a few lines pasted from one.
// A syntax error is a *source.Error.
func Read(name string, text []byte, opts source.Options) ([]source.Entry, error) {
	r, err := readModule(name, text, opts)
	if err != nil {
		return nil, err
	}
	return r.entries, nil
}

// reader reads a module in one pass. What a function says of attribute groups,
// metadata and callees, which may all come later, is settled by link.
type reader struct {
	scanner
	text []byte
	opts source.Options

	entries []source.Entry
	headers []header // beside entries
	links   []link

	groups     map[string]*attributes
	nodes      map[string]node
	symbols    map[string]symbol
	intrinsics map[string]prog.Op

	function
}

// header is where a function stands, and the attributes that it was given.
type header struct {
	start, end int
	attributes attributes
}

// symbol is a function that the module declares or defines.
type symbol struct {
	defined    bool
	attributes attributes
}

func readModule(name string, text []byte, opts source.Options) (r *reader, err error) {
	r = &reader{
		text: text, opts: opts.WithDefaults(),
		groups: map[string]*attributes{}, nodes: map[string]node{}, symbols: map[string]symbol{}, intrinsics: map[string]prog.Op{},
	}
	r.src, r.tok.line = string(text), 1
	defer catchSyntaxError(name, text, &err)
	for r.next(); r.tok.kind != eof; {
		r.entity()
	}
	r.link()
	return r, nil
}

// catchSyntaxError is deferred, and turns the scanner's panic into an error.
func catchSyntaxError(name string, text []byte, err *error) {
	switch trouble := recover().(type) {
	case nil:
	case syntaxError:
		*err = source.ErrorAt(name, text, trouble.offset, trouble.message)
	default:
		panic(trouble)
	}
}

func (r *reader) entity() {
	switch {
	case r.is("define"):
		r.addEntry(r.definition, r.skipDefinition)
	case r.is("declare"):
		r.declaration()
	case r.is("attributes"):
		r.attributeGroup()
	case r.tok.kind == '!':
		r.metadata()
	case r.atEntity():
		r.next()
		r.skipLine()
	case r.atInstruction():
		r.addEntry(r.snippet, r.skipSnippet)
	default:
		r.expected("a definition, a declaration or an instruction")
	}
}

// atEntity reports whether something starts here that only the top level can hold.
func (r *reader) atEntity() bool {
	switch r.tok.kind {
	case eof, '@', '!', '^':
		return true
	case '%':
		rest, assigns := strings.CutPrefix(strings.TrimLeft(r.src[r.offset:], " \t"), "=")
		return assigns && strings.HasPrefix(strings.TrimLeft(rest, " \t"), "type")
	case word:
		switch r.tok.text {
		case "define", "declare", "attributes", "target", "source_filename", "module", "uselistorder", "uselistorder_bb":
			return true
		}
		return r.tok.text[0] == '$' // a comdat
	}
	return false
}

func (r *reader) atInstruction() bool {
	switch {
	case r.tok.kind == '%' || r.atLabel():
		return true
	case r.tok.kind == word:
		switch r.tok.text {
		case "call", "tail", "notail", "musttail", "ret", "store", "unreachable", "br":
			return true
		}
	}
	return false
}

func (r *reader) atLabel() bool {
	return (r.tok.kind == word || r.tok.kind == quoted) && r.offset < len(r.src) && r.src[r.offset] == ':'
}

// addEntry reads one function. If it turns out to be outside the model, skip
// passes over it from its start.
func (r *reader) addEntry(read func(*header), skip func() (name string)) {
	from, links := r.position, len(r.links)
	e, h := source.Entry{Line: r.tok.line}, header{start: r.tok.start}
	r.startFunction()
	if e.Unsupported = catchProblem(func() { read(&h) }); e.Unsupported == nil {
		e.Name, e.Func = r.f.Name, r.f
	} else {
		r.position, r.links = from, r.links[:links]
		e.Name = strings.Clone(skip())
	}
	if _, taken := r.symbols[e.Name]; taken {
		panic(syntaxError{h.start, "redefinition of @" + shorten(e.Name)})
	}
	r.symbols[e.Name] = symbol{defined: true}
	h.end = r.lastEnd
	e.Text = r.text[h.start:h.end]
	r.entries, r.headers = append(r.entries, e), append(r.headers, h)
}

func catchProblem(read func()) (problem *source.Problem) {
	defer func() {
		switch trouble := recover().(type) {
		case nil:
		case *source.Problem:
			problem = trouble
		default:
			panic(trouble)
		}
	}()
	read()
	return nil
}

// unsupported gives up on the function that is being read.
func (r *reader) unsupported(what string) { panic(notModelled(r.line, what)) }

func notModelled(line int, what string) *source.Problem {
	return &source.Problem{Line: line, Reason: what + " is not modelled"}
}

func (r *reader) skipDefinition() (name string) {
	name = r.skipSignature()
	for r.tok.kind != '{' {
		if r.tok.kind == eof {
			r.expected("'{'")
		}
		if r.tok.kind == '!' && r.tok.text == "" { // The braces of a node are not the body's.
			r.next()
		}
		r.skip()
	}
	r.skip()
	return name
}

// skipSignature passes from "define" or "declare" to the end of the parameters.
func (r *reader) skipSignature() (name string) {
	for r.next(); r.tok.kind != '@'; r.skip() {
		if r.tok.kind == eof || r.is("define") || r.is("declare") {
			r.expected("a function name")
		}
	}
	name = r.tok.name()
	if r.next(); r.tok.kind != '(' {
		r.expected("'('")
	}
	r.skip()
	return name
}

func (r *reader) declaration() {
	name := r.skipSignature()
	var s symbol
	for !r.atEntity() && !r.atInstruction() {
		r.functionAttribute(&s.attributes)
	}
	if !r.symbols[name].defined {
		r.symbols[name] = s
	}
}

func (r *reader) definition(h *header) {
	f := r.f
	r.next()
	f.Return, f.CallConv = r.result()
	if r.tok.kind != '@' {
		r.expected("a function name")
	}
	f.Name = strings.Clone(r.tok.name())
	r.next()
	r.parameters()
	for r.tok.kind != '{' {
		if r.tok.kind != '!' && r.tok.kind != '@' && r.atEntity() || r.atInstruction() {
			r.expected("'{'")
		}
		r.functionAttribute(&h.attributes)
	}
	r.next()
	r.entryLabel()
	for !r.terminated {
		r.instruction()
	}
	if r.tok.kind != '}' && (r.atLabel() || r.atInstruction()) {
		r.line = r.tok.line
		r.unsupported("control flow")
	}
	r.expect('}')
}

func (r *reader) parameters() {
	f := r.f
	r.expect('(')
	for !r.accept(')') {
		if f.Params > 0 {
			r.expect(',')
		}
		if r.is("...") {
			r.unsupported("a variable number of arguments")
		}
		v := prog.Value{Type: r.valueType()}
		r.valueAttributes(&v.Attrs)
		v.Attrs.InReg = v.Attrs.InReg || isKernel(f.CallConv)
		var name token
		if r.tok.kind == '%' {
			name = r.tok
			r.next()
		}
		r.define(&name, v)
		f.Params++
	}
}

// entryLabel passes the first block's label. Without one, the block takes a number.
func (r *reader) entryLabel() {
	if !r.atLabel() {
		r.nextNumber++
		return
	}
	if n, numbered := r.tok.ordinal(); numbered {
		r.nextNumber = n + 1
	}
	r.next()
	r.next()
}

// snippet reads instructions that stand outside any function. Values that they
// do not define become parameters, and results that they do not use are observed.
func (r *reader) snippet(*header) {
	r.f.Name, r.pasted = r.snippetName(), true
	r.entryLabel()
	for !r.terminated && !r.atEntity() {
		r.instruction()
	}
	if !r.atEntity() {
		r.line = r.tok.line
		r.unsupported("control flow")
	}
	r.closeSnippet()
}

func (r *reader) snippetName() string {
	if len(r.entries) == 0 {
		return "pasted"
	}
	return "pasted." + strconv.Itoa(len(r.entries))
}

func (r *reader) skipSnippet() string {
	for r.skip(); !r.tok.first || !r.atEntity(); {
		r.skip()
	}
	return r.snippetName()
}
