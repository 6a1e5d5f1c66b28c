package ir

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/prog/module"
)

// namedType is a type definition, which is read when it is first used.
type namedType struct {
	at      scanner
	typ     *module.Type
	reading bool
}

// maxIntBits bounds the width of an integer.
const maxIntBits = 4096

var floatKinds = map[string]module.Kind{"half": module.Half, "bfloat": module.BFloat, "float": module.Float, "double": module.Double}

func (r *moduleReader) typ() *module.Type {
	start := r.tok.start
	t := r.typeNamed("")
	r.note(draft.TypeName, start, t)
	return t
}

func (r *moduleReader) typeNamed(name string) *module.Type {
	t := r.baseType(name)
	for {
		switch {
		case r.tok.kind == '(' && !r.tok.first: // a function's type stands for its result's
			r.skip()
		case r.tok.kind == '*' || r.is("addrspace"):
			t = r.types.Pointer(module.Space(r.addressSpace()))
			r.expect('*')
		case t == nil:
			r.unsupported("an opaque or recursive type")
		default:
			return t
		}
	}
}

// baseType returns nil for a type that only a pointer can be made of.
func (r *moduleReader) baseType(name string) *module.Type {
	switch t := r.tok; {
	case r.accept('{'):
		return r.structFields(name, false)
	case r.accept('['):
		n, elem := r.repeated(']')
		return r.types.Array(n, elem)
	case r.accept('<'):
		if r.accept('{') {
			packed := r.structFields(name, true)
			r.expect('>')
			return packed
		}
		n, elem := r.repeated('>')
		if n == 0 || elem.Bits == 0 {
			panic(syntaxError{t.start, "a vector has at least one element, and a scalar one"})
		}
		return r.types.Vector(n, elem)
	case r.accept('%'):
		return r.definedType(t)
	case r.acceptWord("opaque"):
		return nil
	case r.acceptWord("void"):
		return r.types.Void()
	case r.acceptWord("ptr"):
		return r.types.Pointer(module.Space(r.addressSpace()))
	case t.kind != word:
	case floatKinds[t.text] != 0:
		r.next()
		return r.types.Float(floatKinds[t.text])
	default:
		if width, numbered := (&token{text: t.text[1:]}).ordinal(); numbered && t.text[0] == 'i' && width > 0 && width <= maxIntBits {
			r.next()
			return r.types.Int(width)
		}
		r.unsupported("the type " + shorten(t.text))
	}
	r.expected("a type")
	return nil
}

func (r *moduleReader) repeated(closer kind) (int, *module.Type) {
	if r.is("vscale") {
		r.unsupported("a scalable vector")
	}
	n := r.number()
	r.expectWord("x")
	elem := r.typ()
	if n > module.MaxSize/uint64(max(elem.Size, 1)) {
		r.unsupported("a type of more than 2^40 bytes")
	}
	r.expect(closer)
	return int(n), elem
}

func (r *moduleReader) structFields(name string, packed bool) *module.Type {
	var fields []*module.Type
	for !r.accept('}') {
		if len(fields) > 0 {
			r.expect(',')
		}
		fields = append(fields, r.typ())
	}
	t := r.types.Struct(name, fields, packed)
	if t.Size > module.MaxSize {
		r.unsupported("a type of more than 2^40 bytes")
	}
	return t
}

func (r *moduleReader) definedType(name token) *module.Type {
	n := r.named[name.name()]
	if n == nil {
		panic(syntaxError{name.start, "use of undefined type %" + shorten(name.text)})
	}
	if n.typ == nil && !n.reading && r.tok.kind != '*' && !r.is("addrspace") {
		here := r.scanner
		r.scanner, n.reading = n.at, true
		defer func() { r.scanner, n.reading = here, false }()
		n.typ = r.typeNamed("%" + name.text)
	}
	return n.typ
}

// sized refuses a type that is too large for an SSA value.
func (r *moduleReader) sized(t *module.Type) *module.Type {
	if !t.Fits() {
		r.unsupported("a value of more than " + strconv.Itoa(module.MaxParts) + " scalars")
	}
	return t
}

// typed reads a type and a value of it.
func (r *moduleReader) typed() *module.Value { return r.value(r.typ()) }

func (r *moduleReader) value(t *module.Type) *module.Value {
	start := r.tok.start
	v := r.localOrConstant(t)
	r.note(draft.Operand, start, t)
	return v
}

func (r *moduleReader) localOrConstant(t *module.Type) *module.Value {
	if r.f != nil {
		r.sized(t)
	}
	v := &module.Value{Type: t}
	switch tok := r.tok; {
	case tok.kind == '%' && r.f != nil:
		r.next()
		return r.local(tok, tok.name(), t)
	case r.accept('@'):
		if v.Kind, v.Global = module.Address, r.globals[tok.name()]; v.Global == nil {
			panic(syntaxError{tok.start, "use of undefined value @" + shorten(tok.text)})
		}
	case r.acceptWord("undef"):
		v.Kind = module.Undef
	case r.acceptWord("poison"):
		v.Kind = module.Poison
	case r.acceptWord("zeroinitializer"), r.acceptWord("null"):
		v.Kind = module.Zero
	case tok.kind == word && isExpression(tok.text):
		return r.expression(t)
	case t.Kind >= module.Vector:
		v.Kind, v.Elems = module.Aggregate, r.members(t)
	default:
		v.Kind, v.Words = module.Number, r.scalarWords(t)
	}
	return v
}

func (r *moduleReader) members(t *module.Type) (elems []*module.Value) {
	start := r.tok.start
	switch {
	case t.Kind == module.Vector && r.acceptWord("splat"):
		for each := enclosed(r, r.typed); len(elems) < min(t.Len, module.MaxParts); {
			elems = append(elems, each)
		}
	case t.Kind == module.Array && r.acceptWord("c"):
		for _, c := range []byte(r.tok.name()) {
			elems = append(elems, &module.Value{Kind: module.Number, Type: r.types.Int(8), Words: []uint64{uint64(c)}})
		}
		r.expect(quoted)
	case r.accept('<') || r.accept('[') || r.accept('{'):
		packed := t.Kind == module.Struct && r.src[start] == '<' && r.accept('{')
		for !r.accept('>') && !r.accept(']') && !r.accept('}') {
			if len(elems) > 0 {
				r.expect(',')
			}
			elems = append(elems, r.typed())
		}
		if packed {
			r.expect('>')
		}
	default:
		r.expected("a value of type " + shorten(t.String()))
	}
	fits := len(elems) == t.Members()
	for i := 0; fits && i < len(elems); i++ {
		member, _, _ := t.Member(i)
		fits = elems[i].Type == member
		if elems[i].Kind == module.Local {
			r.unsupported("a constant expression inside an aggregate")
		}
	}
	if !fits {
		panic(syntaxError{start, "this constant is not of type " + shorten(t.String())})
	}
	return elems
}

func (r *moduleReader) scalarWords(t *module.Type) []uint64 {
	words, ok := make([]uint64, max(len(t.Parts), 1)), false
	switch {
	case r.tok.kind != word:
	case t.Kind == module.BFloat:
		words[0], ok = r.bfloat()
	case t.IsFloat():
		words[0], ok = r.float(prog.Half + prog.Scalar(t.Bits/32))
	case t.Kind == module.Int:
		ok = parseWords(r.tok.text, t, words)
	}
	if !ok {
		r.expected("a value of type " + t.String())
	}
	r.next()
	return words
}

// bfloat reads the bits, or a number that a bfloat holds exactly.
func (r *moduleReader) bfloat() (uint64, bool) {
	for _, prefix := range [...]string{"0xR", "f0x"} {
		if digits, raw := strings.CutPrefix(r.tok.text, prefix); raw {
			n, err := strconv.ParseUint(digits, 16, 16)
			return n, err == nil
		}
	}
	n, ok := r.float(prog.Float)
	return n >> 16, ok && uint16(n) == 0
}

func parseWords(text string, t *module.Type, words []uint64) bool {
	if t.Bits <= 64 {
		n, ok := parseInt(text, prog.Scalar(t.Bits))
		words[0] = prog.Const(prog.Int(t.Bits), n).Imm
		return ok
	}
	base := 10
	if digits, hex := strings.CutPrefix(text, "u0x"); hex {
		text, base = digits, 16
	}
	if len(text) > maxIntBits {
		return false
	}
	n, ok := new(big.Int).SetString(text, base)
	for i := 0; ok && i < len(words); i++ {
		part := new(big.Int).Rsh(n, uint(64*i))
		words[i] = part.And(part, new(big.Int).SetUint64(^uint64(0)>>(64-t.Parts[i].Bits))).Uint64()
	}
	return ok
}

func isExpression(word string) bool {
	op, _ := prog.LookupAny(word)
	return op != 0 && op.Info().Unit == prog.Instruction || word == "blockaddress" || word == "dso_local_equivalent" || word == "no_cfi"
}

// expression reads a constant expression. One that is no plain address becomes an instruction of the entry block.
func (r *moduleReader) expression(t *module.Type) *module.Value {
	in := &module.Inst{Line: r.line}
	start := r.tok.start
	if r.operation(in, true) != t {
		panic(syntaxError{start, "this constant is not of type " + shorten(t.String())})
	}
	if address := constantAddress(in, t); address != nil {
		return address
	}
	if r.f == nil {
		r.unsupported("the constant expression " + in.Op.String() + " in an initialiser")
	}
	in.Text, in.Result = r.src[start:r.lastEnd], r.newLocal("", t)
	in.Result.Def, r.hoisted = in, append(r.hoisted, in)
	return in.Result
}

// constantAddress folds an offset from a global, or a cast that keeps its bits. It returns nil for anything else.
func constantAddress(in *module.Inst, t *module.Type) *module.Value {
	base := *in.Args[0]
	if base.Kind != module.Address || t.Kind != module.Pointer || t.Bits != base.Type.Bits {
		return nil
	}
	base.Type = t
	if in.Of == nil {
		if len(in.Args) > 1 {
			return nil
		}
		return &base
	}
	var within *module.Type
	for _, index := range in.Args[1:] {
		k, isConstant := index.Uint()
		if !isConstant {
			return nil
		}
		unused := max(64-index.Type.Bits, 0)
		n := int(int64(k) << unused >> unused)
		var offset int
		if within == nil {
			within, offset = in.Of, n*in.Of.Size
		} else {
			within, _, offset = within.Member(n)
		}
		base.Offset += int64(offset)
	}
	return &base
}
