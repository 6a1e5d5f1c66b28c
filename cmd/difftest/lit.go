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
		UsageText: "difftest lit [flags] FILE [-llvm GOOD] -bad BAD",
		Description: `Makes a test of the functions that BAD gets wrong, with CHECK lines from GOOD. It is written only if the oracle
accepts GOOD's output, and FileCheck passes on that and fails on BAD's. FileCheck is found beside GOOD's tools or on PATH.
Without GOOD, it is the test that goes in ahead of a fix: BAD's wrong output under a FIXME, or XFAIL for a crash.
Exits 0 when it has written the test, and 3 when nothing fails under BAD.

Examples:
  difftest lit small.ll -bad 22 -o test.ll
  difftest lit small.mir -llvm 22 -bad 17 -o test.mir`,
		Flags: slices.Concat(toolFlags(), targetFlags(), programFlags(), []cli.Flag{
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
	if len(c.LLVM) > 1 || len(bad) != 1 {
		return errors.New("lit takes one good build in -llvm, if there is any, and one with the bug in -bad (see difftest lit -h)")
	}
	var good *llvm.Toolchain
	if len(c.LLVM) > 0 {
		good = c.LLVM[0]
	}
	if cmd.IsSet("timeout") {
		bad[0].Timeout = cmd.Duration("timeout")
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	test, err := c.Lit(ctx, good, bad[0])
	if err != nil {
		return a.explainNoFailure(err)
	}
	if err := a.writeResult(cmd.String("o"), test); err != nil {
		return err
	}
	if good == nil {
		a.warn("the test records the bug as LLVM %s has it; a fix has to update it", bad[0].Version)
	} else {
		a.warn("FileCheck passes on LLVM %s and fails on %s", good.Version, bad[0].Version)
	}
	return nil
}
