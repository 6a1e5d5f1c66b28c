package subject

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle"
)

// Judge gives the verdict on an output: its own if it is settled, or else the oracle's.
func Judge(j *oracle.Judge, before *prog.Func, out Output) oracle.Outcome {
	if out.Settled {
		return oracle.Outcome{Verdict: out.Verdict, Reason: out.Reason}
	}
	return j.Check(before, out.After)
}
