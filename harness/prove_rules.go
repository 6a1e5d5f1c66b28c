package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// halfSweep names the row that compares ldexp's constant folds with the oracle on every half.
const halfSweep = "ldexp-f16-sweep"

// Rules proves our engine, a row for each rule and one for the sweep of f16 constants. If only is not empty, it
// lists the rows to prove, or the first words of their names.
func (p Prove) Rules(ctx context.Context, only []string) (*result.Proofs, error) {
	engine, err := p.engine()
	if err != nil {
		return nil, err
	}
	names, err := chooseRows(append([]string{halfSweep}, fold.Rules()...), only)
	if err != nil {
		return nil, err
	}
	var tasks []proofTask
	for _, name := range names {
		tasks = append(tasks, func(ctx context.Context, pr *prover) (result.Proof, error) {
			folder, err := fold.New(p.Plant)
			if err != nil {
				return result.Proof{}, err
			}
			if name == halfSweep {
				return pr.sweep(ctx, engine, folder, name, fold.Sweeps(prog.Half))
			}
			return pr.proveRule(ctx, engine, folder, name)
		})
	}
	return p.run(ctx, tasks)
}

func chooseRows(names, only []string) ([]string, error) {
	matches := func(name, word string) bool { return strings.HasPrefix(name+"-", word+"-") }
	for _, word := range only {
		if !slices.ContainsFunc(names, func(name string) bool { return matches(name, word) }) {
			return nil, fmt.Errorf("-only %s: no rule has that name, or a name that starts with it", word)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return len(only) > 0 && !slices.ContainsFunc(only, func(word string) bool { return matches(name, word) })
	}), nil
}

// rewriting is an instance that a rule changed.
type rewriting struct {
	before *prog.Func
	out    subject.Output
}

// rewritings runs the engine on the instances. One that already fails a test comes first, which spares proving the rest.
func (pr *prover) rewritings(folder *fold.Engine, instances []*prog.Func) []rewriting {
	var all []rewriting
	arena := new(prog.Arena)
	for _, f := range instances {
		pr.inHand = append(pr.inHand[:0], f)
		if out, fired := subject.Fold(folder, f, arena); fired {
			all = append(all, rewriting{f, out})
		}
	}
	if i := slices.IndexFunc(all, func(r rewriting) bool { return subject.Judge(pr.judge, r.before, r.out).Verdict.Fails(false) }); i >= 0 {
		all[0], all[i] = all[i], all[0]
	}
	return all
}

// proveRule runs one rule alone on its instances, and proves each rewrite. It stops at the first refutation.
func (pr *prover) proveRule(ctx context.Context, engine subject.Subject, folder *fold.Engine, name string) (result.Proof, error) {
	folder.Only(name)
	instances, complete := fold.Instances(name)
	rewritten := pr.rewritings(folder, instances)
	row := result.Proof{Rule: name, Subject: engine.Name(), Status: result.ProofSampled, Instances: len(instances), Rewrites: len(rewritten)}
	if complete {
		row.Status = result.ProofProved
	}
	for _, r := range rewritten {
		proof, err := pr.prove(ctx, engine, r.before, r.out)
		if err != nil {
			return row, err
		}
		switch proof.Status {
		case result.ProofRefuted:
			row.Status, row.Reason, row.Refutation, row.Licences = proof.Status, proof.Reason, proof.Refutation, nil
			return row, nil
		case result.ProofUnknown, result.ProofUnsupported:
			row.Status, row.Reason = result.ProofUnknown, cmp.Or(row.Reason, proof.Reason)
		}
		row.Licences = union(row.Licences, proof.Licences)
	}
	if row.Rewrites == 0 {
		row.Status, row.Reason = result.ProofUnknown, "the rule fired on none of its instances"
	}
	if row.Status == result.ProofUnknown {
		row.Licences = nil
	}
	return row, nil
}

func union(a, b []string) []string {
	a = append(a, b...)
	slices.Sort(a)
	return slices.Compact(a)
}

// sweep compares the engine's constants with the oracle's on every source of each function. No licence applies.
func (pr *prover) sweep(ctx context.Context, engine subject.Subject, folder *fold.Engine, name string, sweeps []*prog.Func) (result.Proof, error) {
	const stride = 1 << 16 // between looks at ctx
	row := result.Proof{Rule: name, Subject: engine.Name(), Status: result.ProofProved}
	for _, f := range sweeps {
		pr.inHand = append(pr.inHand[:0], f)
		evaluate := folder.Evaluator(f)
		for first := uint64(0); first < 1<<f.Return.Type.Elem.Bits(); first += stride {
			if ctx.Err() != nil {
				return row, context.Cause(ctx)
			}
			source, differs, err := pr.judge.Sweep(f, first, first+stride-1, evaluate)
			if err != nil {
				return row, err
			}
			row.Instances, row.Rewrites = row.Instances+stride, row.Rewrites+stride
			if differs {
				before := fold.Specialize(f, source)
				out, _ := subject.Fold(folder, before, new(prog.Arena))
				outcome, evidence := pr.judge.Explain(before, out.After)
				row.Status, row.Refutation = result.ProofRefuted, refutation(engine, before, out, outcome.Verdict, evidence)
				return row, nil
			}
		}
	}
	return row, nil
}
