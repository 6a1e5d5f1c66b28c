package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// MaxSources is the most sources that a semantic function takes.
const MaxSources = 6

// Form is one instruction, apart from where its operands are, as a function on the lanes of a wave. Whole programs run
// on forms, so they compute exactly what a single fold does. A term that the form lacks is not Valid.
type Form struct {
	term.Evaluator
	// Sources follow the instruction's Args. Old is what a machine instruction's destination held.
	Sources        [MaxSources]term.Term
	Old, SCC, Exec term.Term

	// Results follow the row's; the second may also be the second field of an IR struct.
	Results         [2]term.Term
	NewSCC, NewExec term.Term
	// Poison, Trap and Doubt are true in the lanes where the result is poison, the behaviour undefined, or a fact disputed.
	Poison, Trap, Doubt term.Term
	DoubtReason         string
}

// Hardware is what the manuals leave to the chip.
type Hardware struct {
	// RcpAway rounds the f32 reciprocal away from zero. It is otherwise rounded to nearest; the manuals allow both.
	RcpAway bool
}

// Key is all that a form depends on.
type Key struct {
	Op     prog.Op
	Flags  prog.Flags
	Pred   prog.Pred
	Target prog.Target
	Mode   prog.Mode
	Hardware

	// IR: the types of the sources, which are zero after the last, and of the result's fields.
	Types   [MaxSources]Scalar
	Results [2]Scalar

	// Machine code: the modifiers.
	Enc       prog.Enc
	Omod      prog.Omod
	DstSel    prog.Sel
	DstUnused prog.Unused
	Mods      [4]prog.Mods
	Sels      [4]prog.Sel
}

// Scalar is a type as arithmetic sees it.
type Scalar struct {
	Bits          uint8
	Float, BFloat bool
}

// Forms builds each form once. The zero value is ready; it is not safe for concurrent use.
type Forms struct {
	built map[Key]*Form
	// Each form has a graph of its own. What builds that is large, and serves them all.
	world *World
	run   *Run
}

// maxForms bounds the memory that forms hold. Those in use stay valid when the others are forgotten.
const maxForms = 4096

// Get returns a form, or nil if the opcode has no semantic function.
func (fs *Forms) Get(key Key) *Form {
	form, known := fs.built[key]
	if !known && semantics[key.Op] != nil {
		if fs.built == nil || len(fs.built) >= maxForms {
			fs.built = map[Key]*Form{}
		}
		form = fs.build(key)
		fs.built[key] = form
	}
	return form
}

// Computes reports whether the opcode has a semantic function.
func Computes(op prog.Op) bool { return semantics[op] != nil }

func (fs *Forms) build(key Key) *Form {
	if fs.world == nil {
		fs.world, fs.run = NewWorld(), new(Run)
	}
	w, r, form := fs.world, fs.run, new(Form)
	w.Graph = term.NewGraph()
	w.Reset(key.Target)
	f := &prog.Func{Setting: prog.Setting{Lang: prog.MIR, Target: key.Target, Mode: key.Mode, Release: prog.NewestRelease}}
	if key.Results[0].Bits != 0 {
		f.Lang = prog.IR
	}
	r.Build(w, f, nil, Options{MathPoison: f.Lang == prog.IR, Hardware: key.Hardware})
	if f.Lang == prog.IR {
		r.buildIR(key, form)
	} else {
		r.buildMachine(key, form)
	}
	doubt := r.no
	for _, d := range r.Doubts {
		doubt, form.DoubtReason = doubt.Or(d.When), d.Reason
	}
	form.Trap, form.Doubt = r.unlessNever(r.Trap), r.unlessNever(doubt)
	form.Plan(form.Results[0], form.Results[1], form.NewSCC, form.NewExec, form.Poison, form.Trap, form.Doubt)
	lanes := form.Set(r.g.Lane())
	for lane := range lanes {
		lanes[lane] = uint64(lane)
	}
	for _, v := range []*term.Term{&form.Old, &form.SCC, &form.Exec} {
		if v.Valid() && !form.Has(*v) {
			*v = term.Term{}
		}
	}
	return form
}

func (r *Run) unlessNever(t term.Term) term.Term {
	if t == r.no {
		return term.Term{}
	}
	return t
}

var opFMul = prog.MustOp("fmul")

func (r *Run) buildIR(key Key, form *Form) {
	in := &prog.Inst{Op: key.Op, Flags: key.Flags, Pred: key.Pred}
	in.Defs[0].Type.Second = prog.Scalar(key.Results[1].Bits)
	result := key.Results[0]
	apply := func() (*state, term.Term) {
		s := r.begin(in)
		s.width, s.floatResult = int(result.Bits), result.Float
		if result.BFloat {
			s.width = 32
		}
		for i, typ := range key.Types {
			if typ.Bits == 0 {
				break
			}
			if !form.Sources[i].Valid() {
				form.Sources[i] = r.g.Var(int(typ.Bits), false)
			}
			x := form.Sources[i]
			if typ.BFloat {
				x = fromBFloat(x)
			}
			if i == 2 && in.Info().Meaning == prog.MeansWaveCompare { // Its meaning needs the predicate at once.
				x = x.K(uint64(key.Pred))
			}
			s.push(x, typ.Float)
		}
		if result.BFloat && in.Info().Meaning == "fmad" { // The product is a bfloat too. An f32 holds it exactly.
			s.src[0] = fromBFloat(toBFloat(semantics[opFMul](s), term.NearestEven))
			s.src[1] = s.src[0].K(0x3f800000)
		}
		return s, s.apply()
	}
	s, d := apply()
	poison, second := s.poison, s.second
	if result.BFloat {
		// Rounding to odd in f32 loses nothing that the second rounding needs.
		direction := term.Rounding(r.f.Mode.F32.Round)
		r.f.Mode.F32.Round = uint8(term.Down)
		_, down := apply()
		r.f.Mode.F32.Round = uint8(term.Up)
		_, up := apply()
		d = toBFloat(down.Bit(0).Select(down, up), direction)
		poison = poison.Or(breaksFlags((key.Flags|key.Mode.Assume)&prog.FastMath, fromBFloat(d)))
	}
	form.Results[0], form.Poison, form.Exec = d, r.unlessNever(poison), r.world.exec
	if key.Results[1].Bits != 0 {
		form.Results[1] = second
	}
}

// buildMachine runs the instruction on registers of its own, which hold variables.
func (r *Run) buildMachine(key Key, form *Form) {
	in := &prog.Inst{Op: key.Op, Flags: key.Flags, Enc: key.Enc, Omod: key.Omod, DstSel: key.DstSel, DstUnused: key.DstUnused}
	info, next := in.Info(), 0
	hold := func(reg prog.Reg, width int, uniform bool) (prog.Operand, term.Term) {
		v := r.g.Var(width, uniform)
		r.writeWord(prog.Register(reg), v, true)
		return prog.Register(reg), v
	}
	fresh := func(slot prog.Slot) (prog.Operand, term.Term) {
		next += 2
		dwords := slot.Dwords(key.Target)
		return hold(prog.VGPR(next, dwords), 32*dwords, false)
	}
	exec := prog.Reg{First: prog.UnitExec, Count: 2}
	_, form.Exec = hold(exec, 64, true)
	_, form.SCC = hold(prog.SCC(), 1, true)
	for i := len(info.Results) - 1; i >= 0; i-- {
		in.Defs[i], form.Old = fresh(info.Results[i])
	}
	in.Args = make([]prog.Operand, len(info.Sources))
	for i, slot := range info.Sources {
		in.Args[i], form.Sources[i] = fresh(slot)
		in.Args[i].Mods, in.Args[i].Sel = key.Mods[i], key.Sels[i]
	}
	if key.DstUnused == prog.Preserve {
		in.Args = append(in.Args, in.Defs[0])
	}
	r.runMIR(in)
	for i := range info.Results {
		form.Results[i] = r.readWord(in.Defs[i], true)
	}
	if info.Is(prog.WritesSCC) {
		form.NewSCC = r.readWord(prog.Register(prog.SCC()), true)
	}
	if info.Is(prog.WritesExec) {
		form.NewExec = r.readWord(prog.Register(exec), true)
	}
}
