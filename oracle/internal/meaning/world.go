// Package meaning turns a program into terms: what it observes, as a function
// of its inputs and of the choices that the language leaves open.
package meaning

import (
	"strconv"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// InputKind says where an input comes from.
type InputKind uint8

// The kinds of input.
const (
	Parameter    InputKind = iota // an IR parameter, or one element of it
	Register                      // a physical register on entry
	Exec                          // the active lanes on entry
	StackAddress                  // of stack object Index, or of the frame if that is -1
	Loaded                        // the data of the Index-th load
	DynamicMode                   // whether a dynamic denormal mode flushes
	Undefined                     // the value that an undef takes
	Poisoned                      // whether that element of parameter Index is poison
	Liberty                       // whether the programs use one of their fast-math flags
	Memory                        // what the Index-th dword that is read held on entry
)

// Input is a variable that both programs share.
type Input struct {
	Kind InputKind
	Var  term.Term
	// Allowed holds the bits that can be set. The programs ignore the others.
	Allowed uint64
	Float   bool // an IR float; a register has no type
	Index   int
	Element int // of a vector parameter, else -1
	Reg     prog.Reg
}

// Name returns what users call the input.
func (in *Input) Name(valueNames []string) string {
	switch in.Kind {
	case Parameter, Poisoned:
		return elementName(valueNames[in.Index], in.Element)
	case StackAddress:
		if in.Index < 0 {
			return "frame"
		}
		return "%stack." + strconv.Itoa(in.Index)
	case Loaded:
		return "load." + strconv.Itoa(in.Index)
	case Memory:
		return "memory." + strconv.Itoa(in.Index)
	case DynamicMode:
		return [...]string{"flush-f32-inputs", "flush-f32-outputs", "flush-f16-f64-inputs", "flush-f16-f64-outputs"}[in.Index]
	case Liberty:
		if in.Index == reordering {
			return "fast-math-reorders"
		}
		return "nsz-flips-source-" + strconv.Itoa(in.Index)
	case Undefined:
		return "undef" + strconv.Itoa(in.Var.Width()) + "." + strconv.Itoa(in.Index)
	}
	return in.Reg.String()
}

func elementName(name string, element int) string {
	if element < 0 {
		return name
	}
	return name + "[" + strconv.Itoa(element) + "]"
}

// World is what the two sides of a rewrite share: one graph, and the inputs.
// Inputs come into being when a program first reads them.
type World struct {
	Graph  *term.Graph
	Inputs []Input
	Target prog.Target
	// FloatWidths is the union of the widths of the floats that are read.
	FloatWidths int

	byKey map[inputKey]int32
	flags map[application]prog.Flags // the original's, in a run with Liberties
	units [prog.Units]term.Term
	used  []uint16 // the entries of units that are set
	exec  term.Term
	// loaded is what memory is known to hold on entry, and stored is where the original writes.
	loaded, stored []store
}

type inputKey struct {
	kind           InputKind
	index, element int32
}

// NewWorld returns a world that is ready for Reset.
func NewWorld() *World {
	return &World{Graph: term.NewGraph(), byKey: map[inputKey]int32{}, flags: map[application]prog.Flags{}}
}

// Reset forgets all terms.
func (w *World) Reset(target prog.Target) {
	w.Graph.Reset()
	w.Inputs, w.Target, w.FloatWidths, w.exec = w.Inputs[:0], target, 0, term.Term{}
	if len(w.byKey) > 0 {
		clear(w.byKey)
	}
	if len(w.flags) > 0 {
		clear(w.flags)
	}
	for _, unit := range w.used {
		w.units[unit] = term.Term{}
	}
	w.used, w.loaded, w.stored = w.used[:0], w.loaded[:0], w.stored[:0]
}

// Precondition is true of the inputs that can occur: some lane is active.
func (w *World) Precondition() term.Term {
	if !w.exec.Valid() {
		return w.Graph.Bool(true)
	}
	return w.exec.NonZero()
}

// entryActive is true in the lanes that are active on entry, as far as the programs can tell.
func (w *World) entryActive() term.Term {
	if !w.exec.Valid() {
		return w.Graph.Bool(true)
	}
	return w.exec.LaneBit()
}

func (w *World) add(in Input, width int, uniform bool) term.Term {
	in.Var = w.Graph.Var(width, uniform)
	if in.Allowed == 0 {
		in.Allowed = ones(width)
	}
	w.Inputs = append(w.Inputs, in)
	return in.Var
}

// input returns the input with in's kind, index and element.
func (w *World) input(in Input, width int, uniform bool) term.Term {
	key := inputKey{in.Kind, int32(in.Index), int32(in.Element)}
	at, ok := w.byKey[key]
	if !ok {
		at = int32(len(w.Inputs))
		w.byKey[key] = at
		w.add(in, width, uniform)
	}
	v := w.Inputs[at].Var
	return v.And(v.K(w.Inputs[at].Allowed))
}

// entryExec returns EXEC on entry, as wide as the wave.
func (w *World) entryExec() term.Term {
	if !w.exec.Valid() {
		w.exec = w.add(Input{Kind: Exec, Reg: w.Target.Exec()}, int(w.Target.Wave), true)
	}
	return w.exec
}

// entryUnit returns one unit of r on entry. A pair that is first read as a pair
// becomes one input, so that it gets 64-bit edge values.
func (w *World) entryUnit(r prog.Reg, unit int) term.Term {
	if t := w.units[unit]; t.Valid() {
		return t
	}
	one := prog.Reg{First: uint16(unit), Count: 1}
	switch exec := w.Target.Exec(); {
	case unit == prog.UnitSCC:
		w.setUnit(unit, w.add(Input{Kind: Register, Reg: one}, 1, true))
	case exec.Overlaps(one):
		w.setUnit(unit, w.entryExec().Extract(32*(unit-prog.UnitExec), 32))
	case r.Count == 2 && !r.IsExec() && !w.units[r.First].Valid() && !w.units[r.First+1].Valid():
		pair := w.add(Input{Kind: Register, Reg: r}, 64, !r.IsVector())
		w.setUnit(int(r.First), pair.Trunc(32))
		w.setUnit(int(r.First)+1, pair.Extract(32, 32))
	default:
		w.setUnit(unit, w.add(Input{Kind: Register, Reg: one}, 32, !r.IsVector()))
	}
	return w.units[unit]
}

func (w *World) setUnit(unit int, t term.Term) {
	w.units[unit] = t
	w.used = append(w.used, uint16(unit))
}

func ones(width int) uint64 { return ^uint64(0) >> (64 - width) }
