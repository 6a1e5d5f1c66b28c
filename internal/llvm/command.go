package llvm

import (
	"context"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/difftest/difftest/internal/proc"
	"github.com/difftest/difftest/internal/prog"
)

// arguments returns the flags that make a tool run the setting's pass on standard input.
func (t *Toolchain) arguments(s prog.Setting) []string {
	args := []string{"-mtriple=amdgcn--", "-mcpu=" + s.Target.CPU.String()}
	if s.Lang == prog.IR {
		return append(args, "-S", "-passes="+t.pipeline(s.Pass))
	}
	return append(args, "-x", "mir", "-run-pass="+s.Pass, verifyFlag, "-simplify-mir", "-o", "-")
}

const verifyFlag = "-verify-machineinstrs"

// pipeline turns off InstCombine's check that one iteration was enough, which is about missed folds only.
func (t *Toolchain) pipeline(passes string) string {
	if t.Major < 18 {
		return passes
	}
	names := strings.Split(passes, ",")
	for i, name := range names {
		if name == prog.InstCombine {
			names[i] += "<no-verify-fixpoint>"
		}
	}
	return strings.Join(names, ",")
}

// Command returns a shell command that runs the setting's pass with LLVM alone. As in a RUN line, %s is the file.
func (t *Toolchain) Command(s prog.Setting) string {
	return shellescape.QuoteCommand(append([]string{t.Tool(s.Lang)}, t.arguments(s)...)) + " %s"
}

// RunText runs the setting's pass on a whole file.
func (t *Toolchain) RunText(ctx context.Context, s prog.Setting, text []byte) (proc.Result, error) {
	return t.execute(ctx, s.Lang, t.arguments(s), text, t.Timeout)
}

func (t *Toolchain) execute(ctx context.Context, lang prog.Lang, args []string, input []byte, timeout time.Duration) (proc.Result, error) {
	out, err := proc.Run(ctx, proc.Command{
		Path: t.Tool(lang), Args: args, Stdin: input, Timeout: timeout,
		// Printing fills in defaults, and a verifier prints the function and then each error.
		MaxOutput: 4<<20 + 16*len(input),
		// Symbolizing a stack trace takes longer than everything else in a crash.
		Env: []string{"LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1"},
	})
	t.cpu.Add(int64(out.CPU))
	t.runs.Add(1)
	if err != nil && ctx.Err() == nil {
		err = toolErrorf("cannot run %s: %v", t.Tool(lang), innermost(err))
	}
	return out, err
}
