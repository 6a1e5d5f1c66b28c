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
	if reason := mismatch(before, after.Func); reason != "" {
		return unsupported("the two sides differ in their " + reason)
	}
	after.Func.Pass = before.Pass
	return verified(before, after.Func)
}

func unsupported(reason string) Output {
	return Output{Settled: true, Verdict: result.Unsupported, Reason: reason}
}

// mismatch names what keeps two functions from being run on the same inputs, if anything does.
func mismatch(a, b *prog.Func) string {
	sameType := func(x, y prog.Value) bool { return x.Type == y.Type }
	switch {
	case a.Target != b.Target:
		return "processor or wave size"
	case a.Mode != b.Mode:
		return "floating-point mode"
	case !slices.EqualFunc(a.Values[:a.Params], b.Values[:b.Params], sameType) || !sameType(a.Return, b.Return):
		return "parameter or return types"
	}
	return ""
}
