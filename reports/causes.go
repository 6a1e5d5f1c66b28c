package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

// standing says what a finding means for the run. Reports list findings in this order.
type standing int

const (
	fresh     standing = iota // fails the run
	known                     // would fail, but for the known list
	fixed                     // under the baseline alone
	tolerated                 // licensed or disputed, without -strict
)

func (s standing) String() string { return [...]string{"new", "known", "fixed", "tolerated"}[s] }

func standingOf(f *result.Finding, strict bool) standing {
	switch {
	case !f.Verdict.Fails(strict):
		return tolerated
	case f.Baseline == result.Fixed:
		return fixed
	case f.Known:
		return known
	}
	return fresh
}

// A cause is one row of a report: the findings with one ID and one standing, over all subjects.
type cause struct {
	*result.Finding // the example to show

	standing standing
	hits     int
	subjects []string
	verdicts map[string]result.Verdict // by subject; shared by the causes with this ID
}

// causesOf groups a report's findings: by standing, and then those that most deserve a bug report first.
func causesOf(r *result.Report) []cause {
	type key struct {
		id       string
		standing standing
	}
	var causes []cause
	index := map[key]int{}
	verdicts := verdictsByID(r)
	for i := range r.Findings {
		f := &r.Findings[i]
		k := key{f.ID, standingOf(f, r.Strict)}
		if _, ok := index[k]; !ok {
			index[k] = len(causes)
			causes = append(causes, cause{Finding: f, standing: k.standing, verdicts: verdicts[f.ID]})
		}
		c := &causes[index[k]]
		c.hits += f.Hits
		c.subjects = append(c.subjects, f.Subject)
		if f.Release > c.Release { // the newest release is the one to fix
			c.Finding = f
		}
	}
	slices.SortFunc(causes, func(a, b cause) int {
		return cmp.Or(cmp.Compare(a.standing, b.standing), slices.Index(reaches, a.reach())-slices.Index(reaches, b.reach()),
			cmp.Compare(a.Verdict, b.Verdict), a.renown()-b.renown(), cmp.Compare(b.hits, a.hits), cmp.Compare(a.ID, b.ID))
	})
	return causes
}

var reaches = []result.Reach{result.FromIR, result.FromMIR, result.Contrived}

// reach goes by the language for a finding that has none, as those of earlier releases do.
func (c cause) reach() result.Reach {
	switch {
	case slices.Contains(reaches, c.Reach):
		return c.Reach
	case c.Language == "mir":
		return result.FromMIR
	}
	return result.FromIR
}

// renown grows with who has heard of the bug: nobody, difftest's records, or upstream too.
func (c cause) renown() int {
	switch {
	case c.Link != "":
		return 2
	case c.Recorded:
		return 1
	}
	return 0
}

// isWorthExplaining holds for what is new. Whoever checks a file also wants to see each difference in it, but of final
// code that is only licensed there is no one difference to show.
func (c cause) isWorthExplaining(r *result.Report) bool {
	return c.standing == fresh || r.Check && c.standing == tolerated && (c.Codegen == "" || c.Verdict != result.Licensed)
}

// outsideItsReleases is for a new finding that is listed.
func (c cause) outsideItsReleases() string {
	return fmt.Sprintf("%s is known for %s only, and new in %s.", c.ID, c.Listed.Releases, strings.Join(c.subjects, ", "))
}

// verdictsByID gives each ID's verdict under each subject. A subject's own finding outranks the replay of another
// subject's example, which may miss the bug there.
func verdictsByID(r *result.Report) map[string]map[string]result.Verdict {
	verdicts := map[string]map[string]result.Verdict{}
	for i := range r.Findings {
		f := &r.Findings[i]
		if verdicts[f.ID] == nil {
			verdicts[f.ID] = map[string]result.Verdict{}
		}
		for subject, v := range f.BySubject {
			if !verdicts[f.ID][subject].Fails(r.Strict) {
				verdicts[f.ID][subject] = v
			}
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		verdicts[f.ID][f.Subject] = f.Verdict
	}
	return verdicts
}

func withStanding(causes []cause, s standing) []cause {
	return slices.DeleteFunc(slices.Clone(causes), func(c cause) bool { return c.standing != s })
}

// title is the cause in a few words.
func (c cause) title() string {
	return cmp.Or(c.Title, strings.Join(c.Licences, ", "), c.Reason, c.Where())
}

// verdictUnder is empty for a subject that is no party to the finding.
func (c cause) verdictUnder(s *result.Subject) string {
	if v, ok := c.verdicts[s.Name]; ok && (s.Name != result.EngineName || slices.Contains(c.subjects, s.Name)) {
		return v.String()
	}
	if s.Name == result.EngineName || c.Subject == result.EngineName {
		return ""
	}
	return "not hit"
}

// where names the subject or, when the run had several releases, gives the verdict of each.
func (c cause) where(r *result.Report) string {
	if len(llvmSubjects(r)) < 2 {
		return strings.Join(c.subjects, ", ")
	}
	return byRelease(r, c.verdictUnder)
}

// llvmSubjects returns the subjects other than our engine, in the order in which they were named.
func llvmSubjects(r *result.Report) []*result.Subject {
	var subjects []*result.Subject
	for i := range r.Subjects {
		if r.Subjects[i].Name != result.EngineName {
			subjects = append(subjects, &r.Subjects[i])
		}
	}
	return subjects
}

// A column is a subject with its shortest unambiguous label: its release, where no other subject shares that.
type column struct {
	*result.Subject
	label    string
	numbered bool
}

// columnsOf returns the subjects, oldest release first.
func columnsOf(r *result.Report) []column {
	builds := map[int]int{}
	for i := range r.Subjects {
		builds[r.Subjects[i].Release]++
	}
	columns := make([]column, len(r.Subjects))
	for i := range r.Subjects {
		s := &r.Subjects[i]
		columns[i] = column{s, s.Name, false}
		if s.Release > 0 && builds[s.Release] == 1 {
			columns[i] = column{s, strconv.Itoa(s.Release), true}
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return cmp.Compare(a.Release, b.Release) })
	return columns
}

// byRelease merges equal neighbours: "11-17 miscompile, 18-22 unchanged". Subjects with no text are left out.
func byRelease(r *result.Report, textOf func(*result.Subject) string) string {
	columns := slices.DeleteFunc(columnsOf(r), func(c column) bool { return textOf(c.Subject) == "" })
	var spans []string
	for len(columns) > 0 {
		text, n := textOf(columns[0].Subject), 1
		for n < len(columns) && textOf(columns[n].Subject) == text {
			n++
		}
		spans = append(spans, spanLabel(columns[:n])+" "+text)
		columns = columns[n:]
	}
	return strings.Join(spans, ", ")
}

// spanLabel gives "11-13/22". A range never covers a release that was not run.
func spanLabel(columns []column) string {
	var parts []string
	for len(columns) > 0 {
		n := 1
		for n < len(columns) && columns[0].numbered && columns[n].numbered && columns[n].Release == columns[0].Release+n {
			n++
		}
		part := columns[0].label
		if n > 1 {
			part += "-" + columns[n-1].label
		}
		parts, columns = append(parts, part), columns[n:]
	}
	return strings.Join(parts, "/")
}
