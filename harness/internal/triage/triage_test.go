package triage

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// faulty is a subject with three bugs. Often: `or x, 0` becomes a move of 1. Rarely: an `or` with a frame
// index becomes a move of 1. And S_BREV_B32 of a subregister crashes it.
type faulty struct {
	subject.Subject
	runs int
}

func newFaulty() *faulty { return &faulty{Subject: subject.Given(prog.NewestRelease)} }

func (s *faulty) Rewrite(_ context.Context, cases []*prog.Func) ([]subject.Output, error) {
	s.runs++
	outputs := make([]subject.Output, len(cases))
	for n, f := range cases {
		outputs[n].After = f.Clone()
		for i, in := range f.Insts {
			meaning := in.Info().Meaning
			has := func(fact func(prog.Operand) bool) bool { return slices.ContainsFunc(in.Args, fact) }
			if meaning == "reverse" && in.Args[0].Sub.Count != 0 {
				outputs[n] = subject.Output{Settled: true, Verdict: result.Crash, Reason: "segmentation fault"}
				break
			}
			if meaning == "or" && has(func(o prog.Operand) bool { return o == prog.Immediate(0) }) ||
				meaning == "or" && has(func(o prog.Operand) bool { return o.Kind == prog.Frame }) {
				outputs[n].After.Insts[i] = prog.Inst{Op: prog.MustOp("S_MOV_B32"), Defs: in.Defs, Args: []prog.Operand{prog.Immediate(1)}}
			}
		}
	}
	return outputs, nil
}

func (s *faulty) RewritePacked(ctx context.Context, cases []*prog.Func) ([]subject.Output, error) {
	return s.Rewrite(ctx, cases)
}

func (s *faulty) FirstFailure(ctx context.Context, cases []*prog.Func) (int, subject.Output, error) {
	outputs, err := s.Rewrite(ctx, cases)
	if i := slices.IndexFunc(outputs, func(o subject.Output) bool { return o.Settled }); i >= 0 {
		return i, outputs[i], err
	}
	return -1, subject.Output{}, err
}

// around puts an instruction, which reads %a or %w and defines %b, in the middle of others.
func around(t *testing.T, inst string) *prog.Func {
	return read(t, "case.mir", `# RUN: llc -mtriple=amdgcn -mcpu=gfx1030 -run-pass=si-fold-operands
---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 4, alignment: 4 }
body: |
  bb.0:
    liveins: $sgpr7, $sgpr8_sgpr9
    %x:sreg_32 = COPY $sgpr7
    %w:sreg_64 = COPY $sgpr8_sgpr9
    %a:sreg_32 = S_MUL_I32 %x, %w.sub1
    %b:sreg_32 = `+inst+`
    %c:sreg_32 = S_ADD_I32 %b, 77, implicit-def dead $scc
    S_ENDPGM 0, implicit %a, implicit %c
...
`, prog.NewestRelease)
}

func mixedCases(t *testing.T, s subject.Subject) []Case {
	const scc = ", implicit-def dead $scc"
	return failing(t, s,
		around(t, "S_OR_B32 %a, 0"+scc), around(t, "S_OR_B32 0, %w.sub0"+scc), around(t, "S_OR_B32 0, %a"+scc),
		around(t, "S_OR_B32 %stack.0, 12"+scc), around(t, "S_BREV_B32 %w.sub1"), around(t, "S_OR_B32 %a, 0"+scc))
}

func TestEachBugGetsOneFinding(t *testing.T) {
	s := newFaulty()
	findings := grouped(t, s, Options{Reduce: true}, mixedCases(t, s))
	want := []struct {
		cases []int
		code  string
		insts int
	}{
		{[]int{0, 1, 2, 5}, "S_OR_B32 %0, 0,", 3},
		// With a simpler constant, this would be a case of the frequent bug.
		{[]int{3}, "S_OR_B32 %stack.0, 12", 2},
		{[]int{4}, "S_BREV_B32 %0.sub1", 3},
	}
	if len(findings) != len(want) {
		t.Fatalf("%d findings, want %d", len(findings), len(want))
	}
	for i, f := range findings {
		slices.Sort(f.Cases)
		if w := want[i]; !slices.Equal(f.Cases, w.cases) || f.Hits != len(w.cases) || f.Case != w.cases[0] ||
			!f.Reduced || !strings.Contains(f.Before, w.code) || len(f.Func.Insts) != w.insts {
			t.Errorf("want %+v, got cases %v as\n%s", w, f.Cases, f.Before)
		}
		if f.CPU != "gfx900" || strings.Contains(f.Before, "$sgpr7") || !strings.Contains(f.Original, "77") {
			t.Errorf("not reduced, or the original is lost:\n%s%s", f.Before, f.Original)
		}
	}
	if f := findings[0]; f.Want != "0x00000000" || f.Got != "0x00000001" {
		t.Errorf("the evidence is not of the reduced case: %+v", f.Evidence)
	}
}

func TestFindingsDoNotDependOnTheOrderOfPacks(t *testing.T) {
	s := newFaulty()
	cases := mixedCases(t, s)
	merged := func(chunks ...[]Case) []result.Finding {
		triage := New(s, Options{Reduce: true})
		var all []result.Finding
		for _, chunk := range chunks {
			findings, err := triage.Group(t.Context(), chunk)
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range findings {
				all = append(all, f.Finding)
			}
		}
		return result.MergeFindings(all)
	}
	forward, backward := merged(cases[:2], cases[2:]), merged(cases[2:], cases[:2])
	if !slices.EqualFunc(forward, backward, func(a, b result.Finding) bool {
		return a.ID == b.ID && a.Hits == b.Hits && a.Case == b.Case && a.Before == b.Before && a.Before != ""
	}) {
		t.Errorf("got\n%+v\nand\n%+v", forward, backward)
	}
}

func TestWithoutReducingTheSubjectIsNotRun(t *testing.T) {
	s := newFaulty()
	cases := mixedCases(t, s)
	s.runs = 0
	findings := grouped(t, s, Options{}, cases)
	if s.runs != 0 || len(findings) < 3 || len(findings) == len(cases) {
		t.Errorf("%d runs and %d findings", s.runs, len(findings))
	}
	for _, f := range findings {
		if f.Reduced || !strings.Contains(f.Before, "77") {
			t.Errorf("not as it came:\n%s", f.Before)
		}
	}
}

// sociable has the bugs of faulty, but alone it has them only in functions that are long.
type sociable struct{ *faulty }

func (s sociable) Rewrite(ctx context.Context, cases []*prog.Func) ([]subject.Output, error) {
	outputs, err := s.faulty.Rewrite(ctx, cases)
	for i, f := range cases {
		if len(f.Insts) < 6 {
			outputs[i] = subject.Output{After: f}
		}
	}
	return outputs, err
}

func TestWhatIsShownFailsAlone(t *testing.T) {
	s := sociable{newFaulty()}
	f := grouped(t, s, Options{Reduce: true}, mixedCases(t, s)[:1])[0]
	failing(t, s, f.Func)
}
