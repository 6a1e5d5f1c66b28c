package result

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// TimeLimit is the Report.Stopped of a campaign whose time was up.
const TimeLimit = "time limit"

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
	// One shard need not meet everything, but the merged report must.
	if r.MinJudged > 0 && r.Stopped == TimeLimit && r.Shard.Count <= 1 && r.Unreached() != "" {
		return "-time is too short: " + r.Unreached()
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

// Unreached names the passes and families that a stopped campaign had planned and did not get to, or returns "".
func (r *Report) Unreached() string {
	var texts []string
	for i := range r.Subjects {
		var names []string
		for _, counts := range []map[string]Counts{r.Subjects[i].Passes, r.Subjects[i].Families} {
			names = append(names, slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool { return counts[name].Total() > 0 })...)
		}
		if len(names) > 0 {
			texts = append(texts, r.Subjects[i].Name+" did not reach "+strings.Join(names, ", "))
		}
	}
	return strings.Join(texts, "; ")
}
