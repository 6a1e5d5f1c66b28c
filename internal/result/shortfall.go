package result

import (
	"fmt"
	"maps"
	"slices"
)

// sureToRewrite is so many generated cases that a pass which works rewrites one of them.
const sureToRewrite = 1000

// Shortfall says where the run has tested too little to count as green, or returns "".
func (r *Report) Shortfall() string {
	tooFew := func(where string, counts Counts) string {
		if 100*counts.Judged() >= r.MinJudged*counts.Total() {
			return ""
		}
		return fmt.Sprintf("only %d of %d cases were judged for %s, and -min-judged is %d%%", counts.Judged(), counts.Total(), where, r.MinJudged)
	}
	// -only and -corpus may leave a pass nothing to do.
	expectsRewrites := r.MinJudged > 0 && !r.Check && len(r.Only) == 0 && r.Settings["corpus"] == ""
	for i := range r.Subjects {
		s := &r.Subjects[i]
		if text := tooFew(s.Name, s.Counts); text != "" {
			return text
		}
		for _, pass := range slices.Sorted(maps.Keys(s.Passes)) {
			counts, where := s.Passes[pass], pass+" of "+s.Name
			if text := tooFew(where, counts); text != "" {
				return text
			}
			if expectsRewrites && s.Name != EngineName && counts.Total() >= sureToRewrite && counts.Rewritten() == 0 {
				return fmt.Sprintf("%s rewrote none of its %d cases", where, counts.Total())
			}
		}
	}
	return ""
}
