package ir

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// function is the reader's state inside one function.
type function struct {
	f    *prog.Func
	line int // of the instruction that is being read

	// Values by name and by number, as ID plus one. Numbers that leave a gap
	// are kept in sparse.
	named      map[string]int32
	numbered   []int32
	sparse     map[int]int32
	nextNumber int

	args       []prog.Operand
	terminated bool
	undefined  bool // behaviour is undefined from here on, so instructions are dropped
	pasted     bool
}

func (r *reader) startFunction() {
	// Clearing a map takes as long as it once was large.
	named := r.named
	if named == nil || len(named) > 1024 {
		named = map[string]int32{}
	}
	clear(named)
	r.function = function{f: r.opts.Arena.NewFunc(), line: r.tok.line, named: named, numbered: r.numbered[:0], args: r.args}
	r.f.Setting = prog.Setting{Lang: prog.IR, Release: r.opts.Release, Pass: prog.InstCombine}
}

// find returns the ID, plus one, of the value with that name, or 0.
func (r *reader) find(name *token) int32 {
	n, numbered := name.ordinal()
	switch {
	case !numbered:
		return r.named[name.name()]
	case n < len(r.numbered) && r.numbered[n] != 0:
		return r.numbered[n]
	}
	return r.sparse[n]
}

// define adds a value. One whose name is the zero token takes the next number.
func (r *reader) define(name *token, v prog.Value) prog.Operand {
	id := int32(len(r.f.Values) + 1)
	n, numbered := name.ordinal()
	if name.kind == eof {
		n, numbered = r.nextNumber, true
	} else if r.find(name) != 0 {
		panic(syntaxError{name.start, "%" + shorten(name.text) + " is defined twice, or after its use"})
	}
	const gap = 2
	switch {
	case !numbered:
		v.Name = strings.Clone(name.name())
		r.named[v.Name] = id
	case n <= len(r.numbered)+gap:
		for len(r.numbered) <= n {
			r.numbered = append(r.numbered, 0)
		}
		r.numbered[n] = id
	case r.sparse == nil:
		r.sparse = map[int]int32{n: id}
	default:
		r.sparse[n] = id
	}
	if numbered {
		r.nextNumber = n + 1
	}
	return r.f.NewValue(v)
}

// use reads the name of a value of type t.
func (r *reader) use(t prog.Type) prog.Operand {
	o := prog.Operand{Kind: prog.Virtual, Type: t, ID: r.find(&r.tok) - 1}
	switch {
	case o.ID < 0 && r.pasted:
		o = r.define(&r.tok, prog.Value{Type: t})
	case o.ID < 0:
		r.fail("use of undefined value %" + shorten(r.tok.text))
	case r.f.Values[o.ID].Type != t:
		r.fail("%" + shorten(r.tok.text) + " has type " + r.f.Values[o.ID].Type.String() + ", not " + t.String())
	}
	r.next()
	return o
}

// closeSnippet makes a function of pasted instructions.
func (r *reader) closeSnippet() {
	f := r.f
	defined, used := make([]bool, len(f.Values)), make([]bool, len(f.Values))
	for _, in := range f.Insts {
		if in.Defs[0].Kind == prog.Virtual {
			defined[in.Defs[0].ID] = true
		}
		for _, a := range in.Args {
			if a.Kind == prog.Virtual {
				used[a.ID] = true
			}
		}
	}
	last := prog.Inst{Op: opRet, Line: int32(r.line)}
	if r.terminated || r.undefined {
		last, f.Insts = f.Insts[len(f.Insts)-1], f.Insts[:len(f.Insts)-1]
	}
	for _, in := range f.Insts {
		if d := in.Defs[0]; d.Kind == prog.Virtual && !used[d.ID] {
			f.Insts = append(f.Insts, prog.Inst{Op: opSink, Line: in.Line, Args: r.opts.Arena.Operands(d)})
		}
	}
	f.Insts = append(f.Insts, last)
	parametersFirst(f, defined)
}

// parametersFirst renumbers f's values so that those not defined are its parameters.
func parametersFirst(f *prog.Func, defined []bool) {
	old, ids := slices.Clone(f.Values), make([]int32, len(f.Values))
	f.Values = f.Values[:0]
	for _, results := range []bool{false, true} {
		f.Params = len(f.Values)
		for id, v := range old {
			if defined[id] == results {
				ids[id] = f.NewValue(v).ID
			}
		}
	}
	renumber := func(operands []prog.Operand) {
		for i, o := range operands {
			if o.Kind == prog.Virtual {
				operands[i].ID = ids[o.ID]
			}
		}
	}
	for i := range f.Insts {
		renumber(f.Insts[i].Defs[:])
		renumber(f.Insts[i].Args)
	}
}
