package sift

import (
	"regexp"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/blame"
	"github.com/difftest/difftest/harness/internal/reduce/whole"
	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

// The rounds of one search: for a generated case, and for a user's.
const campaignRounds, checkRounds = 100, 1000

// An example is a reduced program that has failed by itself, and its guilty pass. Its text is a whole file.
type example struct {
	*program
	pass string
	// guilt is nil if the pass was not found by judging each stage.
	guilt *blame.Guilt
}

// reduce returns nil if the program does not fail by itself, or if it hangs and there is no time for that.
func (g *sifting) reduce(p *program, allows func(*program) bool) (*example, error) {
	if p.outcome.Verdict == result.Timeout && !g.options.Patient {
		return nil, nil
	}
	start, err := g.alone(p)
	if err != nil || start == nil {
		return nil, err
	}
	e, err := g.shrink(start, allows, func(*program) (bool, error) { return true, nil })
	if err != nil || !g.options.Each {
		return e, err
	}
	// A user asks about this very failure. Blaming every step is slow, and few reductions stray.
	first, err := g.blame(start, e.pass)
	if err != nil || first.pass == e.pass || first.pass == blame.Unknown {
		return e, err
	}
	return g.shrink(start, allows, func(step *program) (bool, error) {
		now, err := g.blame(step, first.pass)
		return now.pass == first.pass, err
	})
}

// alone runs a program by itself, and if it can without the user's values, which would have to stay parameters.
func (g *sifting) alone(p *program) (*program, error) {
	if !g.options.Each && p.Meaning == "" { // A generated case that does not fail alone gives no step that does.
		return p, nil
	}
	launches := []trial.Launch{{GroupSize: p.Launch.GroupSize, Groups: p.Launch.Groups}}
	if len(p.Launch.Names()) > 0 {
		launches = append(launches, p.Launch)
	}
	for _, launch := range launches {
		own := p.thorough(launch)
		if err := g.run(own); err != nil || own.failsLike(p) {
			return own, err
		}
	}
	return nil, nil
}

func (g *sifting) shrink(start *program, allows func(*program) bool, confirms func(*program) (bool, error)) (*example, error) {
	steps, work := []*program{start}, start.outcome.Work
	programs := map[*whole.Candidate]*program{}
	r := whole.Reducer{Rounds: campaignRounds}
	if g.options.Each {
		r.Rounds = checkRounds
	}
	for _, name := range start.Launch.Names() {
		r.Keep = append(r.Keep, "%"+name)
	}
	r.Test = func(candidates []*whole.Candidate) error {
		clear(programs)
		var round []*program
		for _, c := range candidates {
			p := start.thorough(start.Launch)
			if p.module, p.Text, p.Work = c.Module, c.Text, workAfter(work); p.keepsTarget() {
				programs[c], round = p, append(round, p)
			}
		}
		skipped, err := g.runRound(round, start)
		for c, p := range programs {
			c.Skipped = slices.Contains(skipped, p)
			c.Fails, c.Code = p.failsLike(start) && allows(p), strings.Join(p.outcome.Mnemonics, " ")
		}
		return err
	}
	r.Accept = func(c *whole.Candidate) (bool, error) {
		ok, err := confirms(programs[c])
		if ok { // A lucky early failure says little of the next program.
			steps, work = append(steps, programs[c]), max(programs[c].outcome.Work, work*3/4)
		}
		return ok, err
	}
	if _, err := r.Reduce(whole.Candidate{Module: start.module, Code: strings.Join(start.outcome.Mnemonics, " ")}); err != nil {
		return nil, err
	}
	// A step may have failed only among the other candidates.
	for _, step := range slices.Backward(steps) {
		p := asFile(step, start.module.Entry(), r.Keep)
		if err := g.run(p); err != nil {
			return nil, err
		}
		if p.failsLike(start) {
			return g.blame(p, passesOfFirst(p.matches(g.inPlay))...)
		}
	}
	if !g.options.Each {
		return nil, nil
	}
	return g.blame(start)
}

// runRound runs the candidates of one round, and returns those that it has skipped. Each that stops the tool costs a process,
// or a whole timeout, so such a search ends at the first.
func (g *sifting) runRound(round []*program, start *program) (skipped []*program, err error) {
	if start.outcome.Verdict == result.Miscompile || !start.outcome.Verdict.Fails(false) {
		return nil, g.run(round...)
	}
	for size := 1; len(round) > 0; size *= 3 {
		if start.outcome.Verdict == result.Timeout {
			size = 1
		}
		some := round[:min(size, len(round))]
		round = round[len(some):]
		if err = g.run(some...); err != nil || slices.ContainsFunc(some, start.failsLike) {
			break
		}
	}
	return round, err
}

// inOneItem returns the outcome of a kernel that is launched as a single work-item, if it fails so too. Nobody can then take
// it for a race.
func (g *sifting) inOneItem(p *program) (batch.Outcome, error) {
	if p.outcome.Verdict != result.Miscompile || !p.module.Entry().IsKernel() || p.Launch.GroupSize != [3]int{} || p.Launch.Groups != [3]int{} {
		return p.outcome, nil
	}
	one := p.thorough(p.Launch)
	one.Launch.GroupSize, one.Launch.Groups, one.Work = [3]int{1, 1, 1}, [3]int{1, 1, 1}, 16*workAfter(p.outcome.Work)
	if err := g.run(one); err != nil || !one.failsLike(p) {
		return p.outcome, err
	}
	return one.outcome, nil
}

// madeUpName matches a number, and a letter with one.
var madeUpName = regexp.MustCompile(`^%("|a\d+$)`)

// asFile returns the program as it will be shown, yet to be run: with a RUN line, and short names for all but the
// parameters that the original has named.
func asFile(p *program, original *draft.Func, keep []string) *program {
	for _, param := range original.Params {
		if !madeUpName.MatchString(param.Text) {
			keep = append(slices.Clip(keep), param.Text)
		}
	}
	file := p.thorough(p.Launch)
	file.module = p.module.Clone()
	for _, f := range file.module.Funcs {
		f.Rename(func(name string) bool { return slices.Contains(keep, name) })
	}
	file.Text = syntax.WithRunLine(p.Build.Command("opt", "llc"), []byte(file.module.Text()))
	return file
}
