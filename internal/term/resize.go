package term

import "fmt"

// Extract returns width bits of t, starting at bit lo.
func (t Term) Extract(lo, width int) Term {
	if lo < 0 || width < 1 || lo+width > t.Width() {
		panic(fmt.Sprintf("term: no %d bits at bit %d of %v", width, lo, t))
	}
	if width == t.Width() {
		return t
	}
	if simpler, ok := t.simplifyExtract(lo, width); ok {
		return simpler
	}
	return t.g.build(KindExtract, width, uint8(lo), t.id, 0, 0)
}

func (t Term) simplifyExtract(lo, width int) (Term, bool) {
	switch kind := t.Kind(); kind {
	case KindExtract:
		return t.first().Extract(t.Low()+lo, width), true
	case KindConcat:
		switch split := t.second().Width(); {
		case lo+width <= split:
			return t.second().Extract(lo, width), true
		case lo >= split:
			return t.first().Extract(lo-split, width), true
		}
	case KindZExt, KindSExt:
		return t.first().extractExtended(kind, lo, width), true
	case KindShl, KindLShr, KindAShr:
		if by, ok := t.second().Const(); ok && by < uint64(t.Width()) {
			return t.first().extractShifted(kind, int(by), lo, width)
		}
	case KindAnd, KindOr, KindXor:
		if k, ok := t.second().Const(); ok {
			return t.first().extractMasked(kind, k, lo, width)
		}
	default:
	}
	return Term{}, false
}

// extractExtended extracts from the zero or sign extension of t.
func (t Term) extractExtended(kind Kind, lo, width int) Term {
	if kind == KindSExt {
		lo = min(lo, t.Width()-1)
		return t.Extract(lo, min(width, t.Width()-lo)).SExt(width)
	}
	if lo >= t.Width() {
		return t.g.Const(width, 0)
	}
	return t.Extract(lo, min(width, t.Width()-lo)).ZExt(width)
}

// extractShifted extracts from t shifted by a constant below its width.
func (t Term) extractShifted(kind Kind, by, lo, width int) (Term, bool) {
	switch {
	case kind == KindLShr:
		return t.extractExtended(KindZExt, lo+by, width), true
	case kind == KindAShr:
		return t.extractExtended(KindSExt, lo+by, width), true
	case lo >= by:
		return t.Extract(lo-by, width), true
	case lo+width <= by:
		return t.g.Const(width, 0), true
	}
	return Term{}, false
}

// extractMasked extracts from t op k, if the constant k keeps or decides all the bits taken.
func (t Term) extractMasked(op Kind, k uint64, lo, width int) (Term, bool) {
	all := ones(uint(width))
	k = k >> lo & all
	switch {
	case op == KindAnd && k == all, op != KindAnd && k == 0:
		return t.Extract(lo, width), true
	case op == KindAnd && k == 0, op == KindOr && k == all:
		return t.g.Const(width, k), true
	}
	return Term{}, false
}

// Bit returns bit i of t as a boolean.
func (t Term) Bit(i int) Term { return t.Extract(i, 1) }

// Trunc returns the low width bits of t.
func (t Term) Trunc(width int) Term { return t.Extract(0, width) }

// ZExt returns t widened with zeros.
func (t Term) ZExt(width int) Term { return t.extend(KindZExt, width) }

// SExt returns t widened with copies of its sign bit.
func (t Term) SExt(width int) Term { return t.extend(KindSExt, width) }

func (t Term) extend(kind Kind, width int) Term {
	if width == t.Width() {
		return t
	}
	if width < t.Width() || width > 64 {
		panic(fmt.Sprintf("term: cannot extend %v to %d bits", t, width))
	}
	if inner := t.Kind(); inner == kind || inner == KindZExt {
		t, kind = t.first(), inner
	}
	return t.g.build(kind, width, 0, t.id, 0, 0)
}

// Concat returns the bits of t above those of lo.
func (t Term) Concat(lo Term) Term {
	width := t.Width() + lo.Width()
	checkWidth(width)
	if t.is(0) {
		return lo.ZExt(width)
	}
	if whole, ok := t.rejoin(lo); ok {
		return whole
	}
	return t.g.build(KindConcat, width, 0, t.id, lo.id, 0)
}

// rejoin finds the term that was split into t and lo.
func (t Term) rejoin(lo Term) (Term, bool) {
	width := t.Width() + lo.Width()
	switch kind := t.Kind(); {
	case kind == KindExtract && t.Low() >= lo.Width():
		source, start := t.first(), t.Low()-lo.Width()
		if lo.isExtractOf(source, start) {
			return source.Extract(start, width), true
		}
	case kind == KindSExt && t.first().Width() == 1 && t.first() == lo.Bit(lo.Width()-1):
		return lo.SExt(width), true
	}
	return Term{}, false
}

// isExtractOf reports whether t is the bits of source from start upward.
func (t Term) isExtractOf(source Term, start int) bool {
	if t.Kind() == KindExtract && t.first() == source {
		return t.Low() == start
	}
	simpler, ok := source.simplifyExtract(start, t.Width())
	return ok && simpler == t
}
