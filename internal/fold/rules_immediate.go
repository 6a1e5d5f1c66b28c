package fold

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// Each of these rules puts a register's constant where the register stood. They
// differ in the kind of operand, and no operand fits two of them.
func immediateRules() []rule {
	return []rule{
		{
			name: "immediate-copy", on: named("COPY"),
			guard:     []condition{sourcesAreConstant},
			rewrite:   func(s *site) bool { return s.becomeConstant(s.sources[0].bits) },
			instances: copyInstances,
		},
		immediateRule("immediate-32-bit", isWord, wholeRegister, unselected),
		immediateRule("immediate-subregister", isWord, subregister, unselected),
		immediateRule("immediate-16-bit", isHalfWord, unselected),
		immediateRule("immediate-64-bit", func(slot prog.Slot) bool { return slot.Bits == 64 }),
		immediateRule("immediate-packed", func(slot prog.Slot) bool { return slot.Packed }),
		immediateRule("immediate-selected", func(slot prog.Slot) bool { return isWord(slot) || isHalfWord(slot) }, selected),
		{
			// The second source of an e32 form must be a VGPR. Floats stay put: their order picks the NaN.
			name: "immediate-commuted",
			on: func(info *prog.Info) bool {
				return info.Is(prog.Commutes) && info.Encs&prog.E32 != 0 && !info.Sources[0].IsFloat()
			},
			eachConstant: true,
			guard:        []condition{secondOfE32},
			rewrite:      commuteAndInline,
			instances:    immediateInstances(func(prog.Slot) bool { return true }),
		},
	}
}

func isWord(slot prog.Slot) bool     { return slot.Bits == 32 }
func isHalfWord(slot prog.Slot) bool { return slot.Bits == 16 && !slot.Packed }

func immediateRule(name string, kind func(prog.Slot) bool, guard ...condition) rule {
	takes := func(slot prog.Slot) bool {
		return kind(slot) && (slot.Role == prog.Any || slot.Role == prog.ScalarOnly)
	}
	return rule{
		name: name,
		on: func(info *prog.Info) bool {
			// What a constant means to a mixed-precision opcode is not documented.
			mixed := info.Unit == prog.Packed && !info.Sources[0].Packed
			return info.Lang() == prog.MIR && !mixed && slices.ContainsFunc(info.Sources, takes)
		},
		eachConstant: true,
		guard:        slices.Concat([]condition{func(s *site) bool { return takes(s.slot()) }}, guard, []condition{notPlaceholder}),
		rewrite:      func(s *site) bool { return s.inline(s.selectedValue()) },
		instances:    immediateInstances(takes),
	}
}

func subregister(s *site) bool   { return s.in.Args[s.arg].Sub.Count != 0 }
func wholeRegister(s *site) bool { return !subregister(s) }

// selected holds if SDWA or op_sel picks a part of the source.
func selected(s *site) bool {
	o := &s.in.Args[s.arg]
	return s.info.Unit != prog.Packed && (o.Sel != prog.Dword || o.Mods&prog.OpSel != 0)
}

func unselected(s *site) bool { return !selected(s) }

// notPlaceholder spares a soffset that frame lowering may replace.
func notPlaceholder(s *site) bool {
	return !isScratchAccess(s.info) || s.scratchOperand(scratchAddress).Kind != prog.Frame && !s.soffsetIsStackPointer()
}

func secondOfE32(s *site) bool { return s.arg == 1 && s.in.Enc == prog.E32 }

// selectedValue returns the part of the constant that the instruction reads.
func (s *site) selectedValue() uint64 {
	o, value := &s.in.Args[s.arg], s.sources[s.arg].bits
	if !selected(s) {
		return value
	}
	if o.Mods&prog.OpSel != 0 {
		return value >> 16
	}
	low, width := o.Sel.Field()
	if o.Mods&prog.Sext != 0 {
		return signExtend(value>>low, width)
	}
	return value >> low & ones(width)
}

// inline makes the source an immediate. The subregister index and the selection
// go with the register; abs, neg and a packed opcode's choice of halves stay.
func (s *site) inline(value uint64) bool {
	k, ok := immediateFor(s.f, s.info, s.arg, value)
	if !ok {
		return false
	}
	k.Mods = s.in.Args[s.arg].Mods
	if s.info.Unit != prog.Packed {
		k.Mods &^= prog.OpSel | prog.Sext
	}
	s.edit().Args[s.arg] = k
	return s.commit()
}

func commuteAndInline(s *site) bool {
	k, ok := immediateFor(s.f, s.info, 0, s.sources[1].bits)
	if !ok {
		return false
	}
	in := s.edit()
	in.Args[0], in.Args[1] = k, in.Args[0]
	return s.commit()
}

func immediateInstances(takes func(prog.Slot) bool) func(*suite, *rule) {
	return func(su *suite, r *rule) {
		for form := range su.forms(r.on) {
			for i, slot := range form.info.Sources {
				if !takes(slot) {
					continue
				}
				for _, value := range su.operandValues(slot) {
					d := su.newMIR(form)
					args := make([]prog.Operand, i+1)
					args[i] = d.constantFor(form, i, value)
					su.add(d.finish(form, args...))
				}
			}
		}
	}
}

func copyInstances(su *suite, _ *rule) {
	for range 400 {
		d := su.newMIR(form{info: opCopy.Info()})
		dwords, fromVector := 1+su.random.IntN(2), su.coin()
		source := d.constant(fromVector, dwords, su.bits())
		d.perhapsChangeExec()
		su.add(d.end(d.copy(source, fromVector || su.coin())))
	}
}
