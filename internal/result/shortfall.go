package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// TimeLimit is the Report.Stopped of a campaign whose time was up.
const TimeLimit = "time limit"

// So many generated cases that a pass which works rewrites one of them; and the same for the passes that a tool gets
// by default, which rewrite every second case.
const (
	sureToRewrite          = 500
	sureToRewriteByDefault = 64
)

// Shortfall says where the run has tested too little to count as green, or returns "".
func (r *Report) Shortfall() string {
	if r.MinJudged == 0 {
		return ""
	}
	// One shard need not meet everything, but the merged report must.
	if r.Stopped == TimeLimit && r.Shard.Count <= 1 && r.Unreached() != "" {
		return "-time is too short: " + r.Unreached()
	}
	for i := range r.Subjects {
		s := &r.Subjects[i]
		text := r.tooFewJudged(s.Name, s.Counts)
		for _, pass := range slices.Sorted(maps.Keys(s.Passes)) {
			if r.Check || !isLevel(pass) || s.Passes[pass].Total() >= enoughOfALevel {
				text = cmp.Or(text, r.tooFewJudged(pass+" of "+s.Name, s.Passes[pass]))
			}
		}
		if !r.Check && s.Name != EngineName && r.Settings["case"] == "" {
			text = cmp.Or(text, r.brokenTool(s))
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// enoughOfALevel is how many cases for the back end give a share that means something. A short campaign has a handful.
const enoughOfALevel = 64

// isLevel reports whether a pass stands for the whole back end, as O2 does.
func isLevel(pass string) bool { return strings.HasPrefix(pass, "O") }

func (r *Report) tooFewJudged(where string, counts Counts) string {
	if 100*counts.Judged() >= r.MinJudged*counts.Total() {
		return ""
	}
	return fmt.Sprintf("only %d of %d cases were judged for %s, and -min-judged is %d%%", counts.Judged(), counts.Total(), where, r.MinJudged)
}

// brokenTool says where an LLVM has verdicts on a campaign's cases, and yet gave next to no rewrite to judge.
func (r *Report) brokenTool(s *Subject) string {
	// -only may leave a pass nothing to do.
	chosen := len(r.Only) > 0 && !slices.Equal(slices.Sorted(slices.Values(r.Only)), []string{"ir", "mir"})
	var llc Counts
	for _, pass := range slices.Sorted(maps.Keys(s.Passes)) {
		counts, where := s.Passes[pass], pass+" of "+s.Name
		if dead := counts[Crash] + counts[Timeout]; 2*dead > counts.Total() {
			return fmt.Sprintf("%s crashed or hung on %d of its %d cases", where, dead, counts.Total())
		}
		if !chosen && counts.Total() >= sureToRewrite && counts.Rewritten() == 0 {
			return fmt.Sprintf("%s rewrote none of its %d cases", where, counts.Total())
		}
		if pass != "instcombine" && !isLevel(pass) {
			llc.Add(counts)
		}
	}
	enough := sureToRewriteByDefault
	if chosen || r.Settings["corpus"] != "" {
		enough = sureToRewrite
	}
	if r.Settings["pass"] == "" && llc.Total() >= enough && llc.Rewritten() == 0 {
		return fmt.Sprintf("the llc of %s rewrote none of its %d cases", s.Name, llc.Total())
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
