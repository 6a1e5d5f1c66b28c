package edge

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// Aim says what an integer operand stands for, and so which values matter.
type Aim uint8

// The aims.
const (
	Plain     Aim = iota
	Logic         // an operand of and, or and the like
	Position      // a shift count, or the offset or width of a field
	Field         // a scalar bit-field's offset and width in one word
	Exponent      // of ldexp
	ClassSet      // of a class test
	Selector      // of a byte permutation
	Lane          // a lane's number or address
	Comparand     // what a value is tested against
)

// aims gives the aims of the sources by the opcode's meaning. Others are Plain.
var aims = map[prog.Meaning][3]Aim{
	"and": {Logic, Logic}, "or": {Logic, Logic}, "ir.or": {Logic, Logic}, "xor": {Logic, Logic},
	"xnor": {Logic, Logic}, "nand": {Logic, Logic}, "nor": {Logic, Logic}, "andn2": {Logic, Logic}, "orn2": {Logic, Logic},
	"and_or": {Logic, Logic}, "lshl_or": {Logic, Position}, "lshl_add": {Logic, Position}, "add_lshl": {2: Position},
	"shl": {1: Position}, "lshr": {1: Position}, "ashr": {1: Position},
	"ir.shl": {1: Position}, "ir.lshr": {1: Position}, "ir.ashr": {1: Position},
	"bfe": {1: Position, 2: Position}, "ubfe": {1: Position, 2: Position}, "bfm": {Position, Position}, "s_bfe": {1: Field},
	"alignbit": {2: Position}, "alignbyte": {2: Position}, "ir.fshl": {2: Position}, "ir.fshr": {2: Position},
	"bitset0": {Position}, "bitset1": {Position}, "bitcmp0": {1: Position}, "bitcmp1": {1: Position},
	"ldexp": {1: Exponent}, "trig_preop": {1: Position}, "class": {1: ClassSet}, "perm": {2: Selector},
	"readlane": {1: Lane}, "writelane": {1: Lane}, "bpermute": {Lane},
	"wave_cmp": {1: Comparand}, "ir.icmp": {1: Comparand}, "mbcnt_lo": {Logic, Comparand}, "mbcnt_hi": {Logic, Comparand},
}

var aimsByOp = func() [][3]Aim {
	byOp := make([][3]Aim, prog.OpCount())
	for info := range prog.Ops() {
		a := aims[info.Meaning]
		if info.Is(prog.Reversed) {
			a[0], a[1] = a[1], a[0]
		}
		byOp[info.Op] = a
	}
	return byOp
}()

// AimOf returns the aim of source i of an opcode.
func AimOf(op prog.Op, i int) Aim {
	if i > 2 {
		return Plain
	}
	return aimsByOp[op][i]
}

// Draw returns an integer of that width. about is the width of the value that it acts on.
func (a Aim) Draw(d choice.Dice, width, about int) uint64 {
	if a == Plain || width < 8 || d.OneIn(12) {
		return Int(d, width)
	}
	var k uint64
	switch a {
	case Logic:
		k = choice.Of(d, 0, 0, ^uint64(0), Int(d, width), Int(d, width))
	case Position:
		k = position(d, about)
	case Field:
		k = position(d, about)<<16 | position(d, about)
	case Exponent:
		k = exponent(d, max(about, 16), width)
	case ClassSet:
		k = Classes(d)
	case Selector:
		for range 4 {
			k = k<<8 | uint64(choice.Of(d, d.Below(8), d.Below(14), d.Below(14), d.Below(256)))
		}
	case Lane:
		k = uint64(choice.Of(d, 0, 1, 31, 32, 63, 64, d.Below(64), 4*d.Below(80)))
	default:
		k = choice.Of(d, 0, 0, 0, 1, ^uint64(0), uint64(d.Below(66)), Int(d, width))
	}
	return k & Mask(width)
}

func position(d choice.Dice, width int) uint64 {
	return uint64(choice.Of(d, 0, 8, 16, 24, width-1, width, d.Below(width), d.Below(width), d.Below(width), d.Below(width), width+d.Below(width)))
}

// Memory holds the constants of one case, since folds fire where they meet again.
type Memory struct {
	seen [8]struct {
		k     uint64
		width int
	}
	count int
}

// Forget starts a new case.
func (m *Memory) Forget() { m.count = 0 }

// Or returns k or, now and then, an earlier constant of that width or a relative of one.
func (m *Memory) Or(d choice.Dice, k uint64, width int) uint64 {
	if m.count > 0 && d.OneIn(6) {
		if old := m.seen[d.Below(min(m.count, len(m.seen)))]; old.width == width {
			k = choice.Of(d, old.k, old.k, old.k, old.k, old.k^1<<(width-1), -old.k, ^old.k, old.k+1) & Mask(width)
		}
	}
	slot := &m.seen[m.count%len(m.seen)]
	slot.k, slot.width = k, width
	m.count++
	return k
}
