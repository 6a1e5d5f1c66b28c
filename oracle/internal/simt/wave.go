package simt

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// wave is the state of one wave.
type wave struct {
	*run
	number int   // in its group
	id     int32 // in the launch
	// live holds the lanes that have been neither given up nor ended, and mask those that run the present instruction.
	live, mask uint64
	// active is mask as it would be outside whole-wave mode.
	active uint64

	frame   *frame
	block   *module.Block
	step    *step
	callers []*module.Func // the functions that have been called and have not returned
	steps   int
	// scratch holds the temporaries of the present instruction, of which so many are in use.
	scratch []Lanes
	used    int

	private  memory.Space
	stackTop uint64
	released [2]uint32

	pause  func(struct{}) bool
	resume func() (struct{}, bool)
}

// frame is one call of a function.
type frame struct {
	*routine
	slots, result []Lanes
	waiting       []uint64 // by place of the schedule
	entered       uint64
}

// maxDepth bounds the nesting of calls.
const maxDepth = 256

func (w *wave) start() {
	for i := range w.launch.Buffers {
		if w.launch.Buffers[i].Space == module.Private {
			w.private.Add(w.Buffers[i])
		}
	}
	args := make([][]Lanes, len(w.launch.Args))
	for i, parts := range w.launch.Args {
		args[i] = make([]Lanes, len(parts))
		for k := range parts {
			args[i][k].Bits = parts[k]
		}
	}
	w.Return, w.mask = make([]Lanes, len(w.entry.Result.Type.Parts)), w.live
	w.invoke(w.entry, args, w.Return)
	w.Steps = max(w.Steps, w.steps)
}

// drop gives some lanes up.
func (w *wave) drop(lanes uint64, kind StopKind, reason string) {
	if lanes &= w.live; lanes == 0 {
		return
	}
	if w.Stop == nil || kind == Unmodelled && w.Stop.Kind != Unmodelled {
		w.Stop = &Stop{kind, reason, w.step.Inst}
	}
	if w.entry.IsKernel() {
		lanes, w.over = everyLane, true
	}
	w.Dropped |= lanes
	w.live, w.mask = w.live&^lanes, w.mask&^lanes
}

// settle gives up the lanes in which a value that steers the program is not one value. what names the value.
func (w *wave) settle(l *Lanes, what string) {
	if (l.poison|l.vague)&w.mask == 0 {
		return
	}
	w.drop(l.poison&w.mask, Undefined, what+" is poison")
	w.drop(l.vague&l.undef&w.mask, Undefined, what+" is undef, or comes from memory that was never written")
	if w.Enclose {
		w.drop(l.vague&w.mask, Open, what+" depends on a value that has more than one right answer")
	}
}

func (w *wave) operand(o *operand) []Lanes {
	if o.constant != nil {
		return o.constant
	}
	return w.frame.slots[o.slot:][:o.parts]
}

func (w *wave) arg(s *step, i int) []Lanes { return w.operand(&s.args[i]) }

// temps returns values that last until the instruction ends. Their bits are whatever they were.
func (w *wave) temps(n int) []Lanes {
	if w.used+n > len(w.scratch) {
		w.scratch, w.used = make([]Lanes, max(2*len(w.scratch), n, 8)), 0
	}
	temps := w.scratch[w.used:][:n]
	for i := range temps {
		temps[i].clear()
	}
	w.used += n
	return temps
}

// out returns room for the instruction's result.
func (w *wave) out(s *step) []Lanes { return w.temps(len(s.Result.Type.Parts)) }

// define sets the instruction's result.
func (w *wave) define(s *step, parts []Lanes) {
	slots := w.frame.slots[s.Result.Slot:][:len(parts)]
	w.assignAll(slots, parts)
	for i := 0; i < len(slots) && w.Accused; i++ {
		slots[i].vague &= slots[i].undef
	}
	w.limit(slots, s.Result.Type, &s.Attrs)
}

// assignAll sets values of the frame in the running lanes.
func (w *wave) assignAll(to, from []Lanes) {
	for i := range to {
		if w.frame.entered&w.live&^w.mask != 0 {
			to[i].assign(&from[i], w.mask)
			continue
		}
		// No other lane has a value to keep.
		to[i].assign(&from[i], everyLane)
		to[i].poison |= ^w.mask
	}
}

// invoke runs a function in the lanes of mask.
func (w *wave) invoke(f *module.Func, args [][]Lanes, result []Lanes) {
	r := w.routine(f)
	var fr *frame
	if n := len(r.idle); n > 0 {
		fr, r.idle = r.idle[n-1], r.idle[:n-1]
	} else {
		fr = &frame{routine: r, slots: make([]Lanes, f.Slots), waiting: make([]uint64, 2*len(f.Blocks))}
	}
	caller, block, step, stackTop := w.frame, w.block, w.step, w.stackTop
	fr.result, fr.entered = result, w.mask
	w.frame = fr
	if caller == nil {
		w.step = &r.blocks[0].steps[0]
	}
	for i := range f.Params {
		p := &f.Params[i]
		slots := fr.slots[p.Value.Slot:][:len(args[i])]
		for k := range slots {
			slots[k].assign(&args[i][k], everyLane)
		}
		if w.limit(slots, p.Type, &p.Attrs); p.ByVal != nil {
			w.copyArgument(&slots[0], p)
		}
	}
	w.runBlocks(fr)
	w.private.RemoveFrom(stackTop)
	w.frame, w.block, w.step, w.stackTop = caller, block, step, stackTop
	w.mask, r.idle = fr.entered&w.live, append(r.idle, fr)
}

func (w *wave) schedule() *module.Schedule { return w.frame.schedules[min(w.Order, 1)] }

// runBlocks always runs the first place at which lanes wait.
func (w *wave) runBlocks(fr *frame) {
	schedule := w.schedule()
	fr.waiting[0] = w.mask
	for at := 0; at < len(schedule.Places); at++ {
		lanes := fr.waiting[at] & w.live
		fr.waiting[at] = 0
		switch place := schedule.Places[at]; {
		case lanes == 0 || w.over:
		case place.Again:
			at = schedule.Start(place.Block) - 1
			fr.waiting[at+1] = lanes
		default:
			w.block, w.mask = place.Block, lanes
			w.runBlock(&fr.blocks[place.Block.Index])
		}
	}
}

func (w *wave) runBlock(b *block) {
	b.reached = true
	for i := 0; i < len(b.steps) && w.mask != 0; i++ {
		s := &b.steps[i]
		if w.step, w.used, w.active = s, 0, w.mask; s.wholeWave {
			w.runInWholeWave(s)
		} else {
			s.run(w, s)
		}
		if w.spend(1); w.Work%1024 == 0 && w.ctx.Err() != nil {
			w.drop(w.live, Endless, "it was interrupted")
		}
	}
}

// spend counts steps.
func (w *wave) spend(steps int) {
	w.Work += steps
	if w.steps += steps; w.steps > w.MaxSteps {
		w.drop(w.live, Endless, "it does not end within the limit on steps")
	}
}

// limit applies the attributes of a parameter or a result.
func (w *wave) limit(parts []Lanes, t *module.Type, attrs *module.Attrs) {
	if !attrs.Limits() {
		return
	}
	for i := range parts {
		l, scalar := &parts[i], t.Parts[i].Scalar
		switch {
		case scalar.IsFloat() && attrs.NoFPClass != 0:
			l.poison |= w.inClasses(l, scalar, attrs.NoFPClass)
		case scalar.Kind == module.Int && attrs.Lo != attrs.Hi:
			for lane := range term.EachLane(w.mask) {
				unknown := l.unknown(lane)
				if w.Accused {
					unknown = 0
				}
				l.poison |= bitIf(!inRanges(l.Bits[lane]&^unknown, l.Bits[lane]|unknown, scalar.Bits, attrs), lane)
			}
		case scalar.Kind == module.Pointer && attrs.NonNull && len(scalar.Parts) == 1:
			for lane := range term.EachLane(w.mask) {
				l.poison |= bitIf(l.Bits[lane] == 0, lane)
			}
		}
		if attrs.NoUndef {
			w.drop((l.poison|l.vague&l.undef)&w.mask, Undefined, "a noundef value is poison or undef")
		}
	}
}

// inRanges reports whether one of the ranges holds all from least to most.
func inRanges(least, most uint64, width int, attrs *module.Attrs) bool {
	holds := func(lo, hi uint64) bool {
		first, last := (least-lo)&ones(width), (most-lo)&ones(width)
		return first <= last && last < (hi-lo)&ones(width)
	}
	for _, r := range attrs.Ranges {
		if holds(r[0], r[1]) {
			return true
		}
	}
	return holds(attrs.Lo, attrs.Hi)
}

var opClass = prog.MustOp("llvm.is.fpclass")

// inClasses returns the running lanes in which a float may be of one of the classes.
func (w *wave) inClasses(l *Lanes, t *module.Type, classes uint16) uint64 {
	temps := w.temps(2)
	temps[1].fill(uint64(classes))
	op := w.operationOn(opClass, 0, boolean, scalarOf(t), dword)
	op.key.Mode.Assume, op.flags = 0, 0
	w.apply(&op, temps[:1], l, &temps[1])
	if w.Accused {
		temps[0].vague = 0
	}
	return (temps[0].Bits.Ballot() | temps[0].vague) & w.mask
}
