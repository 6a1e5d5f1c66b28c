package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

// NothingFailsError says that the files lack the failure that was to be reduced or made into a test.
type NothingFailsError struct {
	Subject  string
	Match    string   // the id that was asked for, if any
	Others   []string // the ids of the failures that there are
	Unjudged string   // the first function that could not be judged, and why
}

func (e *NothingFailsError) Error() string {
	text := "nothing fails under " + e.Subject
	if len(e.Others) > 0 {
		text = "no failure under " + e.Subject + " has the id " + e.Match + "; there is " + strings.Join(e.Others, ", ")
	}
	if e.Unjudged != "" {
		text += " (not judged: " + e.Unjudged + ")"
	}
	return text
}

// Shrink returns the reduced finding with the id match, or for "" that of the first function that fails. others are
// the ids of the remaining failures.
func (c Check) Shrink(ctx context.Context, match string) (finding *result.Finding, others []string, err error) {
	c.Reduce, c.patient = true, true
	return c.firstFailure(ctx, match)
}

func (c Check) firstFailure(ctx context.Context, match string) (finding *result.Finding, others []string, err error) {
	report, err := c.Run(ctx)
	if err != nil {
		return nil, nil, err
	}
	if report.Stopped != "" {
		return nil, nil, errors.New(report.Stopped)
	}
	failures := report.NewFailures()
	slices.SortStableFunc(failures, func(a, b result.Finding) int { return cmp.Or(cmp.Compare(a.Case, b.Case), cmp.Compare(a.Line, b.Line)) })
	for i, f := range failures {
		if finding == nil && (match == "" || f.Answers(match)) {
			finding = &failures[i]
		}
		if (finding == nil || f.ID != finding.ID) && !slices.Contains(others, f.ID) {
			others = append(others, f.ID)
		}
	}
	if finding != nil {
		return finding, others, nil
	}
	nothing := &NothingFailsError{Match: match, Others: others}
	var names []string
	for _, s := range report.Subjects {
		names = append(names, s.Name)
		for _, f := range s.Functions {
			if !f.Verdict.Judged() && nothing.Unjudged == "" {
				nothing.Unjudged = f.Where() + ": " + f.Reason
			}
		}
	}
	nothing.Subject = strings.Join(names, " or ")
	return nil, nil, nothing
}
