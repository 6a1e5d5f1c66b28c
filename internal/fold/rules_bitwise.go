package fold

import "github.com/difftest/difftest/internal/prog"

// An operation computes a result of that width. Bits above the width are ignored.
type operation func(a, b uint64, width int) uint64

func constantRules() []rule {
	return []rule{
		constantRule("and", func(a, b uint64, _ int) uint64 { return a & b }),
		constantRule("or", func(a, b uint64, _ int) uint64 { return a | b }),
		constantRule("xor", func(a, b uint64, _ int) uint64 { return a ^ b }),
		constantRule("not", func(a, _ uint64, _ int) uint64 { return ^a }),
		constantRule("xnor", func(a, b uint64, _ int) uint64 { return ^(a ^ b) }),
		constantRule("nand", func(a, b uint64, _ int) uint64 { return ^(a & b) }),
		constantRule("nor", func(a, b uint64, _ int) uint64 { return ^(a | b) }),
		constantRule("andn2", func(a, b uint64, _ int) uint64 { return a &^ b }),
		constantRule("orn2", func(a, b uint64, _ int) uint64 { return a | ^b }),
		constantRule("shl", func(a, b uint64, width int) uint64 { return a << (b % uint64(width)) }),
		constantRule("lshr", func(a, b uint64, width int) uint64 { return a >> (b % uint64(width)) }),
		constantRule("ashr", func(a, b uint64, width int) uint64 {
			return uint64(int64(signExtend(a, width)) >> (b % uint64(width)))
		}),
	}
}

// Stand-ins for the operands and results of a law.
const (
	allZeros uint64 = 0
	allOnes         = ^allZeros
)

func identityRules() []rule {
	shift := []law{{1, isMultipleOfWidth, copyOf(0)}, {0, equals(allZeros), moveOf(allZeros)}}
	// With src0 = 0 these three leave only src2.
	addend := law{0, equals(allZeros), copyOf(2)}
	return []rule{
		identityRule("and", law{either, equals(allZeros), moveOf(allZeros)}, law{either, equals(allOnes), copyOther}),
		identityRule("or", law{either, equals(allZeros), copyOther}, law{either, equals(allOnes), moveOf(allOnes)}),
		identityRule("xor", law{either, equals(allZeros), copyOther}),
		identityRule("xnor", law{either, equals(allOnes), copyOther}),
		identityRule("nand", law{either, equals(allZeros), moveOf(allOnes)}),
		identityRule("nor", law{either, equals(allOnes), moveOf(allZeros)}),
		identityRule("andn2",
			law{1, equals(allZeros), copyOther}, law{1, equals(allOnes), moveOf(allZeros)}, law{0, equals(allZeros), moveOf(allZeros)}),
		identityRule("orn2",
			law{1, equals(allOnes), copyOther}, law{1, equals(allZeros), moveOf(allOnes)}, law{0, equals(allOnes), moveOf(allOnes)}),
		identityRule("shl", shift...),
		identityRule("lshr", shift...),
		identityRule("ashr", shift...),
		identityRule("lshl_or", addend),
		identityRule("lshl_add", addend),
		identityRule("and_or", addend),
	}
}

// meaning picks the 32- and 64-bit ALU opcodes that have that meaning.
func meaning(name prog.Meaning) func(*prog.Info) bool {
	return func(info *prog.Info) bool {
		return info.Meaning == name && (info.Unit == prog.SALU || info.Unit == prog.VALU) && info.Results[0].Bits >= 32
	}
}

func (s *site) width() int { return int(s.info.Results[0].Bits) }

// position returns where operand i of the opcode's meaning stands among its sources.
func (s *site) position(i int) int {
	if s.info.Is(prog.Reversed) && i < 2 {
		return 1 - i
	}
	return i
}

func constantRule(name string, compute operation) rule {
	return rule{
		name: ruleName("constant", name), on: meaning(prog.Meaning(name)),
		guard:     []condition{sourcesAreConstant, unmodified, sccIsDead},
		rewrite:   evaluate(compute),
		instances: constantInstances,
	}
}

func sourcesAreConstant(s *site) bool {
	for i := range s.info.Sources {
		if !s.sources[i].known {
			return false
		}
	}
	return true
}

func evaluate(compute operation) func(*site) bool {
	return func(s *site) bool {
		return s.becomeConstant(compute(s.sources[s.position(0)].bits, s.sources[s.position(1)].bits, s.width()))
	}
}

// A law says what an instruction comes to when one operand is a certain constant.
type law struct {
	operand int // in the order of the meaning, or either
	is      func(value uint64, width int) bool
	gives   func(s *site, operand int) bool
}

const either = -1

func equals(pattern uint64) func(uint64, int) bool {
	return func(value uint64, width int) bool { return value == pattern&ones(width) }
}

func isMultipleOfWidth(value uint64, width int) bool { return value%uint64(width) == 0 }

func moveOf(pattern uint64) func(*site, int) bool {
	return func(s *site, _ int) bool { return s.becomeConstant(pattern) }
}

func copyOf(operand int) func(*site, int) bool {
	return func(s *site, _ int) bool { return s.becomeSource(s.position(operand)) }
}

func copyOther(s *site, operand int) bool { return s.becomeSource(s.position(1 - operand)) }

func identityRule(name string, laws ...law) rule {
	return rule{
		name: ruleName("identity", name), on: meaning(prog.Meaning(name)),
		guard:     []condition{unmodified, sccIsDead},
		rewrite:   obey(laws...),
		instances: identityInstances,
	}
}

func obey(laws ...law) func(*site) bool {
	return func(s *site) bool {
		for operand := range 2 {
			value := s.sources[s.position(operand)]
			if !value.known {
				continue
			}
			for _, l := range laws {
				if (l.operand == operand || l.operand == either) && l.is(value.bits, s.width()) && l.gives(s, operand) {
					return true
				}
			}
		}
		return false
	}
}

func constantInstances(su *suite, r *rule) {
	for form := range su.forms(r.on) {
		for range 48 {
			d := su.newMIR(form)
			var args []prog.Operand
			for i := range form.info.Sources {
				args = append(args, d.constantFor(form, i, su.bits()))
			}
			su.add(d.finish(form, args...))
		}
	}
}

func identityInstances(su *suite, r *rule) {
	for form := range su.forms(r.on) {
		for i := range form.info.Sources {
			// The laws' constants, and values that are one of them only in part.
			for _, value := range []uint64{allZeros, allOnes, 1, 16, 32, 64, 1 << 31, 1 << 32, ones(32), ^ones(16)} {
				for range 3 {
					d := su.newMIR(form)
					args := make([]prog.Operand, i+1)
					args[i] = d.constantFor(form, i, value)
					su.add(d.finish(form, args...))
				}
			}
		}
	}
}
