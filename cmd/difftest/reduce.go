package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/result"
)

func (a *app) reduceCommand() *cli.Command {
	return &cli.Command{
		Name:      "reduce",
		Usage:     "shrink a failing file and keep its finding",
		UsageText: "difftest reduce [flags] FILE",
		Description: `Prints the first function that fails, reduced, with a RUN line that reproduces it with LLVM alone.
Exits 0 when it has written one, and 3 when nothing fails.

Examples:
  difftest reduce kernel.ll -llvm 22 -codegen O2 -o small.ll
  difftest reduce big.mir -llvm 22 -o small.mir`,
		Flags: slices.Concat(toolFlags(), targetFlags(), programFlags(), []cli.Flag{
			plantFlag(), workersFlag(), strictFlag(), outputFlag(), stringFlag("match", "reduce the finding `ID`, if there are several"),
		}),
		Action: a.reduce,
	}
}

func outputFlag() cli.Flag { return stringFlag("o", "write to `FILE` instead of standard output") }

func (a *app) reduce(ctx context.Context, cmd *cli.Command) error {
	c, err := a.checkOfOneFile(ctx, cmd)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	f, others, err := c.Shrink(ctx, cmd.String("match"))
	if err != nil {
		return a.explainNoFailure(err)
	}
	if err := a.writeResult(cmd.String("o"), f.Before); err != nil {
		return err
	}
	a.nameFinding(f, others)
	return nil
}

// nameFinding says which of a file's failures has been written.
func (a *app) nameFinding(f *result.Finding, others []string) {
	a.warn("%s %s in %s: %s", f.Verdict, f.ID, f.Subject, f.Title)
	if !f.Reduced {
		a.warn("warning: this function is as it came, for its reduced form did not fail again")
	}
	if len(others) > 0 {
		a.warn("the file also fails as %s; -match picks one", strings.Join(others, ", "))
	}
}

// checkOfOneFile reads the flags and the file of a command that takes one.
func (a *app) checkOfOneFile(ctx context.Context, cmd *cli.Command) (harness.Check, error) {
	config, err := a.config(ctx, cmd)
	if err != nil {
		return harness.Check{}, err
	}
	names, _, err := inputNames(cmd, config)
	if err != nil {
		return harness.Check{}, err
	}
	if len(names) != 1 {
		return harness.Check{}, fmt.Errorf("%s takes one file, or - for standard input (see %s -h)", cmd.Name, cmd.FullName())
	}
	c := harness.Check{Config: config, Args: rerunArgs(config)}
	if err := a.readProgramFlags(cmd, &c); err != nil {
		return c, err
	}
	file, err := a.readFile(names[0])
	c.Files = []harness.File{file}
	return c, err
}

// explainNoFailure gives a file without the wanted failure its own exit code. Other errors pass through.
func (a *app) explainNoFailure(err error) error {
	if _, ok := errors.AsType[*harness.NothingFailsError](err); ok {
		a.warn("%v", err)
		return nothingJudged
	}
	return err
}

// writeResult replaces the file at path in one step, since it may be the input. "" and "-" are standard output.
func (a *app) writeResult(path, text string) error {
	if path == "" || path == "-" {
		_, err := io.WriteString(a.stdout, text)
		return err
	}
	write := func() error { return renameio.WriteFile(path, []byte(text), 0o666) }
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		write = func() error { return os.WriteFile(path, []byte(text), 0o666) } // a device, a pipe or a link must stay one
	}
	if err := write(); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}
