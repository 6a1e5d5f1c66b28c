// Package rows holds what the generators of both languages derive from the opcode table.
package rows

import (
	"math/bits"
	"sync"

	"github.com/difftest/difftest/internal/prog"
)

// Focus is an opcode that a case must hold. The zero value asks for nothing.
type Focus struct {
	Op  prog.Op
	Enc prog.Enc // 0 for any
}

// In reports whether f holds the opcode, in the encoding if one is asked for.
func (focus Focus) In(f *prog.Func) bool {
	for i := range f.Insts {
		if in := &f.Insts[i]; in.Op == focus.Op && (focus.Enc == 0 || in.Enc == focus.Enc) {
			return true
		}
	}
	return focus.Op == 0
}

// Shares weighs rows by meaning: the weight of a meaning grows only with the
// logarithm of its number of rows, so hundreds of compares crowd out nothing.
func Shares(rows []*prog.Info) []int {
	type key struct {
		unit    prog.Unit
		meaning prog.Meaning
	}
	counts := map[key]int{}
	for _, info := range rows {
		counts[key{info.Unit, info.Meaning}]++
	}
	const whole = 720
	shares := make([]int, len(rows))
	for i, info := range rows {
		n := counts[key{info.Unit, info.Meaning}]
		shares[i] = max(whole*bits.Len(uint(n))/n, 1)
	}
	return shares
}

// PerTarget returns a function that builds a read-only table once for each release and target.
func PerTarget[T any](build func(release int, target prog.Target) T) func(int, prog.Target) T {
	type entry struct {
		once  sync.Once
		table T
	}
	entries := make([][prog.NewestRelease + 1][2]entry, bits.Len64(uint64(prog.AllCPUs)))
	return func(release int, target prog.Target) T {
		release = min(release, prog.NewestRelease)
		e := &entries[bits.TrailingZeros64(uint64(target.CPU))][release][target.Wave/64]
		e.once.Do(func() { e.table = build(release, prog.Target{CPU: target.CPU, Wave: target.Wave}) })
		return e.table
	}
}
