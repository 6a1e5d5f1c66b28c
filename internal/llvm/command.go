package llvm

import (
	"context"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/difftest/difftest/internal/proc"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

const verifyFlag = "-verify-machineinstrs"

// arguments returns the flags that make a tool run the setting's pass on standard input.
func (t *Toolchain) arguments(s prog.Setting) []string {
	args := syntax.RunArgs(s, t.Release())
	if s.Lang == prog.MIR {
		args = append(args, "-x", "mir", "-simplify-mir")
	}
	return args
}

func withoutVerifier(args []string) []string {
	return slices.DeleteFunc(args, func(arg string) bool { return arg == verifyFlag })
}

// withoutPass returns the setting in which a tool only reads and verifies its input.
func withoutPass(s prog.Setting) prog.Setting {
	s.Pass = [...]string{prog.IR: "verify", prog.MIR: "none"}[s.Lang]
	return s
}

// Command returns a shell command that runs the setting's pass with LLVM alone. As in a RUN line, %s is the file.
func (t *Toolchain) Command(s prog.Setting) string {
	return shellescape.QuoteCommand(append([]string{t.Tool(s.Lang)}, syntax.RunArgs(s, t.Release())...)) + " %s"
}

// RunText runs the setting's pass on a whole file.
func (t *Toolchain) RunText(ctx context.Context, s prog.Setting, text []byte) (proc.Result, error) {
	return t.execute(ctx, s.Lang, t.arguments(s), text, t.Timeout)
}

// timePerByte is added to a timeout for the input's size. It is some ten times what the tools take.
const timePerByte = 2 * time.Microsecond

func (t *Toolchain) execute(ctx context.Context, lang prog.Lang, args []string, input []byte, timeout time.Duration) (proc.Result, error) {
	out, err := proc.Run(ctx, proc.Command{
		Path: t.Tool(lang), Args: args, Stdin: input, Timeout: timeout + time.Duration(len(input))*timePerByte,
		// Printing fills in defaults, and a verifier prints the function and then each error.
		MaxOutput: 1<<20 + 12*len(input),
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
