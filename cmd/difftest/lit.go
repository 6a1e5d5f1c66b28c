package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/internal/llvm"
)

func (a *app) litCommand() *cli.Command {
	return &cli.Command{
		Name:      "lit",
		Usage:     "write a regression test for LLVM's tree",
		UsageText: "difftest lit [flags] FILE -llvm GOOD -bad BAD",
		Description: `Makes a test of the functions that BAD gets wrong, with CHECK lines from GOOD. It is written only if the oracle
accepts GOOD's output, and FileCheck passes on that and fails on BAD's. FileCheck is found beside GOOD's tools or on PATH.
Exits 0 when it has written the test, and 3 when nothing fails under BAD.

Example:
  difftest lit small.mir -llvm 22 -bad 17 -o test.mir`,
		Flags: slices.Concat(toolFlags(), targetFlags(), []cli.Flag{
			stringFlag("bad", "the LLVM `X` that has the bug: a major version, a bin folder or its parent"), strictFlag(), outputFlag(),
		}),
		Action: a.lit,
	}
}

func (a *app) lit(ctx context.Context, cmd *cli.Command) error {
	c, err := a.checkOfOneFile(ctx, cmd)
	if err != nil {
		return err
	}
	var bad []*llvm.Toolchain
	if cmd.IsSet("bad") {
		if bad, err = llvm.Find(ctx, cmd.String("bad")); err != nil {
			return err
		}
	}
	if len(c.LLVM) != 1 || len(bad) != 1 {
		return errors.New("lit needs one good build in -llvm and one with the bug in -bad (see difftest lit -h)")
	}
	good := c.LLVM[0]
	bad[0].Timeout = good.Timeout
	ctx, stop := interruptible(ctx)
	defer stop()
	test, err := c.Lit(ctx, good, bad[0])
	if err != nil {
		return a.explainNoFailure(err)
	}
	if err := a.writeResult(cmd.String("o"), test); err != nil {
		return err
	}
	a.warn("FileCheck passes on LLVM %s and fails on %s", good.Version, bad[0].Version)
	return nil
}
