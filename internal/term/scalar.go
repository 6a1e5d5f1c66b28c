package term

import "math/bits"

// operation is a node without its operands: all that is needed to compute one value.
type operation struct {
	kind    Kind
	width   uint8
	inWidth uint8 // of the first operand
	param   uint8
}

// apply computes one value of an operation that stays within its lane.
func (op operation) apply(a, b, c uint64) uint64 {
	if op.kind.IsFloat() {
		return op.applyFloat(a, b, c)
	}
	return op.applyInteger(a, b, c) & ones(uint(op.width))
}

// applyInteger may leave bits set above the width.
func (op operation) applyInteger(a, b, c uint64) uint64 {
	w := uint(op.inWidth)
	switch op.kind {
	case KindAdd:
		return a + b
	case KindSub:
		return a - b
	case KindMul:
		return a * b
	case KindMulHiU:
		return mulHiU(a, b, w)
	case KindMulHiS:
		return mulHiU(a, b, w) - (a>>(w-1))*b - (b>>(w-1))*a
	case KindUDiv, KindSDiv, KindURem, KindSRem:
		return divide(op.kind, a, b, w)
	case KindAnd:
		return a & b
	case KindOr:
		return a | b
	case KindXor:
		return a ^ b
	case KindNot:
		return ^a
	case KindShl:
		return a << b
	case KindLShr:
		return a >> b
	case KindAShr:
		return uint64(signed(a, w) >> b)
	case KindEq:
		return bit(a == b)
	case KindULt:
		return bit(a < b)
	case KindSLt:
		return bit(signed(a, w) < signed(b, w))
	case KindSelect:
		return c ^ (b^c)&-a
	case KindExtract:
		return a >> op.param
	case KindZExt:
		return a
	case KindSExt:
		return uint64(signed(a, w))
	case KindConcat:
		return a<<(op.width-op.inWidth) | b
	case KindPopCount:
		return uint64(bits.OnesCount64(a))
	case KindClz:
		return uint64(w) - uint64(bits.Len64(a))
	case KindCtz:
		return min(uint64(bits.TrailingZeros64(a)), uint64(w))
	case KindReverse:
		return bits.Reverse64(a) >> (64 - w)
	case KindLaneBit:
		return a >> b
	default:
		panic("term: no single value for " + op.kind.String())
	}
}

func (op operation) applyFloat(a, b, c uint64) uint64 {
	in, out, r := formatOf(op.inWidth), formatOf(op.width), unpackRound(op.param)
	switch op.kind {
	case KindFAdd:
		return in.add(a, b, r)
	case KindFMul:
		return in.mul(a, b, r)
	case KindFDiv:
		return in.div(a, b, r)
	case KindFMA:
		return in.fma(a, b, c, r)
	case KindFSqrt:
		return in.sqrt(a, r)
	case KindFScale:
		return in.scale(a, int(int32(b)), r)
	case KindFConvert:
		return in.convert(out, a, r)
	case KindFRem:
		return in.rem(a, b)
	case KindFRoundInt:
		return in.roundInt(a, r.Mode)
	case KindSIntToFloat:
		return out.fromSigned(signed(a, uint(op.inWidth)), r)
	case KindUIntToFloat:
		return out.fromInteger(0, a, r)
	case KindFloatToSInt:
		return in.toSigned(a, uint(op.width))
	case KindFloatToUInt:
		return in.toUnsigned(a, uint(op.width))
	default:
		return in.approx(ApproxFn(op.param), a)
	}
}

func mulHiU(a, b uint64, width uint) uint64 {
	hi, _ := bits.Mul64(a<<(64-width), b)
	return hi
}

func divide(kind Kind, a, b uint64, width uint) uint64 {
	switch {
	case b == 0 && (kind == KindURem || kind == KindSRem):
		return a
	case b == 0 && kind == KindSDiv && signed(a, width) < 0:
		return 1
	case b == 0:
		return ones(width)
	case kind == KindUDiv:
		return a / b
	case kind == KindURem:
		return a % b
	case kind == KindSDiv:
		return uint64(signed(a, width) / signed(b, width))
	}
	return uint64(signed(a, width) % signed(b, width))
}

// combine is one step of a reduction over lanes.
func (op ReduceOp) combine(a, b uint64, width uint) uint64 {
	switch op {
	case ReduceAdd:
		return (a + b) & ones(width)
	case ReduceAnd:
		return a & b
	case ReduceOr:
		return a | b
	case ReduceXor:
		return a ^ b
	case ReduceUMin:
		return min(a, b)
	case ReduceUMax:
		return max(a, b)
	case ReduceSMin:
		return uint64(min(signed(a, width), signed(b, width))) & ones(width)
	default:
		return uint64(max(signed(a, width), signed(b, width))) & ones(width)
	}
}

// ones returns a mask of the low n bits.
func ones(n uint) uint64 { return 1<<n - 1 }

// signed reads the low width bits of v as a two's complement number.
func signed(v uint64, width uint) int64 {
	unused := (64 - width) & 63
	return int64(v<<unused) >> unused
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
