package simt

import (
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
	"github.com/difftest/difftest/oracle/internal/route"
)

// acrossLanes works out what is not known about the result of a form that has just run, and that reads other lanes.
// Poison spreads as far as unknown bits would, and a lane that is off holds poison.
func (w *wave) acrossLanes(form *meaning.Form, info *prog.Info, results []Lanes, sources []*Lanes, spoilt uint64) {
	w.Entangled = true
	result := &results[0]
	blurred, tainted, disputed := make([]*Lanes, len(sources)), uint64(0), lanesWhere(form, form.Doubt)&w.mask
	for i, l := range sources {
		blurred[i] = &w.temps(1)[0]
		blurred[i].assign(l, everyLane)
		lost := l.poison & w.mask
		if !isScalarSource(info, i) && info.Sources[i].Role != prog.Constant {
			lost |= ^w.mask
		}
		blurred[i].forget(lost, form.Sources[i].Width())
		tainted |= lost | l.undef&w.mask
	}
	result.clear()
	w.spreadUnknown(form, results, blurred, w.mask)
	if result.poison = spoilt; tainted != 0 {
		result.poison |= result.vague
	}
	if w.Enclose {
		result.forget(disputed, form.Results[0].Width())
	}
}

// isScalarSource reports whether the result is poison unless source i is the same in all lanes.
func isScalarSource(info *prog.Info, i int) bool {
	return i < len(info.Sources) && info.Sources[i].Role == prog.ScalarOnly || info.Meaning == "lane_bit"
}

// isUniform reports whether all running lanes are known to hold the same.
func (w *wave) isUniform(l *Lanes) bool {
	first := l.Bits[bits.TrailingZeros64(w.mask)%64]
	for lane := range term.EachLane(w.mask) {
		if l.Bits[lane] != first {
			return false
		}
	}
	return l.poison&w.mask|w.open(l) == 0
}

// uniform returns a scalar operand that must be the same in all lanes.
func (w *wave) uniform(s *step, arg int) uint64 {
	l := &w.arg(s, arg)[0]
	if !w.isUniform(l) {
		w.drop(w.mask, Undefined, "an operand that must be uniform is not")
	}
	return l.Bits[bits.TrailingZeros64(w.mask)%64]
}

// route runs the intrinsics that move a value between lanes by a pattern.
func (w *wave) route(s *step) {
	w.Entangled = true
	k := func(arg int) uint64 { return w.uniform(s, arg) }
	r, old, value := code.Routing{RowMask: 0xf, BankMask: 0xf}, 0, 1
	switch s.Info().Meaning {
	case "update.dpp":
		r = code.Routing{Kind: code.DPP, Control: k(2), RowMask: uint8(k(3)), BankMask: uint8(k(4)), ZeroIfNone: k(5) != 0}
	case "mov.dpp":
		r, old, value = code.Routing{Kind: code.DPP, Control: k(1), RowMask: uint8(k(2)), BankMask: uint8(k(3)), ZeroIfNone: k(4) != 0}, -1, 0
	case "mov.dpp8":
		r.Kind, r.Control, old, value = code.DPP8, k(1), -1, 0
	case "ds.swizzle":
		r.Kind, r.Control, r.ZeroIfNone, value = code.Swizzle, k(1)&0xffff, true, 0
	case "permlane16", "permlanex16":
		if r.Kind, r.Control, r.FetchInactive, r.ZeroIfNone = code.PermLane16, k(2)|k(3)<<32, k(4) != 0, k(5) != 0; s.Info().Meaning == "permlanex16" {
			r.Kind = code.PermLaneX16
		}
	default:
		r.Kind = code.Push
		w.settle(&w.arg(s, 0)[0], "the lane to send to")
	}
	table, known := route.Of(r, w.mask, int(w.target.Wave))
	if r.Kind == code.Push {
		table = route.Push(&w.arg(s, 0)[0].Bits, 0, w.mask, w.target)
	} else if !known {
		w.drop(w.mask, Unmodelled, "this pattern of lanes is not modelled")
	}
	out, from := w.out(s), w.arg(s, value)
	for i := range out {
		for lane := range term.EachLane(w.mask) {
			var word memory.Word
			switch source := int(table[lane]); {
			case source >= 0:
				word = from[i].Word(source)
				word.Poison = word.Poison || w.mask>>source&1 == 0
			case source == route.Keep && old >= 0:
				word = w.arg(s, old)[i].Word(lane)
			case source == route.Keep:
				word.Poison = true
			}
			out[i].setWord(lane, word)
		}
	}
	w.define(s, out)
}

// runInWholeWave runs a step in every lane. A source that was not computed so holds nothing in the lanes that are off.
func (w *wave) runInWholeWave(s *step) {
	w.mask = w.target.AllLanes()
	kept := make([][]Lanes, len(s.partial))
	for k, i := range s.partial {
		kept[k] = w.copyOf(w.arg(s, i))
		for n, part := range s.Args[i].Type.Parts {
			w.arg(s, i)[n].forget(w.mask&^w.active, part.Bits)
		}
	}
	s.run(w, s)
	for k, i := range slices.Backward(s.partial) { // Lanes that wait elsewhere may have their own values there.
		for n := range kept[k] {
			w.arg(s, i)[n].assign(&kept[k][n], everyLane)
		}
	}
	w.mask = w.active & w.live
}

// markWholeWave marks the computations that lead to a value as running in every lane, and reports whether all lanes then have it.
func markWholeWave(v *module.Value, steps map[*module.Inst]*step) bool {
	s := steps[v.Def]
	if s == nil || s.wholeWave || s.Problem != "" {
		return v.Kind != module.Local || s != nil && s.wholeWave
	}
	markSource := func(i int) {
		if !markWholeWave(s.Args[i], steps) {
			s.partial = append(s.partial, i)
		}
	}
	switch info := s.Info(); {
	case info.Meaning == prog.MeansSetInactive:
		s.wholeWave = true
		markSource(1)
	case info.Meaning == prog.MeansWholeWave || info.Does(prog.Divides) || info.Meaning == prog.MeansWorkItemID:
	case meaning.Computes(s.Op) || info.Is(prog.CrossLane) || rearranges[info.Meaning]:
		s.wholeWave = true
		for i := range s.Args {
			markSource(i)
		}
	}
	return s.wholeWave
}

var rearranges = map[prog.Meaning]bool{
	prog.MeansBitcast: true, prog.MeansFreeze: true, prog.MeansExtractElement: true, prog.MeansInsertElement: true,
	prog.MeansShuffle: true, prog.MeansExtractValue: true, prog.MeansInsertValue: true,
}

func (w *wave) setInactive(s *step) {
	w.Entangled = true
	out := w.copyOf(w.arg(s, 1))
	for i, own := 0, w.arg(s, 0); i < len(out); i++ {
		out[i].assign(&own[i], w.active)
	}
	w.define(s, out)
}

// dwordsOf returns an operand as the registers that hold it.
func (w *wave) dwordsOf(s *step, arg int) ([]Lanes, []module.Part) {
	parts := make([]module.Part, s.Args[arg].Type.Stored/4)
	for i := range parts {
		parts[i].Bits = 32
	}
	dwords := w.temps(len(parts))
	repack(dwords, parts, w.arg(s, arg), s.Args[arg].Type.Parts, w.mask)
	return dwords, parts
}

// matrix stands in for MFMA and WMMA: its result depends on its operands as that of the instruction does in the wave
// machine, and means nothing.
func (w *wave) matrix(s *step) {
	w.Opaque, w.Entangled = true, true
	var operands []int
	for i, arg := range s.Args {
		if arg.Type.Stored%4 == 0 && len(operands) < 3 {
			operands = append(operands, i)
		}
	}
	if len(operands) < 3 || s.Args[operands[2]].Type != s.Result.Type {
		w.drop(w.mask, Unmodelled, "this matrix operation is not modelled")
		return
	}
	var seeds [64]uint64
	lost := uint64(0)
	for _, arg := range operands[:2] {
		factor, _ := w.dwordsOf(s, arg)
		for i := range factor {
			for lane := range seeds {
				seeds[lane] = route.Opaque(seeds[lane], uint32(factor[i].Bits[lane]))
			}
			lost |= factor[i].poison | factor[i].vague
		}
	}
	sum, parts := w.dwordsOf(s, operands[2])
	for i := range sum {
		for lane, seed := range seeds {
			sum[i].Bits[lane] = uint64(route.OpaqueResult(seed, i, uint32(sum[i].Bits[lane])))
		}
		if sum[i].forget(lost|sum[i].vague, 32); w.Enclose {
			sum[i].forget(w.mask, 32)
		}
	}
	out := w.out(s)
	repack(out, s.Result.Type.Parts, sum, parts, w.mask)
	w.define(s, out)
}
