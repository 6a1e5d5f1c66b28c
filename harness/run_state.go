package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/difftest/difftest/harness/internal/sift"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// runState is one run: its subjects, and what its workers have found so far. Its methods may be called concurrently.
type runState struct {
	*Config
	subjects []subject.Subject
	triages  []*triage.Triage
	// A campaign has these too. A subject without llc has no sifter.
	sifters []*sift.Sifter
	cases   mix
	// A check has these: the files that the wave machine can take, and by subject what folds have judged of them.
	machineFiles []*machineFile
	judgedFolds  []map[functionRun]bool
	// rerun returns the command that shows a finding again.
	rerun func(*result.Finding) string

	mu       sync.Mutex
	report   result.Report
	run      int // cases of a campaign that have been run, committed or not
	examples map[findingKey]*result.Finding
	hits     map[findingKey]int
}

type findingKey struct{ subject, id string }

func newRunState(config *Config, subjects []subject.Subject, options triage.Options) *runState {
	s := &runState{Config: config, subjects: subjects, examples: map[findingKey]*result.Finding{}, hits: map[findingKey]int{}}
	s.report.Strict = config.Strict
	for _, sub := range subjects {
		options.Records, options.Listed = config.recordsOf(sub), config.Records.HasBareID
		s.triages = append(s.triages, triage.New(sub, options))
		s.report.Subjects = append(s.report.Subjects, result.Subject{Name: sub.Name(), Release: majorOf(sub)})
	}
	return s
}

// majorOf returns the subject's LLVM major version, or 0 if it is not an LLVM.
func majorOf(s subject.Subject) int {
	if build, ok := s.(*subject.Build); ok {
		return build.Tools.Major
	}
	return 0
}

// needsTriage reports whether cases with the verdict make findings.
func needsTriage(v result.Verdict) bool { return v.Fails(true) }

// group turns the cases of subject i into findings, and publishes them. Their hits count once they are committed.
func (s *runState) group(ctx context.Context, i int, cases []triage.Case) ([]triage.Finding, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	group := s.triages[i].Group
	if s.Baseline != nil && majorOf(s.subjects[i]) != 0 {
		group = func(ctx context.Context, cases []triage.Case) ([]triage.Finding, error) {
			return s.groupAgainstBaseline(ctx, i, cases)
		}
	}
	found, err := group(ctx, cases)
	if err != nil {
		return nil, err
	}
	for k := range found {
		s.attribute(i, &found[k].Finding)
	}
	// A replay that is cut short must not lose the findings.
	replayErr := s.replay(ctx, i, found)
	if err := s.publish(found); err != nil {
		return nil, err
	}
	return found, replayErr
}

// attribute makes a finding that of subject i.
func (s *runState) attribute(i int, f *result.Finding) {
	f.Subject, f.Release, f.SubjectArgs = s.subjects[i].Name(), majorOf(s.subjects[i]), s.subjects[i].Args()
	f.Rerun = s.rerun(f)
	if build, ok := s.subjects[i].(*subject.Build); ok {
		f.Before, f.Original = build.Tools.Spell(f.Before), build.Tools.Spell(f.Original)
	}
}

// replay tries the failing findings of subject i on every other LLVM, for the table by release.
func (s *runState) replay(ctx context.Context, i int, found []triage.Finding) error {
	if len(s.LLVM) < 2 && s.Baseline == nil || majorOf(s.subjects[i]) == 0 {
		return nil
	}
	failing := make([]*prog.Func, len(found))
	for k := range found {
		if f := &found[k]; f.Func != nil && f.Verdict.Fails(s.Strict) {
			f.BySubject, failing[k] = map[string]result.Verdict{f.Subject: f.Verdict}, f.Func
		}
	}
	for n, other := range s.subjects {
		if n == i || majorOf(other) == 0 {
			continue
		}
		err := tryOn(ctx, other, failing, func(k int, _ subject.Output, verdict result.Verdict) { found[k].BySubject[other.Name()] = verdict })
		if err != nil {
			return err
		}
	}
	return nil
}

// tryOn runs a subject on another's cases, and tells visit of each that is not nil. One that it cannot be given is unsupported.
func tryOn(ctx context.Context, s subject.Subject, cases []*prog.Func, visit func(k int, out subject.Output, verdict result.Verdict)) error {
	var admitted []*prog.Func
	var positions []int
	for k, f := range cases {
		if f == nil {
			continue
		}
		if respelled, err := admit(f, s.Release()); err == nil {
			admitted, positions = append(admitted, respelled), append(positions, k)
		} else {
			visit(k, subject.Output{}, result.Unsupported)
		}
	}
	outputs, err := s.Rewrite(ctx, admitted)
	if err != nil {
		return err
	}
	judge := oracle.NewThoroughJudge()
	for n, k := range positions {
		if err := ctx.Err(); err != nil {
			return err
		}
		visit(k, outputs[n], subject.Judge(judge, admitted[n], outputs[n]).Verdict)
	}
	return nil
}

// publish keeps the earliest example of each finding, and passes it on.
func (s *runState) publish(found []triage.Finding) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for k := range found {
		f := found[k].Finding
		key := findingKey{f.Subject, f.ID}
		kept := s.examples[key]
		if kept != nil {
			ids, patterns := slices.Concat(kept.FirstIDs(), f.FirstIDs()), slices.Concat(kept.Patterns, f.Patterns)
			isBetter := f.Before != "" && (kept.Before == "" || f.Represents(kept))
			if !isBetter {
				f = *kept
			}
			// A further alias or pattern is news too: a known list may need it.
			f.SetFirstIDs(ids)
			if f.AddPatterns(patterns); !isBetter && slices.Equal(f.Aliases, kept.Aliases) && slices.Equal(f.Patterns, kept.Patterns) {
				continue
			}
		}
		s.examples[key] = &f
		if s.Found != nil && f.Before != "" {
			shown := f
			if err := s.Found(&shown, kept == nil || kept.Before == ""); err != nil {
				return err
			}
		}
	}
	return nil
}

// commit adds finished work to the report: so many cases, a tally for each subject, and the hits of their findings.
func (s *runState) commit(cases int, tallies []result.Subject, found []triage.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report.Cases += cases
	for i := range tallies {
		s.report.Subjects[i].Merge(tallies[i])
	}
	for k := range found {
		s.hits[findingKey{found[k].Subject, found[k].ID}] += found[k].Hits
	}
}

// advance announces that so many more cases have been run.
func (s *runState) advance(cases int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run += cases; s.Progress != nil {
		s.Progress(cases)
	}
}

// finish returns the report on all that was committed. The end of ctx is not an error: its cause is why the run stopped.
func (s *runState) finish(ctx context.Context, err error) (*result.Report, error) {
	report := &s.report
	for key, f := range s.examples {
		// A finding that was shown stays, even if the run stopped before its chunk was counted.
		f.Hits = max(s.hits[key], 1)
		report.Findings = append(report.Findings, *f)
	}
	report.Findings = result.MergeFindings(report.Findings)
	for i, sub := range s.subjects {
		if build, ok := sub.(*subject.Build); ok {
			report.Subjects[i].ToolCPUSeconds = float64(build.Tools.CPUTime().Microseconds()) / 1e6
			if words := build.Tools.LeftOut(); len(words) > 0 {
				report.Warnings = append(report.Warnings, sub.Name()+" does not know "+strings.Join(words, ", ")+", which was left out")
			}
		}
	}
	switch {
	case err == nil:
	case ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))):
		report.Stopped, err = context.Cause(ctx).Error(), nil
		if dropped := s.run - report.Cases; dropped > 0 {
			report.Warnings = append(report.Warnings, fmt.Sprintf("%d more cases were run and are not counted: the stop came before their failures were grouped", dropped))
		}
	default:
		report.Stopped = fmt.Sprintf("error: %v", err)
	}
	return report, err
}
