package term

// And returns t & u.
func (t Term) And(u Term) Term {
	t, u = ordered(t, u)
	if k, ok := u.Const(); ok {
		switch possible := t.possibleBits(); possible & k {
		case 0:
			return t.K(0)
		case possible:
			return t
		}
		if x, k, ok := t.mergeConstants(KindAnd, u); ok {
			return x.And(k)
		}
		return t.binary(KindAnd, u)
	}
	switch {
	case t == u, u.has(KindOr, t):
		return t
	case u.has(KindAnd, t):
		return u
	case u.isNotOf(t):
		return t.K(0)
	}
	return t.binary(KindAnd, u)
}

// Or returns t | u.
func (t Term) Or(u Term) Term {
	t, u = ordered(t, u)
	if k, ok := u.Const(); ok {
		switch {
		case k == 0:
			return t
		case t.possibleBits()&^k == 0:
			return u
		}
		if x, k, ok := t.mergeConstants(KindOr, u); ok {
			return x.Or(k)
		}
		return t.binary(KindOr, u)
	}
	switch {
	case t == u, u.has(KindAnd, t):
		return t
	case u.has(KindOr, t):
		return u
	case u.isNotOf(t):
		return t.K(t.allOnes())
	}
	return t.binary(KindOr, u)
}

// Xor returns t ^ u. Complements move outward, so that the spellings of xnor are one term.
func (t Term) Xor(u Term) Term {
	t, u = ordered(t, u)
	switch {
	case t == u:
		return t.K(0)
	case u.is(0):
		return t
	case u.is(t.allOnes()):
		return t.Not()
	case t.Kind() == KindNot:
		return t.first().Xor(u).Not()
	case u.Kind() == KindNot:
		return t.Xor(u.first()).Not()
	case u.Kind() == KindXor && u.first() == t:
		return u.second()
	case u.Kind() == KindXor && u.second() == t:
		return u.first()
	}
	if x, k, ok := t.mergeConstants(KindXor, u); ok {
		return x.Xor(k)
	}
	return t.binary(KindXor, u)
}

// Not returns the complement of t.
func (t Term) Not() Term {
	switch {
	case t.Kind() == KindNot:
		return t.first()
	case t.Kind() == KindXor && t.second().isConst():
		return t.first().Xor(t.second().Not())
	}
	return t.unary(KindNot)
}

// has reports whether t is a binary operation of the kind with u as an operand.
func (t Term) has(kind Kind, u Term) bool {
	n := t.node()
	return n.kind == kind && (n.a == u.id || n.b == u.id)
}

func (t Term) isNotOf(u Term) bool { return t.Kind() == KindNot && t.first() == u }

// possibleBits returns the bits that may be set in t, looking no further than its operands.
func (t Term) possibleBits() uint64 {
	all := t.allOnes()
	switch kind := t.Kind(); kind {
	case KindConst:
		return t.node().value()
	case KindZExt:
		return t.first().allOnes()
	case KindAnd, KindShl, KindLShr:
		if k, ok := t.second().Const(); ok {
			return operation{kind: kind, width: t.node().width}.apply(all, k, 0)
		}
		return all
	default:
		return all
	}
}

// Shl returns t << u, which is 0 if u is the width or more.
func (t Term) Shl(u Term) Term { return t.shift(KindShl, u) }

// LShr returns t >> u, filled with zeros.
func (t Term) LShr(u Term) Term { return t.shift(KindLShr, u) }

// AShr returns t >> u, filled with the sign bit.
func (t Term) AShr(u Term) Term { return t.shift(KindAShr, u) }

func (t Term) shift(kind Kind, u Term) Term {
	if t.match(u); u.is(0) || t.is(0) {
		return t
	}
	if k, ok := u.Const(); ok && k >= uint64(t.Width()) && kind != KindAShr {
		return t.K(0)
	}
	return t.binary(kind, u)
}

// Reverse returns t with its bits in the opposite order.
func (t Term) Reverse() Term {
	if t.Kind() == KindReverse {
		return t.first()
	}
	return t.unary(KindReverse)
}
