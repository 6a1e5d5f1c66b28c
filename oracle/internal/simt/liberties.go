package simt

import (
	"math"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle/internal/enclose"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// takeLiberties widens one lane of a hull by what the instruction may do besides being exact. It reports false if the
// result may then be anything.
func (w *wave) takeLiberties(op *operation, h *hull, lane int) bool {
	key, m := &op.key, op.key.Op.Info().Meaning
	var sources []enclose.Span
	for i, t := range key.Types {
		if t.Float {
			sources = append(sources, h.sources[i][lane])
		}
	}
	if !key.Results[0].Float {
		return m != prog.MeansCompare || !mayMeetInside(key.Pred, sources[0], sources[1])
	}
	f, span := formatOf(key.Results[0]), &h.spans[lane]
	for _, source := range sources {
		span.Signalling = span.Signalling || span.NaN && source.Signalling && !w.quiets(op)
	}
	if m == "minnum" || m == "maxnum" {
		// LangRef has had these both ignore a signalling NaN and pass it on, and has let them give either zero.
		if sources[0].Signalling || sources[1].Signalling {
			w.Licences |= meaning.SNaN
			return false
		}
		if sources[0].Meets(^0, 0) && sources[1].Meets(^0, 0) {
			w.widen(span, meaning.MinMaxZero, span.EitherZero)
		}
	}
	if w.picksAmongZeros(op, f, sources) {
		w.widen(span, meaning.DenormalOutput, func() { *span = span.Union(denormalsOf(f, sources[0])).Union(denormalsOf(f, sources[1])) })
	}
	bounded := w.loosen(op, f, span, sources) && w.approximate(op, f, span, sources)
	if w.mayFlush(op, key.Results[0]) {
		w.widen(span, meaning.DenormalOutput, func() { span.Flush(f.MinNormal() - 1) })
	}
	if op.flags&prog.NSZ != 0 {
		w.widen(span, meaning.FastMath, span.EitherZero)
	}
	return bounded
}

// picksAmongZeros reports whether a minimum or a maximum may read both its sources as zeros. It may then give either as it came.
func (w *wave) picksAmongZeros(op *operation, f enclose.Format, sources []enclose.Span) bool {
	switch op.key.Op.Info().Meaning {
	case "minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum":
		flushes := f.Bits == 32 && w.flushes[0] || f.Bits != 32 && w.flushes[1]
		return flushes && sources[0].MeetsMagnitudes(0, f.MinNormal()-1) && sources[1].MeetsMagnitudes(0, f.MinNormal()-1)
	default:
		return false
	}
}

// denormalsOf returns the least span with the denormals of another.
func denormalsOf(f enclose.Format, s enclose.Span) enclose.Span {
	largest := int64(f.MinNormal() - 1)
	if !s.MeetsMagnitudes(1, uint64(largest)) {
		return enclose.Empty()
	}
	return enclose.Span{Lo: max(s.Lo, ^largest), Hi: min(s.Hi, largest)}
}

// widen notes the licence if the change does anything.
func (w *wave) widen(span *enclose.Span, licence meaning.Licences, change func()) {
	before := *span
	if change(); *span != before {
		w.Licences |= licence
	}
}

// mayMeetInside reports whether a test for equality may have an outcome that no pair of ends shows.
func mayMeetInside(pred prog.Pred, a, b enclose.Span) bool {
	asksEquality := (pred&prog.Less != 0) == (pred&prog.Greater != 0) && (pred&prog.Less != 0) != (pred&prog.Equal != 0)
	return asksEquality && a.Meets(b.Lo, b.Hi) && (a.Lo < a.Hi || b.Lo < b.Hi) && (min(a.Lo, b.Lo) < ^0 || max(a.Hi, b.Hi) > 0)
}

// reassociated is the error that each operation of a regrouped expression is allowed, in units in the last place of
// its largest operand. It covers any order of about as many terms.
const reassociated = 16

// loosen applies !fpmath and the fast-math flags that allow another value.
func (w *wave) loosen(op *operation, f enclose.Format, span *enclose.Span, sources []enclose.Span) bool {
	m := op.key.Op.Info().Meaning
	if op.ulps == 0 && op.flags&(prog.ARcp|prog.AFn|prog.Reassoc) == 0 || len(sources) == 0 {
		return true
	}
	w.Licences |= meaning.FastMath
	// Below a power of two, floats are twice as close as the unit above it.
	steps := 2 * int64(math.Ceil(min(op.ulps, 1<<20)))
	ordinary := func(s enclose.Span, binades int) bool {
		least, most := uint64(f.Bias()-binades)<<f.Fraction, uint64(f.Bias()+binades)<<f.Fraction
		return !s.MeetsMagnitudes(1, least-1) && !s.MeetsMagnitudes(most+1, f.Inf())
	}
	inexact := op.flags&prog.AFn != 0
	switch {
	case m == prog.MeansFDiv && (inexact || op.flags&prog.ARcp != 0):
		// The reciprocal may overflow or be flushed, and steps that refine it turn zeros and infinities into NaNs.
		if !ordinary(sources[1], f.Bias()-1) || inexact && (sources[1].Meets(^0, 0) || !ordinary(sources[0], f.Bias()-1) || !ordinary(*span, f.Bias()-1)) {
			return false
		}
		steps += 8
	case m == "ir.sqrt" && inexact:
		if !ordinary(sources[0], f.Bias()-1) {
			return false
		}
		steps += 8
	case m == prog.MeansConvert && inexact:
		steps++
	case m == "frem":
		return false
	}
	if span.Widen(f, steps); op.flags&prog.Reassoc == 0 {
		return true
	}
	switch m {
	case prog.MeansFAdd, prog.MeansFSub, prog.MeansFMul, prog.MeansFDiv, "fma", prog.MeansFMulAdd, "ir.sqrt":
	default:
		return true
	}
	// In another order, large or small operands may overflow or underflow on the way.
	largest := span.Largest(f)
	for i, source := range sources {
		if !ordinary(source, f.Bias()/4) || m == prog.MeansFDiv && i == 1 && source.Meets(^0, 0) {
			return false
		}
		if m == prog.MeansFAdd || m == prog.MeansFSub || i == 2 {
			largest = max(largest, source.Largest(f))
		}
	}
	span.Spread(f, math.Ldexp(reassociated*largest, -int(f.Fraction)))
	return true
}

// approximate applies the error of IR's exp, log, sin and their kin. LangRef gives them no bound. These are some
// times that of the usual way to compute them: a multiplication, and an instruction that flushes denormals.
func (w *wave) approximate(op *operation, f enclose.Format, span *enclose.Span, sources []enclose.Span) bool {
	unit := math.Ldexp(1, -int(f.Fraction))
	switch op.key.Op.Info().Meaning {
	case "ir.exp", "ir.exp2", "ir.exp10":
		span.Widen(f, 8+int64(16*min(sources[0].Largest(f), 200)))
		span.Flush(f.MinNormal())
	case "ir.log", "ir.log2", "ir.log10":
		if span.Widen(f, 8); sources[0].MeetsMagnitudes(1, f.MinNormal()-1) {
			w.Licences |= meaning.Approx
			return false
		}
	case "ir.sin", "ir.cos":
		width := f.Value(f.At(sources[0].Hi)) - f.Value(f.At(sources[0].Lo))
		if distance := width + 8*unit*(1+sources[0].Largest(f)); distance < 1 {
			span.Spread(f, distance)
		} else if sources[0].HasNumbers() {
			w.Licences |= meaning.Approx
			return false
		}
	case "sin", "cos": // The manuals give the sign of a zero for sin(0) alone.
		if !sources[0].Meets(^0, 0) {
			w.widen(span, meaning.Approx, span.EitherZero)
		}
		return true
	case "ir.pow":
		w.Licences |= meaning.Approx
		return false
	default:
		return true
	}
	w.Licences |= meaning.Approx
	return true
}
