package mir

import (
	"bytes"

	"github.com/difftest/difftest/internal/prog"
)

// operand is an operand as the text has it. Kind is None for a subregister
// index, whose Place is set, and for a register that is outside the model.
type operand struct {
	prog.Operand
	implicit, tied bool
	isBlock        bool   // its number is in Imm
	foreignName    []byte // of that register
}

func (r *reader) operand(o *operand) {
	c := r.space()
	for isLower(c) && r.mark(o) {
		c = r.space()
	}
	switch {
	case r.failed():
	case c == '%':
		r.pos++
		r.percentOperand(o)
	case c == '$':
		r.pos++
		r.physical(o)
	case (isDigit(c) || c == '-') && o.Marks == 0 && !o.implicit:
		o.Kind, o.Imm = prog.Imm, r.integer()
	case c == '@' || c == '&' || c == '<' || c == '!':
		r.unsupported("symbols and metadata are not modelled as operands")
	case c == '_':
		r.unsupported("register $noreg is not modelled")
	default:
		r.fail("expected an operand")
	}
}

// mark reads a word that qualifies a register.
func (r *reader) mark(o *operand) bool {
	start := r.pos
	word := r.word()
	switch string(word) {
	case "implicit":
		o.implicit = true
	case "implicit-def":
		o.implicit, o.Marks = true, o.Marks|prog.MarkDef
	case "def", "internal", "debug-use":
	case "target-flags": // They are for symbols. LLVM 11 leaves some on immediates, where the encoder ignores them.
		for r.peek() != '\n' && !r.eat(')') {
			r.pos++
		}
	case "intrinsic", "intpred", "floatpred", "blockaddress", "target-index", "shufflemask",
		"half", "float", "double", "i1", "i8", "i16", "i32", "i64":
		r.unsupported(string(word) + " operands are not modelled")
	default:
		for _, w := range &markWords {
			if w.word == string(word) {
				o.Marks |= w.mark
				return true
			}
		}
		// LLVM gains words now and then. Each has a register after it, or arguments.
		if next := r.space(); next == '%' || next == '$' || next == '(' {
			r.unsupported("the operand word " + clip(word))
		} else {
			r.failAt(start, "expected an operand, not "+clip(word))
		}
	}
	return !r.failed()
}

func (r *reader) physical(o *operand) {
	name := r.word()
	switch string(name) {
	case "":
		r.fail("expected a register name")
	case "exec":
		o.Kind, o.Reg = prog.Physical, prog.Reg{First: prog.UnitExec, Count: 2}
	case "sgpr_null64":
		o.Kind, o.Reg = prog.Physical, prog.Null64()
	case "mode":
		o.foreignName = name
	default:
		if reg, known := parseReg(withoutHalf(name)); known {
			o.Kind, o.Reg, o.Sub.Half = prog.Physical, reg, halfNamed(name)
		} else {
			o.foreignName = name
		}
	}
	r.tie(o)
}

// halfNamed returns the half that a register's or an index's name ends in, if any.
func halfNamed(name []byte) prog.Halfword {
	for half := prog.LowHalf; half <= prog.HighHalf; half++ {
		if len(name) >= 4 && string(name[len(name)-4:]) == half.String() {
			return half
		}
	}
	return 0
}

func withoutHalf(name []byte) []byte {
	if halfNamed(name) == 0 {
		return name
	}
	return bytes.TrimSuffix(name[:len(name)-len("lo16")], []byte("_"))
}

// parseReg is prog.ParseReg with a short cut for the first single registers.
func parseReg(name []byte) (prog.Reg, bool) {
	if len(name) == 5 && string(name[1:4]) == "gpr" && isDigit(name[4]) {
		switch name[0] {
		case 's':
			return prog.SGPR(int(name[4]-'0'), 1), true
		case 'v':
			return prog.VGPR(int(name[4]-'0'), 1), true
		}
	}
	return prog.ParseReg(string(name))
}

func (r *reader) percentOperand(o *operand) {
	if isDigit(r.peek()) {
		r.virtual(o, r.regs.numbered(r.f, r.index()))
		return
	}
	name := r.word()
	if len(name) == 0 {
		r.fail("expected a register name")
		return
	}
	if r.peek() == '.' {
		switch string(name) {
		case "subreg":
			r.pos++
			o.Place = r.subReg()
			return
		case "stack":
			r.pos++
			r.frame(o)
			return
		case "bb":
			r.pos++
			o.isBlock, o.Imm = true, uint64(r.index())
			return
		case "fixed-stack", "const", "jump-table", "ir", "ir-block":
			r.unsupported("%" + string(name) + " operands are not modelled")
			return
		}
	}
	r.virtual(o, r.regs.named(r.f, name))
}

func (r *reader) frame(o *operand) {
	start := r.pos
	o.Kind, o.ID = prog.Frame, r.stackObject(r.index(), start)
	for r.eat('.') { // the object's name
		r.word()
	}
}

func (r *reader) virtual(o *operand, id int32) {
	o.Kind, o.ID = prog.Virtual, id
	if r.eat('.') {
		o.Sub = r.subReg()
	}
	if r.peek() == ':' && !r.at("::") {
		r.pos++
		r.blanks()
		name := r.word()
		if len(name) == 0 {
			r.fail("expected a register class")
		}
		r.setClass(id, name)
	} else if reason, bad := r.regs.badClass[id]; bad {
		r.unsupported(reason)
	}
	r.tie(o)
}

func (r *reader) tie(o *operand) {
	if r.peek() != '(' {
		return
	}
	if !r.eatText("(tied-def") {
		r.unsupported("registers with a generic type are not modelled")
		return
	}
	r.blanks()
	r.index()
	if o.tied = true; !r.eat(')') {
		r.fail("expected )")
	}
}

func (r *reader) setClass(id int32, name []byte) {
	class, known := parseClass(name)
	switch v := &r.f.Values[id]; {
	case !known:
		r.unsupported(badClass(name))
	case v.Class != 0 && v.Class != class:
		r.failAt(r.pos-len(name), "the register already has class "+v.Class.String())
	default:
		v.Class = class
	}
}

func badClass(name []byte) string { return "register class " + clip(name) + " is not modelled" }

// parseClass takes a class that TableGen derived from another for that other.
func parseClass(name []byte) (prog.Class, bool) {
	switch string(name) {
	case "vgpr_32":
		return prog.VGPR32, true
	case "sreg_32":
		return prog.SReg32, true
	}
	name, _, _ = bytes.Cut(name, []byte("_with_"))
	name, _, _ = bytes.Cut(name, []byte("_and_"))
	return prog.ParseClass(string(name))
}

// subReg reads an index such as sub2_sub3.
func (r *reader) subReg() prog.SubReg {
	start := r.pos
	var sub prog.SubReg
	for r.eatText("sub") && isDigit(r.peek()) {
		n := r.index()
		if sub.Count == 0 {
			sub.First = uint8(n)
		}
		if n >= prog.MaxDwords || n != int(sub.First+sub.Count) {
			break
		}
		if sub.Count++; !isWord(r.peek()) {
			return sub
		}
		r.eat('_')
	}
	if rest := r.word(); halfNamed(rest) != 0 && len(withoutHalf(rest)) == 0 && sub.Count <= 1 {
		sub.Half = halfNamed(rest)
		return sub
	}
	r.failAt(start, "expected a subregister index such as sub0")
	return prog.SubReg{}
}
