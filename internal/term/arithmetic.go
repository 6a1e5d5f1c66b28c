package term

// Add returns t + u.
func (t Term) Add(u Term) Term {
	t, u = ordered(t, u)
	if u.is(0) {
		return t
	}
	if x, k, ok := t.mergeConstants(KindAdd, u); ok {
		return x.Add(k)
	}
	return t.binary(KindAdd, u)
}

// mergeConstants regroups (x op j) op k as x op (j op k), for an associative op and constants j and k.
func (t Term) mergeConstants(op Kind, k Term) (x, merged Term, ok bool) {
	if t.Kind() != op || !k.isConst() || !t.second().isConst() {
		return Term{}, Term{}, false
	}
	return t.first(), t.second().binary(op, k), true
}

// Sub returns t - u.
func (t Term) Sub(u Term) Term {
	t.match(u)
	if k, ok := u.Const(); ok {
		return t.Add(t.K(-k))
	}
	switch {
	case t == u:
		return t.K(0)
	case u.Kind() == KindSub && u.first() == t:
		return u.second()
	}
	return t.binary(KindSub, u)
}

// Neg returns 0 - t.
func (t Term) Neg() Term { return t.K(0).Sub(t) }

// Mul returns the low half of t * u.
func (t Term) Mul(u Term) Term {
	t, u = ordered(t, u)
	switch {
	case u.is(0):
		return u
	case u.is(1):
		return t
	}
	if x, k, ok := t.mergeConstants(KindMul, u); ok {
		return x.Mul(k)
	}
	return t.binary(KindMul, u)
}

// MulHiU returns the high half of the unsigned product.
func (t Term) MulHiU(u Term) Term {
	if t, u = ordered(t, u); u.is(0) || u.is(1) {
		return t.K(0)
	}
	return t.binary(KindMulHiU, u)
}

// MulHiS returns the high half of the signed product.
func (t Term) MulHiS(u Term) Term {
	if t, u = ordered(t, u); u.is(0) {
		return u
	}
	return t.binary(KindMulHiS, u)
}

// UDiv returns the unsigned quotient, or all ones if u is 0.
func (t Term) UDiv(u Term) Term { return t.divide(KindUDiv, u) }

// SDiv returns the signed quotient, rounded toward zero. If u is 0 it is 1 for a negative t, else -1.
func (t Term) SDiv(u Term) Term { return t.divide(KindSDiv, u) }

// URem returns the unsigned remainder, or t if u is 0.
func (t Term) URem(u Term) Term { return t.remainder(KindURem, u) }

// SRem returns the remainder with the sign of t, or t if u is 0.
func (t Term) SRem(u Term) Term { return t.remainder(KindSRem, u) }

func (t Term) divide(kind Kind, u Term) Term {
	if t.match(u); u.is(1) {
		return t
	}
	return t.binary(kind, u)
}

func (t Term) remainder(kind Kind, u Term) Term {
	if t.match(u); u.is(1) || t.is(0) || t == u {
		return t.K(0)
	}
	return t.binary(kind, u)
}

// PopCount returns the number of set bits.
func (t Term) PopCount() Term { return t.unary(KindPopCount) }

// Clz returns the number of leading zeros, which is the width for 0.
func (t Term) Clz() Term { return t.unary(KindClz) }

// Ctz returns the number of trailing zeros, which is the width for 0.
func (t Term) Ctz() Term { return t.unary(KindCtz) }
