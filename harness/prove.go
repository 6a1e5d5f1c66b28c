package harness

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/smt"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// Prove decides rewrites for all inputs: those of our engine's rules, or those of the user's files.
type Prove struct {
	Config
	// Solver says how to run z3. If it names no path and there is none on PATH, what needs a solver stays unknown.
	Solver smt.Options
}

// Files proves what each LLVM, or our engine when there is none, makes of the functions of the files.
func (p Prove) Files(ctx context.Context, files []File) (*result.Proofs, error) {
	c := Check{Config: p.Config, Files: files}
	subjects, err := c.subjects()
	if err != nil {
		return nil, err
	}
	var tasks []proofTask
	for _, s := range subjects {
		items, err := c.loadFolds(ctx, s)
		if err != nil {
			return nil, err
		}
		var cases []*prog.Func
		for _, it := range items {
			if it.Problem == "" {
				cases = append(cases, it.Func)
			}
		}
		outputs, err := s.Rewrite(ctx, cases)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, itemTasks(s, items, outputs)...)
	}
	proofs, err := p.run(ctx, tasks)
	if err == nil {
		proofs.Warnings = append(proofs.Warnings, c.passedOver()...)
	}
	return proofs, err
}

// Compare proves a rewrite that was made elsewhere: each function of before against its namesake in after.
func (p Prove) Compare(ctx context.Context, before, after File) (*result.Proofs, error) {
	sides, err := decodeAll(before, after)
	if err != nil {
		return nil, err
	}
	items, outputs, warnings, err := Check{Config: p.Config}.pair(sides[0], sides[1], nil)
	if err != nil {
		return nil, err
	}
	proofs, err := p.run(ctx, itemTasks(subject.Given(p.dialect()), items, outputs))
	if err != nil {
		return nil, err
	}
	proofs.Warnings = append(proofs.Warnings, warnings...)
	return proofs, nil
}

// A proofTask makes one row of the report.
type proofTask func(context.Context, *prover) (result.Proof, error)

// itemTasks returns a task for each item. There is an output for each item that has no problem.
func itemTasks(s subject.Subject, items []item, outputs []subject.Output) []proofTask {
	var tasks []proofTask
	for _, it := range items {
		out := subject.Output{Settled: true, Verdict: result.Unsupported, Reason: it.Problem}
		if it.Problem == "" {
			out, outputs = outputs[0], outputs[1:]
		}
		tasks = append(tasks, func(ctx context.Context, pr *prover) (result.Proof, error) {
			proof, err := pr.prove(ctx, s, it.Func, out)
			described := it.describe(oracle.Outcome{})
			proof.Location, proof.Pass, proof.CPU = it.Location, described.Pass, described.CPU
			if proof.Refutation != nil {
				proof.Refutation.Location = it.Location
			}
			return proof, err
		})
	}
	return tasks
}

// run does the tasks, on workers that each have a judge and a solver.
func (p Prove) run(ctx context.Context, tasks []proofTask) (*result.Proofs, error) {
	report := &result.Proofs{Format: result.Format, Proofs: make([]result.Proof, len(tasks))}
	provers := make([]*prover, max(1, min(p.workers(), len(tasks))))
	for i := range provers {
		provers[i] = &prover{judge: oracle.NewJudge()}
		if solver, err := smt.New(p.Solver); err == nil {
			defer solver.Close()
			provers[i].solver, report.Solver = solver, true
		} else if p.Solver.Path != "" || !errors.Is(err, smt.ErrNotFound) {
			return nil, err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for _, pr := range provers {
		group.Go(func() (err error) {
			defer func() {
				if value := recover(); value != nil {
					err = newPanicError(value, "a proof", pr.inHand)
				}
			}()
			for i := taken.Add(1) - 1; err == nil && i < int64(len(tasks)); i = taken.Add(1) - 1 {
				report.Proofs[i], err = tasks[i](ctx, pr)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if !report.Solver && report.Count(result.ProofUnknown) > 0 {
		report.Warnings = []string{"z3 is not on PATH, so only equal graphs and inputs of up to 24 bits were decided; install it, or name it with -z3"}
	}
	return report, nil
}

// prover is what one worker proves with.
type prover struct {
	judge  *oracle.Judge
	solver oracle.Solver // nil if there is no z3
	inHand []*prog.Func
}

// prove decides whether what the subject made of before refines it.
func (pr *prover) prove(ctx context.Context, s subject.Subject, before *prog.Func, out subject.Output) (result.Proof, error) {
	proof := result.Proof{Subject: s.Name()}
	switch {
	case ctx.Err() != nil:
		return proof, context.Cause(ctx)
	case out.Settled && out.Verdict == result.Unsupported:
		proof.Status, proof.Reason = result.ProofUnsupported, out.Reason
		return proof, nil
	case out.Settled:
		proof.Status, proof.Reason = result.ProofRefuted, out.Verdict.String()+": "+out.Reason
		proof.Refutation = refutation(s, before, out, out.Verdict, result.Evidence{Reason: out.Reason})
		return proof, nil
	}
	pr.inHand = append(pr.inHand[:0], before)
	answer, err := pr.judge.Prove(ctx, pr.solver, before, out.After)
	switch answer.Status {
	case oracle.Proved:
		proof.Status, proof.Licences = result.ProofProved, answer.Licences
		if a, b := pr.judge.Flows(); a.Observed == b.Observed {
			proof.Status = result.ProofUnchanged
		}
	case oracle.Refuted:
		proof.Status, proof.Refutation = result.ProofRefuted, refutation(s, before, out, result.Miscompile, answer.Evidence)
	default:
		proof.Status, proof.Reason = result.ProofUnknown, answer.Reason
	}
	return proof, err
}

func refutation(s subject.Subject, before *prog.Func, out subject.Output, verdict result.Verdict, evidence result.Evidence) *result.Finding {
	f := &result.Finding{
		Subject: s.Name(), Verdict: verdict, Hits: 1, Pass: before.Pass, CPU: before.Target.CPU.String(),
		Before: wholeFile(before), Evidence: evidence, Language: before.Lang.String(), Release: majorOf(s),
		Message: out.Message, Command: s.Command(before), SubjectArgs: s.Args(),
	}
	if out.After != nil {
		f.After = wholeFile(out.After)
	}
	return f
}

func wholeFile(f *prog.Func) string {
	return string(syntax.Append([]byte(syntax.RunLine(f, f.Release)+"\n"), []*prog.Func{f}, f.Release))
}
