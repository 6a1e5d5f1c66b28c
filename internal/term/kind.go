package term

// Kind says which operation a term is. Operations that are not listed are built from these.
type Kind uint8

// The kinds of term. Integer operations mean what they do in SMT-LIB.
const (
	kindInvalid Kind = iota
	KindConst
	KindVar

	KindAdd
	KindSub
	KindMul
	KindMulHiU
	KindMulHiS
	KindUDiv
	KindSDiv
	KindURem
	KindSRem
	KindAnd
	KindOr
	KindXor
	KindNot
	KindShl
	KindLShr
	KindAShr
	KindEq
	KindULt
	KindSLt
	KindSelect
	KindExtract
	KindZExt
	KindSExt
	KindConcat
	KindPopCount
	KindClz
	KindCtz
	KindReverse
	KindLaneBit // operands: the mask and the 32-bit number of the bit

	KindFAdd
	KindFMul
	KindFDiv
	KindFMA
	KindFSqrt
	KindFScale
	KindFConvert
	KindFRem
	KindFRoundInt
	KindSIntToFloat
	KindUIntToFloat
	KindFloatToSInt
	KindFloatToUInt
	KindApprox

	KindBallot
	KindPermute
	KindReduce

	// KindEnd is one past the last kind; the first is KindConst.
	KindEnd
)

var kinds = [KindEnd]struct {
	name     string
	operands int
}{
	kindInvalid:     {"invalid", 0},
	KindConst:       {"const", 0},
	KindVar:         {"var", 0},
	KindAdd:         {"add", 2},
	KindSub:         {"sub", 2},
	KindMul:         {"mul", 2},
	KindMulHiU:      {"mulhiu", 2},
	KindMulHiS:      {"mulhis", 2},
	KindUDiv:        {"udiv", 2},
	KindSDiv:        {"sdiv", 2},
	KindURem:        {"urem", 2},
	KindSRem:        {"srem", 2},
	KindAnd:         {"and", 2},
	KindOr:          {"or", 2},
	KindXor:         {"xor", 2},
	KindNot:         {"not", 1},
	KindShl:         {"shl", 2},
	KindLShr:        {"lshr", 2},
	KindAShr:        {"ashr", 2},
	KindEq:          {"eq", 2},
	KindULt:         {"ult", 2},
	KindSLt:         {"slt", 2},
	KindSelect:      {"select", 3},
	KindExtract:     {"extract", 1},
	KindZExt:        {"zext", 1},
	KindSExt:        {"sext", 1},
	KindConcat:      {"concat", 2},
	KindPopCount:    {"popcount", 1},
	KindClz:         {"clz", 1},
	KindCtz:         {"ctz", 1},
	KindReverse:     {"reverse", 1},
	KindLaneBit:     {"lanebit", 2},
	KindFAdd:        {"fadd", 2},
	KindFMul:        {"fmul", 2},
	KindFDiv:        {"fdiv", 2},
	KindFMA:         {"fma", 3},
	KindFSqrt:       {"fsqrt", 1},
	KindFScale:      {"fscale", 2},
	KindFConvert:    {"fconvert", 1},
	KindFRem:        {"frem", 2},
	KindFRoundInt:   {"froundint", 1},
	KindSIntToFloat: {"sinttofloat", 1},
	KindUIntToFloat: {"uinttofloat", 1},
	KindFloatToSInt: {"floattosint", 1},
	KindFloatToUInt: {"floattouint", 1},
	KindApprox:      {"approx", 1},
	KindBallot:      {"ballot", 1},
	KindPermute:     {"permute", 2},
	KindReduce:      {"reduce", 1},
}

func (k Kind) String() string { return kinds[k].name }

// Operands returns how many operands a term of this kind has.
func (k Kind) Operands() int { return kinds[k].operands }

// IsFloat reports whether the kind reads or makes a floating-point value.
func (k Kind) IsFloat() bool { return k >= KindFAdd && k <= KindApprox }

// IsCrossLane reports whether the kind reads other lanes than its own.
func (k Kind) IsCrossLane() bool { return k >= KindBallot }
