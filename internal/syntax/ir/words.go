package ir

import (
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// form is the shape of an instruction's text.
type form uint8

const (
	noForm form = iota
	retForm
	unreachableForm
	storeForm
	callForm
	unaryForm   // op T a
	binaryForm  // op T a, b
	compareForm // op pred T a, b
	castForm    // op T a to U
	listForm    // op T a, U b, ...
	fieldForm   // op T a, ..., index
)

func (f form) hasResult() bool { return f >= unaryForm }

var (
	opRet         = prog.MustOp("ret")
	opUnreachable = prog.MustOp("unreachable")
	opStore       = prog.MustOp("store")
	opSink        = prog.MustOp("sink")
	opICmp        = prog.MustOp("icmp")
	opRegister    = prog.MustOp("llvm.read_register")

	// forms is indexed by opcode.
	forms = func() []form {
		table := make([]form, prog.OpCount())
		for info := range prog.Ops() {
			table[info.Op] = formOf(info)
		}
		return table
	}()
)

func formOf(info *prog.Info) form {
	switch info.Name {
	case "ret":
		return retForm
	case "unreachable":
		return unreachableForm
	case "store":
		return storeForm
	case "sink":
		return callForm
	case "icmp", "fcmp":
		return compareForm
	case "select", "extractelement", "insertelement", "shufflevector":
		return listForm
	case "extractvalue", "insertvalue":
		return fieldForm
	}
	switch {
	case info.Unit == prog.Intrinsic:
		return callForm
	case info.Unit != prog.Instruction:
		return noForm
	case info.Results[0].Number == prog.TypeU:
		return castForm
	case len(info.Sources) == 1:
		return unaryForm
	}
	return binaryForm
}

// isConstrained reports whether a call ends in rounding and exception metadata.
func isConstrained(info *prog.Info) bool {
	return strings.HasPrefix(info.Name, "llvm.experimental.constrained.")
}

// flagWords are in the order in which LLVM prints them.
var flagWords = [...]struct {
	word string
	flag prog.Flags
}{
	{"nuw", prog.NUW}, {"nsw", prog.NSW}, {"exact", prog.Exact}, {"disjoint", prog.Disjoint}, {"nneg", prog.NNeg},
	{"samesign", prog.SameSign}, {"fast", prog.FastMath}, {"reassoc", prog.Reassoc}, {"nnan", prog.NNaN}, {"ninf", prog.NInf},
	{"nsz", prog.NSZ}, {"arcp", prog.ARcp}, {"contract", prog.Contract}, {"afn", prog.AFn},
}

func flagNamed(text string) prog.Flags {
	for i := range flagWords {
		// The first byte spares most of the comparisons.
		if w := &flagWords[i]; w.word[0] == text[0] && w.word == text {
			return w.flag
		}
	}
	return 0
}

var (
	floatPreds = [...]string{"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"}
	intPreds   = [...]string{"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"}
)

// predicates returns the names of a compare's predicates, and the first one's number.
func predicates(op prog.Op) ([]string, prog.Pred) {
	if op == opICmp {
		return intPreds[:], prog.EQ
	}
	return floatPreds[:], 0
}

// classWords are the words of nofpclass, each group before its members.
var classWords = [...]struct {
	word string
	mask uint16
}{
	{"all", 0x3ff}, {"nan", 0x3}, {"snan", 0x1}, {"qnan", 0x2}, {"inf", 0x204}, {"ninf", 0x4}, {"pinf", 0x200},
	{"zero", 0x60}, {"nzero", 0x20}, {"pzero", 0x40}, {"sub", 0x90}, {"nsub", 0x10}, {"psub", 0x80},
	{"norm", 0x108}, {"nnorm", 0x8}, {"pnorm", 0x100},
}

// assumptions are the function attributes that stand for fast-math flags.
var assumptions = [...]struct {
	key   string
	flags prog.Flags
}{
	{"unsafe-fp-math", prog.LooseMath | prog.NSZ}, {"approx-func-fp-math", prog.AFn},
	{"no-infs-fp-math", prog.NInf}, {"no-nans-fp-math", prog.NNaN}, {"no-signed-zeros-fp-math", prog.NSZ},
}

var denormalWords = [...]string{prog.Keep: "ieee", prog.Flush: "preserve-sign", prog.Dynamic: "dynamic"}

func isKernel(callConv string) bool { return callConv == "amdgpu_kernel" || callConv == "spir_kernel" }

// isShader reports whether functions of a calling convention start with IEEE mode off.
func isShader(callConv string) bool {
	switch callConv {
	case "amdgpu_vs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs", "amdgpu_hs", "amdgpu_es", "amdgpu_ls",
		"amdgpu_cs_chain", "amdgpu_cs_chain_preserve":
		return true
	}
	return false
}

// appendSinkName appends the callee of a sink that has no name of its own.
func appendSinkName(b []byte, args []prog.Operand) []byte {
	b = append(b, "sink"...)
	for i := range args {
		b = appendSuffix(b, args[i].Type)
	}
	return b
}

// appendSuffix appends a type as the name of an overloaded intrinsic has it.
func appendSuffix(b []byte, t prog.Type) []byte {
	if t.IsStruct() {
		return appendSuffix(appendSuffix(append(b, ".s"...), t.Field(0)), t.Field(1))
	}
	b = append(b, '.')
	if t.Lanes != 0 {
		b = appendNumber(append(b, 'v'), int(t.Lanes))
	}
	letter := byte('i')
	if t.Elem.IsFloat() {
		letter = 'f'
	}
	return appendNumber(append(b, letter), t.Elem.Bits())
}
