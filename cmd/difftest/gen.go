package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

const (
	defaultPrinted = 100
	// maxPrinted keeps the file, which is held in memory, near the size that check reads.
	maxPrinted = 100000
)

func (a *app) genCommand() *cli.Command {
	return &cli.Command{
		Name:      "gen",
		Usage:     "print generated cases as one file that opt or llc reads",
		UsageText: "difftest gen [flags]",
		Description: `A file has one language and one RUN line, so it holds the first N cases that share the pass of the first,
or with -only backend its processor and level. Each function is named by its index in a campaign with the same flags.

Examples:
  difftest gen -n 5 -seed 1 -only ir
  difftest gen -n 5 -seed 1 -only backend
  difftest gen -n 5 -seed 1 -pass si-peephole-sdwa -dialect 14`,
		Flags:  slices.Concat(caseFlags("print `N` cases (default: 100)"), targetFlags()),
		Action: a.gen,
	}
}

func (a *app) gen(ctx context.Context, cmd *cli.Command) error {
	if cmd.Args().Present() {
		return errors.New("gen takes no file (see difftest gen -h)")
	}
	c, _, err := a.selectCases(ctx, cmd)
	if err != nil {
		return err
	}
	if c.Cases > maxPrinted {
		return fmt.Errorf("-n %d: gen prints at most %d cases", c.Cases, maxPrinted)
	}
	release := cmp.Or(c.Dialect, prog.NewestRelease)
	if !cmd.IsSet("seed") {
		fmt.Fprintf(a.stderr, "seed %d\n", c.Seed)
	}
	if c.WantsOnlyKernels() {
		text, err := c.KernelFile(release, cmp.Or(c.Cases, defaultPrinted))
		if err == nil {
			_, err = a.stdout.Write(text)
		}
		return err
	}
	only, _ := gen.SplitOnly(c.Only)
	g, err := gen.New(gen.Options{Seed: c.Seed, Release: release, Only: only, CPUs: c.CPUs, Passes: c.Passes, Corpus: c.Corpus})
	if err != nil {
		return err
	}
	cases := casesOfOnePass(g, c.First, cmp.Or(c.Cases, defaultPrinted))
	run := *cases[0]
	if slices.ContainsFunc(cases, func(f *prog.Func) bool { return f.Target != run.Target }) {
		run.Target = prog.DefaultTarget(prog.GFX900) // each function names its own
	}
	_, err = a.stdout.Write(syntax.Append([]byte(syntax.RunLine(&run, release)+"\n"), cases, release))
	return err
}

// casesOfOnePass returns n cases from index on, and skips those whose pass is not that of the first.
func casesOfOnePass(g *gen.Generator, index, n int) []*prog.Func {
	var cases []*prog.Func
	var kept, scratch prog.Arena
	for len(cases) < n {
		scratch.Reset()
		f := g.Case(uint64(index), &scratch)
		if len(cases) > 0 && (f.Lang != cases[0].Lang || f.Pass != cases[0].Pass) {
			index += gen.RunLength - index%gen.RunLength
			continue
		}
		f.Name = harness.CaseName(index)
		cases = append(cases, kept.Clone(f))
		index++
	}
	return cases
}
