package ir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

func (p *printer) instruction(in *prog.Inst) {
	if in.Defs[0].Kind == prog.Virtual {
		p.value(in.Defs[0].ID)
		p.put(" = ")
	}
	form := forms[in.Op]
	if form == callForm {
		p.call(in)
		return
	}
	p.put(in.Info().Name)
	p.flags(in)
	switch form {
	case unreachableForm:
	case storeForm:
		p.store(in)
	case compareForm:
		names, first := predicates(in.Op)
		p.put(" ")
		p.put(names[in.Pred-first])
		fallthrough
	case binaryForm:
		p.put(" ")
		p.typed(&in.Args[0])
		p.put(", ")
		p.operand(&in.Args[1])
	default:
		p.put(" ")
		p.list(in.Args)
	}
	switch {
	case form == retForm && len(in.Args) == 0:
		p.put("void")
	case form == castForm:
		p.put(" to ")
		p.typ(in.Defs[0].Type)
	case form == fieldForm:
		p.b = appendNumber(append(p.b, ", "...), int(in.Index))
	}
}

func (p *printer) flags(in *prog.Inst) {
	if in.Flags == 0 {
		return
	}
	flags := in.Flags &^ in.FlagsAfter(p.release)
	for _, w := range &flagWords {
		if flags&w.flag == w.flag {
			p.put(" ")
			p.put(w.word)
			flags &^= w.flag
		}
	}
}

func (p *printer) store(in *prog.Inst) {
	value, address := &in.Args[0], &in.Args[1]
	p.put(" volatile ")
	p.typed(value)
	p.put(", ")
	p.pointer(address.Type, value.Type)
	p.put(" ")
	p.operand(address)
	p.b = appendNumber(append(p.b, ", align "...), int(cmp.Or(in.Index, naturalAlignment(value.Type))))
}

func (p *printer) call(in *prog.Inst) {
	p.put("call")
	p.flags(in)
	p.put(" ")
	result := in.Defs[0]
	var attrs prog.Attrs
	if result.Kind == prog.Virtual {
		attrs = p.f.Values[result.ID].Attrs
		p.valueAttributes(attrs.In(p.release), result.Type)
	}
	p.typ(result.Type)
	p.put(" @")
	p.callee(in)
	p.put("(")
	for i := range in.Args {
		if i > 0 {
			p.put(", ")
		}
		p.typ(in.Args[i].Type)
		p.put(" ")
		p.valueAttributes(in.AttrsOf(i).In(p.release), in.Args[i].Type)
		p.operand(&in.Args[i])
	}
	p.metadataArguments(in)
	p.put(")")
	if in.Has(prog.StrictCall) {
		p.put(p.strictCall)
	}
	if kept := attrs.OnCallIn(p.release, result.Type); p.release < prog.RangeSince && kept.Lo != kept.Hi {
		bounds := []prog.Operand{prog.Const(result.Type.Elem.Type(), attrs.Lo), prog.Const(result.Type.Elem.Type(), attrs.Hi)}
		p.put(", !range !{")
		p.list(bounds)
		p.put("}")
	}
}

// callee prints the function's name, and declares it on first sight.
func (p *printer) callee(in *prog.Inst) {
	start := len(p.b)
	switch info := in.Info(); {
	case in.Op == opSink && in.Text != "":
		p.name(in.Text)
	case in.Op == opSink:
		p.b = appendSinkName(p.b, in.Args)
	case p.release < info.SuffixSince || info.Suffix == "":
		p.put(info.Name)
	default:
		p.put(info.Name)
		t, u := in.Overloaded()
		for _, which := range []byte(info.Suffix) {
			if which == 'T' {
				p.b = appendSuffix(p.b, t)
			} else {
				p.b = appendSuffix(p.b, u)
			}
		}
	}
	if name := p.b[start:]; p.declared != nil && !p.declared[string(name)] {
		p.declare(string(name), in)
	}
}

func (p *printer) declare(name string, in *prog.Inst) {
	p.declared[name] = true
	var types []string
	for _, a := range in.Args {
		types = append(types, a.Type.String())
	}
	if in.Op == opRegister {
		types = append(types, "metadata")
	} else if isConstrained(in.Info()) {
		types = append(types, "metadata", "metadata")
	}
	p.declarations = append(p.declarations, "declare "+in.Defs[0].Type.String()+" @"+name+"("+strings.Join(types, ", ")+")\n"...)
}

func (p *printer) metadataArguments(in *prog.Inst) {
	switch {
	case in.Op == opRegister && in.Text == "" && in.Defs[0].Type.Elem == 32:
		p.put(`metadata !{!"exec_lo"}`)
	case in.Op == opRegister:
		p.put(`metadata !{!"` + cmp.Or(in.Text, "exec") + `"}`)
	case isConstrained(in.Info()):
		for text := range strings.SplitSeq(cmp.Or(in.Text, "round.dynamic,fpexcept.strict"), ",") {
			p.put(`, metadata !"`)
			p.put(text)
			p.put(`"`)
		}
	}
}

func (p *printer) list(operands []prog.Operand) {
	for i := range operands {
		if i > 0 {
			p.put(", ")
		}
		p.typed(&operands[i])
	}
}

func (p *printer) typed(o *prog.Operand) {
	p.typ(o.Type)
	p.put(" ")
	p.operand(o)
}

func (p *printer) operand(o *prog.Operand) {
	switch t := o.Type.Elem; {
	case o.Kind == prog.Virtual:
		p.value(o.ID)
	case o.Kind == prog.Aggregate:
		p.aggregate(o.Type, p.f.Elements(*o))
	case o.Kind == prog.Poison && p.release >= prog.PoisonSince:
		p.put("poison")
	case o.Kind != prog.Imm:
		p.put("undef")
	case t == prog.Pointer:
		p.put("null")
	case t == 1:
		p.b = strconv.AppendBool(p.b, o.Imm != 0)
	case t.IsInt():
		p.signed(o.Imm, t)
	default:
		p.b = appendFloat(p.b, o.Imm, t)
	}
}

func (p *printer) signed(n uint64, t prog.Scalar) {
	unused := 64 - t.Bits()
	p.b = strconv.AppendInt(p.b, int64(n)<<unused>>unused, 10)
}

func (p *printer) aggregate(t prog.Type, elems []prog.Operand) {
	first := &elems[0]
	uniform := first.Kind == prog.Imm &&
		!slices.ContainsFunc(elems, func(o prog.Operand) bool { return o.Kind != prog.Imm || o.Imm != first.Imm })
	switch {
	case t.Lanes == 0 && !t.IsStruct():
		p.operand(first)
	case uniform && first.Imm == 0:
		p.put("zeroinitializer")
	case t.IsStruct():
		for i, before := range [...]string{"{ ", ", "} {
			p.put(before)
			p.typ(t.Field(i))
			p.put(" ")
			p.aggregate(t.Field(i), elems[i*t.Len():][:t.Len()])
		}
		p.put(" }")
	case uniform && p.release >= splatSince:
		p.put("splat (")
		p.typed(first)
		p.put(")")
	default:
		p.put("<")
		p.list(elems)
		p.put(">")
	}
}

func (p *printer) typ(t prog.Type) {
	switch {
	case t.IsStruct():
		p.put(t.String())
	case t.Elem == prog.Pointer:
		p.pointer(t, prog.Type{})
	case t.Lanes != 0:
		p.b = append(appendNumber(append(p.b, '<'), int(t.Lanes)), " x "...)
		p.typ(t.Elem.Type())
		p.put(">")
	case t.Elem.IsInt():
		p.b = appendNumber(append(p.b, 'i'), int(t.Elem))
	default:
		p.put(t.Elem.String())
	}
}

func (p *printer) pointer(t, pointee prog.Type) {
	if p.typedPointers {
		p.typ(cmp.Or(pointee, prog.Int(8)))
	} else {
		p.put("ptr")
	}
	if t.Space != 0 {
		p.b = append(appendNumber(append(p.b, " addrspace("...), int(t.Space)), ')')
	}
	if p.typedPointers {
		p.put("*")
	}
}

func (p *printer) value(id int32) {
	p.put("%")
	switch number, name := p.numbers[id], p.f.Values[id].Name; {
	case number >= 0:
		p.b = appendNumber(p.b, int(number))
	case name != "":
		p.name(name)
	default:
		p.b = appendNumber(append(p.b, "undefined."...), int(id))
	}
}

func (p *printer) name(name string) {
	plain := name != "" && !isDigit(name[0])
	for _, c := range []byte(name) {
		plain = plain && wordBytes[c] && c != '+'
	}
	if plain {
		p.put(name)
		return
	}
	p.put(`"`)
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			p.b = appendHex(append(p.b, '\\'), uint64(c), 2)
		} else {
			p.b = append(p.b, c)
		}
	}
	p.put(`"`)
}
