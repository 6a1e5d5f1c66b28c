package term

// Eq returns the boolean t == u.
func (t Term) Eq(u Term) Term {
	t, u = ordered(t, u)
	switch {
	case t == u:
		return t.g.Bool(true)
	case t.Width() == 1:
		return t.Xor(u).Not()
	case u.isConst():
		return t.eqConst(u)
	case t.Kind() == KindZExt && u.Kind() == KindZExt && t.first().Width() == u.first().Width():
		return t.first().Eq(u.first())
	}
	return t.compare(KindEq, u)
}

func (t Term) eqConst(k Term) Term {
	switch kind := t.Kind(); {
	case k.node().value()&^t.possibleBits() != 0:
		return t.g.Bool(false)
	case kind == KindZExt:
		return t.first().Eq(k.Trunc(t.first().Width()))
	case kind == KindSelect && t.second().isConst() && t.third().isConst():
		return t.first().Select(t.second().Eq(k), t.third().Eq(k))
	}
	return t.compare(KindEq, k)
}

func (t Term) compare(kind Kind, u Term) Term { return t.g.build(kind, 1, 0, t.id, u.id, 0) }

// Ne returns the boolean t != u.
func (t Term) Ne(u Term) Term { return t.Eq(u).Not() }

// IsZero returns the boolean t == 0.
func (t Term) IsZero() Term { return t.Eq(t.K(0)) }

// NonZero returns the boolean t != 0.
func (t Term) NonZero() Term { return t.IsZero().Not() }

// ULt returns the boolean t < u, unsigned.
func (t Term) ULt(u Term) Term {
	if t.match(u); t == u || u.is(0) {
		return t.g.Bool(false)
	}
	if k, ok := u.Const(); ok && t.possibleBits() < k {
		return t.g.Bool(true)
	}
	if k, ok := t.Const(); ok && k >= u.possibleBits() {
		return t.g.Bool(false)
	}
	return t.compare(KindULt, u)
}

// ULe returns the boolean t <= u, unsigned.
func (t Term) ULe(u Term) Term { return u.ULt(t).Not() }

// SLt returns the boolean t < u, signed.
func (t Term) SLt(u Term) Term {
	if t.match(u); t == u {
		return t.g.Bool(false)
	}
	return t.compare(KindSLt, u)
}

// SLe returns the boolean t <= u, signed.
func (t Term) SLe(u Term) Term { return u.SLt(t).Not() }

// Select returns a if the boolean t is true, and b if not.
func (t Term) Select(a, b Term) Term {
	t.mustBeBoolean()
	a.match(b)
	switch {
	case t.is(1):
		return a
	case t.is(0):
		return b
	case t.Kind() == KindNot:
		t, a, b = t.first(), b, a
	}
	if a.Kind() == KindSelect && a.first() == t {
		a = a.second()
	}
	if b.Kind() == KindSelect && b.first() == t {
		b = b.third()
	}
	if a == b {
		return a
	}
	if a.Width() == 1 {
		switch {
		case a.is(1), a == t:
			return t.Or(b)
		case a.is(0):
			return t.Not().And(b)
		case b.is(0), b == t:
			return t.And(a)
		case b.is(1):
			return t.Not().Or(a)
		}
	}
	return t.g.build(KindSelect, a.Width(), 0, t.id, a.id, b.id)
}

func (t Term) mustBeBoolean() {
	if t.Width() != 1 {
		panic("term: not a boolean: " + t.String())
	}
}
