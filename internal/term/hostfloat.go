package term

import "math"

func (op operation) floatColumns(out, a, b, c *Column) {
	r := unpackRound(op.param)
	if r.Mode == NearestEven && r.Shift == NoShift && op.hostColumns(out, a, b, c) {
		op.finishHostColumns(out, a, b, c)
		return
	}
	for i := range out {
		// Uniform operands repeat down a wave, and soft float costs far more than this test.
		if i > 0 && a[i] == a[i-1] && b[i] == b[i-1] && c[i] == c[i-1] {
			out[i] = out[i-1]
			continue
		}
		out[i] = op.applyFloat(a[i], b[i], c[i])
	}
}

// hostColumns computes with the host's FPU, which Go defines as IEEE 754 with rounding to nearest
// even. Each result is a single operation, so the compiler has nothing to fuse. It reports false
// if the host has no such operation.
func (op operation) hostColumns(out, a, b, c *Column) bool {
	switch isSingle := op.width == 32; {
	case op.width == 16:
		return false
	case op.kind == KindFAdd && isSingle:
		each(out, a, b, func(x, y uint64) uint64 { return bits32(host32(x) + host32(y)) })
	case op.kind == KindFAdd:
		each(out, a, b, func(x, y uint64) uint64 { return math.Float64bits(host64(x) + host64(y)) })
	case op.kind == KindFMul && isSingle:
		// The wide product is exact, and spares the processor its slow path for denormals.
		each(out, a, b, func(x, y uint64) uint64 { return bits32(float32(float64(host32(x)) * float64(host32(y)))) })
	case op.kind == KindFMul:
		each(out, a, b, func(x, y uint64) uint64 { return math.Float64bits(host64(x) * host64(y)) })
	case op.kind == KindFDiv && isSingle:
		each(out, a, b, func(x, y uint64) uint64 { return bits32(host32(x) / host32(y)) })
	case op.kind == KindFDiv:
		each(out, a, b, func(x, y uint64) uint64 { return math.Float64bits(host64(x) / host64(y)) })
	case op.kind == KindFMA && !isSingle:
		for i := range out {
			out[i] = math.Float64bits(math.FMA(host64(a[i]), host64(b[i]), host64(c[i])))
		}
	case op.kind == KindFMA:
		for i := range out {
			out[i] = hostFMA32(a[i], b[i], c[i])
		}
	default:
		return false
	}
	return true
}

// hostFMA32 rounds twice, which is right unless the first rounding may have made a tie.
func hostFMA32(a, b, c uint64) uint64 {
	const dropped, smallestNormal = 52 - 23, 0x1p-126
	sum := math.FMA(float64(host32(a)), float64(host32(b)), float64(host32(c)))
	if math.Float64bits(sum)&ones(dropped) == 1<<(dropped-1) || sum != 0 && math.Abs(sum) < smallestNormal {
		return single.fma(a, b, c, Round{})
	}
	return bits32(float32(sum))
}

// finishHostColumns makes the host's NaNs canonical, and flushes.
func (op operation) finishHostColumns(out, a, b, c *Column) {
	f := formatOf(op.width)
	for i, v := range out {
		out[i] = f.passed(v)
	}
	if !unpackRound(op.param).Flush {
		return
	}
	for i, v := range out {
		if magnitude := v &^ f.sign; magnitude < f.minNormal {
			out[i] = v & f.sign
		} else if magnitude == f.minNormal {
			// It may have been rounded up from a value that is below this at full precision.
			out[i] = op.applyFloat(a[i], b[i], c[i])
		}
	}
}

func host32(v uint64) float32 { return math.Float32frombits(uint32(v)) }
func host64(v uint64) float64 { return math.Float64frombits(v) }
func bits32(x float32) uint64 { return uint64(math.Float32bits(x)) }
