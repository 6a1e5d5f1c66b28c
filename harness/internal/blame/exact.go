package blame

import (
	"context"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/machine"
	"github.com/difftest/difftest/oracle"
)

// The program is judged against its first IR after each pass: as IR before selection, and as MIR after it. Each stage
// comes from a run of llc with -stop-after, since a dump lacks the kernel's inputs and the frame, and is no input for llc.

// GlobalISel stands for the passes of that selector, whose generic MIR is not run.
const GlobalISel = "global-isel"

// Case is a program that llc compiles wrongly.
type Case struct {
	Tools *llvm.Toolchain
	Judge *oracle.ProgramJudge
	Build syntax.Build
	Text  []byte
	// Trial has the function and its launch, and Ruling is the word on its final code.
	Trial  trial.Trial
	Ruling result.Ruling
	// Likely are the passes to try first. If one is guilty, few runs of llc show it.
	Likely []string
}

// Guilt is where a program first goes wrong.
type Guilt struct {
	// Pass is as -stop-after names it, or Unknown.
	Pass string
	// Exposer is the later pass after which the program is first wrong, if Pass has only set a trap for it.
	Exposer string

	search *search
	// right and wrong are the last stage that is right and the first that is wrong. right is -1 for the program itself.
	right, wrong int
}

// search is the work on one case.
type search struct {
	Case
	ctx   context.Context
	stops []llvm.Stop
	// selected is the first stop with MIR.
	selected int
	stages   map[int]*stage
}

// stage is the program at one stop.
type stage struct {
	file   *machine.File
	ruling result.Ruling
	answer Answer
}

// spareInputs are tried beyond the one that failed, since a failure may hang on what junk a register holds.
const spareInputs = 4

// Find names the first pass after which the program is wrong.
func Find(ctx context.Context, c Case) (*Guilt, error) {
	s := &search{Case: c, ctx: ctx, stages: map[int]*stage{}}
	g := &Guilt{Pass: Unknown, search: s, right: -1}
	if err := s.listStops(); err != nil || s.selected < 0 {
		return g, err
	}
	s.Trial.Inputs, g.wrong = c.Ruling.Tried+spareInputs, len(s.stops)
	next := s.firstProbes()
	for {
		probe, found := s.nextProbe(g, &next)
		if !found {
			break
		}
		at, err := s.stage(probe)
		if err != nil {
			return g, err
		}
		switch at.answer {
		case Right:
			g.right = probe
		case Wrong:
			g.wrong = probe
		default:
		}
	}
	// Short of the collector, callers are compiled without knowing what their callees keep, and so into other code.
	if g.wrong == len(s.stops) || s.stops[g.wrong].Pass == "RegUsageInfoCollector" {
		return g, nil
	}
	g.Pass = s.nameOf(g.wrong)
	return g, g.lookForTrap()
}

// listStops leaves out the stages that cannot be run: IR whose control flow is annotated, and generic MIR.
func (s *search) listStops() (err error) {
	if s.stops, err = s.Tools.Stops(s.ctx, s.Build); err != nil {
		return err
	}
	selector := "amdgpu-isel"
	if strings.HasSuffix(s.Build.Codegen, "-gisel") {
		selector = "instruction-select"
	}
	s.selected = s.index(selector)
	if annotated := s.index("si-annotate-control-flow"); annotated >= 0 && annotated < s.selected {
		s.stops, s.selected = slices.Delete(s.stops, annotated, s.selected), annotated
	}
	return nil
}

func (s *search) index(pass string) int {
	return slices.IndexFunc(s.stops, func(stop llvm.Stop) bool { return stop.Pass == pass })
}

// nameOf returns the pass to blame for a stop. An allocator's choice shows only once it has been written out.
func (s *search) nameOf(stop int) string {
	switch pass := s.stops[stop].Pass; {
	case stop == s.selected && pass != "amdgpu-isel":
		return GlobalISel
	case pass == "canon-freeze": // Stopped before this one, llc runs the earlier passes without its alias analyses.
		return Unknown
	case pass == "virtregrewriter":
		return s.stops[s.firstOf(stop)].Pass
	default:
		return pass
	}
}

// firstOf returns the first of the passes that must run together to reach a stop.
func (s *search) firstOf(stop int) int {
	for first := stop - 1; s.stops[stop].Pass == "virtregrewriter" && first > s.selected; first-- {
		if pass := s.stops[first].Pass; pass == "greedy" || strings.HasPrefix(pass, "regalloc") {
			return first
		}
	}
	return stop
}

// firstProbes returns the stops around the likely passes, and then those around selection, which is the likeliest.
func (s *search) firstProbes() (probes []int) {
	for at, stop := range s.stops {
		if slices.Contains(s.Likely, stop.Pass) {
			probes = append(probes, at, at-1)
		}
	}
	return append(probes, s.selected, s.selected-1)
}

// mostUnjudged bounds the stages in a row that are tried and cannot be judged.
const mostUnjudged = 12

// nextProbe returns a stop between the two known ones that has not been tried: a listed one, or else the most central.
func (s *search) nextProbe(g *Guilt, listed *[]int) (probe int, found bool) {
	open := func(stop int) bool { return g.right < stop && stop < g.wrong && s.stages[stop] == nil }
	for len(*listed) > 0 {
		if probe, *listed = (*listed)[0], (*listed)[1:]; open(probe) {
			return probe, true
		}
	}
	first := g.wrong
	for open(first - 1) {
		first--
	}
	if first < g.wrong {
		return (first + g.wrong - 1) / 2, true
	}
	// The stage before the wrong one cannot be judged. An earlier one may be wrong too, so the longest untried run is halved.
	longest, tried := 0, 0
	for start := g.right + 1; start < g.wrong; start++ {
		end := start
		for open(end) {
			end++
		}
		if end-start > longest {
			longest, probe = end-start, (start+end-1)/2
		}
		if start = end; end < g.wrong {
			tried++
		}
	}
	return probe, longest > 0 && tried < mostUnjudged
}

func (s *search) stage(stop int) (*stage, error) {
	if s.stages[stop] != nil {
		return s.stages[stop], nil
	}
	built, err := s.Tools.StopAt(s.ctx, s.Build, s.stops[stop], s.Text)
	if s.stages[stop] = (&stage{answer: NoAnswer}); err == nil && built.Status == llvm.Done {
		s.stages[stop], err = s.judge(machine.Read(built.Output), stop)
	}
	return s.stages[stop], err
}

// judge runs the program as it is at a stop against its first IR.
func (s *search) judge(file *machine.File, stop int) (at *stage, err error) {
	at = &stage{file: file, answer: NoAnswer}
	t, isRough := s.Trial, false
	t.Object, t.Rewritten = nil, nil
	if stop < s.selected {
		m, err := s.Build.ReadModule("", file.IR)
		if err != nil || m.Func(t.Func.Name) == nil || !m.Func(t.Func.Name).Defined {
			return at, nil //nolint:nilerr // Another stage may do.
		}
		t.Rewritten = m.Func(t.Func.Name)
	} else {
		f := file.Func(t.Func.Name)
		if f == nil {
			return at, nil
		}
		if t.Object, err = file.Link(f, machine.Options{Target: t.Target, Release: s.Tools.Release(), Rewritten: true}); err != nil {
			return at, nil //nolint:nilerr // The same.
		}
		t.Object.MIR.HasWaits = stop >= s.index("si-insert-waitcnts")
		for _, r := range t.Object.MIR.Routines {
			isRough = isRough || r.Rough != ""
		}
	}
	switch at.ruling, err = s.Judge.Judge(s.ctx, &t); {
	case at.ruling.Verdict == result.Miscompile && !isRough:
		at.answer = Wrong
	case at.ruling.Verdict == result.Agrees || at.ruling.Verdict == result.Licensed:
		at.answer = Right
	}
	return at, err
}
