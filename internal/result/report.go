package result

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Format is the version of the JSON report and of the files in an -out folder.
const Format = 1

// Report is everything that a campaign, a check or a merge has to say.
type Report struct {
	Format   int       `json:"format"`
	Seed     uint64    `json:"seed,string"`
	Cases    int       `json:"cases"`    // cases run, or functions checked
	Subjects []Subject `json:"subjects"` // in the order in which they were named
	Findings []Finding `json:"findings"`

	Check     bool     `json:"check,omitempty"`     // the cases are the user's files, so the seed means nothing
	Version   string   `json:"version,omitempty"`   // of difftest
	Requested int      `json:"requested,omitempty"` // -n, over all shards; 0 when only -time was given
	Shard     Shard    `json:"shard,omitzero"`
	Only      []string `json:"only,omitempty"`
	Strict    bool     `json:"strict,omitempty"`
	MinJudged int      `json:"min_judged,omitempty"` // the percentage that each subject and pass must have judged
	// Settings holds every other flag that shapes the cases or the findings, such as "mcpu", "pass" and "plant".
	// Shards of one run have the same Seed, Version, Requested, Only, Strict and Settings.
	Settings map[string]string `json:"settings,omitempty"`

	Stopped  string       `json:"stopped,omitempty"` // why the run ended early: "time limit", "interrupted"
	Gone     []KnownEntry `json:"gone,omitempty"`    // known findings that this run could have hit and did not
	Warnings []string     `json:"warnings,omitempty"`
}

// Shard is part Index, from 1, of Count. The zero Shard is a whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// MarshalJSON stamps the format, and writes empty lists as [] so that scripts can loop over them.
func (r Report) MarshalJSON() ([]byte, error) {
	type plain Report
	r.Format = Format
	if r.Subjects == nil {
		r.Subjects = []Subject{}
	}
	if r.Findings == nil {
		r.Findings = []Finding{}
	}
	return json.Marshal(plain(r))
}

// Subject returns the subject with that name, or nil.
func (r *Report) Subject(name string) *Subject {
	for i := range r.Subjects {
		if r.Subjects[i].Name == name {
			return &r.Subjects[i]
		}
	}
	return nil
}

// Merge adds the cases of other, which are not among r's own. What identifies the run is left as it is in r.
func (r *Report) Merge(other *Report) {
	r.Cases += other.Cases
	for _, subject := range other.Subjects {
		if r.Subject(subject.Name) == nil {
			r.Subjects = append(r.Subjects, Subject{Name: subject.Name, Release: subject.Release})
		}
		r.Subject(subject.Name).Merge(subject)
	}
	r.Findings = MergeFindings(append(r.Findings, other.Findings...))
	r.Stopped = max(r.Stopped, other.Stopped)
	r.Warnings = append(r.Warnings, other.Warnings...)
	slices.Sort(r.Warnings)
	r.Warnings = slices.Compact(r.Warnings)
}

// NewFailures returns the findings that fail the run: a failing verdict that the known list does not cover.
func (r *Report) NewFailures() []Finding {
	var failures []Finding
	for _, f := range r.Findings {
		if !f.Known && f.Verdict.Fails(r.Strict) {
			failures = append(failures, f)
		}
	}
	return failures
}

// Judged is the number of verdicts, over all subjects, that are neither undecided nor unsupported.
func (r *Report) Judged() int {
	total := 0
	for i := range r.Subjects {
		total += r.Subjects[i].Counts.Judged()
	}
	return total
}

// Idle names the subjects of a campaign that judged no case. Our engine always runs, and must not make a run look
// green whose LLVM tested nothing.
func (r *Report) Idle() []string {
	var names []string
	for i := range r.Subjects {
		if !r.Check && r.Subjects[i].Counts.Judged() == 0 {
			names = append(names, r.Subjects[i].Name)
		}
	}
	return names
}
