// Difftest fuzzes and verifies LLVM's AMDGPU back end. See docs/commands.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/internal/result"
)

// version is set by the linker.
var version string

func main() { os.Exit(run(os.Args, os.Stdin, os.Stdout, os.Stderr)) }

// app is the process as the commands see it.
type app struct {
	known          *corpus.Known // see knownList
	stdin          io.Reader
	stdout, stderr io.Writer
	stdinRead      bool
}

func (a *app) commands() []*cli.Command {
	return []*cli.Command{
		a.checkCommand(),
		a.foldCommand(),
		a.evalCommand(),
		a.genCommand(),
		a.reduceCommand(),
		a.reportCommand(),
		a.litCommand(),
		a.mergeCommand(),
		a.knownCommand(),
		a.proveCommand(),
		a.opsCommand(),
	}
}

// run runs a command line and returns its exit code.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (code int) {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	mode := exitModeOf(args)
	defer func() {
		if value := recover(); value != nil {
			fmt.Fprintf(stderr, "difftest: internal error: %v\n%s", value, debug.Stack())
			code = mode.code(faulted)
		}
	}()
	root := a.campaignCommand()
	root.Commands, root.Reader, root.Writer, root.ErrWriter = a.commands(), stdin, stdout, stderr
	root.ExitErrHandler = func(context.Context, *cli.Command, error) {} // the library would exit by itself
	prepare(root)

	err := root.Run(context.Background(), args)
	end := outcomeOf(err)
	if _, silent := errors.AsType[outcome](err); err != nil && !silent {
		a.warn("%v", err)
	}
	return mode.code(end)
}

// prepare gives a command, and those below it, the manners that all share.
func prepare(cmd *cli.Command) {
	cmd.HideHelpCommand = len(cmd.Commands) == 0 // else a file could not be called "help"
	cmd.DisableSliceFlagSeparator = true         // a path may hold a comma
	cmd.OnUsageError = func(_ context.Context, cmd *cli.Command, err error, _ bool) error {
		return fmt.Errorf("%w (see %s -h)", err, cmd.FullName())
	}
	for _, sub := range cmd.Commands {
		sub.Before = refuseMisplacedFlags
		prepare(sub)
	}
}

// refuseMisplacedFlags keeps `difftest -llvm 22 check F` from quietly checking our engine.
func refuseMisplacedFlags(ctx context.Context, cmd *cli.Command) (context.Context, error) {
	for _, flag := range cmd.Root().Flags {
		if flag.IsSet() {
			return ctx, fmt.Errorf("-%s must come after the command %s", flag.Names()[0], cmd.Name)
		}
	}
	return ctx, nil
}

// warn writes one line to standard error.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.stderr, "difftest: "+result.Printable(strings.TrimSpace(fmt.Sprintf(format, args...))))
}

// errInterrupted is the cause of an early stop, as reports name it.
var errInterrupted = errors.New("interrupted")

// interruptible returns a context that ends at SIGINT, SIGTERM or SIGHUP. A command that starts tools needs it, for
// they run in process groups of their own. A second signal ends the process as usual.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	signalled, stop := signal.NotifyContext(context.WithoutCancel(ctx), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, cancel := context.WithCancelCause(ctx)
	context.AfterFunc(signalled, func() {
		cancel(errInterrupted)
		stop()
	})
	return ctx, stop
}

// buildName names this build: by the linker's word, or else by what the go command recorded.
func buildName() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
