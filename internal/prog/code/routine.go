package code

import "github.com/difftest/difftest/internal/prog"

// MIR is what an object that was read from MIR has besides its instructions.
type MIR struct {
	// Routines holds the functions, by their addresses.
	Routines map[uint64]*Routine
	// VectorNames and ScalarNames hold a number for each virtual unit that stands for its name. Two readings of a
	// function give the same junk to the same name.
	VectorNames, ScalarNames []uint64
	// HasWaits is for whoever knows that si-insert-waitcnts has run to set.
	HasWaits bool
}

// Routine is a function of MIR.
type Routine struct {
	Name string
	// Entry is set if it is launched, and not called.
	Entry bool
	// Mode is the MODE register on entry.
	Mode uint32
	// Inputs holds the registers that a kernel's launch fills, by their keys in argumentInfo.
	Inputs map[string]prog.Reg
	// LiveIns are the registers that hold a value on entry.
	LiveIns []prog.Reg

	// Framed is set once the function has its prologue and epilogue. Until then the machine does their work.
	Framed bool
	// Waits is set if it has waits, other than those that LLVM may still drop.
	Waits bool
	// Rough says what the machine can only approximate in it, if anything.
	Rough string

	// Resources are the registers that stand for the descriptor of scratch memory.
	Resources    []prog.Reg
	StackPointer prog.Reg
	// ArgumentBytes lie at the stack pointer on entry. The frame follows them.
	ArgumentBytes, FrameBytes, FrameAlign int
	// Variables are the objects of the frame that are not for spills.
	Variables []Extent

	// Results holds the registers that it writes, by their names.
	Results map[string]Result
}

// Preloaded is the key of the registers that hold a kernel's first arguments.
const Preloaded = "firstKernArgPreloadReg"

// Result is a register that a function writes.
type Result struct {
	Place
	// Unread is set if no later line reads it.
	Unread bool
}

// The labels of the effects with which a function hands on its results.
const (
	AtEnd    = "the end"
	AtReturn = "the return"
)

// Extent is a range of bytes.
type Extent struct{ Offset, Size int }

// Place is a register, or one half of a register of one unit.
type Place struct {
	Reg  prog.Reg
	Half Halves // 0 for all of it
}

// Move is one copy.
type Move struct{ Dst, Src Place }

// Indexing makes the one move of a copy go up by so many units, which may differ between lanes.
type Indexing struct {
	Operand Indexed
	// The distance is Offset plus the bits of By that are in Mask. The operand is undefined outside Within.
	By     prog.Reg
	Mask   uint32
	Offset int
	Within prog.Reg
}

// Effect is an instruction of which only the operands are known.
type Effect struct {
	// Label is the same for instructions that do the same.
	Label string
	// Seen is set if the operands are results of the program.
	Seen bool
	// Lanes is set if EXEC is a result too.
	Lanes bool
	// Exact is set if the instruction makes its results up. They otherwise stand for arithmetic that is not modelled.
	Exact bool
	Uses  []Place
	Defs  []Place
}
