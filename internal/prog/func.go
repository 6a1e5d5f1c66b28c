// Package prog is the program model that LLVM IR and AMDGPU MIR share, and the
// table of everything that is known about an opcode.
package prog

import "slices"

// The LLVM releases whose spelling and meaning are known.
const (
	OldestRelease = 11
	NewestRelease = 22
)

// Lang is the language of a function.
type Lang uint8

// The two languages.
const (
	IR Lang = iota
	MIR
)

func (l Lang) String() string { return [...]string{"ir", "mir"}[l] }

// The passes that generated cases aim at. A file may name any other.
const (
	InstCombine     = "instcombine"
	FoldOperands    = "si-fold-operands"
	Shrink          = "si-shrink-instructions"
	Peephole        = "peephole-opt"
	PeepholeSDWA    = "si-peephole-sdwa"
	MachineCSE      = "machine-cse"
	DPPCombine      = "gcn-dpp-combine"
	LoadStoreOpt    = "si-load-store-opt"
	ExecMasking     = "si-optimize-exec-masking"
	PreEmitPeephole = "si-pre-emit-peephole"
)

// Setting is what a function holds besides its code. Only cases with equal
// settings can be packed into one function.
type Setting struct {
	Lang   Lang
	Target Target
	Mode   Mode
	// Release is the LLVM major version whose meaning the text has: it decides
	// what a MIR immediate encodes.
	Release int
	// Pass is the pass that should rewrite the function.
	Pass string
	// Features is what -mattr tells the tool besides the wave size.
	Features string

	CallConv string // IR: empty for the default, else as written ("amdgpu_ps")
	Strict   bool   // IR: the function is strictfp

	Allocated   bool // MIR: no virtual registers
	ScratchRsrc Reg  // MIR: the scratch descriptor, if declared
	StackPtr    Reg  // MIR: the stack pointer, if declared
}

// NoHalves is the feature under which 16-bit values take whole registers.
const NoHalves = "-real-true16"

// DefaultsToHalves reports whether llc gives 16-bit values halves of registers, unless it is told NoHalves.
func (s *Setting) DefaultsToHalves() bool { return s.Target.Has(True16) && s.Release >= 21 }

// Func is one straight-line function. In MIR on physical registers, a branch may skip a part of the line.
type Func struct {
	Setting
	Name   string
	Family string // the generator's family; empty for a file
	Insts  []Inst
	// Values are IR's SSA values, parameters first, or MIR's virtual registers.
	// An entry that no instruction mentions is harmless.
	Values []Value

	Params int       // IR: how many of Values are parameters
	Return Value     // IR: the return type and its attributes
	Elems  []Operand // IR: the elements of aggregate constants

	LiveIns []Reg         // MIR
	Stack   []StackObject // MIR: indexed by a Frame operand's ID
}

// Value describes an SSA value or a virtual register.
type Value struct {
	Name  string // without the %; empty if it is only numbered
	Type  Type   // IR
	Attrs Attrs  // IR: on a parameter, a call's result or the return value
	Class Class  // MIR
}

// Attrs are the attributes that limit an IR value.
type Attrs struct {
	NoUndef   bool
	InReg     bool   // the same in every lane
	NoFPClass uint16 // classes, as in is.fpclass, that make the value poison
	// Outside the wrapping range [Lo, Hi) the value is poison. Lo == Hi is no limit.
	Lo, Hi uint64
}

// StackObject is a slot in the scratch frame.
type StackObject struct{ Size, Align uint32 }

// NewValue adds v to the function and returns an operand that names it.
func (f *Func) NewValue(v Value) Operand {
	v.Class = v.Class.On(f.Target)
	f.Values = append(f.Values, v)
	return Operand{Kind: Virtual, Type: v.Type, ID: int32(len(f.Values) - 1)}
}

// NewAggregate returns the constant of type t with the given scalar elements.
func (f *Func) NewAggregate(t Type, elems ...Operand) Operand {
	f.Elems = append(f.Elems, elems...)
	return Operand{Kind: Aggregate, Type: t, ID: int32(len(f.Elems) - len(elems))}
}

// Elements returns the scalars of an Aggregate operand.
func (f *Func) Elements(o Operand) []Operand {
	return f.Elems[o.ID : int(o.ID)+o.Type.Scalars()]
}

// Dwords returns the size of a MIR register operand, or 0 for other operands.
func (f *Func) Dwords(o Operand) int {
	switch {
	case o.Kind == Physical:
		return int(o.Reg.Count)
	case o.Kind != Virtual:
		return 0
	case o.Sub.Count != 0:
		return int(o.Sub.Count)
	}
	return f.Values[o.ID].Class.Dwords()
}

// MayBeAGPR reports whether a MIR operand is an AGPR, or may be given one.
func (f *Func) MayBeAGPR(o Operand) bool {
	return o.Kind == Physical && o.Reg.First >= UnitAGPR || o.Kind == Virtual && f.Values[o.ID].Class.HasAGPRs()
}

// IsVector reports whether a MIR operand is a VGPR or an AGPR.
func (f *Func) IsVector(o Operand) bool {
	return o.Kind == Physical && o.Reg.IsVector() || o.Kind == Virtual && f.Values[o.ID].Class.IsVector()
}

// Clone returns a copy that shares no memory with f.
func (f *Func) Clone() *Func { return new(Arena).Clone(f) }

// Arena hands out operand lists and copies of functions from memory that Reset
// recycles. The zero value is ready to use.
type Arena struct {
	operands []Operand
	funcs    []*Func
	used     int
}

// Reset invalidates everything that the arena has handed out.
func (a *Arena) Reset() { a.operands, a.used = a.operands[:0], 0 }

// Operands returns a copy of list. Appending to it never overwrites a neighbour.
func (a *Arena) Operands(list ...Operand) []Operand {
	if len(list) == 0 {
		return nil
	}
	if len(a.operands)+len(list) > cap(a.operands) {
		a.operands = make([]Operand, 0, max(2*cap(a.operands), len(list), 16))
	}
	start := len(a.operands)
	a.operands = append(a.operands, list...)
	return slices.Clip(a.operands[start:])
}

// NewFunc returns an empty function.
func (a *Arena) NewFunc() *Func {
	if a.used == len(a.funcs) {
		a.funcs = append(a.funcs, new(Func))
	}
	f := a.funcs[a.used]
	a.used++
	*f = Func{Insts: f.Insts[:0], Values: f.Values[:0], Elems: f.Elems[:0], LiveIns: f.LiveIns[:0], Stack: f.Stack[:0]}
	return f
}

// Clone returns a copy of f that lives in the arena.
func (a *Arena) Clone(f *Func) *Func {
	c := a.NewFunc()
	spare := *c
	*c = *f
	c.Insts, c.Values, c.Elems = copyInto(spare.Insts, f.Insts), copyInto(spare.Values, f.Values), copyInto(spare.Elems, f.Elems)
	c.LiveIns, c.Stack = copyInto(spare.LiveIns, f.LiveIns), copyInto(spare.Stack, f.Stack)
	for i := range c.Insts {
		in := &c.Insts[i]
		in.Args, in.Extra = a.Operands(in.Args...), a.Operands(in.Extra...)
	}
	return c
}

func copyInto[T any](memory, list []T) []T { return append(memory[:0], list...) }

// SameSignature reports whether two functions have parameters and a result of the same types.
func SameSignature(a, b *Func) bool {
	sameType := func(x, y Value) bool { return x.Type == y.Type }
	return slices.EqualFunc(a.Values[:a.Params], b.Values[:b.Params], sameType) && sameType(a.Return, b.Return)
}

// IsReserved reports whether a register holds a value without being a live-in.
func (f *Func) IsReserved(r Reg) bool {
	return r.IsExec() || r.First == UnitM0 || r.First == UnitNull || r.Overlaps(f.ScratchRsrc) || r.Overlaps(f.StackPtr)
}
