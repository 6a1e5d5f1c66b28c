package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/result"
)

func (a *app) reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "write a bug report for LLVM's tracker",
		UsageText: "difftest report [flags] FILE|DIR",
		Description: `Prints Markdown with the reduced input, the command that shows the bug with LLVM alone, the inputs, both results
and the guilty pass. A file is reduced under the newest of the named LLVMs that fails on it. DIR is a finding's folder,
or one of -out. The report lists the verdict of each named LLVM. Exits 0 when it is written, and 3 when nothing fails.

Examples:
  difftest report kernel.ll -llvm all -o bug.md
  difftest report findings -match 7c1e94a2 -llvm all`,
		Flags: slices.Concat(toolFlags(), targetFlags(), programFlags(), []cli.Flag{
			workersFlag(), strictFlag(), outputFlag(), stringFlag("match", "report the finding `ID`, if there are several"),
		}),
		Action: a.bugReport,
	}
}

func (a *app) bugReport(ctx context.Context, cmd *cli.Command) error {
	find := a.findingOfFile
	if cmd.NArg() == 1 && isFolder(cmd.Args().First()) {
		find = a.findingOfFolder
	}
	f, err := find(ctx, cmd)
	if err != nil {
		return a.explainNoFailure(err)
	}
	return a.writeResult(cmd.String("o"), f.BugReport())
}

func (a *app) findingOfFile(ctx context.Context, cmd *cli.Command) (*result.Finding, error) {
	c, err := a.checkOfOneFile(ctx, cmd)
	if err != nil {
		return nil, err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	f, others, err := c.BugReport(ctx, cmd.String("match"))
	if err == nil {
		a.nameFinding(f, others)
	}
	return f, err
}

// findingOfFolder returns the stored finding of the newest LLVM, replayed under those that are named.
func (a *app) findingOfFolder(ctx context.Context, cmd *cli.Command) (*result.Finding, error) {
	dir, match := cmd.Args().First(), cmd.String("match")
	config, err := a.config(ctx, cmd)
	if err != nil {
		return nil, err
	}
	stored, err := storedFindings([]string{dir})
	if err != nil {
		return nil, err
	}
	if len(stored) == 0 {
		return nil, fmt.Errorf("%s holds no finding: give a folder made by -out, or one file", dir)
	}
	var ids []string
	var chosen *result.Finding
	for i := range stored {
		f := &stored[i]
		if match != "" && !f.Answers(match) || match == "" && len(stored) > 1 && !f.Verdict.Fails(config.Strict) {
			continue
		}
		if !slices.Contains(ids, f.ID) {
			ids = append(ids, f.ID)
		}
		if chosen == nil || f.Release > chosen.Release {
			chosen = f
		}
	}
	switch {
	case chosen == nil:
		return nil, &harness.NothingFailsError{Subject: dir, Match: match, Others: failingIDs(stored)}
	case len(ids) > 1:
		return nil, fmt.Errorf("%s holds %d findings; -match picks one of %s", dir, len(ids), strings.Join(ids, ", "))
	case len(config.LLVM) == 0:
		return chosen, nil
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	return chosen, harness.Check{Config: config}.Replay(ctx, chosen)
}
