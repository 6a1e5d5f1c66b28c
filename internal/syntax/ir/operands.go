package ir

import (
	"math"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// valueType reads a type other than void.
func (r *reader) valueType() prog.Type {
	if r.is("void") {
		r.expected("the type of a value")
	}
	return r.anyType()
}

func (r *reader) anyType() (t prog.Type) {
	switch r.tok.kind {
	case word:
		t.Elem = r.scalarType()
		if t.Elem == prog.Pointer {
			t.Space = r.addressSpace()
		}
	case '<':
		t = r.vectorType()
	case '{':
		t = r.structType()
	case '[':
		r.unsupported("an array")
	case '%':
		if rest := strings.TrimLeft(r.src[r.offset:], " \t"); rest == "" || strings.IndexByte(",)\n", rest[0]) >= 0 && r.find(&r.tok) != 0 {
			r.expected("a type")
		}
		r.unsupported("the named type %" + shorten(r.tok.text))
	default:
		r.expected("a type")
	}
	for r.tok.kind == '*' || r.is("addrspace") {
		t = prog.Type{Elem: prog.Pointer, Space: r.addressSpace()}
		r.expect('*')
	}
	return t
}

func (r *reader) scalarType() (s prog.Scalar) {
	switch name := r.tok.text; name {
	case "i32":
		s = 32
	case "float":
		s = prog.Float
	case "half":
		s = prog.Half
	case "double":
		s = prog.Double
	case "ptr":
		s = prog.Pointer
	case "void":
	case "bfloat", "fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "token", "label", "metadata", "target":
		r.unsupported("the type " + name)
	default:
		bits, numbered := (&token{text: name[1:]}).ordinal()
		if !numbered || bits == 0 || name[0] != 'i' && name[0] != 'b' {
			r.expected("a type")
		}
		if bits > 64 || name[0] == 'b' {
			r.unsupported("the type " + name)
		}
		s = prog.Scalar(bits)
	}
	r.next()
	return s
}

func (r *reader) addressSpace() uint8 {
	if !r.acceptWord("addrspace") {
		return 0
	}
	r.expect('(')
	if r.tok.kind == quoted {
		r.unsupported("a named address space")
	}
	space := r.number()
	if space > math.MaxUint8 {
		r.unsupported("address space " + strconv.FormatUint(space, 10))
	}
	r.expect(')')
	return uint8(space)
}

func (r *reader) vectorType() prog.Type {
	if r.next(); r.tok.kind == '{' || r.is("vscale") {
		r.unsupported("a packed struct or a scalable vector")
	}
	if r.is("0") {
		r.fail("a vector has at least one element")
	}
	lanes := r.number()
	r.expectWord("x")
	t := r.valueType()
	if lanes > prog.MaxLanes || t.Lanes != 0 || t.IsStruct() || t.Elem == prog.Pointer {
		r.unsupported("a vector of " + strconv.FormatUint(lanes, 10) + " x " + t.String())
	}
	r.expect('>')
	t.Lanes = uint8(lanes)
	return t
}

func (r *reader) structType() prog.Type {
	const other = "a struct other than two numbers or two equally long vectors"
	var fields [2]prog.Type
	for i := range fields {
		if r.tok.kind == '}' {
			r.unsupported(other)
		}
		if r.expect([...]kind{'{', ','}[i]); r.tok.kind == '}' {
			r.unsupported(other)
		}
		if fields[i] = r.valueType(); fields[i].IsStruct() || fields[i].Elem == prog.Pointer {
			r.unsupported(other)
		}
	}
	if r.tok.kind == ',' || fields[0].Lanes != fields[1].Lanes {
		r.unsupported(other)
	}
	r.expect('}')
	return prog.Type{Elem: fields[0].Elem, Second: fields[1].Elem, Lanes: fields[0].Lanes}
}

// operand reads a value of type t.
func (r *reader) operand(t prog.Type) prog.Operand {
	if r.tok.kind == '%' {
		return r.use(t)
	}
	if t.Lanes == 0 && !t.IsStruct() {
		return r.scalar(t)
	}
	if o, ok := r.undefOrPoison(t); ok {
		return o
	}
	o := prog.Operand{Kind: prog.Aggregate, Type: t, ID: int32(len(r.f.Elems))}
	r.elements(t)
	return o
}

func (r *reader) undefOrPoison(t prog.Type) (prog.Operand, bool) {
	switch {
	case r.acceptWord("undef"):
		return prog.Operand{Kind: prog.Undef, Type: t}, true
	case r.acceptWord("poison"):
		return prog.Operand{Kind: prog.Poison, Type: t}, true
	}
	return prog.Operand{}, false
}

// elements appends the scalars of a constant to the function's Elems.
func (r *reader) elements(t prog.Type) {
	switch {
	case t.Lanes == 0 && !t.IsStruct():
		r.f.Elems = append(r.f.Elems, r.scalar(t))
	case t.IsStruct() && r.accept('{'):
		r.elements(r.expectType(t.Field(0)))
		r.expect(',')
		r.elements(r.expectType(t.Field(1)))
		r.expect('}')
	case !t.IsStruct() && r.accept('<'):
		for i := range t.Lanes {
			if i > 0 {
				r.expect(',')
			}
			r.elements(r.expectType(t.Elem.Type()))
		}
		r.expect('>')
	default:
		each := r.uniformElement(t)
		for i := range t.Scalars() {
			each.Type = t.ScalarAt(i).Type()
			r.f.Elems = append(r.f.Elems, each)
		}
	}
}

// uniformElement reads a constant whose scalars are all alike, and returns one.
func (r *reader) uniformElement(t prog.Type) prog.Operand {
	o, ok := r.undefOrPoison(t)
	switch {
	case ok:
	case r.acceptWord("zeroinitializer"):
		o.Kind = prog.Imm
	case !t.IsStruct() && r.acceptWord("splat"):
		r.expect('(')
		o = r.scalar(r.expectType(t.Elem.Type()))
		r.expect(')')
	default:
		r.notAConstant(t)
	}
	return o
}

func (r *reader) expectType(want prog.Type) prog.Type {
	start := r.tok.start
	if got := r.valueType(); got != want {
		panic(syntaxError{start, "expected the type " + want.String() + ", found " + got.String()})
	}
	return want
}

func (r *reader) scalar(t prog.Type) prog.Operand {
	var bits uint64
	ok := false
	switch text := r.tok.text; {
	case r.tok.kind != word:
	case text == "undef", text == "poison":
		o, _ := r.undefOrPoison(t)
		return o
	case text == "zeroinitializer":
		ok = true
	case t.Elem == prog.Pointer:
		ok = text == "null"
	case t.Elem.IsInt():
		bits, ok = parseInt(text, t.Elem)
	default:
		bits, ok = r.float(t.Elem)
	}
	if !ok {
		r.notAConstant(t)
	}
	r.next()
	return prog.Const(t, bits)
}

// notAConstant tells constants that are outside the model from syntax errors.
func (r *reader) notAConstant(t prog.Type) {
	if r.tok.kind == '@' {
		r.unsupported("the address of @" + shorten(r.tok.text))
	}
	if r.tok.kind == word {
		op, _ := prog.Lookup(r.tok.text)
		switch r.tok.text {
		case "getelementptr", "ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast", "blockaddress", "dso_local_equivalent", "no_cfi":
			r.unsupported("a constant expression")
		}
		// An opcode on the next line is the next instruction, after a missing operand.
		if forms[op].hasResult() && !r.tok.first {
			r.unsupported("a constant expression")
		}
	}
	r.expected("a value of type " + t.String())
}

// parseInt wraps around, as LLVM does with a number that is too large for its type.
func parseInt(text string, t prog.Scalar) (n uint64, ok bool) {
	switch {
	case text == "true":
		return 1, t == 1
	case text == "false":
		return 0, t == 1
	case strings.HasPrefix(text, "u0x"):
		n, err := strconv.ParseUint(text[3:], 16, 64)
		return n, err == nil
	}
	digits, negative := strings.CutPrefix(text, "-")
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return 0, false
		}
		n = 10*n + uint64(digits[i]-'0')
	}
	if negative {
		n = -n
	}
	return n, digits != ""
}
