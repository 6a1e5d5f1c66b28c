package oracle

import (
	"context"

	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/mirpair"
	"github.com/difftest/difftest/oracle/internal/whole"
)

// ProgramJudge judges whole functions and kernels against their final code, or against rewritten IR. The zero value is
// ready. It keeps what it has learnt about opcodes, and is not safe for concurrent use.
type ProgramJudge struct{ forms meaning.Forms }

// Judge runs both sides of the trial on aimed inputs. The error is for a value that does not suit its
// parameter, or for the end of ctx.
func (j *ProgramJudge) Judge(ctx context.Context, t *trial.Trial) (result.Ruling, error) {
	return whole.Judge(ctx, t, &j.forms)
}

// Eval runs both sides once, with zero for all that the trial's launch does not fix. The error says why it cannot.
func (j *ProgramJudge) Eval(ctx context.Context, t *trial.Trial) (result.Sides, error) {
	return whole.Eval(ctx, t, &j.forms)
}

// JudgePass runs a function of MIR before and after a pass on the same inputs. The error is for the end of ctx.
func (j *ProgramJudge) JudgePass(ctx context.Context, t *trial.Pass) (result.Ruling, error) {
	return mirpair.Judge(ctx, t, &j.forms)
}
