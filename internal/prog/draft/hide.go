package draft

import (
	"slices"

	"github.com/difftest/difftest/internal/prog/module"
)

// Hide passes a value through a volatile slot of the stack just before an instruction of f, and returns what comes out.
// That means the same, but a compiler knows nothing about it.
func (m *Module) Hide(f *Func, before *Inst, v Value) Value {
	if wide := m.padded(v.Type); wide != v.Type {
		return cast(f, before, "trunc", m.Hide(f, before, cast(f, before, "zext", v, wide)), v.Type)
	}
	slot := m.newSlot(f, v.Type)
	f.InsertBefore(before, storeVolatile(v, slot))
	hidden := Value{f.NewName(), v.Type}
	f.InsertBefore(before, loadVolatile(hidden, slot))
	return hidden
}

// padded returns the type in which a slot holds a value. GlobalISel hangs on slots of many integers of odd widths.
func (m *Module) padded(t Type) Type {
	if !t.Known() || t.Scalar().Kind != module.Int {
		return t
	}
	bits := t.Scalar().Bits
	if bits&(bits-1) == 0 || bits < 32 && t.Kind != module.Vector {
		return t
	}
	wide := m.Types.Int(module.AlignUp(bits, 32))
	if t.Kind == module.Vector {
		wide = m.Types.Vector(t.Lanes(), wide)
	}
	if wide == t.Type {
		return t
	}
	return TypeOf(wide)
}

// cast inserts a conversion, unless the value has the type already.
func cast(f *Func, before *Inst, opcode string, v Value, to Type) Value {
	if v.Type == to {
		return v
	}
	result := Value{f.NewName(), to}
	f.InsertBefore(before, newInst(result, opcode, v.Type, v, "to", to))
	return result
}

func (m *Module) newSlot(f *Func, t Type) Value {
	slot := Value{f.NewName(), m.PointerTo(t, module.Private)}
	f.InsertBefore(f.Blocks[0].Insts[0], newInst(slot, "alloca", t, ",", "addrspace(5)"))
	return slot
}

func storeVolatile(v, to Value) *Inst {
	return newInst(Value{}, "store", option("volatile"), v.Type, v, ",", to.Type, to)
}

func loadVolatile(result, from Value) *Inst {
	return newInst(result, "load", option("volatile"), result.Type, ",", from.Type, from)
}

// HideArg hides operand i of an instruction, and reports whether it could.
func (m *Module) HideArg(f *Func, in *Inst, i int) bool {
	args := in.Args()
	if i >= len(args) || in.IsFixed(i) || in.IsPhi() {
		return false
	}
	f.Set(in, in.WithArg(i, m.Hide(f, in, args[i])))
	return true
}

// HideResult hides the result of an instruction from all its users, and reports whether it could.
func (m *Module) HideResult(f *Func, in *Inst) bool {
	if !in.HasResult() || !in.Type.Fits() {
		return false
	}
	renamed := *in
	renamed.Name = f.NewName()
	f.Set(in, &renamed)
	f.ReplaceUses(in.Name, m.Hide(f, f.After(in), renamed.Result()))
	return true
}

// TakeOut does away with an instruction as a compiler sees it, and keeps what feeds it. It reports whether it could, and
// whether the function still means the same.
func (m *Module) TakeOut(f *Func, in *Inst) (done, same bool) {
	b, i := f.Locate(in)
	switch {
	case i == len(b.Insts)-1:
		done = m.HideArg(f, in, 0)
		return done, done
	case in.IsPhi():
		wide := m.padded(in.Type)
		slot := m.newSlot(f, wide)
		for k, source := range in.Labels() {
			last := f.Block(source).Last()
			f.InsertBefore(last, storeVolatile(cast(f, last, "zext", in.Args()[k], wide), slot))
		}
		loaded, next := Value{f.NewName(), wide}, f.After(in)
		f.InsertBefore(next, loadVolatile(loaded, slot))
		f.Replace(in, cast(f, next, "trunc", loaded, in.Type))
		return true, true
	case in.Is("load") && !in.HasEffect():
		volatile := *in
		volatile.Words = slices.Insert(slices.Clone(in.Words), 1, Word{Value: Value{Text: "volatile"}, Role: Option})
		f.Set(in, &volatile)
		return true, true
	case in.Is("alloca") && (b != f.Blocks[0] || slices.ContainsFunc(in.Args(), Value.IsLocal)):
		f.Delete(in)
		if args := in.Args(); len(args) > 0 && args[0].IsLocal() { // With too few, the edit is undefined, and cures nothing.
			const plenty = 64
			in = in.WithArg(0, Number(args[0].Type, plenty))
		}
		f.InsertBefore(f.Blocks[0].Insts[0], in)
		return true, true
	case in.Name == "":
		f.Delete(in)
		return true, false
	case !in.Type.IsNumeric():
		done = m.HideResult(f, in)
		return done, done
	}
	// Its users get a sum of its operands, so that a wrong one still shows.
	var sum Value
	for _, arg := range in.Args() {
		if !arg.IsLocal() || !arg.Type.IsNumeric() {
			continue
		}
		if arg = m.convert(f, in, m.Hide(f, in, arg), in.Type); sum.Text != "" {
			add := Binary(f.NewName(), map[bool]string{false: "add", true: "fadd"}[in.Type.Scalar().IsFloat()], sum, arg)
			f.InsertBefore(in, add)
			arg = add.Result()
		}
		sum = arg
	}
	if sum.Text == "" {
		sum = One(in.Type)
	}
	f.Replace(in, m.Hide(f, in, sum))
	return true, false
}

// Drop does away with an instruction, and gives its users zero. One that ends a block gets zero for its first
// operand, and a store writes one byte of zero, so that the function keeps a result.
func (m *Module) Drop(f *Func, in *Inst) {
	switch b, i := f.Locate(in); {
	case i == len(b.Insts)-1:
		if args := in.Args(); len(args) > 0 {
			f.Set(in, in.WithArg(0, Zero(args[0].Type)))
		}
	case in.Is("store"):
		f.Set(in, in.WithTypedArg(0, Zero(TypeOf(m.Types.Int(8)))))
	case in.HasResult():
		f.Replace(in, Zero(in.Type))
	case in.Name == "":
		f.Delete(in)
	}
}

// convert returns the low bits of a number as another type.
func (m *Module) convert(f *Func, before *Inst, v Value, to Type) Value {
	if v.Type == to {
		return v
	}
	bits := func(t Type) int { return t.Lanes() * t.Scalar().Bits }
	v = cast(f, before, "bitcast", v, TypeOf(m.Types.Int(bits(v.Type))))
	v = cast(f, before, map[bool]string{false: "trunc", true: "zext"}[bits(v.Type) < bits(to)], v, TypeOf(m.Types.Int(bits(to))))
	return cast(f, before, "bitcast", v, to)
}
