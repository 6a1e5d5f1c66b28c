package simt

import (
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/enclose"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Lanes is one part of a value in every lane, with what is not known about it. Bits are one of its possible values.
type Lanes struct {
	Bits term.Column
	// These are sets of lanes. One that is ranged and not vague holds an exact float, whose span says what it was
	// before rounding, for an instruction that may be fused with it.
	poison, vague, undef, ranged uint64
	slack                        *slack
}

type slack struct {
	unknown term.Column // in the vague lanes
	format  enclose.Format
	spans   *[term.Lanes]enclose.Span // in the ranged lanes
}

const everyLane = ^uint64(0)

func ones(width int) uint64 { return everyLane >> (64 - width) }

func signed(x uint64, width int) int64 { return int64(x) << (64 - width) >> (64 - width) }

func bitIf(is bool, lane int) uint64 {
	if is {
		return 1 << lane
	}
	return 0
}

// clear forgets all that is not known.
func (l *Lanes) clear() { l.poison, l.vague, l.undef, l.ranged = 0, 0, 0, 0 }

func (l *Lanes) fill(x uint64) {
	l.Bits.Fill(x)
	l.clear()
}

func (l *Lanes) unknown(lane int) uint64 {
	if l.vague>>lane&1 == 0 {
		return 0
	}
	return l.slack.unknown[lane]
}

// blur makes more bits of a lane unknown.
func (l *Lanes) blur(lane int, unknown uint64) {
	if unknown == 0 {
		return
	}
	if l.slack == nil {
		l.slack = new(slack)
	}
	l.slack.unknown[lane] = l.unknown(lane) | unknown
	l.vague |= 1 << lane
}

// forget makes every bit of some lanes unknown.
func (l *Lanes) forget(lanes uint64, width int) {
	for lane := range term.EachLane(lanes) {
		l.blur(lane, ones(width))
	}
	l.ranged &^= lanes
}

func (l *Lanes) setSpan(lane int, f enclose.Format, span enclose.Span) {
	if l.slack == nil {
		l.slack = new(slack)
	}
	if l.slack.spans == nil {
		l.slack.spans = new([term.Lanes]enclose.Span)
	}
	if l.slack.format != f {
		l.slack.format, l.ranged = f, 0
	}
	l.slack.spans[lane] = span
	l.ranged |= 1 << lane
}

// span returns the floats that a lane may hold, or with unrounded may have stood for.
func (l *Lanes) span(lane int, f enclose.Format, unrounded bool) enclose.Span {
	if l.ranged>>lane&1 != 0 && l.slack.format == f && (unrounded || l.vague>>lane&1 != 0) {
		return l.slack.spans[lane]
	}
	return f.Of(l.Bits[lane], l.unknown(lane))
}

// Word returns one lane.
func (l *Lanes) Word(lane int) memory.Word {
	w := memory.Word{Bits: l.Bits[lane], Unknown: l.unknown(lane), Poison: l.poison>>lane&1 != 0, Undef: l.undef>>lane&1 != 0}
	if l.ranged>>lane&1 != 0 {
		w.Span, w.Format = l.slack.spans[lane], l.slack.format
	}
	return w
}

func (l *Lanes) setWord(lane int, w memory.Word) {
	others := ^(uint64(1) << lane)
	l.Bits[lane] = w.Bits
	l.poison, l.undef = l.poison&others|bitIf(w.Poison, lane), l.undef&others|bitIf(w.Undef && w.Unknown != 0, lane)
	l.vague, l.ranged = l.vague&others, l.ranged&others
	if l.blur(lane, w.Unknown); w.Format.Bits != 0 {
		l.setSpan(lane, w.Format, w.Span)
	}
}

// assign copies some lanes.
func (l *Lanes) assign(from *Lanes, mask uint64) {
	if l == from {
		return
	}
	if mask == everyLane {
		l.Bits = from.Bits
	} else {
		for lane := range term.EachLane(mask) {
			l.Bits[lane] = from.Bits[lane]
		}
	}
	l.poison, l.vague, l.undef, l.ranged = l.poison&^mask|from.poison&mask, l.vague&^mask, l.undef&^mask, l.ranged&^mask
	for lane := range term.EachLane((from.vague | from.ranged) & mask) {
		l.setWord(lane, from.Word(lane))
	}
}

// join returns a word that stands for either of two.
func join(a, b memory.Word, t *module.Type) memory.Word {
	w := memory.Word{Bits: a.Bits, Unknown: a.Unknown | b.Unknown | (a.Bits ^ b.Bits), Poison: a.Poison || b.Poison, Undef: a.Undef || b.Undef}
	if t.IsFloat() && w.Unknown != 0 {
		w.Format = enclose.FormatOf(t)
		w.Span = spanOf(a, w.Format).Union(spanOf(b, w.Format))
	}
	return w
}

func spanOf(w memory.Word, f enclose.Format) enclose.Span {
	if w.Format == f {
		return w.Span
	}
	return f.Of(w.Bits, w.Unknown)
}

// repack deals the bits of some parts out to others, lowest first. Parts of one width keep their spans.
func repack(to []Lanes, toParts []module.Part, from []Lanes, fromParts []module.Part, mask uint64) {
	source, used := 0, 0
	for i := range to {
		out, width := &to[i], toParts[i].Bits
		if used == 0 && fromParts[source].Bits == width {
			out.assign(&from[source], everyLane)
			source++
			continue
		}
		out.fill(0)
		for done := 0; done < width; {
			in, n := &from[source], min(fromParts[source].Bits-used, width-done)
			for lane := range out.Bits {
				out.Bits[lane] |= in.Bits[lane] >> used & ones(n) << done
			}
			for lane := range term.EachLane(in.vague & mask) {
				out.blur(lane, in.unknown(lane)>>used&ones(n)<<done)
			}
			out.poison, out.undef = out.poison|in.poison, (out.undef|in.undef)&out.vague
			if done, used = done+n, used+n; used == fromParts[source].Bits {
				source, used = source+1, 0
			}
		}
	}
}

// partsOfWidth returns the parts of an integer.
func partsOfWidth(width int) (parts []module.Part) {
	for at := 0; at < width; at += 64 {
		parts = append(parts, module.Part{Bits: min(width-at, 64), At: at})
	}
	return parts
}
