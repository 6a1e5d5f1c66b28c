package subject

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

type given int

// Given returns the subject that stands for a rewrite made elsewhere, in that release's dialect. It cannot be run.
func Given(release int) Subject { return given(release) }

var errGiven = errors.New("a rewrite that was made elsewhere cannot be repeated")

func (given) Name() string              { return "given" }
func (g given) Release() int            { return int(g) }
func (given) Args() []string            { return nil }
func (given) Command(*prog.Func) string { return "" }

func (given) Rewrite(_ context.Context, cases []*prog.Func) ([]Output, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	return nil, errGiven
}

func (g given) RewritePacked(ctx context.Context, cases []*prog.Func) ([]Output, error) {
	return g.Rewrite(ctx, cases)
}

func (given) FirstFailure(context.Context, []*prog.Func) (int, Output, error) {
	return -1, Output{}, errGiven
}

// Elsewhere returns the output for a rewrite of before that was read from a file.
func Elsewhere(before *prog.Func, after syntax.Entry) Output {
	if after.Func == nil {
		return unsupported(fmt.Sprintf("after, %v", after.Unsupported))
	}
	if before.Mode != after.Func.Mode { // The oracle compares the rest of the two signatures.
		return unsupported("the two sides differ in their floating-point mode")
	}
	if after.Guessed && !observeAlike(before, after.Func) {
		return unsupported("cannot tell which results belong together: name them on both sides, as in S_ENDPGM 0, implicit %1")
	}
	// No pass is going to run on the result, so it need only be valid.
	after.Func.Pass = "none"
	out := verified(before, after.Func)
	after.Func.Pass = before.Pass
	return out
}

// observeAlike makes after, whose outputs were guessed, observe what before does. A rewrite leaves dead moves behind,
// so the two lists of unread results can differ.
func observeAlike(before, after *prog.Func) bool {
	wanted, end := before.Insts[len(before.Insts)-1].Args, &after.Insts[len(after.Insts)-1]
	beforeNames, afterNames := before.ValueNames(), after.ValueNames()
	unread := map[string]prog.Operand{}
	for _, o := range end.Args {
		if o.Kind == prog.Virtual {
			unread[afterNames[o.ID]] = o
		}
	}
	outputs := slices.Clone(wanted)
	for i, o := range wanted {
		if o.Kind != prog.Virtual {
			continue
		}
		twin, ok := unread[beforeNames[o.ID]]
		if !ok {
			return len(wanted) == 1 && len(end.Args) == 1 // renumbered, but there is no other
		}
		outputs[i] = twin
	}
	end.Args = outputs
	return true
}

func unsupported(reason string) Output {
	return Output{Settled: true, Verdict: result.Unsupported, Reason: reason}
}
