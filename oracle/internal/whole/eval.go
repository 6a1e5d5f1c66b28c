package whole

import (
	"context"
	"errors"
	"fmt"

	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
	"github.com/difftest/difftest/oracle/internal/simt"
	"github.com/difftest/difftest/oracle/internal/wave"
)

// Eval runs both sides once. All that the trial's launch does not fix is zero. Of a function, lane 0 is shown.
func Eval(ctx context.Context, t *trial.Trial, forms *meaning.Forms) (result.Sides, error) {
	j, err := newJudge(ctx, t, forms)
	if _, isUsers := errors.AsType[*trial.ArgumentError](err); isUsers {
		return result.Sides{}, err
	} else if err != nil {
		return result.Sides{}, trial.CannotRun(err.Error())
	}
	a := &attempt{launch: j.launches.Input(0, aim.Zero)}
	if j.maxSteps = MaxSteps; !j.runIR(a, simt.Options{Fusion: j.fusion}) || a.launch.Exec&1 == 0 {
		return result.Sides{}, trial.CannotRun(a.stop.String())
	}
	if j.runCompiled(a); a.differs() {
		j.otherFusionMatches(a)
	}
	var sides result.Sides
	add := func(name, ir, machine string) {
		sides.IR, sides.Machine = append(sides.IR, result.Input{Name: name, Value: ir}), append(sides.Machine, result.Input{Name: name, Value: machine})
	}
	if fault := a.out.fault; fault != nil && fault.Kind == wave.Unmodelled {
		return sides, trial.CannotRun(fault.Text)
	} else if fault != nil {
		add("fault", "none", fmt.Sprintf("%s: %s", fault.Kind, fault.Text))
		return sides, ctx.Err()
	}
	if returned := t.Func.Result.Type; len(returned.Parts) > 0 {
		add("return", scalars(returned, func(part int) memory.Word { return plain(a.ir.Word(t.Func, part, 0)) }),
			scalars(returned, func(part int) memory.Word { return plain(a.out.result(part, 0)) }))
	}
	for i, region := range a.ir.Buffers {
		next := 0
		for offset := range region.Written() {
			if a.launch.Buffers[i].Image == nil || !t.Func.IsKernel() && offset >= aim.LaneBytes {
				break
			}
			if offset >= next {
				start, size := region.Around(offset)
				add(placeName(region, start), show(plain(region.Peek(start, size)), 8*size), show(plain(a.out.buffers[i].Peek(start, size)), 8*size))
				next = start + size
			}
		}
	}
	return sides, ctx.Err()
}

// plain keeps of a word only its bits, unless it has none.
func plain(w memory.Word) memory.Word {
	return memory.Word{Bits: w.Bits, Poison: w.Poison, Address: w.Address}
}
