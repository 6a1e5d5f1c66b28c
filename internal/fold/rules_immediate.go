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
		immediateRule("immediate-32-bit", isWord, wholeRegister),
		immediateRule("immediate-subregister", isWord, subregister),
		immediateRule("immediate-16-bit", isHalfWord, lowHalf),
		immediateRule("immediate-64-bit", func(slot prog.Slot) bool { return slot.Bits == 64 }),
		immediateRule("immediate-packed", func(slot prog.Slot) bool { return slot.Packed }),
		immediateRule("immediate-high-half", isHalfWord, highHalf),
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
		guard:        slices.Concat([]condition{func(s *site) bool { return takes(s.slot()) }}, guard, []condition{notSDWA, notPlaceholder}),
		rewrite:      func(s *site) bool { return s.inline(s.selectedValue()) },
		instances:    immediateInstances(takes),
	}
}

func subregister(s *site) bool   { return s.in.Args[s.arg].Sub.Count != 0 }
func wholeRegister(s *site) bool { return !subregister(s) }

// highHalf holds if op_sel picks the high half of a source that is not packed.
func highHalf(s *site) bool {
	return s.info.Unit != prog.Packed && s.in.Args[s.arg].Mods&prog.OpSel != 0
}
func lowHalf(s *site) bool { return !highHalf(s) }

// notSDWA is needed because an SDWA form takes only registers.
func notSDWA(s *site) bool { return s.in.Enc != prog.SDWA }

// notPlaceholder spares a soffset that frame lowering may replace.
func notPlaceholder(s *site) bool {
	return !isScratchAccess(s.info) || s.scratchOperand(scratchAddress).Kind != prog.Frame && !s.soffsetIsStackPointer()
}

func secondOfE32(s *site) bool { return s.arg == 1 && s.in.Enc == prog.E32 }

// selectedValue returns the part of the constant that the instruction reads.
func (s *site) selectedValue() uint64 {
	if highHalf(s) {
		return s.sources[s.arg].bits >> 16
	}
	return s.sources[s.arg].bits
}

// inline makes the source an immediate. The subregister index and op_sel
// go with the register; abs, neg and a packed opcode's choice of halves stay.
func (s *site) inline(value uint64) bool {
	k, ok := immediateFor(s.f, s.info, s.arg, value)
	if !ok {
		return false
	}
	k.Mods = s.in.Args[s.arg].Mods
	if highHalf(s) {
		k.Mods &^= prog.OpSel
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
				if !takes(slot) || form.enc == prog.SDWA {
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
