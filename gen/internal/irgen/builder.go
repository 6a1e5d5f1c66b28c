// Package irgen makes random functions of LLVM IR.
//
// Every case has a target intrinsic at its core. Ordinary instructions make its
// operands, so that something is known about them, and test its result.
package irgen

import (
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/gen/internal/rows"
	"github.com/difftest/difftest/internal/prog"
)

// Builder makes cases one after the other, and reuses its memory.
type Builder struct {
	choice.Dice
	f       *prog.Func
	arena   *prog.Arena
	catalog *catalog
	with    features

	depth     int // how many requests for an operand are open
	constants edge.Memory
	params    []int32 // in Values, where they stand anywhere until finish
	tail      []prog.Inst
	newIDs    []int32
	values    []prog.Value
}

// features are what one case makes use of.
type features struct {
	constants  int // the weight of a constant among the kinds of operand
	computed   int // the weight of an operand that other instructions make
	undef      bool
	attributes bool
	probed     bool // a test asks what the compiler knows about the core's result
	lanes      uint8
	fastMath   prog.Flags
	poisonous  bool // nuw, exact and the like
}

// New returns a builder that takes its decisions from the dice.
func New(d choice.Dice) *Builder { return &Builder{Dice: d} }

// Build fills f, which has its setting and nothing else, with a case of the family.
func (b *Builder) Build(f *prog.Func, arena *prog.Arena, family *Family, focus rows.Focus) {
	b.start(f, arena)
	core := b.catalog.cores[family.index].Draw(b.Dice)
	if probed := &b.catalog.probedCores[family.index]; b.with.probed && !probed.Empty() {
		core = probed.Draw(b.Dice)
	}
	if core.op.Op == opConstrained && !f.Strict {
		core = b.catalog.byOp[opAMDGPULdexp].Draw(b.Dice)
	}
	if focus.Op != 0 {
		if _, isCore := familyOf(focus.Op.Info()); isCore {
			core = b.catalog.byOp[focus.Op].Draw(b.Dice)
		}
	}
	result := b.call(core, b.lanesFor(core), prog.Operand{})
	// More instructions learn little from a result that is already a constant.
	variable := when(len(b.params) > 0)
	if b.with.probed {
		result, variable = b.probe(result), 0
	} else if b.Percent(4 + 22*variable) { // folds look for the same intrinsic again
		result = b.feed(result, b.catalog.byOp[core.op.Op].Draw(b.Dice), core)
	}
	if !focus.In(f) {
		result = b.around(focus.Op, result)
	}
	for range b.Weighted(45, 6+34*variable, 10*variable) {
		if b.OneIn(8) {
			b.observe(result)
		}
		result = b.use(result)
	}
	b.observe(result)
	b.finish()
}

func (b *Builder) start(f *prog.Func, arena *prog.Arena) {
	b.f, b.arena, b.catalog = f, arena, catalogOf(f.Release, f.Target)
	b.depth, b.params = 0, b.params[:0]
	b.constants.Forget()
	b.with = features{
		constants:  choice.Of(b.Dice, 20, 45, 45, 45, 400),
		computed:   choice.Of(b.Dice, 0, 25, 25, 90),
		undef:      b.OneIn(6),
		attributes: b.OneIn(5),
		poisonous:  b.OneIn(5),
	}
	if b.OneIn(4) {
		b.with.probed, b.with.constants, b.with.attributes, b.with.undef = true, 14, !b.OneIn(3), false
	}
	if b.OneIn(10) {
		b.with.lanes = choice.Of[uint8](b.Dice, 2, 2, 2, 3, 4)
	}
	if b.OneIn(4) {
		const finite = prog.NNaN | prog.NInf
		b.with.fastMath = choice.Of(b.Dice,
			prog.NNaN, prog.NInf, prog.NSZ, finite, finite, finite|prog.NSZ, prog.Contract, prog.Contract|prog.AFn, prog.Reassoc,
			prog.FastMath, prog.Flags(b.Bits())&prog.FastMath)
	}
}

func (b *Builder) lanesFor(s signature) uint8 {
	if s.op.Vectors {
		return b.with.lanes
	}
	return 0
}

// around adds an opcode that is no core, on the value if their types allow.
func (b *Builder) around(op prog.Op, value prog.Operand) prog.Operand {
	switch op {
	case opReturn:
		return value
	case opSink:
		b.emit(prog.Inst{Op: opSink}, prog.Type{}, b.scalar(value))
		return prog.Operand{}
	case opStore:
		b.store(b.scalar(value))
		return value
	case opExtractValue, opInsertValue:
		x := b.scalar(value)
		pair := prog.Operand{Kind: prog.Undef, Type: prog.Type{Elem: x.Type.Elem, Second: 32}}
		return b.emit(prog.Inst{Op: opExtractValue}, x.Type, b.emit(prog.Inst{Op: opInsertValue}, pair.Type, pair, x))
	case opExtractElement, opInsertElement, opShuffle:
		x := b.scalar(value)
		return b.element(b.shuffle(b.insert(b.parameter(prog.Type{Elem: x.Type.Elem, Lanes: 2}), x)))
	}
	signatures := &b.catalog.byOp[op]
	s := signatures.Draw(b.Dice)
	for try := 0; try < 8 && b.placeFor(s, value) < 0; try++ {
		s = signatures.Draw(b.Dice)
	}
	if b.placeFor(s, value) < 0 {
		b.observe(value)
		return b.call(s, 0, prog.Operand{})
	}
	return b.call(s, value.Type.Lanes, value)
}

// scalar returns the value, a lane of it, or a parameter if there is no value.
func (b *Builder) scalar(value prog.Operand) prog.Operand {
	switch {
	case !value.IsReg():
		return b.parameter(prog.Int(32))
	case value.Type.Lanes != 0:
		return b.element(value)
	}
	return value
}

// use returns the result of one more instruction, which reads the value.
func (b *Builder) use(value prog.Operand) prog.Operand {
	switch {
	case !value.IsReg():
		return value
	case value.Type.Lanes != 0 && b.OneIn(2):
		return b.takeApart(value)
	}
	users := &b.catalog.users[value.Type.Elem]
	if cores := &b.catalog.coreUsers[value.Type.Elem]; b.OneIn(4) && !cores.Empty() {
		users = cores
	}
	if users.Empty() {
		return value
	}
	return b.feed(value, users.Draw(b.Dice), users.Draw(b.Dice))
}

// probe tests the class, the sign, the range or some bits of the value.
func (b *Builder) probe(value prog.Operand) prog.Operand {
	if probes := &b.catalog.probes[value.Type.Elem]; !probes.Empty() {
		return b.feed(value, probes.Draw(b.Dice), probes.Draw(b.Dice))
	}
	return value
}

// feed passes the value to the first of the signatures that can take it, or returns it.
func (b *Builder) feed(value prog.Operand, signatures ...signature) prog.Operand {
	for _, s := range signatures {
		if b.placeFor(s, value) >= 0 {
			b.depth++
			value = b.call(s, value.Type.Lanes, value)
			b.depth--
			break
		}
	}
	return value
}

func (b *Builder) observe(value prog.Operand) {
	switch {
	case !value.IsReg():
	case b.OneIn(40) && value.Type.Elem != 1:
		b.store(value)
	default:
		b.emit(prog.Inst{Op: opSink}, prog.Type{}, value)
	}
}

func (b *Builder) store(value prog.Operand) {
	const global, alignment = 1, 4
	pointer := prog.Operand{Kind: prog.Undef, Type: prog.Type{Elem: prog.Pointer, Space: global}}
	b.emit(prog.Inst{Op: opStore, Index: alignment}, prog.Type{}, value, pointer)
}

// emit appends an instruction with a result of that type, which may be void.
func (b *Builder) emit(in prog.Inst, result prog.Type, args ...prog.Operand) prog.Operand {
	if !result.IsVoid() {
		in.Defs[0] = b.f.NewValue(prog.Value{Type: result})
	}
	in.Args = b.arena.Operands(args...)
	b.f.Insts = append(b.f.Insts, in)
	return in.Defs[0]
}

// finish ends the function, and moves its parameters to the front of the values.
func (b *Builder) finish() {
	f := b.f
	f.Insts = append(f.Insts, prog.Inst{Op: opReturn})
	b.values = append(b.values[:0], f.Values...)
	b.newIDs = slices.Grow(b.newIDs[:0], len(f.Values))[:len(f.Values)]
	f.Params = len(b.params)
	params, others := 0, f.Params
	for id, v := range b.values {
		next := &others
		if params < f.Params && int(b.params[params]) == id {
			next = &params
		}
		b.newIDs[id], f.Values[*next] = int32(*next), v
		*next++
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		b.renumber(&in.Defs[0])
		for j := range in.Args {
			b.renumber(&in.Args[j])
		}
	}
}

func (b *Builder) renumber(o *prog.Operand) {
	if o.Kind == prog.Virtual {
		o.ID = b.newIDs[o.ID]
	}
}
