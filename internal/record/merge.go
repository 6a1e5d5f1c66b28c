package record

import (
	"cmp"
	"slices"
	"strings"
)

// Merge returns few patterns that cover all the given ones, in an order that does not depend on theirs. Those that differ
// only in their first term, which names the operation, become one.
func Merge(patterns []Pattern) []Pattern {
	patterns = slices.Clone(patterns)
	slices.SortFunc(patterns, func(a, b Pattern) int { return cmp.Or(len(a.Of)-len(b.Of), cmp.Compare(a.String(), b.String())) })
	var merged []Pattern
	for _, p := range patterns {
		at := slices.IndexFunc(merged, func(m Pattern) bool { return m.absorbs(p) })
		if at < 0 {
			merged = append(merged, p)
			continue
		}
		m := &merged[at]
		m.Of = append([]Term{Term(strings.Join(union(m.operations(), p.operations()), "|"))}, m.Of[1:]...)
		m.Into = union(m.Into, p.Into)
	}
	return merged
}

// absorbs reports whether other asks for all that p does, the operation aside.
func (p Pattern) absorbs(other Pattern) bool {
	if p.Pass != other.Pass || !slices.Equal(p.Verdicts, other.Verdicts) || p.Message != other.Message || p.Trigger != other.Trigger {
		return false
	}
	switch {
	case p.Of[0] == other.Of[0]:
		return isSubset(p.Of, other.Of)
	case p.Of[0][0] == '!' || other.Of[0][0] == '!':
		return false
	}
	return slices.Equal(p.Of[1:], other.Of[1:]) || isSubset(other.operations(), p.operations()) && isSubset(p.Of[1:], other.Of[1:])
}

func (p Pattern) operations() []string { return strings.Split(string(p.Of[0]), "|") }

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
