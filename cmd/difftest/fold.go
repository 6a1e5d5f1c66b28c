package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog/verify"
)

func (a *app) foldCommand() *cli.Command {
	return &cli.Command{
		Name:      "fold",
		Usage:     "print a file as our engine folds it",
		UsageText: "difftest fold [flags] FILE",
		Description: `Like opt, it prints no comments. A function that is invalid or outside the model stays as it is, with a warning.

Example:
  difftest fold case.mir`,
		Flags:  []cli.Flag{cpuFlag(), dialectFlag(), plantFlag()},
		Action: a.fold,
	}
}

func (a *app) fold(ctx context.Context, cmd *cli.Command) error {
	config, err := a.config(ctx, cmd)
	if err != nil {
		return err
	}
	if cmd.NArg() != 1 {
		return errors.New("fold takes one file, or - for standard input (see difftest fold -h)")
	}
	file, err := a.parseFile(cmd.Args().First(), config)
	if err != nil {
		return err
	}
	engine, err := fold.New(config.Plant)
	if err != nil {
		return err
	}
	for _, e := range file.Entries {
		if e.Func == nil {
			a.warn("warning: %s:%d: %s is not folded: %s", file.Name, e.Unsupported.Line, e.Name, e.Unsupported.Reason)
		} else if err := verify.Func(e.Func); err != nil {
			a.warn("warning: %s:%d: %s is not folded: %v", file.Name, e.Line, e.Name, err)
		} else {
			engine.Fold(e.Func)
		}
	}
	_, err = a.stdout.Write(file.Reprint())
	return err
}
