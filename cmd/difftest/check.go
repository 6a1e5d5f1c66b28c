package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/result"
)

func (a *app) checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "judge your own .ll and .mir files, function by function",
		UsageText: "difftest check [flags] FILE|DIR...\ndifftest check [flags] -before FILE -after FILE",
		Description: `Runs each named LLVM, or our engine when none is named, for the pass and processor of each RUN line.
IR whose RUN line is llc's, and any IR under -codegen, is compiled, and its final code is run against it.
A folder made by -out replays its findings. -after may be IR, MIR, an object or assembly.

Examples:
  difftest check kernel.ll -llvm 22 -codegen O2
  difftest check case.mir -llvm 22
  difftest check -before case.mir -after folded.mir`,
		Flags:  slices.Concat(pairFlags(), judgingFlags(), []cli.Flag{baselineFlag()}, programFlags(), reportFlags()),
		Action: a.check,
	}
}

// pairFlags name the two sides of a rewrite that was made elsewhere.
func pairFlags() []cli.Flag {
	return []cli.Flag{
		stringFlag("before", "the `FILE` before a rewrite that was made elsewhere"),
		stringFlag("after", "the `FILE` after it; functions pair by name"),
	}
}

// inputNames returns the files of a command that takes either files or pairFlags, and whether they are a pair.
func inputNames(cmd *cli.Command, c harness.Config) (names []string, pair bool, err error) {
	switch pair = cmd.IsSet("before") || cmd.IsSet("after"); {
	case !pair && c.Plant != "" && len(c.LLVM) > 0:
		return nil, false, errors.New("-plant is for our engine, which does not run on a file when an LLVM is named")
	case !pair:
		return cmd.Args().Slice(), false, nil
	case !cmd.IsSet("before") || !cmd.IsSet("after"):
		return nil, true, errors.New("-before and -after go together")
	case cmd.Args().Present() || c.Plant != "" || c.Baseline != nil || len(c.LLVM) > 0 && cmd.Name != "check":
		return nil, true, errors.New("-before and -after take the place of files and of subjects; -dialect says which LLVM wrote them")
	}
	return []string{cmd.String("before"), cmd.String("after")}, true, nil
}

func (a *app) check(ctx context.Context, cmd *cli.Command) error {
	config, err := a.config(ctx, cmd)
	if err != nil {
		return err
	}
	names, pair, err := inputNames(cmd, config)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return errors.New("check needs a file, or - for standard input (see difftest check -h)")
	}
	c := harness.Check{Config: config, Args: rerunArgs(config)}
	if err := a.readProgramFlags(cmd, &c); err != nil {
		return err
	}
	if c.Files, err = a.readInputs(names, pair); err != nil {
		return err
	}
	out, err := a.openOutput(cmd)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	c.Found, c.Progress = out.found, out.progress
	out.showProgress(-1)
	var report *result.Report
	if pair {
		report, err = c.Compare(ctx, c.Files[0], c.Files[1])
	} else {
		report, err = c.Run(ctx)
	}
	if report != nil {
		report.Settings = settings(config)
	}
	return out.conclude(report, err)
}

// readInputs reads what inputNames returned.
func (a *app) readInputs(names []string, pair bool) ([]harness.File, error) {
	if !pair {
		return a.readFiles(names)
	}
	before, err := a.readFile(names[0])
	if err != nil {
		return nil, err
	}
	after, err := a.readFile(names[1])
	return []harness.File{before, after}, err
}
