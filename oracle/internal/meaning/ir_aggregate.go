package meaning

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// rearrange runs the IR instructions that move elements and bits about. It returns nil for any other.
func (r *Run) rearrange(in *prog.Inst) []scalar {
	if len(in.Args) == 0 {
		return nil
	}
	first, typ := r.operand(in.Args[0]), in.Defs[0].Type
	switch in.Info().Meaning {
	case prog.MeansFreeze:
		return r.freeze(first)
	case prog.MeansBitcast:
		return r.bitcast(first, typ)
	case prog.MeansExtractValue:
		return slices.Clone(first[int(in.Index)*typ.Len():][:typ.Len()])
	case prog.MeansInsertValue:
		d := slices.Clone(first)
		copy(d[int(in.Index)*typ.Len():], r.operand(in.Args[1]))
		return d
	case prog.MeansExtractElement:
		return []scalar{r.element(first, r.operand(in.Args[1])[0])}
	case prog.MeansInsertElement:
		return r.insert(first, r.operand(in.Args[1])[0], r.operand(in.Args[2])[0])
	case prog.MeansShuffle:
		return r.shuffle(slices.Concat(first, r.operand(in.Args[1])), in.Args[2])
	}
	return nil
}

func (r *Run) freeze(x []scalar) []scalar {
	d := r.ir.make(len(x))
	for i, e := range x {
		d[i] = scalar{e.bits, r.no}
		if r.undefined.under(e.bits) {
			r.undefined.freeze(e.bits)
		}
		if e.poison != r.no {
			d[i].bits, r.Freezes = e.poison.Select(r.arbitrary(e.bits.Width()), e.bits), true
		}
	}
	r.ir.sawUndef = false
	return d
}

// bitcast deals the bits out again, lowest element first.
func (r *Run) bitcast(x []scalar, typ prog.Type) []scalar {
	d := r.ir.make(typ.Len())
	from, to := x[0].bits.Width(), typ.Elem.Bits()
	for i := range d {
		d[i] = scalar{r.g.Const(to, 0), r.no}
		for done := 0; done < to; {
			at := i*to + done
			source := x[at/from]
			n := min(from-at%from, to-done)
			d[i] = scalar{deposit(d[i].bits, source.bits.Extract(at%from, n), done), d[i].poison.Or(source.poison)}
			done += n
		}
	}
	return d
}

func choose(condition term.Term, a, b scalar) scalar {
	return scalar{condition.Select(a.bits, b.bits), condition.Select(a.poison, b.poison)}
}

func (r *Run) element(vector []scalar, index scalar) scalar {
	at := index.bits.ZExt(64)
	d := scalar{vector[0].bits.K(0), r.g.Bool(true)}
	for i, e := range vector {
		d = choose(at.Eq(at.K(uint64(i))), e, d)
	}
	return scalar{d.bits, d.poison.Or(index.poison)}
}

func (r *Run) insert(vector []scalar, x, index scalar) []scalar {
	at := index.bits.ZExt(64)
	outside := index.poison.Or(at.K(uint64(len(vector))).ULe(at))
	d := r.ir.make(len(vector))
	for i, e := range vector {
		d[i] = choose(at.Eq(at.K(uint64(i))), x, e)
		d[i].poison = d[i].poison.Or(outside)
	}
	return d
}

// An open mask element gave undef until LLVM 16, and poison since.
func (r *Run) shuffle(both []scalar, mask prog.Operand) []scalar {
	const poisonSince = 17
	d := r.ir.make(mask.Type.Len())
	for i := range d {
		index := mask
		if mask.Kind == prog.Aggregate {
			index = r.f.Elements(mask)[i]
		}
		if index.Kind == prog.Imm && index.Imm < uint64(len(both)) {
			d[i] = both[index.Imm]
			continue
		}
		d[i] = scalar{r.undef(both[0].bits.Width()), r.g.Bool(r.Open || r.f.Release >= poisonSince)}
	}
	return d
}
