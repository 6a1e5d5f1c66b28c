package reports

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/difftest/difftest/internal/result"
)

// Limits that keep the brief report to a screen or two.
const (
	briefWidth     = 120
	briefRows      = 20 // of new findings
	briefFixed     = 5
	briefExplained = 2 // so many findings are also explained
	briefFunctions = 12
	briefReasons   = 5
)

// brief writes the verdict, the findings that matter most, a summary, and what to type next.
func (t terminal) brief(r *result.Report) error {
	t.width = briefWidth
	causes := causesOf(r)
	withoutGone := *r // Most records are too rare for any one run.
	withoutGone.Gone = nil
	t.verdict(&withoutGone, causes)
	news := withStanding(causes, fresh)
	if err := t.sections(append(rankedSections(r, news), briefFixedSection(causes))); err != nil {
		return err
	}
	explained := news
	if len(news) == 0 && r.Check {
		explained = slices.DeleteFunc(withStanding(causes, tolerated), func(c cause) bool { return !c.isWorthExplaining(r) })
	}
	if len(explained) > briefExplained {
		explained = nil
	}
	for _, c := range explained {
		fmt.Fprintln(t.w)
		if err := t.explanation(explain(c.Finding).brief()); err != nil {
			return err
		}
	}
	summary := []section{summarySection(r), commonReasonSection(r)}
	if r.Check && len(checkedFunctions(r)) <= briefFunctions {
		summary, t.width = []section{functionSection(r)}, 0 // a function keeps to one line, for grep
	}
	if err := t.sections(summary); err != nil {
		return err
	}
	fmt.Fprintln(t.w)
	if len(causes) > 0 {
		t.line(notOnGPU)
	}
	t.facts(nextSteps(r, news, t.Out))
	return nil
}

// sections writes those that have something to say, each after a blank line.
func (t terminal) sections(sections []section) error {
	for _, s := range nonEmpty(sections...) {
		fmt.Fprintln(t.w)
		if err := t.section(s); err != nil {
			return err
		}
	}
	return nil
}

var reachTitles = map[result.Reach]string{
	result.FromIR: "New, from plain IR", result.FromMIR: "New, from MIR", result.Contrived: "New, from input that no compiler emits",
}

// rankedSections have the first of the new findings, with a table for each reach.
func rankedSections(r *result.Report, news []cause) []section {
	var sections []section
	for _, c := range news[:min(len(news), briefRows)] {
		if title := reachTitles[c.reach()]; len(sections) == 0 || sections[len(sections)-1].Title != title {
			sections = append(sections, section{Title: title, Header: []string{"id", "verdict", "hits", "pass", "what went wrong"}})
		}
		s := &sections[len(sections)-1]
		s.add(c.ID, c.Verdict.String(), strconv.Itoa(c.hits), c.Pass, c.titleWithContext(r))
		if c.Listed != nil {
			s.notef("%s", c.outsideItsReleases())
		}
	}
	if len(news) > briefRows {
		left := map[result.Reach]int{}
		for _, c := range news[briefRows:] {
			left[c.reach()]++
		}
		sections[len(sections)-1].notef("And %d more: %d from plain IR, %d from MIR, %d contrived.",
			len(news)-briefRows, left[result.FromIR], left[result.FromMIR], left[result.Contrived])
	}
	return sections
}

// titleWithContext adds who has the bug, where that is not plain, and whether upstream knows it.
func (c cause) titleWithContext(r *result.Report) string {
	title := c.title()
	if len(llvmSubjects(r)) > 1 || len(llvmSubjects(r)) == 1 && c.Subject == result.EngineName {
		title += " [" + c.where(r) + "]"
	}
	if c.Link != "" {
		title += " [upstream: " + strings.TrimPrefix(c.Link, "https://github.com/llvm/llvm-project/") + "]"
	}
	return title
}

func briefFixedSection(causes []cause) section {
	s := fixedSection(causes)
	if more := len(s.Rows) - briefFixed; more > 0 {
		s.Rows = s.Rows[:briefFixed]
		s.notef("And %d more.", more)
	}
	return s
}

func summarySection(r *result.Report) section {
	s := section{Header: []string{"subject", "cases", "rewritten", "failing", "licensed or disputed", "not judged"}}
	for i := range r.Subjects {
		counts := r.Subjects[i].Counts
		s.add(r.Subjects[i].Name, strconv.Itoa(counts.Total()), percent(counts.Rewritten(), counts.Total()), strconv.Itoa(counts.Failing(false)),
			strconv.Itoa(counts[result.Licensed]+counts[result.Disputed]), strconv.Itoa(counts.Total()-counts.Judged()))
	}
	return s
}

// commonReasonSection sums up why a user's functions were not judged.
func commonReasonSection(r *result.Report) section {
	s := section{Title: "Not judged", Header: []string{"verdict", "functions", "reason"}}
	counts := map[result.Reason]int{}
	for i := range r.Subjects {
		for _, f := range r.Subjects[i].Functions {
			if !f.Verdict.Judged() {
				counts[result.Reason{Verdict: f.Verdict, Text: f.Reason}]++
			}
		}
	}
	reasons := slices.SortedFunc(maps.Keys(counts), func(a, b result.Reason) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.Text, b.Text), cmp.Compare(a.Verdict, b.Verdict))
	})
	for _, reason := range reasons[:min(len(reasons), briefReasons)] {
		s.add(reason.Verdict.String(), strconv.Itoa(counts[reason]), reason.Text)
	}
	if more := len(reasons) - briefReasons; more > 0 {
		s.notef("And %s.", plural(more, "rarer reason"))
	}
	return s
}

// nextSteps say where the rest is, and how to file the first new finding.
func nextSteps(r *result.Report, news []cause, out string) []result.Fact {
	steps := []result.Fact{{Label: "more", Text: "-v prints the whole report, and -out DIR keeps it with every finding"}}
	if out != "" {
		steps[0].Text = "report.html and report.txt in " + out
	}
	if len(news) == 0 {
		return steps
	}
	switch f := news[0].Finding; {
	case out != "":
		return append(steps, result.Fact{Label: "to file", Text: "difftest report " + shellescape.Quote(filepath.Join(out, "findings", f.FolderName()))})
	case r.Check && f.File != "-" && strings.HasPrefix(f.Rerun, "difftest check ") && f.Release != 0:
		command := "difftest report " + strings.TrimPrefix(f.Rerun, "difftest check ")
		if slices.Equal(f.SubjectArgs, []string{"-llvm", strconv.Itoa(f.Release)}) { // so there are releases on PATH to compare
			command = strings.TrimSuffix(command, strconv.Itoa(f.Release)) + "all"
		}
		return append(steps, result.Fact{Label: "to file", Text: command})
	case f.Rerun != "":
		return append(steps, result.Fact{Label: "next", Text: f.Rerun + " -out found"})
	}
	return steps
}
