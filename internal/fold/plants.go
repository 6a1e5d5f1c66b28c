package fold

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// A plant is a deliberate fault, there to measure whether the harness finds it.
// It changes one rule, or a family whose names start with rules and a dash.
type plant struct {
	name, rules string
	spoil       func(*rule)
}

const everyRule = ""

func allPlants() []plant {
	return slices.Concat(intrinsicPlants(), bitwisePlants(), operandPlants(), omodPlants())
}

// Plants returns the names of the faults that New can plant.
func Plants() []string {
	var names []string
	for _, p := range allPlants() {
		names = append(names, p.name)
	}
	return names
}

func plantFault(name string, rules []rule) error {
	if name == "" {
		return nil
	}
	plants := allPlants()
	i := slices.IndexFunc(plants, func(p plant) bool { return p.name == name })
	if i < 0 {
		return fmt.Errorf("unknown plant %q; -plant list prints the names", name)
	}
	for j := range rules {
		if plants[i].rules == everyRule || strings.HasPrefix(rules[j].name+"-", plants[i].rules+"-") {
			plants[i].spoil(&rules[j])
		}
	}
	return nil
}

// mistake puts wrong in the place of right, a top-level function in the guard.
func mistake(right, wrong condition) func(*rule) {
	return func(r *rule) {
		for i, c := range r.guard {
			if reflect.ValueOf(c).Pointer() == reflect.ValueOf(right).Pointer() {
				r.guard[i] = wrong
			}
		}
	}
}

func waive(c condition) func(*rule) { return mistake(c, func(*site) bool { return true }) }

func rewriteAs(wrong func(*site) bool) func(*rule) { return func(r *rule) { r.rewrite = wrong } }

// afterwards runs spoil when the rule has fired. It gets the source as it was.
func afterwards(spoil func(s *site, old prog.Operand)) func(*rule) {
	return func(r *rule) {
		right := r.rewrite
		r.rewrite = func(s *site) bool {
			var old prog.Operand
			if r.eachConstant {
				old = s.in.Args[s.arg]
			}
			if !right(s) {
				return false
			}
			spoil(s, old)
			return true
		}
	}
}

func intrinsicPlants() []plant {
	return []plant{
		{"exp-reversed-enable-bits", "exp-disabled", rewriteAs(dropDisabled(func(source int) uint64 { return 0b1000 >> source }))},
		{"exp-compr-one-enable-bit", "exp-compr", rewriteAs(dropDisabled(func(source int) uint64 { return 1 << source }))},
		{"ldexp-zero-loses-sign", "ldexp-zero-source", rewriteAs(eachElement(func(*site, int) uint64 { return 0 }))},
		{"ldexp-infinity-to-nan", "ldexp-infinite", rewriteAs(eachElement(func(s *site, _ int) uint64 { return s.format().quietNaN() }))},
		{"ldexp-nan-to-infinity", "ldexp-nan", rewriteAs(eachElement(func(s *site, i int) uint64 {
			return s.element(0, i).Imm &^ (s.format().minNormal() - 1)
		}))},
		{"ldexp-short-exponent", "ldexp-constant", rewriteAs(eachElement(func(s *site, i int) uint64 {
			return s.format().ldexp(s.element(0, i).Imm, int64(int16(s.exponent(i))), s.formatMode())
		}))},
		{"ldexp-always-flushes", "ldexp-constant", rewriteAs(eachElement(func(s *site, i int) uint64 {
			return s.scaled(i, prog.FormatMode{Input: prog.Flush, Output: prog.Flush})
		}))},
		{"ldexp-one-is-zero", "ldexp-zero-exponent", mistake(exponentIsZero, func(s *site) bool {
			return s.everyElement(1, func(o *prog.Operand) bool { return o.Kind == prog.Imm && o.Imm <= 1 })
		})},
	}
}

func bitwisePlants() []plant {
	return []plant{
		// LLVM 11 to 17 have this one.
		{"live-scc", everyRule, waive(sccIsDead)},
		{"andn2-swapped", "constant-andn2", rewriteAs(evaluate(func(a, b uint64, _ int) uint64 { return b &^ a }))},
		{"nand-as-nor", "constant-nand", rewriteAs(evaluate(func(a, b uint64, _ int) uint64 { return ^(a | b) }))},
		{"shift-amount-unmasked", "constant-shl", rewriteAs(evaluate(func(a, b uint64, _ int) uint64 { return a << b }))},
		{"ashr-as-lshr", "constant-ashr", rewriteAs(evaluate(func(a, b uint64, width int) uint64 { return a >> (b % uint64(width)) }))},
		{"or-ones-is-copy", "identity-or", rewriteAs(obey(law{either, equals(allOnes), copyOther}))},
		{"shift-commutes", "identity-shl", rewriteAs(obey(law{either, equals(allZeros), copyOther}))},
		{"lshl-add-keeps-src1", "identity-lshl-add", rewriteAs(obey(law{0, equals(allZeros), copyOf(1)}))},
		{"ignored-modifiers", everyRule, waive(unmodified)},
	}
}

func operandPlants() []plant {
	return []plant{
		{"kept-subregister", "immediate-subregister", afterwards(func(s *site, old prog.Operand) { s.in.Args[s.arg].Sub = old.Sub })},
		{"wrong-subregister", "immediate-subregister", rewriteAs(func(s *site) bool {
			first := s.contents.whole(&s.in.Args[s.arg])[0]
			return first.kind == prog.Imm && s.inline(uint64(first.bits))
		})},
		{"lost-modifiers", "immediate-32-bit", afterwards(func(s *site, _ prog.Operand) { s.in.Args[s.arg].Mods = 0 })},
		{"ignored-op-sel", "immediate-high-half", rewriteAs(func(s *site) bool { return s.inline(s.sources[s.arg].bits) })},
		{"truncated-64-bit", "immediate-64-bit", rewriteAs(func(s *site) bool { return s.inline(s.sources[s.arg].bits & ones(32)) })},
		{"packed-low-half", "immediate-packed", rewriteAs(func(s *site) bool { return s.inline(signExtend(s.sources[s.arg].bits, 16)) })},
		{"no-literal-limit", "immediate-32-bit", rewriteAs(func(s *site) bool {
			s.in.Args[s.arg] = prog.Operand{Kind: prog.Imm, Imm: s.sources[s.arg].bits, Mods: s.in.Args[s.arg].Mods}
			return true
		})},
		{"lost-soffset", "scratch", waive(soffsetAddsNothing)},
		{"dead-physical-move", "dead-move", func(r *rule) {
			r.guard = []condition{func(s *site) bool { return s.in.Defs[0].Kind == prog.Physical || resultIsUnread(s) }}
		}},
	}
}

func omodPlants() []plant {
	return []plant{
		{"omod-input-denormals", "omod", mistake(outputIsFlushed, func(s *site) bool { return s.f.Mode.For(s.width()).Input == prog.Flush })},
		{"omod-in-ieee-mode", "omod", waive(ieeeIsOff)},
		{"omod-without-nsz", "omod", waive(ignoresSignOfZero)},
		{"omod-into-min-max", "omod", waive(producerFlushes)},
		{"omod-over-clamp-or-omod", "omod", waive(producerIsUnmodified)},
		{"omod-wrong-type", "omod", waive(producerHasSameType)},
		{"omod-always-doubles", "omod-mul", rewriteAs(func(s *site) bool { return s.scaleProducer(prog.Mul2) })},
	}
}
