package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/corpus"
)

func (a *app) mergeCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge",
		Usage:     "make one report from several -out folders",
		UsageText: "difftest merge DIR... [flags]",
		Description: `The folders are the shards of one run, and may also split it by LLVM release. The report and the exit
code are those that a single run would have given. A missing, repeated or foreign shard is an error.

Example:
  difftest merge shard1 shard2 shard3 -known known.txt -report report.html`,
		Flags:  reportFlags(),
		Action: a.merge,
	}
}

func (a *app) merge(_ context.Context, cmd *cli.Command) error {
	if !cmd.Args().Present() {
		return errors.New("merge needs the -out folders of a run (see difftest merge -h)")
	}
	// The folders are read before -out is opened, for it may be one of them.
	report, incomplete := corpus.Merge(cmd.Args().Slice())
	if report == nil {
		return incomplete
	}
	out, err := a.openOutput(cmd)
	if err != nil {
		return err
	}
	err = out.finish(report)
	if _, written := errors.AsType[outcome](err); written && incomplete != nil {
		return incomplete
	}
	return err
}
