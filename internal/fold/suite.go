package fold

import (
	"hash/fnv"
	"iter"
	"math/rand/v2"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
)

// Instances returns the functions on which the named rule is proved. They are
// the same on every call. Some are near misses, which the rule should leave
// alone. complete says that they leave out no opcode, type, mode or constant.
func Instances(name string) (funcs []*prog.Func, complete bool) {
	for _, r := range allRules() {
		if r.name == name {
			seed := fnv.New64a()
			seed.Write([]byte(name))
			su := &suite{random: rand.New(rand.NewPCG(seed.Sum64(), 0))}
			r.instances(su, &r)
			return su.funcs, r.complete
		}
	}
	return nil, false
}

// suite collects the instances of one rule.
type suite struct {
	random *rand.Rand
	funcs  []*prog.Func
}

// add keeps f if it is valid. Drafts are free to ignore the limits of an encoding.
func (su *suite) add(f *prog.Func) {
	if verify.Func(f) == nil {
		su.funcs = append(su.funcs, f)
	}
}

func (su *suite) coin() bool { return su.random.IntN(2) == 0 }

func pick[T any](su *suite, list []T) T { return list[su.random.IntN(len(list))] }

// form is one encoding of a MIR opcode.
type form struct {
	info *prog.Info
	enc  prog.Enc
}

// forms yields every encoding of the opcodes that are picked.
func (su *suite) forms(picked func(*prog.Info) bool) iter.Seq[form] {
	return func(yield func(form) bool) {
		for _, info := range rows(picked) {
			for _, enc := range []prog.Enc{0, prog.E32, prog.E64, prog.SDWA} {
				if (enc == 0 && info.Encs == 0 || info.Encs&enc != 0) && !yield(form{info, enc}) {
					return
				}
			}
		}
	}
}

// bits returns an edge value or a random one.
func (su *suite) bits() uint64 {
	if su.random.IntN(4) == 0 {
		return su.random.Uint64()
	}
	return pick(su, []uint64{
		0, 1, 31, 32, 36, 63, 64, 65, 0xffff, 0x3f800000, ones(31), 1 << 31, ones(32), 1 << 32, 0x3ff << 52, 1 << 63,
		^ones(4), ^ones(4) - 1, ^ones(31), allOnes,
	})
}

// operandValues returns constants for an operand: inline ones, the literals
// that are easily taken for them, and others.
func (su *suite) operandValues(slot prog.Slot) []uint64 {
	inlineFloats := prog.InlineFloats(int(slot.Bits))
	integer, float := uint64(su.random.Int64N(81)-16), pick(su, inlineFloats[:])
	values := []uint64{integer, float, su.bits()}
	switch {
	case slot.Packed:
		values = append(values, integer&0xffff, integer<<16, float<<16|float, float<<16, su.bits(), 0xffff, 0x10001)
	case slot.Bits == 64:
		values = append(values, integer&ones(32), float>>32, su.random.Uint64()<<32, signExtend(su.random.Uint64(), 32))
	case slot.Bits == 16:
		values = append(values, integer<<16|su.random.Uint64()&0xffff)
	}
	return values
}

// modes returns every mode, with IEEE on and off, in which the format of that
// width treats its input and output denormals in one of the given ways.
func modes(width int, ways ...prog.Denormal) []prog.Mode {
	var all []prog.Mode
	for _, ieee := range []bool{true, false} {
		for _, input := range ways {
			for _, output := range ways {
				all = append(all, withDenormals(prog.Mode{IEEE: ieee, DX10Clamp: true}, width, input, output))
			}
		}
	}
	return all
}

// withDenormals sets the mode of one format. The other formats get the opposite,
// so that a rule which asks about the wrong one is wrong.
func withDenormals(mode prog.Mode, width int, input, output prog.Denormal) prog.Mode {
	opposite := [...]prog.Denormal{prog.Keep: prog.Flush, prog.Flush: prog.Keep, prog.Dynamic: prog.Keep}
	mode.F32, mode.F16F64 = prog.FormatMode{Input: input, Output: output}, prog.FormatMode{Input: opposite[input], Output: opposite[output]}
	if width != 32 {
		mode.F32, mode.F16F64 = mode.F16F64, mode.F32
	}
	return mode
}
