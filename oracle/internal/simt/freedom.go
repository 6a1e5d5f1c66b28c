package simt

import (
	"math"
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/enclose"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// This file encloses the results of float operations. It writes no arithmetic of its own: where a function only rises
// or falls between some points, its values at those points bound all the others.

// shape says between which points a function only rises or only falls, in each source.
type shape uint8

const (
	erratic  shape = iota // between none
	monotone              // on either side of zero
	byBinade              // between powers of two
	byClass               // within each class of floats
	byUnit                // between whole numbers
	gentle                // between none, but its slope is at most 1
	bitwise               // as monotone, and it only moves bits
)

var shapes = func() map[prog.Meaning]shape {
	table := map[prog.Meaning]shape{
		"fneg": bitwise, "fabs": bitwise, "copysign": bitwise, "atomic.xchg": bitwise,
		"frexp": byBinade, "frexp_mant": byBinade, "frexp_exp": byBinade, "class": byClass, "fract": byUnit, "ir.sin": gentle, "ir.cos": gentle,
	}
	for _, m := range []prog.Meaning{
		"fadd", "fsub", "fmul", "fdiv", "fma", "fmuladd", "fmad", "fmul_legacy", "fma_legacy", "ir.sqrt", "convert", "ir.uitofp", "canonicalize", "ldexp", "cmp",
		"floor", "ceil", "trunc", "rndne", "round", "minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum", "fmed3",
		"rcp", "rsq", "sqrt", "log", "exp", "ir.exp", "ir.exp2", "ir.exp10", "ir.log", "ir.log2", "ir.log10",
		"ir.fptosi", "ir.fptoui", "ir.fptosi.sat", "ir.fptoui.sat", "ir.lround", "ir.lrint",
	} {
		table[m] = monotone
	}
	return table
}()

// hull is all that an operation gives on the points that stand for its sources.
type hull struct {
	sources [meaning.MaxSources][term.Lanes]enclose.Span
	spans   [term.Lanes]enclose.Span // of a float result
	varies  [2]term.Column           // the bits of each result that are not the same at all points
	// open holds the lanes for which the points say nothing.
	open, poison uint64
}

// mayFlush reports whether denormals of a type may be read, or come out, as zeros.
func (w *wave) mayFlush(op *operation, t meaning.Scalar) bool {
	return op.mayFlush || w.flushes[0] && (t.Bits == 32 || t.BFloat) || w.flushes[1] && t.Bits != 32
}

// points returns the floats that stand for a span, and whether they do.
func (w *wave) points(op *operation, t meaning.Scalar, span enclose.Span, points []uint64) ([]uint64, bool) {
	f, shape := formatOf(t), shapes[op.key.Op.Info().Meaning]
	add := func(key int64) {
		if x := f.At(key); !slices.Contains(points, x) {
			points = append(points, x)
		}
	}
	if span.NaN || span.Signalling {
		points = append(points, f.Inf()|f.Quiet())
	}
	if span.Signalling {
		points = append(points, f.Inf()|f.Quiet()>>1)
	}
	if !span.HasNumbers() {
		return points, true
	}
	add(span.Lo)
	add(span.Hi)
	zeros := span
	if shape != bitwise && shape != byClass && w.mayFlush(op, t) {
		if zeros.Flush(f.MinNormal() - 1); zeros != span {
			w.Licences |= meaning.DenormalInput
		}
	}
	if op.flags&prog.NSZ != 0 {
		zeros.EitherZero()
	}
	marks := []int64{0}
	if shape == byClass {
		marks = append(marks, 1, int64(f.MinNormal()), int64(f.Inf())-1)
	}
	for _, mark := range marks {
		for _, key := range [...]int64{mark, ^mark} {
			if zeros.Meets(key, key) {
				add(key)
			}
		}
	}
	lo, hi := f.At(span.Lo), f.At(span.Hi)
	switch shape {
	case erratic:
		return points, lo == hi
	case byBinade:
		return points, lo == hi || lo>>f.Fraction == hi>>f.Fraction && lo&f.Inf() != 0
	case byUnit:
		return points, lo == hi || math.Floor(f.Value(lo)) == math.Floor(f.Value(hi))
	default:
		return points, true
	}
}

// variants returns the forms of which any may have been used for the operation.
func (w *wave) variants(op *operation) []meaning.Key {
	key := op.key
	key.Hardware = w.Hardware
	keys, m := []meaning.Key{key}, key.Op.Info().Meaning
	// Flushing is what canonicalize is for. Where only outputs or only inputs are flushed, no source says what it does.
	mixed := key.Mode.F32.Input != key.Mode.F32.Output || key.Mode.F16F64.Input != key.Mode.F16F64.Output
	if (m != prog.MeansCanonicalize || mixed) && (w.flushes != [2]bool{} || op.mayFlush) {
		kept, flushed := key, key
		kept.Mode.F32.Input, kept.Mode.F32.Output, kept.Mode.F16F64.Input, kept.Mode.F16F64.Output = prog.Keep, prog.Keep, prog.Keep, prog.Keep
		if w.mayFlush(op, meaning.Scalar{Bits: 32}) {
			flushed.Mode.F32.Output = prog.Flush
		}
		if w.mayFlush(op, meaning.Scalar{Bits: 64}) {
			flushed.Mode.F16F64.Output = prog.Flush
		}
		keys = slices.Compact([]meaning.Key{kept, key, flushed})
	}
	if m == prog.MeansFMulAdd {
		w.Licences |= meaning.FastMath
		for _, key := range slices.Clone(keys) {
			key.Op = opUnfused
			keys = append(keys, key)
		}
	}
	return keys
}

// maxCorners bounds the combinations of points for one lane.
const maxCorners = 48

// sweep evaluates an operation on every combination of its sources' points. results hold what a plain run gives.
func (w *wave) sweep(op *operation, results []Lanes, sources []*Lanes, unrounded bool) *hull {
	h := new(hull)
	var points [meaning.MaxSources][term.Lanes][]uint64
	rounds, pool := 1, make([]uint64, 0, 4*term.Lanes*len(sources))
	for lane := range term.EachLane(w.mask) {
		corners := 1
		for i, l := range sources {
			t, start, stands := op.key.Types[i], len(pool), l.vague>>lane&1 == 0
			own := pool[start:]
			if t.Float {
				h.sources[i][lane] = l.span(lane, formatOf(t), unrounded)
				own, stands = w.points(op, t, h.sources[i][lane], own)
			} else {
				own = append(own, l.Bits[lane])
			}
			pool = append(pool, own...)
			points[i][lane], corners = pool[start:], corners*len(own)
			h.open |= bitIf(!stands || corners > maxCorners, lane)
		}
		if h.spans[lane] = enclose.Empty(); h.open>>lane&1 == 0 {
			rounds = max(rounds, corners)
		}
	}
	var columns [meaning.MaxSources]term.Column
	variants := w.variants(op)
	for round := range rounds {
		for lane := range term.EachLane(w.mask) {
			for i, rest := 0, round; i < len(sources); i++ {
				own := points[i][lane]
				columns[i][lane], rest = own[rest%len(own)], rest/len(own)
			}
		}
		for k := range variants {
			h.add(w.evaluate(&variants[k], func(i int) *term.Column { return &columns[i] }), op, results, w.mask)
		}
	}
	return h
}

func (h *hull) add(form *meaning.Form, op *operation, results []Lanes, mask uint64) {
	h.poison, h.open = h.poison|lanesWhere(form, form.Poison), h.open|lanesWhere(form, form.Doubt)&mask
	for i := range results {
		values := form.Value(form.Results[i])
		for lane := range term.EachLane(mask) {
			if h.varies[i][lane] |= values[lane] ^ results[i].Bits[lane]; op.key.Results[i].Float {
				h.spans[lane].Add(formatOf(op.key.Results[i]), values[lane])
			}
		}
	}
}

// enclose gives the results of a float operation all the values that they may have.
func (w *wave) enclose(op *operation, results []Lanes, sources []*Lanes, doubted uint64) {
	key, contracts := &op.key, op.flags&prog.Contract != 0
	h := w.sweep(op, results, sources, contracts)
	h.open |= doubted & w.mask
	for lane := range term.EachLane(w.mask &^ h.open) {
		if key.Results[0].Float {
			h.spans[lane].Add(formatOf(key.Results[0]), results[0].Bits[lane])
		}
		h.open |= bitIf(!w.takeLiberties(op, h, lane), lane)
	}
	// An extension passes on what its source was before rounding.
	loose := h
	if key.Op.Info().Meaning == prog.MeansConvert && !contracts && sources[0].ranged&^sources[0].vague&w.mask != 0 && key.Results[0].Bits > key.Types[0].Bits {
		loose = w.sweep(op, results, sources, true)
	}
	mayBePoison := w.forms.Get(*key).Poison.Valid()
	for i := range results {
		l, t := &results[i], key.Results[i]
		for lane := range term.EachLane(w.mask &^ h.open) {
			if t.Float {
				w.settleSpan(op, l, lane, h.spans[lane], loose.spans[lane].Union(passedOn(op, l, sources, lane)))
			} else {
				l.blur(lane, 1<<bits.Len64(h.varies[i][lane])-1)
			}
		}
		if l.forget(h.open, int(t.Bits)); mayBePoison {
			l.poison |= h.poison | h.open
		}
	}
	if key.Op.Info().Meaning == prog.MeansFrexp { // IR leaves the exponent of an infinity or a NaN open.
		f := formatOf(key.Types[0])
		for lane := range term.EachLane(w.mask) {
			source := h.sources[0][lane]
			results[1].forget(bitIf(source.NaN || source.Signalling || source.MeetsMagnitudes(f.Inf(), f.Inf()), lane), int(key.Results[1].Bits))
		}
	}
}

// passedOn returns what a source was before rounding, if the result is that source or its negation. A compiler may drop such an
// operation, as in x * 1, and then fuse across it.
func passedOn(op *operation, result *Lanes, sources []*Lanes, lane int) enclose.Span {
	all, f := enclose.Empty(), formatOf(op.key.Results[0])
	for i, source := range sources {
		if source.ranged>>lane&1 == 0 || op.key.Types[i] != op.key.Results[0] {
			continue
		}
		switch span := source.span(lane, f, true); source.Bits[lane] ^ result.Bits[lane] {
		case 0:
			all = all.Union(span)
		case f.Sign():
			span.Lo, span.Hi = ^span.Hi, ^span.Lo
			all = all.Union(span)
		}
	}
	return all
}

// settleSpan gives a lane a span, and the wider one of its value before rounding.
func (w *wave) settleSpan(op *operation, l *Lanes, lane int, span, unrounded enclose.Span) {
	f := formatOf(op.key.Results[0])
	unrounded = unrounded.Union(span)
	if op.flags&prog.Contract != 0 {
		unrounded.Widen(f, 1)
		w.Licences |= meaning.FastMath
	}
	if op.flags&prog.NInf != 0 && span.MeetsMagnitudes(f.Inf(), f.Inf()) {
		l.poison |= 1 << lane
	}
	unknown := span.Unknown(f, l.Bits[lane])
	if l.blur(lane, unknown); unknown != 0 || unrounded != span {
		l.setSpan(lane, f, unrounded)
	}
}

// encloseBitwise adds spans to the bits that are known already.
func (w *wave) encloseBitwise(op *operation, result *Lanes, sources []*Lanes) {
	ranged := uint64(0)
	for _, l := range sources {
		ranged |= l.ranged | l.vague
	}
	if ranged&w.mask == 0 && op.flags&prog.NSZ == 0 {
		return
	}
	f, h := formatOf(op.key.Results[0]), w.sweep(op, []Lanes{{Bits: result.Bits}}, sources, true)
	result.poison |= h.poison
	for lane := range term.EachLane(w.mask &^ h.open) {
		span := h.spans[lane]
		span.Signalling = span.NaN && (h.sources[0][lane].Signalling || len(sources) > 1 && h.sources[1][lane].Signalling)
		// The points that stand for NaNs have one sign only.
		if sign := h.sources[1][lane]; op.key.Op.Info().Meaning == "copysign" && (sign.NaN || sign.Signalling) && span.HasNumbers() {
			span.Lo, span.Hi = min(span.Lo, ^span.Hi), max(span.Hi, ^span.Lo)
		}
		if op.flags&prog.NSZ != 0 && span.Meets(^0, 0) {
			span.EitherZero()
			result.blur(lane, f.Sign())
			w.Licences |= meaning.FastMath
		}
		if ranged>>lane&1 != 0 {
			result.setSpan(lane, f, span)
		}
	}
}
