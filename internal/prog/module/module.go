// Package module is the model of whole IR programs: globals, and functions made of blocks. Its instructions are rows of
// prog's table, so they mean what they mean in a single fold.
package module

import (
	"github.com/difftest/difftest/internal/prog"
)

// Module is a file of IR.
type Module struct {
	// Text is the file, as UTF-8 with \n for line ends.
	Text    []byte
	Triple  string
	Globals []*Global // variables and functions, in the file's order
}

// Global is a variable or a function.
type Global struct {
	Name string
	Line int
	// Start and End are its place in the module's text.
	Start, End int
	// Uses are the globals that its text mentions.
	Uses []*Global
	// Local is set for internal and private linkage.
	Local bool
	// Problem says why it is outside the model, if it is.
	Problem string

	Func *Func // nil for a variable

	Type     *Type
	Space    Space
	Align    int
	ReadOnly bool
	Init     *Value // nil if the module does not define it
}

// IsDynamicLDS reports whether a variable stands for the LDS that the launch adds.
func (g *Global) IsDynamicLDS() bool {
	return g.Func == nil && g.Problem == "" && g.Space == LDS && g.Init == nil && g.Type.Size == 0
}

// Func is a function, which has no blocks if it is only declared.
type Func struct {
	*Global
	Defined  bool
	CallConv string // empty for the default
	Params   []Param
	Result   Param // without a Value
	Blocks   []*Block
	// Slots counts the parts of all its local values.
	Slots int

	Mode   prog.Mode
	Strict bool
	// Attributes holds those that are strings, by key.
	Attributes map[string]string
	// GroupSize is its reqd_work_group_size, or zero.
	GroupSize [3]int
}

// IsKernel reports whether the function is launched rather than called.
func (f *Func) IsKernel() bool { return f.CallConv == "amdgpu_kernel" || f.CallConv == "spir_kernel" }

// Param is a parameter or a result.
type Param struct {
	Type  *Type
	Value *Value
	Attrs
}

// Attrs are the attributes of a parameter, an argument or a result, and the metadata that say the same of a load.
type Attrs struct {
	prog.Attrs
	// Ranges holds the further wrapping ranges of a !range with several.
	Ranges           [][2]uint64
	SignExt, ZeroExt bool
	NonNull          bool
	Align            int
	Dereferenceable  int
	// ByVal and ByRef are the types of arguments that are passed in memory.
	ByVal, ByRef *Type
}

// Limits reports whether the attributes rule out some values.
func (a *Attrs) Limits() bool { return a.NoUndef || a.NoFPClass != 0 || a.Lo != a.Hi || a.NonNull }

// Block is a basic block. Its PHIs come first, and its last instruction says where control goes.
type Block struct {
	Name  string
	Line  int
	Index int // in its function
	Insts []*Inst
}

// Successors returns the blocks that may follow.
func (b *Block) Successors() []*Block { return b.Insts[len(b.Insts)-1].Blocks }

// Inst is an instruction. A call of an intrinsic has the intrinsic's own Op.
type Inst struct {
	Op    prog.Op
	Flags prog.Flags
	Pred  prog.Pred
	// Result is nil for void.
	Result *Value
	// Args are the operands in the order of the text, except that the callee of a call comes last.
	Args []*Value
	// Blocks are the targets of a branch, the default of a switch first, or the sources of a PHI.
	Blocks []*Block
	// Indices are those of extractvalue and insertvalue.
	Indices []int
	// Of is what alloca allots, or what getelementptr steps over.
	Of *Type

	Attrs    Attrs // of the result
	ArgAttrs []Attrs
	// ULPs is the error that !fpmath allows.
	ULPs float64
	// Metadata is the string that is passed to an intrinsic.
	Metadata string
	Access

	Line int
	Text string
	// Problem says why the instruction is outside the model. Op is then zero.
	Problem string
}

// Info returns the instruction's row.
func (in *Inst) Info() *prog.Info { return in.Op.Info() }

// Access is how an instruction reaches memory.
type Access struct {
	Align    int
	InBounds bool // of getelementptr; its nuw is in Flags
	// Ordering is empty unless it is atomic.
	Ordering string
	Scope    string
	// Update is the operation of atomicrmw.
	Update prog.Update
	// Only limits a fence to "local" or "global" memory.
	Only string
}

// ValueKind says what an operand is.
type ValueKind uint8

// The kinds of value.
const (
	Local     ValueKind = iota // a parameter or a result, in the slots from Slot on
	Number                     // a scalar, with a word for each part
	Zero                       // zeroinitializer
	Undef                      // undef
	Poison                     // poison
	Aggregate                  // Elems
	Address                    // Offset bytes into Global
)

// Value is an operand.
type Value struct {
	Kind   ValueKind
	Type   *Type
	Name   string
	Slot   int
	Def    *Inst // nil for a parameter
	Words  []uint64
	Elems  []*Value
	Global *Global
	Offset int64
}

// Uint returns the low bits of a scalar constant.
func (v *Value) Uint() (bits uint64, isConstant bool) {
	if v.Kind == Number {
		return v.Words[0], true
	}
	return 0, v.Kind == Zero
}
