package harness

import (
	"slices"
	"strconv"
	"sync"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// task is a batch, and the chunk that it belongs to; or else a run of cases for the back end.
type task struct {
	kernels span
	batch   foldBatch
	chunk   *chunkAccount
}

// chunkAccount gathers the results of a chunk's batches from the workers that ran them.
type chunkAccount struct {
	mu       sync.Mutex
	open     int // batches that are not yet in
	cases    int
	tallies  []result.Subject // by subject
	failures [][]triage.Case  // by subject
	doubtful [][]generated    // by subject
}

// add takes a batch's results, one for each subject, and reports whether it was the last.
func (p *chunkAccount) add(cases int, results []batchResult, rules map[string]int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.tallies == nil {
		p.tallies, p.failures = make([]result.Subject, len(results)), make([][]triage.Case, len(results))
		p.doubtful = make([][]generated, len(results))
	}
	for i := range results {
		p.tallies[i].Merge(results[i].result())
		p.failures[i] = append(p.failures[i], results[i].triage...)
		p.doubtful[i] = append(p.doubtful[i], results[i].doubtful...)
	}
	p.tallies[0].Merge(result.Subject{Rules: rules})
	p.cases, p.open = p.cases+cases, p.open-1
	return p.open == 0
}

// batchResult is one subject's account of one batch.
type batchResult struct {
	*tally
	triage   []triage.Case
	doubtful []generated // they failed among neighbours, and are not counted until they have been run alone
}

func (s *batchResult) recordBuild(c generated, out subject.Output, outcome oracle.Outcome, changes []change) {
	s.record(c, out, outcome, changes)
	if out.Rejected {
		s.rejected++
	}
	if !out.Settled && engineDoes(c.f.Pass) {
		s.compare(c.engineChanges, changes)
	}
}

func (s *batchResult) record(c generated, out subject.Output, outcome oracle.Outcome, changes []change) {
	s.add(c.f, outcome, changes)
	if !needsTriage(outcome.Verdict) {
		return
	}
	before := c.f.Clone()
	before.Name = CaseName(c.index)
	if out.After != nil {
		out.After = out.After.Clone()
		out.After.Name = before.Name
	}
	outcome.Licences = slices.Clone(outcome.Licences)
	s.triage = append(s.triage, triage.Case{Index: c.index, Before: before, Output: out, Outcome: outcome})
}

// CaseName returns the name that a generated case has in a file.
func CaseName(index int) string { return "case" + strconv.Itoa(index) }
