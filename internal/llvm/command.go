package llvm

import (
	"cmp"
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
	return shellescape.QuoteCommand(append([]string{t.Tool(s.Lang)}, t.dialect.unknownWords().leaveOutOptions(syntax.RunArgs(s, t.Release()))...)) + " %s"
}

// RunText runs the setting's pass on a whole file.
func (t *Toolchain) RunText(ctx context.Context, s prog.Setting, text []byte) (proc.Result, error) {
	for {
		unknown := t.dialect.unknownWords()
		args, input := unknown.leaveOutOptions(t.arguments(s)), unknown.leaveOut(text)
		out, err := t.execute(ctx, s.Lang, args, input, limits{wall: t.fullLimits(text).wall})
		if err != nil || accepted(out) || !t.dialect.learn(unknown, out, args, input) {
			return out, err
		}
	}
}

// limits bound one run of a tool. A pass that loops is caught by its processor time, which is quick, and safe on a
// busy machine; wall time is for whatever else hangs.
type limits struct {
	wall, cpu time.Duration
	tentative bool // to pass them is no verdict
}

// fullLimits are those after which a single case is called hung. They leave room for passes that are not linear.
func (t *Toolchain) fullLimits(input []byte) limits {
	forSize := time.Duration(len(input)) * 20 * time.Microsecond
	return limits{wall: t.Timeout + forSize, cpu: t.scaled(t.Timeout/20 + forSize)}
}

// batchLimits are a few times what a run should take. Too little only costs more runs, never a verdict.
func (t *Toolchain) batchLimits(input []byte, functions int) limits {
	expected := t.scaled(releaseStartUp + time.Duration(len(input))*150*time.Nanosecond + time.Duration(functions)*400*time.Microsecond)
	return limits{wall: t.Timeout + 10*expected, cpu: 3 * expected, tentative: true}
}

// releaseStartUp is the processor time that a release build of a tool takes to start.
const releaseStartUp = 50 * time.Millisecond

// scaled turns a time for a release build into one for these tools, which may be a debug build or on a slow machine.
func (t *Toolchain) scaled(d time.Duration) time.Duration {
	return time.Duration(float64(d) * max(float64(t.startUp.Load())/float64(releaseStartUp), 1))
}

func (t *Toolchain) execute(ctx context.Context, lang prog.Lang, args []string, input []byte, l limits) (proc.Result, error) {
	// Printing fills in defaults, and a verifier prints the function and then each error.
	return t.start(ctx, t.Tool(lang), args, input, l, 1<<20+12*len(input))
}

// start runs a tool. A run that passes its limits is confirmed by a second one, since the first may have been starved of
// processor time, or suspended with us.
func (t *Toolchain) start(ctx context.Context, path string, args []string, input []byte, l limits, maxOutput int) (proc.Result, error) {
	input, err := t.forTool(ctx, path, input)
	if err != nil {
		return proc.Result{}, err
	}
	out, err := t.startOnce(ctx, path, args, input, l, maxOutput)
	if err != nil || !out.TimedOut || l.tentative {
		return out, err
	}
	if l, err = t.limitsUnderLoad(ctx, path, l, out.CPU); err != nil {
		return out, err
	}
	return t.startOnce(ctx, path, args, input, l, maxOutput)
}

const (
	// maxStretch is how many times longer a tool that is at work may take on a loaded machine.
	maxStretch = 20
	// patientWait is for a tool that is only asked for its version.
	patientWait = time.Minute
)

// limitsUnderLoad returns the limits for confirming a run that had used so much processor time when it was stopped.
func (t *Toolchain) limitsUnderLoad(ctx context.Context, path string, l limits, used time.Duration) (limits, error) {
	wider := limits{wall: l.wall, cpu: cmp.Or(2*l.cpu, l.wall)}
	if used > t.scaled(4*releaseStartUp) { // it was at work, and not waiting: let it use up its processor time
		wider.wall = time.Duration(float64(l.wall) * min(max(float64(wider.cpu)/float64(used), 1), maxStretch))
	}
	// How long the tool takes to do nothing shows the load of this moment.
	began := time.Now()
	_, err := t.startOnce(ctx, path, []string{"--version"}, nil, limits{wall: patientWait}, 1<<20)
	wider.wall += maxStretch * time.Since(began)
	return wider, err
}

func (t *Toolchain) startOnce(ctx context.Context, path string, args []string, input []byte, l limits, maxOutput int) (proc.Result, error) {
	out, err := proc.Run(ctx, proc.Command{
		Path: path, Args: args, Stdin: input, Timeout: l.wall, MaxCPU: l.cpu, MaxOutput: maxOutput,
		Env: environment(),
	})
	t.cpu.Add(int64(out.CPU))
	t.runs.Add(1)
	if err != nil && ctx.Err() == nil {
		err = toolErrorf("cannot run %s: %v", path, innermost(err))
	}
	return out, err
}

func environment() []string {
	return []string{
		"LLVM_DISABLE_SYMBOLIZATION=1", // it takes longer than everything else in a crash
		"LLVM_DISABLE_CRASH_REPORT=1",
		"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608", // halves the page faults of start-up
	}
}
