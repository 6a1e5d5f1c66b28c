package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// Options say how a program is run.
type Options struct {
	// Open gives every undef and every licence a Choice of its own. Without it
	// the program runs as hardware does, and its n-th undef is an input that
	// it shares with the other side.
	Open bool
	// OneUndef makes all those inputs one for each width. That is only some of the
	// behaviours, but the two sides then mostly have equal graphs.
	OneUndef bool
	// Rewritten marks the program after the rewrite.
	Rewritten bool
	// MathPoison lets nnan and ninf make poison in a run that is not Open.
	MathPoison bool
	// Liberties lets such a run use nsz, MIR's nnan and ninf, and the flags in Reorders, as inputs of kind Liberty say.
	Liberties bool
	Reorders  prog.Flags
	// PoisonParameters gives each parameter an input that makes it poison.
	PoisonParameters bool
	// LanesVary must be set if either side can read a VGPR in a lane where it
	// was not written. Without it, EXEC plays no part in MIR's reads and writes.
	LanesVary bool
	// Everything runs dead instructions too.
	Everything bool
	Hardware
}

// Observation is one scalar that a program shows to the outside.
type Observation struct {
	Inst, Operand int
	Bits, Poison  term.Term
	// When is true in the lanes where Bits are seen.
	When term.Term
	// Whole is the value that Bits are a part of, for showing.
	Whole term.Term
}

// Choice is a variable that an Open run may set as it likes.
type Choice struct {
	Var term.Term
	// Guard is true where the variable matters. It depends on earlier choices only.
	Guard term.Term
	// Licence is what setting a one-bit Var uses. It is 0 for bits that may be anything.
	Licence Licences
	// Undef marks bits that are free without any licence.
	Undef bool
	// Loose marks a part of an enclosure. Without a Licence, its bits stand for all the results that fast-math allows and
	// some more, so only 0 is sure to be a behaviour. With one, it picks an exact result that those bits cover as well.
	Loose bool
}

// Doubt marks the inputs on which an instruction's result rests on a disputed fact.
type Doubt struct {
	Inst   int
	When   term.Term
	Reason string
}

// Value is one scalar result of an instruction.
type Value struct {
	Inst         int
	Def          prog.Operand
	Element      int // of a vector, a struct or a wide tuple, else -1
	Bits, Poison term.Term
	Float        int // the width of the float in the low bits, or 0
}

// Name returns what users call the value.
func (v *Value) Name(valueNames []string) string {
	if v.Def.Kind == prog.Physical {
		return elementName(v.Def.Reg.String(), v.Element)
	}
	return elementName(valueNames[v.Def.ID], v.Element)
}

// Run is a program turned into terms. The zero value is ready for Build, which reuses its memory.
type Run struct {
	Observations []Observation
	Values       []Value
	Choices      []Choice
	Doubts       []Doubt
	// Trap is true on the inputs where the behaviour is undefined.
	Trap term.Term
	// ExitExec is the EXEC that a MIR function hands back. It is not Valid if the function does not return, or none can change it.
	ExitExec term.Term
	// Freezes is set if the program makes bits out of what may be poison.
	Freezes bool
	// Unsupported is set, with the instruction's index, if the program is outside the model.
	Unsupported   string
	UnsupportedAt int

	Options
	world  *World
	g      *term.Graph
	f      *prog.Func
	at     int       // the instruction that is being run
	no     term.Term // false
	active term.Term // whether this lane is on; made on first use

	undefCount [65]int32 // by width
	undefined  undefs
	// expressions says how each float was computed. It is nil unless that can matter.
	expressions map[term.Term]*expression

	state state
	ir    irValues
	regs  registers
}

// Build runs f, whose flow is given, in the world.
func (r *Run) Build(w *World, f *prog.Func, flow *prog.Flow, options Options) {
	r.Observations, r.Values, r.Choices, r.Doubts = r.Observations[:0], r.Values[:0], r.Choices[:0], r.Doubts[:0]
	r.Options, r.world, r.g, r.f = options, w, w.Graph, f
	r.no, r.active, r.Unsupported = r.g.Bool(false), term.Term{}, ""
	r.Trap, r.ExitExec, r.Freezes, r.expressions, r.ir.mayTrap = r.no, term.Term{}, false, nil, false
	clear(r.undefCount[:])
	r.undefined.reset()
	if tracksExpressions(f, options) {
		r.expressions = map[term.Term]*expression{}
	}
	if f.Lang == prog.IR {
		r.ir.reset(f)
		r.enter()
	} else {
		r.regs.reset(f)
	}
	for i := range f.Insts {
		r.at = i
		switch {
		case r.Unsupported != "":
			return
		case !flow.Live[i] && !r.Everything && (f.Lang == prog.MIR || !r.ir.mayTrap):
		case f.Lang == prog.IR:
			r.runIR(&f.Insts[i])
		default:
			r.runMIR(&f.Insts[i])
		}
	}
}

// Seen returns the lanes in which an observation counts. Call it once both sides are built.
func (r *Run) Seen(o *Observation) term.Term {
	if r.LanesVary {
		return o.When
	}
	return r.world.entryActive()
}

func (r *Run) refuse(reason string) {
	if r.Unsupported == "" {
		r.Unsupported, r.UnsupportedAt = reason, r.at
	}
}

func (r *Run) observe(operand int, bits, poison, when term.Term) {
	r.Observations = append(r.Observations, Observation{r.at, operand, bits, poison, when, bits})
}

func (r *Run) doubt(when term.Term, reason string) {
	if when != r.no {
		r.Doubts = append(r.Doubts, Doubt{r.at, when, reason})
	}
}

// licensed returns a switch that an Open run may turn on where the guard holds.
func (r *Run) licensed(licence Licences, guard term.Term) term.Term {
	if !r.Open || guard == r.no {
		return r.no
	}
	v := r.g.Var(1, false)
	r.Choices = append(r.Choices, Choice{Var: v, Guard: guard, Licence: licence})
	return v.And(guard)
}

// anything returns bits that an Open run may choose. They matter where the guard holds.
func (r *Run) anything(width int, guard term.Term) term.Term {
	v := r.g.Var(width, false)
	r.Choices = append(r.Choices, Choice{Var: v, Guard: guard})
	return v
}

// The liberties. Those below reordering flip the sign of a zero in that source.
const reordering = 3

// liberty returns the input that says whether a run with Liberties takes one.
func (r *Run) liberty(which int) term.Term {
	return r.world.input(Input{Kind: Liberty, Index: which}, 1, true)
}

// exec returns the active lanes, as wide as the wave.
func (r *Run) exec() term.Term {
	if r.f.Lang == prog.IR {
		return r.world.entryExec()
	}
	return r.readWord(prog.Register(r.f.Target.Exec()), false)
}

func (r *Run) isActive() term.Term {
	if !r.active.Valid() {
		r.active = r.exec().LaneBit()
	}
	return r.active
}

// lane returns the lane's number. Only active lanes count from then on.
func (r *Run) lane() term.Term {
	r.isActive()
	return r.g.Lane()
}
