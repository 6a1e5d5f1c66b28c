package prog

// Inst is one instruction. It holds what the instruction means, not how a
// release spells it: modifiers sit on their operands, and the VCC that an e32
// form reads or writes is an ordinary entry of Args or Defs. Uses of EXEC, MODE
// and SCC follow from the opcode and are not listed.
type Inst struct {
	Op    Op
	Enc   Enc
	Flags Flags
	Line  int32 // in the file it was read from, or 0

	// Defs and Args follow the row's Results and Sources. Unused Defs are zero.
	Defs [2]Operand
	Args []Operand
	// Extra holds MIR implicit operands beyond the opcode's own. They have no effect.
	Extra []Operand
	// ArgAttrs holds the attributes of an IR call's first arguments. Copies share it, so it is never changed in place.
	ArgAttrs []Attrs

	Omod      Omod
	DstSel    Sel    // SDWA; with Enc == E64, Word1 is op_sel's "write the high half"
	DstUnused Unused // SDWA; Preserve takes the old value from one more entry of Args
	DPP       DPP    // may take one more entry too: see HasOld

	Pred  Pred   // icmp and fcmp
	Index uint32 // the field of extractvalue and insertvalue; a store's alignment
	// Text is a sink's callee, read_register's register, or the rounding and
	// exception arguments of a constrained call ("round.dynamic,fpexcept.strict").
	Text string
}

// Info returns the instruction's row of the opcode table.
func (in *Inst) Info() *Info { return in.Op.Info() }

// Has reports whether any of the flags is set.
func (in *Inst) Has(flags Flags) bool { return in.Flags&flags != 0 }

// Ends reports whether a MIR instruction ends the program.
func (in *Inst) Ends() bool {
	info := in.Info()
	return info.Unit == Pseudo && info.Is(Observes) && info.Name != "S_NOP"
}

// Returns reports whether a MIR instruction hands the wave on to other code, which then runs under its EXEC.
func (in *Inst) Returns() bool { return in.Ends() && in.Info().Name != "S_ENDPGM" }

// AttrsOf returns the attributes of an IR call's argument.
func (in *Inst) AttrsOf(arg int) Attrs {
	if arg < len(in.ArgAttrs) {
		return in.ArgAttrs[arg]
	}
	return Attrs{}
}

// Flags are the switches of an instruction.
type Flags uint32

// Poison flags, fast-math flags and MIR's switches.
const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn
	Reassoc
	NoFPExcept
	StrictCall // IR: the call is strictfp
	Clamp
	DeadSCC // the SCC result is marked dead

	PoisonFlags = NUW | NSW | Exact | Disjoint | NNeg | SameSign
	// LooseMath are the flags that allow another value altogether.
	LooseMath = ARcp | Contract | AFn | Reassoc
	FastMath  = NNaN | NInf | NSZ | LooseMath
)

// Enc is an encoding of a VALU opcode, or a set of them. It is 0 for opcodes
// that have one form only: scalar, packed and pseudo instructions, and IR.
type Enc uint8

// The VALU encodings.
const (
	E32 Enc = 1 << iota
	E64
	SDWA
)

// Omod is the output modifier, numbered as in the encoding.
type Omod uint8

// The output modifiers.
const (
	NoOmod Omod = iota
	Mul2
	Mul4
	Div2
)

// Sel is an SDWA selection. The zero value is the whole register, so the
// encoding's number is (Sel + 6) % 7.
type Sel uint8

// The SDWA selections.
const (
	Dword Sel = iota
	Byte0
	Byte1
	Byte2
	Byte3
	Word0
	Word1
)

// Field returns the lowest bit and the width of the selection.
func (s Sel) Field() (low, width int) {
	switch {
	case s == Dword:
		return 0, 32
	case s < Word0:
		return 8 * int(s-Byte0), 8
	}
	return 16 * int(s-Word0), 16
}

// Unused says what SDWA puts outside the selected field, numbered as in the encoding.
type Unused uint8

// The fillings.
const (
	Pad Unused = iota
	SignExtend
	Preserve
)

// Pred is a comparison, numbered as in LLVM. A float predicate is a set of the
// outcomes that make it true.
type Pred uint8

// The outcomes of a float comparison.
const (
	Equal Pred = 1 << iota
	Greater
	Less
	Unordered
)

// The integer predicates.
const (
	EQ Pred = 32 + iota
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

// Kind says what an operand is.
type Kind uint8

// The kinds of operand.
const (
	None      Kind = iota
	Virtual        // Values[ID]: an SSA value or a virtual register
	Physical       // Reg
	Imm            // IR: the bits of a scalar, zero-extended. MIR: the number as written, two's complement
	Frame          // MIR: the address of Stack[ID]
	Undef          // IR
	Poison         // IR
	Aggregate      // IR: a vector or struct constant, from Elems[ID] on
)

// Operand is a source or a result.
type Operand struct {
	Imm   uint64
	ID    int32
	Type  Type // IR: always set
	Reg   Reg
	Kind  Kind
	Marks Marks
	Mods  Mods
	Sel   Sel    // SDWA
	Sub   SubReg // the part of a virtual register that is read or written
	Place SubReg // where REG_SEQUENCE or INSERT_SUBREG puts this source
}

// Const returns an IR scalar constant.
func Const(t Type, bits uint64) Operand {
	return Operand{Kind: Imm, Type: t, Imm: bits & (^uint64(0) >> (64 - t.Elem.Bits()))}
}

// Immediate returns a MIR immediate.
func Immediate(k int64) Operand { return Operand{Kind: Imm, Imm: uint64(k)} }

// Register returns a physical register operand.
func Register(r Reg) Operand { return Operand{Kind: Physical, Reg: r} }

// IsReg reports whether the operand is a value or a register.
func (o Operand) IsReg() bool { return o.Kind == Virtual || o.Kind == Physical }

// Marks are MIR's notes on a register operand.
type Marks uint8

// The marks. Only MarkUndef changes what a program means.
const (
	MarkUndef Marks = 1 << iota
	MarkKilled
	MarkDead
	MarkRenamable
	MarkEarlyClobber
	MarkDef // in Extra: implicit-def
)

// Mods are the source modifiers of a VALU operand.
type Mods uint8

// The modifiers. The first four are numbered as in MIR.
const (
	Neg     Mods = 1 << iota // packed: of the low result
	Abs                      // packed: NegHi
	OpSel                    // read the high half (packed: for the low result)
	OpSelHi                  // packed: read the high half for the high result; mix: the source is f16
	Sext                     // SDWA integer sources

	NegHi = Abs
)
