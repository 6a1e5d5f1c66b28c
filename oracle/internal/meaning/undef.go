package meaning

import (
	"github.com/difftest/difftest/internal/term"
)

// undefs knows which terms rest on an undef that each use may see anew.
type undefs struct {
	// unfrozen holds the variables of such undefs.
	unfrozen map[term.Term]bool
	reaches  map[term.Term]bool // memoises restsOnUndef
	redraws  int
}

func (u *undefs) reset() {
	clear(u.unfrozen)
	clear(u.reaches)
	u.redraws = 0
}

func (u *undefs) add(v term.Term) {
	if u.unfrozen == nil {
		u.unfrozen, u.reaches = map[term.Term]bool{}, map[term.Term]bool{}
	}
	u.unfrozen[v] = true
}

// freeze fixes the undefs under x.
func (u *undefs) freeze(x term.Term) {
	for _, t := range term.Reachable(x) {
		delete(u.unfrozen, t)
	}
	clear(u.reaches)
}

func (u *undefs) under(x term.Term) bool {
	if len(u.unfrozen) == 0 || x.IsVar() {
		return u.unfrozen[x]
	}
	found, known := u.reaches[x]
	if !known {
		for i := range x.Kind().Operands() {
			found = found || u.under(x.Operand(i))
		}
		u.reaches[x] = found
	}
	return found
}

// maxRedraws bounds the copies of terms that repeated uses of undef make.
const maxRedraws = 2000

// maxUndefs stops the redrawing of registers, each of which can double the undefs. From then on a register holds the
// same bits at each use, as it does on the hardware.
const maxUndefs = 256

func (r *Run) mayRedraw() bool {
	if r.undefined.redraws++; r.undefined.redraws > maxRedraws {
		r.refuse("too many uses of values that depend on undef")
	}
	return r.Unsupported == ""
}

// redrawn returns x as another use may see it. Each undef under it is what other makes of that.
func (r *Run) redrawn(x term.Term, other func(undef term.Term) term.Term) term.Term {
	if !r.undefined.under(x) || !r.mayRedraw() {
		return x
	}
	read, roots := map[term.Term]bool{}, []term.Term{x}
	for _, t := range term.Reachable(x) {
		read[t] = true
	}
	var shared []int // The two uses share their other choices, which then matter wherever they do to either.
	for i, c := range r.Choices {
		if read[c.Var] && !r.undefined.unfrozen[c.Var] {
			shared, roots = append(shared, i), append(roots, c.Guard)
		}
	}
	roots = term.Substitute(roots, func(v term.Term) (term.Term, bool) {
		if !r.undefined.unfrozen[v] {
			return v, false
		}
		return other(v), true
	})
	for k, i := range shared {
		r.Choices[i].Guard = r.Choices[i].Guard.Or(roots[k+1])
	}
	return roots[0]
}

// isUndefined is true where two uses of x can see different bits. An undef that was masked or overwritten does not count.
func (r *Run) isUndefined(x term.Term) term.Term {
	return x.Ne(r.redrawn(x, func(v term.Term) term.Term {
		if r.Open {
			return v.Not().Xor(r.anyUndef(v.Width(), r.g.Bool(true)))
		}
		return v.Not()
	}))
}

// anyUndef is anything for bits that need no licence.
func (r *Run) anyUndef(width int, guard term.Term) term.Term {
	v := r.anything(width, guard)
	r.Choices[len(r.Choices)-1].Undef = true
	return v
}

// arbitrary returns bits that may be anything, and are the same at each use.
func (r *Run) arbitrary(width int) term.Term {
	if r.Open {
		return r.anyUndef(width, r.g.Bool(true))
	}
	index := int(r.undefCount[width])
	if !r.OneUndef {
		r.undefCount[width]++
	}
	// One value for all lanes is one of the behaviours of undef, and the easiest to match.
	return r.world.input(Input{Kind: Undefined, Index: index, Element: width}, width, true)
}

func (r *Run) undef(width int) term.Term {
	v := r.arbitrary(width)
	if r.Open || r.ir.mayTrap {
		r.undefined.add(v)
	}
	return v
}

// unspecified is the value that hardware gives, where an Open run may give any.
func (r *Run) unspecified(when, hardware term.Term) term.Term {
	if !r.Open || when == r.no {
		return hardware
	}
	return when.Select(r.anyUndef(hardware.Width(), when), hardware)
}
