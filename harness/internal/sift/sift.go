// Package sift turns failing cases of the back end into findings.
package sift

import (
	"cmp"
	"context"
	"strings"

	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/blame"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// Failure is a case whose verdict is failing, licensed or disputed. It may have been compiled among neighbours.
type Failure struct {
	Index  int
	Family string
	batch.Setting
	Text    string
	Outcome batch.Outcome
}

// Sifter groups the failures of one LLVM. It is safe for concurrent use.
type Sifter struct {
	tools   *llvm.Toolchain
	options triage.Options
}

// New returns the sifter for an LLVM.
func New(tools *llvm.Toolchain, options triage.Options) *Sifter { return &Sifter{tools, options} }

// Group returns the findings among the failures. Ids and hits depend on these alone.
func (s *Sifter) Group(_ context.Context, _ *oracle.ProgramJudge, failures []Failure) ([]result.Finding, error) {
	var found []result.Finding
	for _, c := range failures {
		found = append(found, s.AsItCame(c))
	}
	return result.MergeFindings(found), nil
}

// AsItCame returns the finding that shows a failure without running any tool.
func (s *Sifter) AsItCame(c Failure) result.Finding {
	o := c.Outcome
	f := result.Finding{
		Verdict: o.Verdict, Hits: 1, Pass: blame.Unknown, CPU: c.Target.CPU.String(), Codegen: c.Build.Codegen, Language: "ir",
		Family: c.Family, Case: c.Index, Evidence: o.Evidence, Message: o.Message, Title: cmp.Or(strings.Join(o.Licences, ", "), o.Fault, o.Reason),
		Before: syntax.WithRunLine(c.Build.Command("opt", "llc"), []byte(c.Text)), After: o.Listing,
		Command: c.Build.Command(s.tools.Opt, s.tools.LLC), BuildArgs: []string{"-codegen", c.Build.Codegen},
	}
	if c.Build.Features != "" {
		f.BuildArgs = append(f.BuildArgs, "-mattr", c.Build.Features)
	}
	identity := []string{"whole program", f.Verdict.String(), f.Title}
	if f.Verdict == result.Miscompile {
		identity = append(identity, c.Text)
	}
	f.ID = result.IDOf(identity...)
	return f
}
