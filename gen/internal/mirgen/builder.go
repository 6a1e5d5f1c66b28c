// Package mirgen makes random functions of AMDGPU MIR.
//
// A case grows from its result: an idiom asks for operands, and each request
// may emit the instructions that make one. Then unrelated instructions are put
// in between, and whatever nothing reads is observed.
package mirgen

import (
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
	focus   rows.Focus
	with    features

	depth              int // how many requests for an operand are open
	nextSGPR, nextVGPR int
	constants          edge.Memory
	inputs             []prog.Operand
	entry              []prog.Inst    // the copies of live-in registers, which come first
	results            []prog.Operand // observed even if something reads them
	branch             prog.Op        // the one that suits the idioms so far
	tail               []prog.Inst    // set aside during an insertion
	read               []bool         // by virtual register
}

// features are what one case makes use of. Each case has only a few, so that
// a fold which one of them blocks still meets the others.
type features struct {
	subregs    bool // parts of tuples as operands
	halves     bool // constants are halves of 64-bit moves, with little else in the way
	detours    bool // values pass through copies and tuples
	modifiers  bool
	sdwa       bool
	dpp        bool
	agprs      bool // values pass through AGPRs
	realHalves bool // 16-bit values are halves of registers
	physical   bool // physical registers as direct operands in SSA form
	undef      bool
	frames     bool // stack addresses among the constants
	kills      bool // kill and dead marks
	siblings   bool // an idiom's opcodes give way to others of the same shape
	direct     int  // the percentage of constants that stand in their operand
}

// New returns a builder that takes its decisions from the dice.
func New(d choice.Dice) *Builder { return &Builder{Dice: d} }

// Build fills f, which has its setting and nothing else, with a case of the family.
func (b *Builder) Build(f *prog.Func, arena *prog.Arena, family *Family, focus rows.Focus) {
	// An idiom that happens to use the focus gives it the most telling surroundings.
	const tries = 4
	for try := 0; ; try++ {
		f.Insts, f.Values, f.Stack = f.Insts[:0], f.Values[:0], f.Stack[:0]
		b.start(f, arena, family, focus)
		if try < tries {
			b.compose(family)
		} else {
			b.around(focus.Op.Info())
		}
		if b.disturb(family); family.epilogue != nil {
			family.epilogue(b)
		}
		b.finish(prog.Inst{Op: opEnd})
		if focus.In(f) || try == 4*tries {
			return
		}
	}
}

func (b *Builder) start(f *prog.Func, arena *prog.Arena, family *Family, focus rows.Focus) {
	b.f, b.arena, b.catalog, b.focus = f, arena, catalogFor(&f.Setting), focus
	b.branch = opsBranch[0]
	b.depth, b.nextSGPR, b.nextVGPR = 0, firstSGPR, 0
	b.inputs, b.entry, b.results = b.inputs[:0], b.entry[:0], b.results[:0]
	b.constants.Forget()
	b.with = features{
		subregs:   b.Percent(26),
		detours:   b.Percent(25),
		modifiers: b.Percent(40),
		sdwa:      b.Percent(family.sdwa),
		physical:  !f.Allocated && b.Percent(family.physical),
		undef:     b.OneIn(25),
		frames:    b.OneIn(50),
		kills:     b.OneIn(10),
		siblings:  b.OneIn(8),
		direct:    family.direct[b.Below(len(family.direct))],
	}
	if b.Percent(family.halves) {
		b.with = features{halves: true, sdwa: b.with.sdwa, siblings: b.with.siblings}
	}
	b.with.dpp = b.Percent(family.dpp)
	b.with.agprs = f.Target.Has(prog.HasAGPRs) && b.OneIn(4)
	b.with.realHalves = f.Features == prog.RealHalves
	b.with.detours = b.with.detours || b.with.agprs || b.with.realHalves && b.OneIn(3)
	b.with.kills = b.with.kills || family.epilogue != nil && !b.OneIn(4)
}

// compose emits one or two idioms, and now and then a user of their result.
func (b *Builder) compose(family *Family) {
	for range 1 + when(b.OneIn(10)) {
		if b.OneIn(12) { // passes also meet code that they were not written for
			if other := &families[b.Below(len(families))]; other.epilogue == nil {
				family = other
			}
		}
		if result := family.idioms.Draw(b.Dice)(b); result.IsReg() && b.OneIn(8) {
			b.use(result, anyOp)
		}
	}
}

// around emits a case that is sure to hold the opcode.
func (b *Builder) around(op *prog.Info) {
	switch {
	case computes(op):
		b.operate(op)
	case op.Space != 0:
		b.access(op, b.newPointer(op), 0)
	case op.Meaning == prog.MeansBranch:
		b.branch = op.Op
	case op.Op == opLoad || op.Op == opStore:
		b.accessScratch(op.Op)
	case op.Unit == prog.Memory:
		b.exportWith(op.Op)
	case op.Op == opImplicitDef:
		b.use(b.pseudo(opImplicitDef, shape{1, true}), logicOp)
	default:
		tuple := b.sequence(b.copy(b.word(true), true), b.word(true))
		b.use(b.part(b.insert(tuple, b.word(true)), b.Below(2), 1), anyOp)
	}
}

// pick draws an opcode of the class.
func (b *Builder) pick(c class) *prog.Info {
	if b.catalog.belongs[b.focus.Op]>>c&1 != 0 && !b.focus.In(b.f) && b.OneIn(2) {
		return b.focus.Op.Info()
	}
	if b.catalog.classes[c].Empty() {
		c = vector32Op
	}
	return b.catalog.classes[c].Draw(b.Dice)
}

// vary returns the opcode that an idiom names, or one of the same shape.
func (b *Builder) vary(op prog.Op) *prog.Info {
	if siblings := b.catalog.siblings[op]; b.with.siblings && len(siblings) > 0 && b.OneIn(3) {
		return choice.Of(b.Dice, siblings...)
	}
	return op.Info()
}

// has reports whether the target has the opcode.
func (b *Builder) has(op prog.Op) bool { return len(b.catalog.siblings[op]) > 0 }
