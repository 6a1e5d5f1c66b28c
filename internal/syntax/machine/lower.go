package machine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// lowering turns one function into steps.
type lowering struct {
	*linker
	f       *Func
	routine *code.Routine
	steps   []code.Inst

	classes   map[string]class
	registers map[registerKey]prog.Reg
	// offsets holds the place in the frame of each object.
	offsets map[int]int
	// wholeWave holds the instructions that si-wqm is yet to put under a full EXEC.
	wholeWave map[*inst]bool
	// sincePC counts the bytes of code since the block's S_GETPC_B64, if it has had one.
	sincePC int64
	hasPC   bool

	block *block
	// late holds the copies for PHIs whose values a terminator of the block defines.
	late []code.Move
	// opened holds the SI_ELSE and SI_END_CF instructions that have acted at the start of their block.
	opened map[*inst]bool

	in          *inst
	temporaries int
	undefined   []prog.Reg
	// finish holds what follows the instruction's own steps.
	finish []func()
}

// notModelled is the panic with which one way to take an instruction is given up.
type notModelled struct{}

func require(ok bool) {
	if !ok {
		panic(notModelled{})
	}
}

func newLowering(k *linker, f *Func) *lowering {
	return &lowering{
		linker: k, f: f, routine: &code.Routine{Name: f.Name, Entry: f.Info.Entry, Inputs: map[string]prog.Reg{}, Results: map[string]code.Result{}},
		classes: map[string]class{}, registers: map[registerKey]prog.Reg{}, opened: map[*inst]bool{}, wholeWave: map[*inst]bool{},
	}
}

func (l *lowering) lower() {
	l.describeEntry()
	l.layOutFrame()
	l.promote()
	l.markWholeWave()
	starts := map[int]int{}
	for i, b := range l.f.blocks {
		starts[b.number], l.block = len(l.steps), b
		l.lowerBlock(b, i)
	}
	base := addressOf(l.f.Name)
	for i := range l.steps {
		step := &l.steps[i]
		if step.Address, step.Size = base+uint64(stepSize*i), stepSize; step.Kind == code.Branch {
			start, exists := starts[int(step.Target)]
			require(exists)
			step.Target = base + uint64(stepSize*start)
		}
	}
	l.noteResults()
}

// describeEntry says in what state the function starts.
func (l *lowering) describeEntry() {
	info, r := &l.f.Info, l.routine
	on := func(key string) bool {
		value, given := info.Mode[key]
		return value || !given
	}
	format := func(name string) (m prog.FormatMode) {
		if !on(name + "-input-denormals") {
			m.Input = prog.Flush
		}
		if !on(name + "-output-denormals") {
			m.Output = prog.Flush
		}
		return m
	}
	r.Mode = prog.Mode{IEEE: on("ieee"), DX10Clamp: on("dx10-clamp"), F32: format("fp32"), F16F64: format("fp64-fp16")}.Register()
	for key, input := range info.Inputs {
		if p, known := parsePhysical(input.Reg); known {
			if key == code.Preloaded {
				p.Reg.Count = uint8(min(max(info.Preloaded, 0), prog.MaxDwords))
			}
			r.Inputs[key] = p.Reg
		}
	}
	names := slices.Clone(l.f.blocks[0].liveIns)
	for _, in := range l.f.Liveins {
		names = append(names, in.Reg)
	}
	for in := range l.f.insts() {
		for o := range in.operands() {
			if !l.f.TracksLiveness && o.kind == physical && !o.def && !o.undef {
				names = append(names, o.name)
			}
		}
	}
	for _, name := range names {
		p, _ := parsePhysical(name)
		if reg := p.Reg; reg.Count > 0 && (reg.First <= prog.UnitM0 || reg.First >= prog.UnitSCC) && !slices.Contains(r.LiveIns, reg) {
			r.LiveIns = append(r.LiveIns, reg)
		}
	}
	if reserved, _ := parsePhysical(info.ForAGPRs); slices.ContainsFunc(r.LiveIns, reserved.Reg.Overlaps) {
		l.roughly("it uses " + info.ForAGPRs + ", which is reserved")
	}
}

// noteResults lists the registers that the function writes, and says which of them nothing goes on to read.
func (l *lowering) noteResults() {
	results := l.routine.Results
	for in := range l.f.insts() {
		for o := range in.operands() {
			name := sigils[o.kind] + o.name
			switch r, written := results[name]; {
			case !o.isRegister() || in.opcode == "BUNDLE" || in.opcode == "IMPLICIT_DEF" || strings.HasPrefix(in.opcode, "DBG_"):
			case !o.def && written:
				results[name] = code.Result{Place: r.Place}
			case o.def && !o.dead && in.defs != nil && slices.Contains(in.defs, *o):
				l.attempt(func() {
					if p := l.location(&operand{kind: o.kind, name: o.name}); p.Reg.Count > 0 {
						results[name] = code.Result{Place: p, Unread: true}
					}
				})
			}
		}
	}
}

// attempt reports whether a way to take the instruction has worked, and leaves no steps behind if it has not.
func (l *lowering) attempt(way func()) (worked bool) {
	steps := len(l.steps)
	defer func() {
		if trouble := recover(); trouble != nil && trouble != (notModelled{}) {
			panic(trouble)
		} else if trouble != nil {
			l.steps = l.steps[:steps]
		}
	}()
	l.temporaries, l.undefined, l.finish = 0, nil, nil
	way()
	for _, rest := range l.finish {
		rest()
	}
	return true
}

// lowerInst takes an instruction by its meaning, or else by its operands, or else as the end of what can be run.
func (l *lowering) lowerInst(in *inst) {
	l.in = in
	exactly := func() {
		if !l.pseudo() && !l.flow() && !l.control() && !l.spill() && !l.indexed() && !l.route() && !l.access() {
			l.compute()
		}
	}
	if !l.attempt(exactly) && !l.attempt(l.opaque) {
		l.emit(code.Inst{Kind: code.Unknown})
	}
	if l.sincePC += stepSize; in.has(func(o *operand) bool { return o.kind == symbol }) {
		l.sincePC += stepSize
	}
}

// isRunnable reports whether a step has scalar registers wherever the machine counts on them.
func isRunnable(step *code.Inst) bool {
	isVector := func(o prog.Operand) bool { return o.Reg.IsVector() }
	switch step.Kind {
	case code.Call, code.Return:
		return !step.Dst.IsVector() && !slices.ContainsFunc(step.Src, isVector)
	case code.Compute:
		alu := &step.ALU[0]
		return alu.Info().Unit != prog.SALU || isVector(alu.Defs[0]) && !alu.Info().Is(prog.WritesExec) || !slices.ContainsFunc(append(alu.Defs[:], alu.Args...), isVector)
	default:
		return true
	}
}

func (l *lowering) emit(step code.Inst) {
	require(isRunnable(&step))
	step.Text, step.Line, step.WholeWave = l.in.text, l.in.line, step.WholeWave || l.wholeWave[l.in]
	step.Undefined, l.undefined = l.undefined, nil
	l.steps = append(l.steps, step)
}

// op emits an operation of the table, with at most one result.
func (l *lowering) op(name string, dst prog.Reg, args ...prog.Operand) {
	alu := code.ALU{Inst: prog.Inst{Op: prog.MustOp(name), Args: args}}
	if dst.Count > 0 {
		alu.Defs[0] = prog.Register(dst)
	}
	l.emit(code.Inst{Kind: code.Compute, ALU: []code.ALU{alu}})
}

// maskOp is op for an opcode on lane masks, whose name lacks its width.
func (l *lowering) maskOp(name string, dst prog.Reg, args ...prog.Operand) {
	l.op(name+[...]string{1: "_B32", 2: "_B64"}[l.Target.MaskDwords()], dst, args...)
}

func whole(reg prog.Reg) code.Place { return code.Place{Reg: reg} }

// move copies as much as both places have room for.
func (l *lowering) move(dst, src code.Place) {
	if m := fit(dst, src); dst != src && m.Src.Reg.Count > 0 {
		l.emit(code.Inst{Kind: code.Copy, Moves: []code.Move{m}})
	}
}

func fit(dst, src code.Place) code.Move {
	dst.Reg.Count = min(dst.Reg.Count, src.Reg.Count)
	src.Reg.Count = dst.Reg.Count
	return code.Move{Dst: dst, Src: src}
}

func (l *lowering) undefine(p code.Place) {
	l.emit(code.Inst{Kind: code.Undefine, Moves: []code.Move{{Dst: p}}})
}

// arg returns explicit operand i.
func (l *lowering) arg(i int) *operand {
	require(i >= 0 && i < len(l.in.args))
	return &l.in.args[i]
}

func (l *lowering) def(i int) *operand {
	require(i < len(l.in.defs))
	return &l.in.defs[i]
}

func (o *operand) number() int64 {
	require(o.kind == immediate)
	return o.value
}

// value returns an operand as an immediate or a whole register. A boolean becomes a mask, and a half moves down.
func (l *lowering) value(o *operand) prog.Operand {
	switch {
	case o.kind == immediate:
		return prog.Immediate(o.value)
	case o.kind == symbol:
		return prog.Immediate(int64(l.relocated(o)))
	case o.kind == stackSlot || o.kind == fixedSlot:
		return prog.Register(l.frameAddress(o))
	case l.isBoolean(o):
		mask := l.temporary(false, l.Target.MaskDwords())
		l.op("V_CMP_NE_U32", mask, prog.Register(l.read(o).Reg), prog.Immediate(0))
		return prog.Register(mask)
	}
	p := l.read(o)
	if p.Reg.Count == 0 {
		return prog.Immediate(0)
	}
	if p.Half == code.High {
		low := l.temporary(p.Reg.IsVector(), 1)
		l.move(whole(low), p)
		return prog.Register(low)
	}
	return prog.Register(p.Reg)
}

// register returns an operand in a register, of so many dwords if it is an immediate.
func (l *lowering) register(o *operand, dwords int) prog.Reg {
	v := l.value(o)
	if v.Kind != prog.Imm {
		return v.Reg
	}
	require(dwords == 1 || dwords == 2)
	reg := l.temporary(false, dwords)
	l.op([...]string{1: "S_MOV_B32", 2: "S_MOV_B64"}[dwords], reg, v)
	return reg
}

// inFile returns a register's value in a vector or in a scalar register.
func (l *lowering) inFile(reg prog.Reg, vector bool) prog.Reg {
	if reg.Count == 0 || reg.IsVector() == vector {
		return reg
	}
	moved := l.temporary(vector, int(reg.Count))
	l.move(whole(moved), whole(reg))
	return moved
}

// scalar is value for an operand that all lanes share.
func (l *lowering) scalar(o *operand) prog.Operand {
	v := l.value(o)
	v.Reg = l.inFile(v.Reg, false)
	return v
}

// result returns the whole register into which a result of the instruction goes first.
func (l *lowering) result(o *operand) prog.Reg {
	p := l.location(o)
	switch {
	case l.isBoolean(o):
		mask := l.temporary(false, l.Target.MaskDwords())
		l.finish = append(l.finish, func() { l.op("V_CNDMASK_B32", p.Reg, prog.Immediate(0), prog.Immediate(-1), prog.Register(mask)) })
		return mask
	case p.Half != 0:
		low := l.temporary(p.Reg.IsVector(), 1)
		l.finish = append(l.finish, func() { l.move(p, whole(low)) })
		return low
	}
	return p.Reg
}

// relocated returns the 32 bits that a symbol stands for. S_GETPC_B64 gives 0 here, so that addresses do not depend on the code.
func (l *lowering) relocated(o *operand) uint32 {
	address := l.address(o)
	if strings.Contains(o.sub, "rel32") {
		if l.hasPC {
			address -= uint64(l.sincePC + stepSize)
		} else {
			l.roughly("an address is relative to a place in the code")
		}
	} else if g := l.global(o.name); g == nil || g.Space.IsLocal() {
		l.roughly("only a linker can place @" + o.name)
	}
	if strings.HasSuffix(o.sub, "-hi") {
		address >>= 32
	}
	return uint32(address)
}

func (l *lowering) address(o *operand) uint64 {
	require(o.kind == symbol)
	if strings.HasPrefix(o.sub, "gotprel") {
		return l.slot(o.name) + uint64(o.value)
	}
	return l.symbol(o.name) + uint64(o.value)
}

// roughly notes that the steps only approximate the function.
func (l *lowering) roughly(reason string) { l.routine.Rough = cmp.Or(l.routine.Rough, reason) }
