package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	// The schema of Jenkins has no such count for all suites.
	Skipped    int             `xml:"skipped,attr"`
	Seconds    string          `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (t *junitTotals) count(c junitCase) {
	t.Tests++
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	}
}

// writeJUnit writes a suite per subject and a test case per family.
func writeJUnit(w io.Writer, r *result.Report) error {
	all := junitSuites{junitTotals: junitTotals{Name: "difftest"}}
	addSuite := func(name string, seconds float64, cases []junitCase) {
		suite := junitSuite{junitTotals{Name: name}, 0, fmt.Sprintf("%.3f", seconds), []junitProperty{{"run", flat(description(r))}}, cases}
		for _, c := range cases {
			suite.count(c)
			all.count(c)
			if c.Skipped != nil {
				suite.Skipped++
			}
		}
		all.Suites = append(all.Suites, suite)
	}
	failures := r.NewFailures()
	for i := range r.Subjects {
		subject := &r.Subjects[i]
		cases, err := junitCases(subject, failures)
		if err != nil {
			return err
		}
		addSuite(flat(subject.Name), subject.ToolCPUSeconds, cases)
	}
	if problem := untested(r); problem != "" { // a run of skips alone would show green
		addSuite("difftest", 0, []junitCase{{Name: "run", Class: "difftest", Error: &junitProblem{Message: problem}}})
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func junitCases(subject *result.Subject, failures []result.Finding) ([]junitCase, error) {
	counts := subject.Families
	if len(counts) == 0 {
		counts = map[string]result.Counts{"all": subject.Counts}
	}
	families := slices.Collect(maps.Keys(counts))
	failing := map[string][]result.Finding{}
	for _, f := range failures {
		if f.Subject != subject.Name {
			continue
		}
		family := "all"
		if len(subject.Families) > 0 {
			family = cmp.Or(f.Family, family)
		}
		families, failing[family] = append(families, family), append(failing[family], f)
	}
	slices.Sort(families)

	var cases []junitCase
	for _, family := range slices.Compact(families) {
		c := junitCase{Name: flat(family), Class: flat(subject.Name), Output: countsText(counts[family])}
		if len(failing[family]) > 0 {
			var err error
			if c.Failure, err = junitFailure(failing[family]); err != nil {
				return nil, err
			}
		} else if counts[family].Judged() == 0 {
			c.Skipped = &junitProblem{Message: "no case could be judged"}
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func junitFailure(findings []result.Finding) (*junitProblem, error) {
	var ids []string
	var text strings.Builder
	for i := range findings {
		ids = append(ids, findings[i].ID)
		if err := Explain(&text, &findings[i], Options{}); err != nil {
			return nil, err
		}
		text.WriteString("\n")
	}
	return &junitProblem{oneLine(plural(len(ids), "new finding") + ": " + strings.Join(ids, ", ")), text.String() + notOnGPU}, nil
}

func countsText(counts result.Counts) string {
	var parts []string
	for v := range result.NumVerdicts {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	return strings.Join(parts, ", ")
}
