package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

const notOnGPU = "Findings are judged by difftest's model of the hardware and were not run on a GPU."

// Limits on what is listed for a person to read. The JSON report has everything.
const (
	maxReasons   = 10  // per subject
	maxFunctions = 200 // beyond this, functions that are fine are only counted
)

// A section is a titled table, some sentences, or both. The terminal, Markdown and HTML all show the same sections.
type section struct {
	Title  string
	Header []string
	Rows   [][]string
	Notes  []string
}

func (s *section) add(cells ...string) { s.Rows = append(s.Rows, cells) }

func (s *section) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func nonEmpty(sections ...section) []section {
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.Rows)+len(s.Notes) == 0 })
}

// tallySections say what was run.
func tallySections(r *result.Report) []section {
	if r.Check {
		return nonEmpty(functionSection(r), verdictSection(r), reasonSection(r))
	}
	return nonEmpty(verdictSection(r), ruleSection(r), reasonSection(r), reviewSection(r), reachSection(r))
}

// findingSections say what was found: new, known, known but gone, then what does not fail.
func findingSections(r *result.Report, causes []cause) []section {
	return nonEmpty(newSection(r, causes), fixedSection(causes), knownSection(r, causes), goneSection(r), toleratedSection(r, causes))
}

// runFacts identifies the run, seed aside.
func runFacts(r *result.Report) []string {
	facts := []string{plural(r.Cases, "case")}
	if r.Check {
		facts[0] = plural(r.Cases, "function")
	}
	if r.Shard.Count > 1 {
		facts = append(facts, "shard "+r.Shard.String())
	}
	if len(r.Only) > 0 {
		facts = append(facts, "only "+strings.Join(r.Only, ","))
	}
	if r.Strict {
		facts = append(facts, "strict")
	}
	if r.Stopped != "" {
		facts = append(facts, "stopped early: "+r.Stopped)
	}
	return facts
}

// description is runFacts with what a reader of a saved report needs to repeat the run.
func description(r *result.Report) string {
	facts := runFacts(r)
	if !r.Check {
		facts = append([]string{fmt.Sprintf("seed %d", r.Seed)}, facts...)
	}
	if r.Version != "" {
		facts = append(facts, "difftest "+r.Version)
	}
	return strings.Join(facts, ", ")
}

// outcome is the run in one phrase, and whether that is good news.
func outcome(r *result.Report, causes []cause) (text string, good bool) {
	switch n := len(withStanding(causes, fresh)); {
	case n > 0:
		text = plural(n, "new finding")
	case untested(r) != "":
		text = untested(r)
	default:
		text, good = "nothing new fails", true
	}
	if n := len(withStanding(causes, known)); n > 0 {
		text += fmt.Sprintf(", %d known", n)
	}
	if n := len(withStanding(causes, fixed)); n > 0 {
		text += fmt.Sprintf(", %d fixed", n)
	}
	if len(r.Gone) > 0 {
		text += fmt.Sprintf(", %d known but gone", len(r.Gone))
	}
	return text, good
}

// untested says what the run left unjudged, wholly or past its limit, if anything.
func untested(r *result.Report) string {
	if r.Judged() == 0 {
		return "nothing could be judged"
	}
	if idle := r.Idle(); len(idle) > 0 {
		return flat("nothing could be judged under " + strings.Join(idle, ", "))
	}
	return flat(r.Shortfall())
}

func verdictSection(r *result.Report) section {
	var all result.Counts
	for i := range r.Subjects {
		all.Add(r.Subjects[i].Counts)
	}
	s := section{Title: "Verdicts", Header: []string{"subject", "family", "cases"}}
	var shown []result.Verdict
	for v := range result.NumVerdicts {
		if all[v] > 0 || v == result.Unchanged || v == result.Agrees || v == result.Miscompile {
			shown, s.Header = append(shown, v), append(s.Header, v.String())
		}
	}
	s.Header = append(s.Header, "rewritten")
	add := func(subject, family string, counts result.Counts) {
		row := []string{subject, family, strconv.Itoa(counts.Total())}
		for _, v := range shown {
			row = append(row, strconv.Itoa(counts[v]))
		}
		s.add(append(row, percent(counts.Rewritten(), counts.Total()))...)
	}
	for i := range r.Subjects {
		subject := &r.Subjects[i]
		add(subject.Name, "all", subject.Counts)
		for _, family := range slices.Sorted(maps.Keys(subject.Families)) {
			if !r.Check {
				add("", family, subject.Families[family])
			}
		}
		if subject.Rejected > 0 {
			s.notef("%s rejected %s (%s); they count as unsupported.",
				subject.Name, plural(subject.Rejected, "case"), percent(subject.Rejected, subject.Counts.Total()))
		}
	}
	return s
}

func ruleSection(r *result.Report) section {
	s := section{Title: "Rules fired", Header: []string{"rule", "fired"}}
	for i := range r.Subjects {
		rules := r.Subjects[i].Rules
		for _, name := range slices.Sorted(maps.Keys(rules)) {
			s.add(name, strconv.Itoa(rules[name]))
		}
	}
	return s
}

func reasonSection(r *result.Report) section {
	s := section{Title: "Not judged", Header: []string{"subject", "verdict", "cases", "reason"}}
	for i := range r.Subjects {
		subject := &r.Subjects[i]
		if len(subject.Functions) > 0 {
			continue // each function has its reason beside it
		}
		reasons := slices.Clone(subject.Reasons)
		slices.SortStableFunc(reasons, func(a, b result.Reason) int { return cmp.Compare(b.Count, a.Count) })
		for _, reason := range reasons[:min(len(reasons), maxReasons)] {
			s.add(subject.Name, reason.Verdict.String(), strconv.Itoa(reason.Count), reason.Text)
		}
		if more := len(reasons) - maxReasons; more > 0 {
			s.notef("%s has %s in the JSON report.", subject.Name, plural(more, "rarer reason"))
		}
	}
	return s
}

// A checked function is a row of `check`: one function under one pass and processor, over all subjects.
type checked struct {
	result.Function
	verdicts map[string]string
	details  []string
	fine     bool
}

func checkedFunctions(r *result.Report) []*checked {
	var rows []*checked
	index := map[result.Function]*checked{}
	for i := range r.Subjects {
		for _, f := range r.Subjects[i].Functions {
			key := result.Function{Location: f.Location, Pass: f.Pass, CPU: f.CPU, Codegen: f.Codegen}
			if index[key] == nil {
				index[key] = &checked{Function: key, verdicts: map[string]string{}, fine: true}
				rows = append(rows, index[key])
			}
			row := index[key]
			row.verdicts[r.Subjects[i].Name] = f.Verdict.String()
			row.fine = row.fine && f.Verdict <= result.Agrees
			if detail := strings.TrimSpace(f.Finding + " " + f.Reason + f.Note); detail != "" && !slices.Contains(row.details, detail) {
				row.details = append(row.details, detail)
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b *checked) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return rows
}

func functionSection(r *result.Report) section {
	s := section{Title: "Functions", Header: []string{"function", "run as", "verdict", "finding or reason"}}
	rows := checkedFunctions(r)
	if all := len(rows); all > maxFunctions {
		rows = slices.DeleteFunc(rows, func(row *checked) bool { return row.fine })
		s.notef("Not listed: %d that are unchanged or agree.", all-len(rows))
	}
	for _, row := range rows {
		verdict := row.verdicts[r.Subjects[0].Name]
		if len(r.Subjects) > 1 {
			verdict = byRelease(r, func(s *result.Subject) string { return row.verdicts[s.Name] })
		}
		s.add(row.Where(), strings.Join(strings.Fields(row.Pass+" "+row.Codegen+" "+row.CPU), " "), verdict, strings.Join(row.details, "; "))
	}
	return s
}

func whereHeading(r *result.Report) string {
	if len(llvmSubjects(r)) > 1 {
		return "by release"
	}
	return "subject"
}

func newSection(r *result.Report, causes []cause) section {
	s := section{Title: "New findings", Header: []string{"id", "verdict", "hits", whereHeading(r), "reach", "pass", "what went wrong"}}
	for _, c := range withStanding(causes, fresh) {
		s.add(c.ID, c.Verdict.String(), strconv.Itoa(c.hits), c.where(r), string(c.reach()), c.Pass, c.title())
		if c.Listed != nil {
			s.notef("%s", c.outsideItsReleases())
		}
	}
	return s
}

func knownSection(r *result.Report, causes []cause) section {
	s := section{Title: "Known findings", Header: []string{"id", "verdict", "hits", whereHeading(r), "reason", "link"}}
	for _, c := range withStanding(causes, known) {
		entry := cmp.Or(c.Listed, &result.KnownEntry{})
		s.add(c.ID, c.Verdict.String(), strconv.Itoa(c.hits), c.where(r), cmp.Or(entry.Reason, c.title()), entry.Link)
		if c.Listed != nil && entry.ID != c.ID {
			s.notef("%s is known by its aliases: %s.", c.ID, strings.Join(c.Aliases, ", "))
		}
	}
	return s
}

func fixedSection(causes []cause) section {
	s := section{Title: "Fixed since the baseline", Header: []string{"id", "verdict", "hits", "pass", "what went wrong"}}
	for _, c := range withStanding(causes, fixed) {
		s.add(c.ID, c.Verdict.String(), strconv.Itoa(c.hits), c.Pass, c.title())
	}
	return s
}

func goneSection(r *result.Report) section {
	s := section{Title: "Known but gone", Header: []string{"id", "releases", "reason", "link"}}
	for _, entry := range r.Gone {
		s.add(entry.ID, entry.Releases, entry.Reason, entry.Link)
	}
	if len(r.Gone) > 0 {
		s.notef("Listed, but not hit: fixed, too rare for a run of this size, or outside its -only.")
	}
	return s
}

func toleratedSection(r *result.Report, causes []cause) section {
	s := section{Title: "Licensed and disputed", Header: []string{"id", "verdict", "hits", "subject", "pass", "licence or reason"}}
	columns := columnsOf(r)
	for _, c := range withStanding(causes, tolerated) {
		where := strings.Join(c.subjects, ", ")
		if len(c.subjects) > 2 {
			where = spanLabel(slices.DeleteFunc(slices.Clone(columns), func(col column) bool {
				return !slices.Contains(c.subjects, col.Name)
			}))
		}
		s.add(c.ID, c.Verdict.String(), strconv.Itoa(c.hits), where, c.Pass, cmp.Or(c.Reason, strings.Join(c.Licences, ", "), c.Title))
	}
	return s
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}
