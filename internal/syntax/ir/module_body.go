package ir

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/prog/module"
)

// body is the module reader's state inside one function.
type body struct {
	f       *module.Func
	locals  map[string]*module.Value
	labels  map[string]*module.Block
	pending map[string]int // names that are used and not yet defined, and where
	unnamed int            // the number of the next value without a name
	hoisted []*module.Inst
}

func (r *moduleReader) startBody(f *module.Func) {
	r.body = body{f: f, locals: map[string]*module.Value{}, labels: map[string]*module.Block{}, pending: map[string]int{}}
}

func (r *moduleReader) optionalName() (name token) {
	if r.tok.kind == '%' {
		name = r.tok
		r.next()
	}
	return name
}

// maxSlots bounds the scalars of one function, each of which takes a column of 64 lanes when it runs.
const maxSlots = 1 << 18

func (r *moduleReader) newLocal(name string, t *module.Type) *module.Value {
	v := &module.Value{Kind: module.Local, Type: t, Name: name, Slot: r.f.Slots}
	r.f.Slots += len(t.Parts)
	return v
}

// local returns a value, which a later instruction may define.
func (r *moduleReader) local(at token, name string, t *module.Type) *module.Value {
	v, seen := r.locals[name]
	if v == nil {
		v = r.newLocal(name, t)
		r.locals[name] = v
	}
	if !seen {
		r.pending[name] = at.start
	}
	if v.Type != t {
		panic(syntaxError{at.start, "%" + shorten(name) + " has type " + shorten(v.Type.String()) + ", not " + shorten(t.String())})
	}
	return v
}

// defineLocal takes a nil type for the result of an instruction that is not modelled.
func (r *moduleReader) defineLocal(at token, t *module.Type) *module.Value {
	name := r.nameOr(at)
	_, seen := r.locals[name]
	if _, used := r.pending[name]; seen && !used {
		panic(syntaxError{at.start, "%" + shorten(name) + " is defined twice"})
	}
	v := r.locals[name]
	if t != nil {
		v = r.local(at, name, t)
	}
	r.locals[name] = v
	delete(r.pending, name)
	return v
}

func (r *moduleReader) block(name string, at int) *module.Block {
	b := r.labels[name]
	if b == nil {
		b = &module.Block{Name: name}
		r.labels[name], r.pending[name] = b, at
	}
	return b
}

func (r *moduleReader) blockName() *module.Block {
	t := r.tok
	r.expect('%')
	r.note(draft.Label, t.start, nil)
	return r.block(t.name(), t.start)
}

func (r *moduleReader) label() *module.Block {
	r.expectWord("label")
	return r.blockName()
}

func (r *moduleReader) blocks() {
	f := r.f
	for r.expect('{'); len(f.Blocks) == 0 || !r.accept('}'); {
		var name token
		line := r.tok.line
		if r.atLabel() {
			name = r.tok
			r.next()
			r.next()
		}
		b := r.block(r.nameOr(name), name.start)
		if b.Insts != nil {
			panic(syntaxError{name.start, "the block " + shorten(b.Name) + " is defined twice"})
		}
		delete(r.pending, b.Name)
		b.Line, b.Index, f.Blocks = line, len(f.Blocks), append(f.Blocks, b)
		for ended := false; !ended; {
			ended = r.statement(b)
		}
	}
	first := syntaxError{offset: len(r.src)}
	for name, at := range r.pending {
		if at < first.offset {
			first = syntaxError{at, "use of undefined value %" + shorten(name)}
		}
	}
	if first.message != "" {
		panic(first)
	}
	if r.line = f.Line; f.Slots > maxSlots {
		r.unsupported("a function of more than 262,144 scalars")
	}
	f.Blocks[0].Insts = append(r.hoisted, f.Blocks[0].Insts...)
}

// statement reads one instruction, and reports whether it ends the block.
func (r *moduleReader) statement(b *module.Block) (ends bool) {
	if r.tok.kind == '#' && strings.HasPrefix(r.tok.text, "dbg_") {
		r.next()
		r.skipArguments()
		return false
	}
	r.line = r.tok.line
	start, name := r.tok.start, r.optionalName()
	if name.kind != eof {
		r.expect('=')
	}
	if r.tok.kind != word || r.atLabel() {
		r.expected("an instruction (a block ends in a branch or in ret)")
	}
	opcode, in := r.position, &module.Inst{Line: r.line}
	var t *module.Type
	problem := catchProblem(func() {
		t = r.sized(r.operation(in, false))
		r.trailers(in, t)
	})
	switch {
	case problem != nil:
		r.position, in = opcode, &module.Inst{Line: r.line, Problem: problem.Reason}
		for r.next(); r.tok.kind != '}' && (!r.tok.first || r.tok.kind == ',' || r.is("to")); {
			r.skip()
		}
		if name.kind != eof {
			r.defineLocal(name, nil)
		}
	case t.Kind != module.Void:
		in.Result = r.defineLocal(name, t)
		in.Result.Def = in
	case name.kind != eof:
		panic(syntaxError{name.start, "an instruction without a result cannot have a name"})
	}
	in.Text, b.Insts = r.src[start:r.lastEnd], append(b.Insts, in)
	if r.spans != nil {
		r.spans.statements[in] = start
	}
	return slices.Contains(terminators, opcode.tok.text)
}

var terminators = strings.Fields("ret br switch unreachable indirectbr invoke callbr resume")
