package reduce

import (
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// substitutions try simpler constants and plainer opcodes.
func substitutions(b *base) []edit {
	var edits []edit
	for _, i := range b.places() {
		if plain := plainOpcode(b.Insts[i].Info()); plain != 0 {
			edits = append(edits, edit{site{"opcode", i, 0}, func(d *draft) { d.Insts[i].Op = plain }})
		}
		for j := range b.Insts[i].Args {
			edits = append(edits, simplerSources(b, i, j)...)
		}
	}
	return edits
}

// plainOpcodes stand in for any vector opcode with operands of their types.
var plainOpcodes = []prog.Op{
	prog.MustOp("V_XOR_B32"), prog.MustOp("V_ADD_U16"), prog.MustOp("V_PK_ADD_U16"),
	prog.MustOp("V_ADD_F16"), prog.MustOp("V_ADD_F32"), prog.MustOp("V_ADD_F64"), prog.MustOp("V_PK_ADD_F16"),
	prog.MustOp("V_FLOOR_F16"), prog.MustOp("V_FLOOR_F32"), prog.MustOp("V_FLOOR_F64"),
	prog.MustOp("V_FMA_F16_gfx9"), prog.MustOp("V_FMA_F32"), prog.MustOp("V_FMA_F64"),
}

// plainOpcode returns the stand-in for an opcode, or 0.
func plainOpcode(info *prog.Info) prog.Op {
	alike := func(a, b prog.Slot) bool {
		return a.Bits == b.Bits && a.Packed == b.Packed && a.IsFloat() == b.IsFloat()
	}
	for _, op := range plainOpcodes {
		plain := op.Info()
		if plain != info && plain.Unit == info.Unit && slices.EqualFunc(plain.Results, info.Results, alike) && slices.EqualFunc(plain.Sources, info.Sources, alike) {
			return op
		}
	}
	return 0
}

func simplerSources(b *base, i, j int) []edit {
	in := &b.Insts[i]
	arg := in.Args[j]
	if b.Lang == prog.IR && in.Info().Is(prog.Variadic) {
		return nil
	}
	var edits []edit
	try := func(place int, o prog.Operand, ladder []uint64, at func(*draft) *prog.Operand) {
		for _, k := range simplerThan(o.Imm, ladder) {
			edits = append(edits, edit{site{"constant", i, j<<8 | place}, func(d *draft) {
				if now := at(d); now.Kind == prog.Imm && now.Type == o.Type {
					now.Imm = k
				}
			}})
		}
	}
	if arg.Kind == prog.Imm {
		try(0, arg, ladderFor(b, i, j), func(d *draft) *prog.Operand { return &d.Insts[i].Args[j] })
	}
	if arg.Kind == prog.Aggregate {
		for k, elem := range b.Elements(arg) {
			if elem.Kind == prog.Imm {
				try(k, elem, irLadder(elem.Type), func(d *draft) *prog.Operand { return &d.Elements(arg)[k] })
			}
		}
	}
	return edits
}

// simplerThan returns the rungs of the ladder that are below k. A constant that is not on it may also lose set bits.
func simplerThan(k uint64, ladder []uint64) []uint64 {
	if rung := slices.Index(ladder, k); rung >= 0 {
		return ladder[:rung]
	}
	simpler := slices.Clone(ladder)
	if int64(k) < 0 && int64(k) > -1<<16 {
		return simpler // a small negative number would only get longer
	}
	for _, kept := range []int{1, 4, 9, 12, 32} {
		if dropped := bits.Len64(k) - kept; dropped > 0 && k>>dropped<<dropped != k {
			simpler = append(simpler, k>>dropped<<dropped)
		}
	}
	return simpler
}

// ladderFor returns the constants that suit a source, simplest first.
func ladderFor(b *base, i, j int) []uint64 {
	in := &b.Insts[i]
	if b.Lang == prog.IR {
		return irLadder(in.Args[j].Type)
	}
	// What a move holds is read as its users read it.
	slot := slotOf(in, j)
	for k := i + 1; k < len(b.Insts) && isMove(in); k++ {
		for n, o := range b.Insts[k].Args {
			if user := slotOf(&b.Insts[k], n); user.IsFloat() && sameRegister(o, in.Defs[0]) {
				slot = user
			}
		}
	}
	if slot.IsFloat() {
		return slices.Concat(floatLadder(int(slot.Bits))[:5], integerLadder(64))
	}
	return integerLadder(64)
}

func slotOf(in *prog.Inst, j int) prog.Slot {
	if sources := in.Info().Sources; j < len(sources) {
		return sources[j]
	}
	return prog.Slot{}
}

func irLadder(t prog.Type) []uint64 {
	if t.Elem.IsFloat() {
		return floatLadder(t.Elem.Bits())
	}
	return integerLadder(t.Elem.Bits())
}

// integerLadder has 1000 as the plain case of a constant that needs a literal.
func integerLadder(width int) []uint64 {
	var ladder []uint64
	for _, k := range []int64{0, 1, 2, -1, 8, 16, 1000, 255, 65535, 1<<31 - 1, -1 << 31} {
		if cut := uint64(k) << (64 - width) >> (64 - width); !slices.Contains(ladder, cut) {
			ladder = append(ladder, cut)
		}
	}
	return ladder
}

// floatLadder is 1, 2, 0, -1, 3, -0, the infinities, the quiet NaN, and the largest and smallest powers of two that are denormal.
func floatLadder(width int) []uint64 {
	fraction := [...]int{10, 23, 52}[width/32]
	sign, half := uint64(1)<<(width-1), uint64(1)<<(fraction-1)
	two, infinity := sign>>1, sign-2*half
	one := two - 2*half
	return []uint64{one, two, 0, sign | one, two | half, sign, infinity, sign | infinity, infinity | half, half, 1}
}
