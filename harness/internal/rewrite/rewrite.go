package rewrite

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
)

// Rewrite is a case and, if there is one, what a pass made of it.
type Rewrite struct {
	before, after *prog.Func
	pairing       *Pairing
	users         [][]int
	facts         [][]string // by instruction; nil until they are asked for
}

// Of compares the two sides. With after nil, there are only facts about what was there.
func Of(before, after *prog.Func) *Rewrite {
	r := &Rewrite{before: before, after: after, users: make([][]int, len(before.Insts)), facts: make([][]string, len(before.Insts))}
	if after != nil {
		r.pairing = Pair(before, after)
	} else {
		r.pairing = &Pairing{}
		r.pairing.Flow.Analyze(before)
	}
	for i := range before.Insts {
		for _, source := range r.pairing.Flow.Feeds(i) {
			r.users[source] = append(r.users[source], i)
		}
	}
	return r
}

// At returns the facts about instruction i. Behind "from.", "to." or "any.", a fact is about one of its sources, one of
// its users, or any instruction.
func (r *Rewrite) At(i int) record.Facts { return func(fact string) bool { return r.has(i, fact) } }

func (r *Rewrite) has(i int, fact string) bool {
	if rest, ok := strings.CutPrefix(fact, "from."); ok {
		return slices.ContainsFunc(r.neighbours(i, r.sources), func(k int) bool { return r.has(k, rest) })
	}
	if rest, ok := strings.CutPrefix(fact, "to."); ok {
		return slices.ContainsFunc(r.neighbours(i, r.usersOf), func(k int) bool { return r.has(k, rest) })
	}
	if rest, ok := strings.CutPrefix(fact, "any."); ok {
		for k := range r.before.Insts {
			if r.has(k, rest) {
				return true
			}
		}
		return false
	}
	return slices.Contains(r.own(i), fact)
}

func (r *Rewrite) own(i int) []string {
	if r.facts[i] == nil {
		r.facts[i] = r.appendFate(r.appendOperands(r.appendOperation(nil, i), i), i)
	}
	return r.facts[i]
}

func (r *Rewrite) sources(i int) []int {
	var list []int
	for _, source := range r.pairing.Flow.Feeds(i) {
		list = append(list, int(source))
	}
	return list
}

func (r *Rewrite) usersOf(i int) []int { return r.users[i] }

// neighbours follows next from instruction i, and on through the instructions that only carry a value.
func (r *Rewrite) neighbours(i int, next func(int) []int) []int {
	var found []int
	for open := []int{i}; len(open) > 0; open = open[1:] {
		for _, k := range next(open[0]) {
			if slices.Contains(found, k) {
				continue
			}
			if found = append(found, k); carries(&r.before.Insts[k]) {
				open = append(open, k)
			}
		}
	}
	return found
}

func carries(in *prog.Inst) bool {
	switch in.Info().Meaning {
	case prog.MeansCopy, prog.MeansRegSequence, prog.MeansInsertSubreg:
		return true
	}
	return in.IsPlainMove()
}

// Added names the operations that the rewrite brought in, among the instructions of after that count.
func (r *Rewrite) Added(counts func(*prog.Inst) bool) []string {
	var names []string
	for _, j := range r.pairing.Added {
		if in := &r.after.Insts[j]; counts(in) && !carries(in) && in.Info().Meaning != prog.MeansMove && !in.Info().Is(prog.Observes) && !r.wasDead(in) {
			names = append(names, operationName(in))
		}
	}
	for _, e := range r.pairing.Edited {
		if from, to := r.before.Insts[e[0]].Info(), &r.after.Insts[e[1]]; counts(to) && !carries(to) && retyped(from, to.Info()) {
			names = append(names, operationName(to))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// OthersMayAdd bounds the operations that came in for other instructions than i.
func (r *Rewrite) OthersMayAdd(i int) (count int) {
	const perInstruction = 2 // such as a mask and a compare
	rewritten := slices.Clone(r.pairing.Gone)
	for _, e := range r.pairing.Edited {
		rewritten = append(rewritten, e[0])
	}
	for _, k := range rewritten {
		if k != i && !carries(&r.before.Insts[k]) {
			count += perInstruction
		}
	}
	return count
}

// wasDead reports whether an instruction of after was there before too, and only came to life.
func (r *Rewrite) wasDead(in *prog.Inst) bool {
	for i := range r.before.Insts {
		if !r.pairing.Flow.Live[i] && r.before.Insts[i].Op == in.Op {
			return true
		}
	}
	return false
}

// retyped reports whether two opcodes of one meaning read their first source differently, as signed and unsigned ones do.
func retyped(a, b *prog.Info) bool {
	if a == b || len(a.Sources) == 0 || len(b.Sources) == 0 || a.Is(prog.Reversed) != b.Is(prog.Reversed) {
		return false
	}
	return a.Sources[0].Number != b.Sources[0].Number || a.Sources[0].Bits != b.Sources[0].Bits
}

// operationName is an IR operation's own name, and the meaning of a machine opcode, which many share.
func operationName(in *prog.Inst) string {
	if info := in.Info(); info.Lang() == prog.IR {
		return strings.TrimPrefix(info.Name, "llvm.")
	}
	return string(in.Info().Meaning)
}

// Near returns instruction i and those whose edits can change a fact about it or its neighbours, the nearest first.
func (r *Rewrite) Near(i int) []int {
	near := slices.Concat([]int{i}, r.neighbours(i, r.sources), r.neighbours(i, r.usersOf))
	for _, k := range near[1:] {
		near = append(near, r.neighbours(k, r.sources)...)
	}
	for k := range r.before.Insts {
		if r.before.Insts[k].WritesExec() {
			near = append(near, k)
		}
	}
	var distinct []int
	for _, k := range near {
		if !slices.Contains(distinct, k) {
			distinct = append(distinct, k)
		}
	}
	return distinct
}
