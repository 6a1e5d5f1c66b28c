package rewrite

import (
	"slices"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
)

// appendOperands adds each fact about a source twice: as "arg=FACT", and with its position, as "arg0=FACT".
func (r *Rewrite) appendOperands(facts factList, i int) factList {
	in := &r.before.Insts[i]
	for j := range in.Args {
		position := "arg" + strconv.Itoa(j) + "="
		for _, fact := range r.operandFacts(i, j) {
			facts = append(facts, "arg="+fact, position+fact)
		}
	}
	facts.add(len(in.Args) > 0 && !slices.ContainsFunc(in.Args, prog.Operand.IsReg), "constant")
	return facts
}

func (r *Rewrite) operandFacts(i, j int) factList {
	f, in := r.before, &r.before.Insts[i]
	o, slot := in.Args[j], slotAt(in.Info().Sources, j)
	facts := slices.Concat(typeNames(o, slot), registerFacts(f, o))
	var plain prog.Mods
	if in.Info().Unit == prog.Packed {
		plain = prog.OpSelHi
	}
	facts.add(o.Mods != plain, "mods")
	facts.add(o.Sel != prog.Dword, "sel")
	facts.add(o.Kind == prog.Frame, "frame")
	facts.add(o.Marks&prog.MarkUndef != 0, "undef")
	facts.add(o.Marks&prog.MarkKilled != 0, "killed")
	facts.add(o.IsReg() && slices.ContainsFunc(in.Args[:j], func(other prog.Operand) bool { return sameRegister(o, other) }), "repeated")
	if f.Lang == prog.IR {
		facts.add(slot.Number == prog.TypeU && o.Type.Elem.IsInt() && o.Type.Elem.Bits() > 32, "wide")
		facts.add(slot.Number == prog.TypeU && o.Type.Elem.IsInt() && o.Type.Elem.Bits() < 32, "narrow")
		scalars := []prog.Operand{o}
		if o.Kind == prog.Aggregate {
			scalars = f.Elements(o)
		}
		for _, s := range scalars {
			facts.add(s.Kind == prog.Undef, "undef")
			facts.add(s.Kind == prog.Poison, "poison")
			if s.Kind == prog.Imm {
				facts = appendConstant(facts, s.Imm, s.Type.Elem.Bits(), s.Type.Elem.IsFloat())
			}
		}
		return facts
	}
	origin, at := r.origin(i, o)
	switch {
	case origin.Kind == prog.Imm:
		if slot.Bits == 0 { // a copy
			slot = prog.Slot{Bits: uint8(32 * min(max(f.Dwords(o), 1), 2))}
		}
		facts = appendConstant(facts, origin.Imm, max(int(slot.Bits), 32), false)
		facts.add(!slot.IsInline(int64(origin.Imm), f.Release), "literal")
	case origin.Kind == prog.Frame:
		facts = append(facts, "frame")
	case at >= 0:
		source := r.before.Insts[at].Info()
		given := slotAt(source.Results, 0)
		facts.add(source.Meaning == prog.MeansImplicitDef, "undef")
		facts.add(given.Bits != 0 && slot.IsFloat() && (!given.IsFloat() || given.Bits != slot.Bits || given.Packed != slot.Packed), "retyped")
	}
	return facts
}

// origin follows a MIR source of instruction i back through moves. It returns what they moved, and the instruction that
// made it, or -1.
func (r *Rewrite) origin(i int, o prog.Operand) (prog.Operand, int) {
	for o.IsReg() {
		whole := o
		whole.Sub = prog.SubReg{}
		sources := r.sources(i)
		at := slices.IndexFunc(sources, func(k int) bool { return sameRegister(r.before.Insts[k].Defs[0], whole) })
		if at < 0 {
			break
		}
		i = sources[at]
		in := &r.before.Insts[i]
		if !carries(in) || len(in.Args) == 0 {
			return o, i
		}
		part := slices.IndexFunc(in.Args, func(arg prog.Operand) bool { return arg.Place == o.Sub })
		o = in.Args[max(part, 0)]
	}
	return o, -1
}

func sameRegister(a, b prog.Operand) bool {
	return a.Kind == b.Kind && a.ID == b.ID && a.Reg == b.Reg && a.Sub == b.Sub
}

func slotAt(slots []prog.Slot, n int) prog.Slot {
	if n < len(slots) {
		return slots[n]
	}
	return prog.Slot{}
}

// registerFacts says what kind of register a MIR operand is.
func registerFacts(f *prog.Func, o prog.Operand) factList {
	var facts factList
	if f.Lang == prog.IR || !o.IsReg() {
		return nil
	}
	facts.add(o.Sub.Count != 0, "subreg")
	facts.add(o.Sub.First != 0, "high")
	facts.add(f.IsHalf(o), "half")
	facts.add(f.MayBeAGPR(o), "agpr")
	facts.add(f.IsVector(o), "vgpr")
	facts.add(!f.IsVector(o), "sgpr")
	facts.add(f.Dwords(o) > 1, "tuple")
	if o.Kind == prog.Physical {
		facts.add(o.Reg.IsVector() || o.Reg.First < prog.SGPRs, "physical")
		facts.add(o.Reg.Overlaps(prog.Reg{First: prog.UnitVCC, Count: 2}), "vcc")
		facts.add(o.Reg.First == prog.UnitM0, "m0")
		facts.add(o.Reg.IsExec(), "exec")
	}
	return facts
}

// typeNames are such as "f32" and "float", "i16" and "signed", or "vector". A machine operand's type is its slot's.
func typeNames(o prog.Operand, slot prog.Slot) factList {
	bits, float, vector := int(slot.Bits), slot.IsFloat(), slot.Packed
	if !o.Type.IsVoid() {
		bits, float, vector = o.Type.Elem.Bits(), o.Type.Elem.IsFloat(), o.Type.Lanes != 0
	}
	var names factList
	names.add(float, "f"+strconv.Itoa(bits))
	names.add(float, "float")
	names.add(!float && bits != 0, "i"+strconv.Itoa(bits))
	names.add(slot.Number == prog.Signed, "signed")
	names.add(vector, "vector")
	return names
}

// appendConstant adds the class of a float, or the value of an integer.
func appendConstant(facts factList, value uint64, bits int, float bool) factList {
	signed := int64(value) << (64 - bits) >> (64 - bits)
	facts = append(facts, "const")
	facts.add(signed < 0, "negative")
	if !float {
		facts.add(signed != int64(int32(signed)), "past-i32")
		facts.add(bits > 2 && signed>>(bits-2) != signed>>63, "huge")
		return append(facts, strconv.FormatInt(signed, 10))
	}
	smallestNormal := uint64(1) << [...]int{10, 23, 52}[bits/32]
	sign := uint64(1) << (bits - 1)
	magnitude, infinity := value&^sign, sign-smallestNormal
	facts.add(magnitude == 0, "zero")
	facts.add(magnitude != 0 && magnitude < smallestNormal, "denormal")
	facts.add(magnitude == smallestNormal, "least-normal")
	facts.add(magnitude >= infinity-2*smallestNormal && magnitude < infinity, "huge")
	facts.add(magnitude == infinity, "inf")
	facts.add(magnitude > infinity, "nan")
	facts.add(magnitude > infinity && magnitude&(smallestNormal>>1) == 0, "snan")
	return facts
}
