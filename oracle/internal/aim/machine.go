package aim

import (
	"math"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/enclose"
)

// AimAt adds the constants of machine code to what values are drawn from. It returns the types that the code computes in.
func (l *Launches) AimAt(objects ...*code.Object) []*module.Type {
	types, v := module.NewTypes(), l.values
	used := []*module.Type{types.Int(32)}
	for _, o := range objects {
		for i := range o.Insts {
			for _, alu := range o.Insts[i].ALU {
				for k, slot := range alu.Info().Sources {
					t := typeOf(slot, types)
					if !slices.Contains(used, t) {
						used = append(used, t)
					}
					if arg := alu.Args[k]; arg.Kind == prog.Imm {
						v.note(&module.Value{Kind: module.Number, Type: t, Words: []uint64{arg.Imm & (^uint64(0) >> (64 - t.Bits))}})
						v.noteAsFloat(arg.Imm, types.Float(module.Float))
					} else {
						v.note(&module.Value{Type: t})
					}
				}
			}
		}
	}
	return used
}

// noteAsFloat is for a constant that is only moved, and may be read as a float later.
func (v *Values) noteAsFloat(k uint64, t *module.Type) {
	if x := enclose.FormatOf(t).Value(k & math.MaxUint32); math.Abs(x) > 1e-30 && len(v.floats) < maxProgramConstants && !slices.Contains(v.floats, x) {
		v.floats = append(v.floats, x)
	}
}

func typeOf(slot prog.Slot, types module.Types) *module.Type {
	switch {
	case slot.IsFloat():
		return types.Float(map[uint8]module.Kind{16: module.Half, 32: module.Float, 64: module.Double}[slot.Bits])
	case slot.Bits == 16 || slot.Bits == 64:
		return types.Int(int(slot.Bits))
	}
	return types.Int(32)
}

// Values returns what the last input was drawn from, for the rest of that input.
func (l *Launches) Values() *Values { return l.values }
