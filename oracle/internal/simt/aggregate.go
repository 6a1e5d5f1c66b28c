package simt

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/enclose"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// The instructions of this file move parts and bits about.

func (w *wave) identity(s *step) { w.define(s, w.underFlags(s, w.arg(s, 0))) }

func (w *wave) bitcast(s *step) {
	out := w.out(s)
	repack(out, s.Result.Type.Parts, w.arg(s, 0), s.Args[0].Type.Parts, w.mask)
	w.define(s, out)
}

func (w *wave) freeze(s *step) {
	out := w.copyOf(w.arg(s, 0))
	for i := range out {
		out[i].forget(out[i].poison&w.mask, s.Result.Type.Parts[i].Bits)
		out[i].poison, out[i].undef = 0, 0
	}
	w.define(s, out)
}

// open returns the running lanes in which a value that picks something cannot be taken at its bits.
func (w *wave) open(l *Lanes) uint64 {
	if w.Enclose {
		return l.vague & w.mask
	}
	return l.vague & l.undef & w.mask
}

func (w *wave) choose(s *step) {
	conditions, a, b, out := w.arg(s, 0), w.arg(s, 1), w.arg(s, 2), w.out(s)
	for i := range out {
		condition := &conditions[i*len(conditions)/len(out)]
		taken := condition.Bits.Ballot()
		out[i].assign(&b[i], everyLane)
		out[i].assign(&a[i], taken&w.mask)
		for lane := range term.EachLane(w.open(condition)) {
			chosen, other := a[i].Word(lane), b[i].Word(lane)
			if taken>>lane&1 == 0 {
				chosen, other = other, chosen
			}
			chosen.Undef = chosen.Undef || condition.undef>>lane&1 != 0
			out[i].setWord(lane, join(chosen, other, s.Result.Type.Parts[i].Scalar))
		}
		if t := s.Result.Type.Scalar(); w.Enclose && t.IsFloat() && s.operation.flags&prog.NNaN != 0 {
			// LangRef can be read to make any NaN arm poison. As a minimum or a maximum, only a signalling one shows.
			f := enclose.FormatOf(t)
			for lane := range term.EachLane(w.mask) {
				if a[i].span(lane, f, false).Signalling || b[i].span(lane, f, false).Signalling {
					out[i].forget(1<<lane, t.Bits)
					w.Licences |= meaning.SNaN
				}
			}
		}
		out[i].poison |= condition.poison
	}
	w.define(s, w.underFlags(s, out))
}

// The classes of floats, as is.fpclass numbers them.
const nanClasses, infiniteClasses = 0x3, 0x204

// underFlags applies the fast-math flags of an instruction that passes floats along. A select may also become a minimum
// or a maximum, which flushes.
func (w *wave) underFlags(s *step, parts []Lanes) []Lanes {
	flags, t := s.operation.flags, s.Result.Type.Scalar()
	if !t.IsFloat() {
		return parts
	}
	flushes := w.Enclose && s.Info().Meaning == prog.MeansSelect && w.mayFlush(&s.operation, scalarOf(t))
	if flags&(prog.NNaN|prog.NInf|prog.NSZ) == 0 && !flushes {
		return parts
	}
	f, out, excluded := enclose.FormatOf(t), w.copyOf(parts), uint16(0)
	if flags&prog.NNaN != 0 {
		excluded |= nanClasses
	}
	if flags&prog.NInf != 0 {
		excluded |= infiniteClasses
	}
	for i := range out {
		if excluded != 0 {
			out[i].poison |= w.inClasses(&out[i], t, excluded)
		}
		for lane := range term.EachLane(w.mask) {
			before := out[i].span(lane, f, false)
			span := before
			if flushes {
				w.widen(&span, meaning.DenormalOutput, func() { span.Flush(f.MinNormal() - 1) })
			}
			if w.Enclose && flags&prog.NSZ != 0 {
				w.widen(&span, meaning.FastMath, span.EitherZero)
			}
			// A span may hold a zero between its ends that the known bits still rule out.
			if span != before || (flushes || w.Enclose && flags&prog.NSZ != 0) && span.Lo < ^0 && span.Hi > 0 {
				out[i].blur(lane, span.Unknown(f, out[i].Bits[lane]))
				out[i].setSpan(lane, f, span)
			}
		}
	}
	return out
}

func (w *wave) member(s *step) {
	t, first := s.Args[0].Type, 0
	for _, index := range s.Indices {
		member, part, _ := t.Member(index)
		t, first = member, first+part
	}
	if len(s.Args) == 1 {
		w.define(s, w.arg(s, 0)[first:][:len(t.Parts)])
		return
	}
	out := w.copyOf(w.arg(s, 0))
	for i, inserted := 0, w.arg(s, 1); i < len(inserted); i++ {
		out[first+i].assign(&inserted[i], everyLane)
	}
	w.define(s, out)
}

// byIndex returns the lanes that pick each element of a vector. In the rest the result is poison, or may be.
func (w *wave) byIndex(s *step, arg int) (lanes []uint64, rest uint64) {
	index := w.arg(s, arg)
	lanes, rest = make([]uint64, s.Args[0].Type.Len), w.mask
	if s.Args[arg].Kind == module.Local {
		w.steps += becomesLoop
	}
	for lane := range term.EachLane(w.mask &^ index[0].poison &^ w.open(&index[0])) {
		if i := index[0].Bits[lane]; i < uint64(len(lanes)) && (len(index) == 1 || index[1].Bits[lane] == 0) {
			lanes[i], rest = lanes[i]|1<<lane, rest&^(1<<lane)
		}
	}
	return lanes, rest
}

func (w *wave) extractElement(s *step) {
	vector, out := w.arg(s, 0), w.out(s)
	lanes, rest := w.byIndex(s, 1)
	for i := range out {
		out[i].fill(0)
		for element, mask := range lanes {
			out[i].assign(&vector[element*len(out)+i], mask)
		}
		out[i].poison |= rest
	}
	w.define(s, out)
}

func (w *wave) insertElement(s *step) {
	out, inserted := w.copyOf(w.arg(s, 0)), w.arg(s, 1)
	lanes, rest := w.byIndex(s, 2)
	for i := range out {
		out[i].assign(&inserted[i%len(inserted)], lanes[i/len(inserted)])
		out[i].poison |= rest
	}
	w.define(s, out)
}

// subvector extracts or inserts a run of elements. Its start is the last operand, and a constant.
func (w *wave) subvector(s *step) {
	out := w.copyOf(w.arg(s, 0))
	run := out[int(w.arg(s, len(s.Args)-1)[0].Bits[0])*len(s.Result.Type.Elem.Parts):]
	if s.Info().Meaning == prog.MeansSubvectorOut {
		out = run[:len(s.Result.Type.Parts)]
	} else {
		for i, inserted := 0, w.arg(s, 1); i < len(inserted); i++ {
			run[i].assign(&inserted[i], everyLane)
		}
	}
	w.define(s, w.underFlags(s, out))
}

func (w *wave) shuffle(s *step) {
	mask, out, size := w.arg(s, 2), w.out(s), len(s.Result.Type.Elem.Parts)
	length := uint64(s.Args[0].Type.Len)
	for i := range out {
		index := &mask[i/size]
		if from := index.Bits[0]; index.poison|index.vague == 0 && from < 2*length {
			out[i].assign(&w.arg(s, int(from/length))[int(from%length)*size+i%size], everyLane)
		} else {
			out[i].fill(0)
			out[i].poison = everyLane
		}
	}
	w.define(s, out)
}
