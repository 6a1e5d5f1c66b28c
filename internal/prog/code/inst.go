package code

import "github.com/difftest/difftest/internal/prog"

// Kind says what an instruction does.
type Kind uint8

// The kinds of instruction. Dst and Src are the instruction's fields of those names.
const (
	Unknown     Kind = iota // it is not modelled
	Undecodable             // its bytes are no instruction of the processor
	Nothing                 // it has no effect on values
	Compute                 // ALU
	Memory                  // Access
	Wait                    // Limits

	Branch // to Target, if Condition holds
	Jump   // to Src[0]; Dst, if it is set, gets the address that follows
	GetPC
	End
	Trap
	BarrierSignal
	BarrierWait
	Barrier // both

	GetReg // Field into Dst
	SetReg // Src[0] into Field
	IndexOn
	IndexOff
	RefreshScalarCache

	Route  // Src[0] into Dst from other lanes, as Routing says
	Matrix // an opaque function of Src into Dst

	// The rest occur in MIR only.
	Copy         // Moves, which all read before any writes
	Undefine     // the Dst of each of Moves
	FrameAddress // Src[0] bytes into the frame, into Dst. With a Src[1], they count from the arguments
	Call         // as Jump; without Dst it takes the place of its caller. Effect stands for an unknown callee
	Return       // to the caller, whose address is in Dst
	Opaque       // Effect
	Ordering     // no access moves past it, so the lanes of a wave may talk through memory
)

// Inst is one instruction of final code, or one step of an instruction of MIR.
type Inst struct {
	Kind    Kind
	Address uint64
	Size    int
	Text    string
	// Reads and Writes are the registers that must not be waiting for a load.
	Reads, Writes []Use
	// Vector is set if the instruction does nothing in inactive lanes.
	Vector bool
	// ViaLDS is set if the result comes late, as that of a load from LDS does.
	ViaLDS bool
	// Doubt names a disputed fact on which an operand rests.
	Doubt string

	// ALU holds one operation, or the two of a dual instruction, which read before either writes.
	ALU    []ALU
	Access *Access
	Limits [Counters]int // how many of each may still be pending, or NoLimit

	Condition Condition
	Target    uint64
	Dst       prog.Reg
	Src       []prog.Operand
	Field     Field
	Routing   Routing

	// The rest is for MIR only.
	Line int
	// WholeWave runs it in all lanes, whatever EXEC holds.
	WholeWave bool
	// Unreachable is set if no lane should come here.
	Unreachable bool
	// Undefined are the registers that it reads as `undef`.
	Undefined []prog.Reg
	Moves     []Move
	Indexing  *Indexing
	Effect    *Effect
}

// AddRead notes that the instruction reads a register, if it is a physical one.
func (in *Inst) AddRead(reg prog.Reg, halves Halves) { in.Reads = appendUse(in.Reads, reg, halves) }

// AddWrite is AddRead for a register that is written.
func (in *Inst) AddWrite(reg prog.Reg, halves Halves) { in.Writes = appendUse(in.Writes, reg, halves) }

func appendUse(uses []Use, reg prog.Reg, halves Halves) []Use {
	if reg.Count == 0 || reg.IsVirtual() {
		return uses
	}
	return append(uses, Use{reg, halves})
}

// ALU is an operation of prog's table. An immediate holds the bits that the hardware reads. A 16-bit operand is in the
// high half of its register under OpSel, and a result under DstSel.
type ALU struct {
	prog.Inst
	// ToExec also writes the result of a compare to EXEC.
	ToExec bool
	// Relative says which registers move up by M0.
	Relative Indexed
	// Lanes says from which lanes source 0 is read. It is nil for each lane's own.
	Lanes *Routing
	// Overwrites says that MIR declares the whole destination written, so that nothing may rely on a half that is kept.
	Overwrites bool
}

// Indexed is a set of operands, numbered as s_set_gpr_idx_on does.
type Indexed uint8

// The operands: source i is IndexedSource << i.
const (
	IndexedSource Indexed = 1
	IndexedResult Indexed = 8
)

// Halves is a set of the halves of a register.
type Halves uint8

// The halves.
const (
	Low Halves = 1 << iota
	High
	Both = Low | High
)

// Use is a register, or a half of one.
type Use struct {
	Reg    prog.Reg
	Halves Halves
}

// Counter counts accesses that are under way.
type Counter uint8

// The counters, as gfx12 splits them.
const (
	Loads Counter = iota
	Stores
	LDSAccesses
	ScalarLoads
	Counters
)

// NoLimit is the limit on a counter that a wait does not name.
const NoLimit = 1 << 30

// Condition is what a branch asks.
type Condition uint8

// The conditions.
const (
	Always Condition = iota
	IfSCC0
	IfSCC1
	IfVCCZ
	IfVCCNZ
	IfExecZ
	IfExecNZ
)

// Field is some bits of a hardware register.
type Field struct{ Register, Low, Width int }

// The hardware registers.
const (
	RegMode          = 1
	RegMemBases      = 15
	RegFlatScratchLo = 20
	RegFlatScratchHi = 21
)

// RouteKind is a way to choose the lane that a lane reads.
type RouteKind uint8

// The ways.
const (
	DPP RouteKind = iota
	DPP8
	Swizzle
	PermLane16
	PermLaneX16
	PermLane64
	Push // ds_permute: each lane says where its value goes
)

// Routing is the control of a move between lanes, in an instruction or in an intrinsic.
type Routing struct {
	Kind RouteKind
	// Control is dpp_ctrl, the swizzle's offset, or the packed selectors.
	Control           uint64
	RowMask, BankMask uint8
	// ZeroIfNone makes a lane without a source read 0. It is otherwise switched off.
	ZeroIfNone    bool
	FetchInactive bool
}

// Path is the way to memory that an instruction takes.
type Path uint8

// The paths.
const (
	Scalar Path = iota
	ScalarBuffer
	Global
	Flat
	Scratch
	Buffer
	LDS
)

// Access is a load, a store or an atomic update. A register that it lacks is zero.
type Access struct {
	Path  Path
	Store bool
	// Update is set for an atomic. Packed is the type of a packed one's halves: "f16" or "bf16".
	Update prog.Update
	Packed string
	Bytes  int
	Signed bool
	// Half is the half of the register that a d16 access loads or stores.
	Half Halves

	Dst prog.Reg
	// Data is what is stored at each offset. For a compare and swap it is the new value, then the expected one.
	Data [2]prog.Reg

	// The address is the sum of these, except that a buffer's Base is its descriptor.
	Base, Lane prog.Reg
	Scalar     prog.Operand
	Offsets    []int64
	// Index is the register with a buffer's index.
	Index prog.Reg

	// MIR may say through which IR value the access goes, that the memory never changes, and that it is the stack.
	Pointer            string
	Invariant, Private bool
}
