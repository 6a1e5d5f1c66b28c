package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fatih/color"
	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/smt"
	"github.com/difftest/difftest/reports"
)

func (a *app) proveCommand() *cli.Command {
	exit := stringFlag("exit", "exit with the codes of `MODE`: bisect for git bisect run, reduce for llvm-reduce")
	exit.Validator = checkExitMode
	return &cli.Command{
		Name:      "prove",
		Usage:     "prove rewrites for all inputs; with no file, our engine's rules",
		UsageText: "difftest prove [flags]\ndifftest prove [flags] FILE|DIR...\ndifftest prove [flags] -before FILE -after FILE",
		Description: `Enumerates inputs of up to 24 bits, and asks z3 about wider ones.
Exits 1 on a refutation, else 3 if an answer is unknown, else 0.

Examples:
  difftest prove
  difftest prove case.mir -llvm 22
  difftest prove -before case.ll -after folded.ll`,
		Flags: slices.Concat(pairFlags(), toolFlags(), targetFlags(), []cli.Flag{
			plantFlag(), workersFlag(),
			listFlag("only", "with no file, prove only a `LIST` of rules, or of their first words such as omod"),
			&cli.BoolFlag{Name: "strict", Usage: "a proof that needs a licence fails too", Local: true, HideDefault: true},
			stringFlag("z3", "run the z3 at `PATH` (default: the one on PATH)"),
			durationFlag("query-timeout", "give z3 `D` for one query (default: "+smt.DefaultTimeout.String()+")"),
			stringFlag("format", "print the answers as `F`: table (default) or json"),
			exit,
		}),
		Action: a.prove,
	}
}

func (a *app) prove(ctx context.Context, cmd *cli.Command) error {
	format := cmp.Or(reports.Format(cmd.String("format")), reports.Table)
	if format != reports.Table && format != reports.JSON {
		return fmt.Errorf("-format %s: prove prints table or json", format)
	}
	config, err := a.config(ctx, cmd)
	if err != nil {
		return err
	}
	proofs, err := a.runProofs(ctx, cmd, config)
	if err != nil {
		return (&output{app: a}).savePanic(err)
	}
	if err := reports.WriteProofs(a.stdout, format, proofs, reports.Options{Color: !color.NoColor}); err != nil {
		return err
	}
	for _, warning := range proofs.Warnings {
		a.warn("warning: %s", warning)
	}
	return proofOutcome(proofs, config.Strict)
}

func (a *app) runProofs(ctx context.Context, cmd *cli.Command, config harness.Config) (*result.Proofs, error) {
	names, pair, err := inputNames(cmd, config)
	switch {
	case err != nil:
		return nil, err
	case len(names) > 0 && cmd.IsSet("only"):
		return nil, errors.New("-only picks rules of our engine, and does not go with files")
	case len(names) == 0 && (len(config.LLVM) > 0 || config.CPUs != 0 || len(config.Passes) > 0 || config.Dialect != 0):
		return nil, errors.New("with no file, prove covers our engine's rules; an LLVM, -mcpu, -pass and -dialect need a file")
	}
	files, err := a.readInputs(names, pair)
	if err != nil {
		return nil, err
	}
	p := harness.Prove{Config: config, Solver: smt.Options{Path: cmd.String("z3"), Timeout: cmd.Duration("query-timeout")}}
	ctx, stop := interruptible(ctx)
	defer stop()
	var proofs *result.Proofs
	switch {
	case pair:
		proofs, err = p.Compare(ctx, files[0], files[1])
	case len(names) > 0:
		proofs, err = p.Files(ctx, files)
	default:
		proofs, err = p.Rules(ctx, commaList(cmd, "only"))
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return proofs, err
}

func proofOutcome(r *result.Proofs, strict bool) outcome {
	licensed := slices.ContainsFunc(r.Proofs, func(p result.Proof) bool { return len(p.Licences) > 0 })
	switch {
	case r.Count(result.ProofRefuted) > 0 || strict && licensed:
		return failed
	case r.Count(result.ProofUnknown) > 0 || r.Count(result.ProofUnsupported) == len(r.Proofs):
		return nothingJudged
	}
	return passed
}
