package draft

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
)

// Role says what a word is to its instruction.
type Role uint8

// The roles.
const (
	Plain    Role = iota
	TypeName      // has a Type
	Operand       // has a Type, unless the instruction is outside the model
	Label
	Callee
	Option // a flag, an attribute or metadata: the text is still valid without it
)

// Word is a piece of an instruction's text.
type Word struct {
	Value
	Role Role
	// Tight is set if no space comes before it.
	Tight bool
	// Fixed is set for an operand that has to be a constant.
	Fixed bool
}

// Inst is an instruction. Clones share it, so it is never changed: an edit puts another in its place.
type Inst struct {
	// ID is unique in its function, and passes to what takes its place.
	ID int
	// Line is where it was read.
	Line int
	Name string // empty if there is no result
	Type Type
	// Op is zero for an instruction that is outside the model.
	Op    prog.Op
	Words []Word
}

type (
	option string
	label  string
)

func newInst(result Value, opcode string, parts ...any) *Inst {
	in := &Inst{Name: result.Text, Type: result.Type, Op: prog.MustOp(opcode), Words: []Word{{Value: Value{Text: opcode}}}}
	for _, part := range parts {
		var w Word
		switch part := part.(type) {
		case string:
			w.Text, w.Tight = part, part == ","
		case option:
			w.Text, w.Role = string(part), Option
		case label:
			w.Text, w.Role = string(part), Label
		case Type:
			w.Value, w.Role = Value{part.Text, part}, TypeName
		case Value:
			w.Value, w.Role = part, Operand
		}
		in.Words = append(in.Words, w)
	}
	return in
}

// Binary returns an instruction such as add.
func Binary(name, opcode string, a, b Value) *Inst {
	return newInst(Value{name, a.Type}, opcode, a.Type, a, ",", b)
}

// Branch returns a branch without a condition.
func Branch(target string) *Inst { return newInst(Value{}, "br", "label", label(target)) }

// Return returns a ret.
func Return(v Value) *Inst { return newInst(Value{}, "ret", v.Type, v) }

// Phi returns a PHI that takes each value from the block beside it.
func Phi(result Value, values []Value, blocks []string) *Inst {
	parts := []any{result.Type}
	for i, v := range values {
		parts = append(parts, "[", v, ",", label(blocks[i]), "]", ",")
	}
	return newInst(result, "phi", parts[:len(parts)-1]...)
}

// Switch returns a switch. The first operand is tested, and the first target is the default.
func Switch(args []Value, targets []string) *Inst {
	parts := []any{args[0].Type, args[0], ",", "label", label(targets[0]), "["}
	for i, v := range args[1:] {
		parts = append(parts, v.Type, v, ",", "label", label(targets[i+1]))
	}
	in := newInst(Value{}, "switch", append(parts, "]")...)
	for i := 3; i < len(in.Words); i++ {
		in.Words[i].Fixed = in.Words[i].Role == Operand
	}
	return in
}

// Result returns the value that the instruction defines.
func (in *Inst) Result() Value { return Value{in.Name, in.Type} }

// HasResult reports whether it defines a value whose type is known.
func (in *Inst) HasResult() bool { return in.Name != "" && in.Type.Known() }

// Is reports whether the opcode or intrinsic has one of the names.
func (in *Inst) Is(names ...string) bool { return slices.Contains(names, in.Op.String()) }

// IsPhi reports whether it is a PHI.
func (in *Inst) IsPhi() bool { return in.Op.Info().Meaning == prog.MeansPhi }

// HasEffect reports whether the instruction may matter though nothing uses its result.
func (in *Inst) HasEffect() bool {
	if in.Is("load") {
		return slices.ContainsFunc(in.Words, func(w Word) bool { return w.Text == "volatile" || w.Text == "atomic" })
	}
	return !in.HasResult() || in.Is("call", "cmpxchg") || strings.Contains(in.Op.String(), "atomic")
}

// IsArithmetic reports whether the instruction makes numbers of its operands, and of nothing else.
func (in *Inst) IsArithmetic() bool {
	isAddress := func(v Value) bool {
		return !v.Type.Known() || slices.ContainsFunc(v.Type.Parts, func(p module.Part) bool { return p.Scalar.Kind == module.Pointer })
	}
	args := in.Args()
	return !in.HasEffect() && !in.IsPhi() && len(args) > 0 && !isAddress(in.Result()) && !slices.ContainsFunc(args, isAddress) &&
		!strings.Contains(in.Op.String(), "load")
}

func (in *Inst) texts(role Role) (texts []string) {
	for _, w := range in.Words {
		if w.Role == role {
			texts = append(texts, w.Text)
		}
	}
	return texts
}

// Labels returns the targets of a branch, or the sources of a PHI.
func (in *Inst) Labels() []string { return in.texts(Label) }

// Options returns the flags, attributes and metadata.
func (in *Inst) Options() []string { return in.texts(Option) }

// Callee returns the name of the function that a direct call calls, or "".
func (in *Inst) Callee() string { return strings.Join(in.texts(Callee), "") }

// Args returns the operands in the order of the text.
func (in *Inst) Args() (args []Value) {
	for _, w := range in.Words {
		if w.Role == Operand {
			args = append(args, w.Value)
		}
	}
	return args
}

// place returns the index in Words of operand i.
func (in *Inst) place(i int) int {
	return slices.IndexFunc(in.Words, func(w Word) bool {
		if w.Role == Operand {
			i--
		}
		return i < 0
	})
}

// IsFixed reports whether operand i has to stay as it is.
func (in *Inst) IsFixed(i int) bool {
	w := in.Words[in.place(i)]
	return w.Fixed || !w.Type.Known()
}

// WithArg returns the instruction with another value of the same type as operand i.
func (in *Inst) WithArg(i int, v Value) *Inst {
	c := *in
	c.Words = slices.Clone(in.Words)
	c.Words[in.place(i)].Text = v.Text
	return &c
}

// WithTypedArg returns the instruction with a value of any type as operand i, whose type must stand just before it.
func (in *Inst) WithTypedArg(i int, v Value) *Inst {
	c, at := in.WithArg(i, v), in.place(i)
	c.Words[at].Type, c.Words[at-1].Value = v.Type, Value{v.Type.Text, v.Type}
	return c
}

// NamesANode reports whether an option is metadata that is not written in place.
func NamesANode(option string) bool {
	return strings.Contains(option, "!") && !strings.Contains(option, "!{")
}

// Map returns the instruction with each word changed, or itself if that changes none.
func (in *Inst) Map(change func(Word) Word) *Inst {
	c := in
	for i, w := range in.Words {
		if changed := change(w); changed != w {
			if c == in {
				c = new(*in)
				c.Words = slices.Clone(in.Words)
			}
			c.Words[i] = changed
		}
	}
	return c
}

// Without returns the instruction less the options that drop chooses, or itself if it chooses none.
func (in *Inst) Without(drop func(option string) bool) *Inst {
	dropped := func(w Word) bool { return w.Role == Option && drop(w.Text) }
	if !slices.ContainsFunc(in.Words, dropped) {
		return in
	}
	c := *in
	c.Words = slices.DeleteFunc(slices.Clone(in.Words), dropped)
	return &c
}

func (in *Inst) String() string {
	if in.Name == "" {
		return Spell(in.Words)
	}
	return in.Name + " = " + Spell(in.Words)
}

// Spell joins words.
func Spell(words []Word) string {
	var text strings.Builder
	for i, w := range words {
		if i > 0 && !w.Tight {
			text.WriteByte(' ')
		}
		text.WriteString(w.Text)
	}
	return text.String()
}
