package ir

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

func (r *reader) instruction() {
	r.line = r.tok.line
	if r.tok.kind == '#' && strings.HasPrefix(r.tok.text, "dbg_") {
		r.next()
		r.skipArguments()
		return
	}
	var name token
	if r.tok.kind == '%' {
		name = r.tok
		r.next()
		r.expect('=')
	}
	in := prog.Inst{Line: int32(r.line)}
	r.args = r.args[:0]
	links := len(r.links)
	result := r.operation(&in)
	r.attachments(&in)

	if !result.Type.IsVoid() {
		in.Defs[0] = r.define(&name, result)
	} else if name.kind != eof {
		panic(syntaxError{name.start, "an instruction without a result cannot have a name"})
	}
	if in.Op == 0 || r.undefined {
		r.links = r.links[:links]
		return
	}
	r.undefined = in.Op == opUnreachable
	in.Args = r.opts.Arena.Operands(r.args...)
	r.f.Insts = append(r.f.Insts, in)
}

// operation reads from the opcode to the last operand, and returns the result.
// It leaves in.Op zero for an instruction that means nothing.
func (r *reader) operation(in *prog.Inst) prog.Value {
	if r.atLabel() && r.pasted {
		r.unsupported("control flow")
	}
	if r.tok.kind != word || r.atLabel() || r.is("define") || r.is("declare") {
		r.expected("an instruction (a block ends in ret)")
	}
	switch r.tok.text {
	case "tail", "notail", "musttail":
		r.next()
		fallthrough
	case "call":
		r.expectWord("call")
		return r.call(in)
	}
	in.Op, _ = prog.Lookup(r.tok.text)
	form := forms[in.Op]
	if form == noForm || form == callForm {
		r.unknownOpcode()
	}
	r.next()
	switch form {
	case retForm:
		r.ret()
	case unreachableForm:
		r.terminated = true
	case storeForm:
		r.store(in)
	default:
		in.Flags = r.flags()
		return prog.Value{Type: r.computation(in, form)}
	}
	return prog.Value{}
}

func (r *reader) unknownOpcode() {
	switch name := r.tok.text; name {
	case "br", "switch", "indirectbr", "invoke", "callbr", "phi":
		r.unsupported("control flow (" + name + ")")
	case "load", "alloca", "getelementptr", "atomicrmw", "cmpxchg", "fence":
		r.unsupported("memory (" + name + ")")
	default:
		if name[0] < 'a' || name[0] > 'z' {
			r.expected("an instruction")
		}
		r.unsupported("the instruction " + shorten(name))
	}
}

func (r *reader) flags() (flags prog.Flags) {
	for r.tok.kind == word {
		flag := flagNamed(r.tok.text)
		if flag == 0 {
			break
		}
		flags |= flag
		r.next()
	}
	return flags
}

// argument reads an operand with its type, and returns the type.
func (r *reader) argument() prog.Type {
	t := r.noPointer(r.valueType())
	r.args = append(r.args, r.operand(t))
	return t
}

// noPointer refuses pointers, which are modelled only as the address of a store.
func (r *reader) noPointer(t prog.Type) prog.Type {
	if t.Elem == prog.Pointer {
		r.unsupported("a pointer other than the address of a volatile store")
	}
	return t
}

// computation reads the operands of an instruction that has a result, and returns its type.
func (r *reader) computation(in *prog.Inst, form form) prog.Type {
	if form == compareForm {
		names, first := predicates(in.Op)
		i := slices.Index(names, r.tok.text)
		if i < 0 || r.tok.kind != word {
			r.expected("a predicate")
		}
		in.Pred = first + prog.Pred(i)
		r.next()
	}
	start := r.tok.start
	t := r.argument()
	switch form {
	case binaryForm, compareForm:
		r.expect(',')
		r.args = append(r.args, r.operand(t))
		if form == compareForm {
			return t.With(1)
		}
	case castForm:
		r.expectWord("to")
		return r.noPointer(r.valueType())
	case listForm:
		return r.operandList(in, t)
	case fieldForm:
		if !t.IsStruct() {
			panic(syntaxError{start, "expected a struct, found " + t.String()})
		}
		return r.field(in, t)
	}
	return t
}

func (r *reader) operandList(in *prog.Inst, first prog.Type) prog.Type {
	r.expect(',')
	second := r.argument()
	name := in.Info().Name
	if name == "extractelement" {
		return first.Elem.Type()
	}
	r.expect(',')
	third := r.argument()
	switch name {
	case "select":
		return second
	case "shufflevector":
		settleMask(r.f, &r.args[2])
		return third.With(first.Elem)
	}
	return first
}

func (r *reader) field(in *prog.Inst, t prog.Type) prog.Type {
	r.expect(',')
	inserts := in.Info().Name == "insertvalue"
	if inserts {
		r.argument()
		r.expect(',')
	}
	if !r.is("0") && !r.is("1") {
		r.expected("the field 0 or 1")
	}
	if in.Index = uint32(r.number()); inserts {
		return t
	}
	return t.Field(int(in.Index))
}

func (r *reader) ret() {
	start := r.tok.start
	var t prog.Type
	if !r.acceptWord("void") {
		t = r.argument()
	}
	if r.pasted {
		r.f.Return.Type = t
	}
	if t != r.f.Return.Type {
		panic(syntaxError{start, "the function returns " + r.f.Return.Type.String() + ", not " + t.String()})
	}
	r.terminated = true
}

func (r *reader) store(in *prog.Inst) {
	if r.is("atomic") {
		r.unsupported("memory (an atomic store)")
	}
	volatile := r.acceptWord("volatile")
	t := r.argument()
	r.expect(',')
	start := r.tok.start
	pointer := r.valueType()
	if pointer.Elem != prog.Pointer {
		panic(syntaxError{start, "expected a pointer, found " + pointer.String()})
	}
	address := r.operand(pointer)
	switch {
	case volatile:
		r.args, in.Index = append(r.args, address), naturalAlignment(t)
	case r.args[0] == prog.Const(prog.Int(1), 1) && (address.Kind == prog.Undef || address.Kind == prog.Poison):
		// InstCombine may not change the blocks, so this is how it writes unreachable.
		r.args, in.Op = r.args[:0], opUnreachable
	default:
		r.unsupported("memory (a store that is not volatile)")
	}
}

func naturalAlignment(t prog.Type) uint32 {
	size := uint(max(t.Elem.Bits(), t.Second.Bits())*t.Len()+7) / 8
	return 1 << bits.Len(size-1)
}

// attachments reads the alignment and the metadata that may end an instruction.
func (r *reader) attachments(in *prog.Inst) {
	for r.accept(',') {
		if (in.Op == opStore || in.Op == opUnreachable) && r.acceptWord("align") {
			start := r.tok.start
			align := r.number()
			if bits.OnesCount64(align) != 1 || align > math.MaxUint32 {
				panic(syntaxError{start, "an alignment is a power of two"})
			}
			if in.Op == opStore {
				in.Index = uint32(align)
			}
			continue
		}
		switch r.take('!', "metadata") {
		case "range":
			r.linkNode(rangeLink)
		case "fpmath":
			r.unsupported("!fpmath")
		default:
			r.take('!', "metadata")
			if r.tok.kind == '{' || r.tok.kind == '(' {
				r.skip()
			}
		}
	}
}

func (r *reader) call(in *prog.Inst) prog.Value {
	in.Flags = r.flags()
	result, _ := r.result()
	r.noPointer(result.Type)
	r.skipArguments() // the callee's type
	if r.tok.kind == '%' || r.tok.kind == word {
		r.unsupported("an indirect call or inline assembly")
	}
	if r.tok.kind != '@' {
		r.expected("a function name")
	}
	callee := r.tok.name()
	r.next()
	if strings.HasPrefix(callee, "llvm.dbg.") {
		r.skipArguments()
		r.callAttributes(in)
		return prog.Value{}
	}
	in.Op = r.callee(callee, result.Type)
	r.callArguments(in)
	r.callAttributes(in)

	if info := in.Info(); in.Op == opSink {
		var buffer [64]byte
		if callee != string(appendSinkName(buffer[:0], r.args)) {
			in.Text = strings.Clone(callee)
			r.addLink(link{kind: sinkLink, name: callee})
		}
	} else if len(r.args) != len(info.Sources) || result.Type.IsVoid() != (len(info.Results) == 0) {
		r.unsupported("@" + info.Name + " with this signature")
	}
	return result
}

func (r *reader) callee(name string, result prog.Type) prog.Op {
	if !strings.HasPrefix(name, "llvm.") {
		if !result.IsVoid() {
			r.unsupported("the result of @" + shorten(name))
		}
		return opSink
	}
	op, seen := r.intrinsics[name]
	if !seen {
		op = findIntrinsic(name)
		r.intrinsics[name] = op
	}
	if op == 0 {
		r.unsupported("the intrinsic @" + shorten(name))
	}
	return op
}

// findIntrinsic ignores which types a name ends in: LLVM too goes by the call's.
func findIntrinsic(name string) prog.Op {
	for suffixes := range 3 {
		if op, ok := prog.Lookup(name); ok && suffixes <= len(op.Info().Suffix) {
			return op
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !isTypeSuffix(name[dot+1:]) {
			break
		}
		name = name[:dot]
	}
	return 0
}

func isTypeSuffix(suffix string) bool {
	const digits = "0123456789"
	if lanes, vector := strings.CutPrefix(suffix, "v"); vector {
		suffix = strings.TrimLeft(lanes, digits)
	}
	letters := strings.TrimRight(suffix, digits)
	return letters != suffix && (letters == "i" || letters == "f")
}

func (r *reader) callArguments(in *prog.Inst) {
	r.expect('(')
	registers := 0
	for first := true; !r.accept(')'); first = false {
		if !first {
			r.expect(',')
		}
		switch {
		case in.Op == opRegister && r.acceptWord("metadata"):
			r.linkNode(registerLink)
			registers++
		case r.is("metadata") && isConstrained(in.Info()) && !strings.Contains(in.Text, ","):
			r.next()
			if in.Text != "" {
				in.Text += ","
			}
			in.Text += strings.Clone(r.take('!', "a metadata string"))
		default:
			t := r.noPointer(r.valueType())
			var attrs prog.Attrs
			r.valueAttributes(&attrs)
			if attrs.InReg = false; attrs != (prog.Attrs{}) {
				in.ArgAttrs = append(append(in.ArgAttrs, make([]prog.Attrs, len(r.args)-len(in.ArgAttrs))...), attrs)
			}
			r.args = append(r.args, r.operand(t))
		}
	}
	if in.Op == opRegister && registers != 1 || isConstrained(in.Info()) && !strings.Contains(in.Text, ",") {
		r.unsupported("@" + in.Info().Name + " without its metadata")
	}
}

func (r *reader) callAttributes(in *prog.Inst) {
	if r.tok.first {
		return
	}
	var attrs attributes
	for !r.tok.first && (r.tok.kind == '#' || r.tok.kind == quoted || r.tok.kind == word && !r.atInstruction()) {
		r.functionAttribute(&attrs)
	}
	if r.tok.kind == '[' {
		r.unsupported("an operand bundle")
	}
	if attrs.strict {
		in.Flags |= prog.StrictCall
	}
	for _, group := range attrs.groups {
		r.addLink(link{kind: groupLink, name: group})
	}
}
