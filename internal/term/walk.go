package term

// markReachable sets marks[id] to 1 for the roots and all terms below them. It returns the marks,
// which reuse the given memory and end at the highest root, and the roots' graph if there is one.
func markReachable(marks []uint32, roots []Term) ([]uint32, *Graph) {
	var g *Graph
	highest := uint32(0)
	for _, root := range roots {
		if root.Valid() {
			g, highest = root.g, max(highest, root.id)
		}
	}
	marks = append(marks[:0], make([]uint32, highest+1)...)
	for _, root := range roots {
		marks[root.id] = 1
	}
	for id := highest; id > 0; id-- {
		if n := &g.nodes[id]; marks[id] != 0 && n.kind != KindConst {
			marks[n.a], marks[n.b], marks[n.c] = 1, 1, 1
		}
	}
	marks[0] = 0
	return marks, g
}

// Reachable returns the roots and all terms below them, operands before their users.
func Reachable(roots ...Term) []Term {
	marks, g := markReachable(nil, roots)
	var terms []Term
	for id, marked := range marks {
		if marked != 0 {
			terms = append(terms, Term{g, uint32(id)})
		}
	}
	return terms
}

// Substitute returns the roots rebuilt and simplified with some of their variables replaced. It
// calls replace once for each variable, in the order of their IDs. A replacement must have the
// variable's width, and be uniform if that is. Zero Terms among the roots stay as they are.
func Substitute(roots []Term, replace func(v Term) (Term, bool)) []Term {
	return Rewrite(roots, func(t Term) (Term, bool) {
		if t.IsVar() {
			return replace(t)
		}
		return t, false
	})
}

// Rewrite is Substitute for terms of any kind. It offers each term to replace as it was before.
func Rewrite(roots []Term, replace func(t Term) (Term, bool)) []Term {
	rebuilt, g := markReachable(nil, roots)
	for i, marked := range rebuilt {
		if marked == 0 {
			continue
		}
		t := Term{g, uint32(i)}
		replacement, replaced := replace(t)
		switch n := *t.node(); {
		case replaced:
			t.match(replacement)
			t = replacement
		case n.kind == KindConst || n.kind == KindVar:
		case rebuilt[n.a] != n.a || rebuilt[n.b] != n.b || rebuilt[n.c] != n.c:
			t = n.rebuild(Term{g, rebuilt[n.a]}, Term{g, rebuilt[n.b]}, Term{g, rebuilt[n.c]})
		}
		rebuilt[i] = t.id
	}
	results := make([]Term, len(roots))
	for i, root := range roots {
		results[i] = Term{root.g, rebuilt[root.id]}
	}
	return results
}

var (
	unaryBuilders = [KindEnd]func(a Term) Term{
		KindNot: Term.Not, KindPopCount: Term.PopCount, KindClz: Term.Clz, KindCtz: Term.Ctz,
		KindReverse: Term.Reverse, KindBallot: Term.Ballot,
	}
	binaryBuilders = [KindEnd]func(a, b Term) Term{
		KindAdd: Term.Add, KindSub: Term.Sub, KindMul: Term.Mul, KindMulHiU: Term.MulHiU, KindMulHiS: Term.MulHiS,
		KindUDiv: Term.UDiv, KindSDiv: Term.SDiv, KindURem: Term.URem, KindSRem: Term.SRem,
		KindAnd: Term.And, KindOr: Term.Or, KindXor: Term.Xor,
		KindShl: Term.Shl, KindLShr: Term.LShr, KindAShr: Term.AShr,
		KindEq: Term.Eq, KindULt: Term.ULt, KindSLt: Term.SLt,
		KindConcat: Term.Concat, KindPermute: Term.Permute,
	}
)

// rebuild returns the operation of n on other operands, simplified.
func (n node) rebuild(a, b, c Term) Term {
	if build := unaryBuilders[n.kind]; build != nil {
		return build(a)
	}
	if build := binaryBuilders[n.kind]; build != nil {
		return build(a, b)
	}
	switch n.kind {
	case KindSelect:
		return a.Select(b, c)
	case KindExtract:
		return a.Extract(int(n.param), int(n.width))
	case KindZExt, KindSExt:
		return a.extend(n.kind, int(n.width))
	case KindReduce:
		return a.Reduce(ReduceOp(n.param))
	case KindLaneBit:
		if b.IsLane() {
			return a.LaneBit()
		}
	case KindFScale:
		return a.FScale(b, unpackRound(n.param))
	case KindFAdd, KindFMul, KindFMA:
		a, b = ordered(a, b)
	default:
	}
	return a.g.build(n.kind, int(n.width), n.param, a.id, b.id, c.id)
}
