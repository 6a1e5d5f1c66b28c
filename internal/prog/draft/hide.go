package draft

import (
	"slices"

	"github.com/difftest/difftest/internal/prog/module"
)

// Hide passes a value through a volatile slot of the stack just before an instruction of f, and returns what comes out.
// That means the same, but a compiler knows nothing about it.
func (m *Module) Hide(f *Func, before *Inst, v Value) Value {
	if t := v.Type; t.Known() && t.Kind == module.Int && t.Bits > 32 && t.Bits%32 != 0 { // GlobalISel hangs on such a slot.
		wide := TypeOf(m.Types.Int(module.AlignUp(t.Bits, 32)))
		return m.convert(f, before, m.Hide(f, before, m.convert(f, before, v, wide)), t)
	}
	slot := m.newSlot(f, v.Type)
	f.InsertBefore(before, storeVolatile(v, slot))
	hidden := Value{f.NewName(), v.Type}
	f.InsertBefore(before, loadVolatile(hidden, slot))
	return hidden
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
		slot := m.newSlot(f, in.Type)
		for k, source := range in.Labels() {
			f.InsertBefore(f.Block(source).Last(), storeVolatile(in.Args()[k], slot))
		}
		f.InsertBefore(f.After(in), loadVolatile(in.Result(), slot))
		f.Delete(in)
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

// convert returns the low bits of a number as another type.
func (m *Module) convert(f *Func, before *Inst, v Value, to Type) Value {
	cast := func(opcode string, t Type) {
		if v.Type != t {
			result := Value{f.NewName(), t}
			f.InsertBefore(before, newInst(result, opcode, v.Type, v, "to", t))
			v = result
		}
	}
	if v.Type == to {
		return v
	}
	bits := func(t Type) int { return t.Lanes() * t.Scalar().Bits }
	cast("bitcast", TypeOf(m.Types.Int(bits(v.Type))))
	cast(map[bool]string{false: "trunc", true: "zext"}[bits(v.Type) < bits(to)], TypeOf(m.Types.Int(bits(to))))
	cast("bitcast", to)
	return v
}
