package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
)

// The flags that several commands share. Each is Local, or the library would hand the campaign's flags to every command.

func stringFlag(name, usage string) *cli.StringFlag {
	return &cli.StringFlag{Name: name, Usage: usage, Local: true, Validator: notEmpty}
}

func listFlag(name, usage string) *cli.StringSliceFlag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, Local: true, Validator: func(values []string) error {
		return notEmpty(values[len(values)-1])
	}}
}

// notEmpty catches a shell variable that was not set.
func notEmpty(value string) error {
	if strings.Trim(value, ", ") == "" {
		return errors.New("it is empty")
	}
	return nil
}

// intFlag is a decimal number from low to high. It is 0 when the flag is not given.
func intFlag(name, usage string, low, high int) *cli.IntFlag {
	return &cli.IntFlag{
		Name: name, Usage: usage, Local: true, HideDefault: true, Config: cli.IntegerConfig{Base: 10},
		Validator: func(n int) error {
			if n < low || n > high {
				return fmt.Errorf("it must be from %d to %d", low, high)
			}
			return nil
		},
	}
}

func durationFlag(name, usage string) *cli.DurationFlag {
	return &cli.DurationFlag{Name: name, Usage: usage, Local: true, HideDefault: true, Validator: func(d time.Duration) error {
		if d <= 0 {
			return errors.New("it must be above zero")
		}
		return nil
	}}
}

// toolFlags name builds of LLVM.
func toolFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("llvm", "add LLVM `X` as a subject: a major version, a bin folder or its parent, or all"),
		listFlag("opt", "add the opt at `PATH` as a subject"),
		listFlag("llc", "add the llc at `PATH` as a subject"),
		durationFlag("timeout", "give a tool `D` for one case (default: "+llvm.DefaultTimeout.String()+")"),
	}
}

// targetFlags say how cases are read and run.
func targetFlags() []cli.Flag { return []cli.Flag{cpuFlag(), passFlag(), dialectFlag()} }

func cpuFlag() cli.Flag {
	return listFlag("mcpu", "the processors, a `LIST` of any from gfx900 to gfx1201; a campaign of single folds takes "+strings.Join(prog.CampaignCPUs().Names(), ", "))
}

func passFlag() cli.Flag {
	return listFlag("pass", "the passes, a `LIST` such as si-fold-operands,peephole-opt")
}

func dialectFlag() cli.Flag {
	return intFlag("dialect", "spell and read cases as LLVM `N` does (default: the newest)", prog.OldestRelease, 999)
}

func plantFlag() cli.Flag {
	return stringFlag("plant", "switch on the known fault `NAME` in our engine; list prints the names")
}

func workersFlag() cli.Flag { return intFlag("j", "run `J` workers (default: all cores)", 1, 4096) }

func strictFlag() cli.Flag {
	return &cli.BoolFlag{Name: "strict", Usage: "licensed and disputed cases fail too", Local: true, HideDefault: true}
}

// judgingFlags are all the flags that config reads.
func judgingFlags() []cli.Flag {
	return slices.Concat(toolFlags(), targetFlags(), []cli.Flag{
		plantFlag(), workersFlag(), strictFlag(),
		&cli.BoolFlag{Name: "reduce", Value: true, Usage: "reduce findings; -reduce=false reports them as they came", Local: true},
	})
}

// config reads whichever of judgingFlags the command has, and finds the tools. For -plant list it prints the names,
// and the error is the outcome passed.
func (a *app) config(ctx context.Context, cmd *cli.Command) (harness.Config, error) {
	c := harness.Config{
		Plant: cmd.String("plant"), Dialect: cmd.Int("dialect"), Passes: commaList(cmd, "pass"),
		Strict: cmd.Bool("strict"), Reduce: cmd.Bool("reduce") || !cmd.IsSet("reduce"), Workers: cmd.Int("j"),
	}
	if c.Plant == "list" {
		if _, err := fmt.Fprintln(a.stdout, strings.Join(fold.Plants(), "\n")); err != nil {
			return c, err
		}
		return c, passed
	}
	if c.Plant != "" && !slices.Contains(fold.Plants(), c.Plant) {
		return c, fmt.Errorf("-plant %s: no such fault; -plant list prints the names", c.Plant)
	}
	if c.Dialect > prog.NewestRelease {
		a.warnNewer(strconv.Itoa(c.Dialect))
		c.Dialect = prog.NewestRelease
	}
	var err error
	if c.CPUs, err = parseCPUs(commaList(cmd, "mcpu")); err != nil {
		return c, err
	}
	if c.Records, err = a.records(cmd, c.Reduce); err != nil {
		return c, err
	}
	if c.LLVM, err = a.toolchains(ctx, cmd); err == nil && cmd.IsSet("baseline") {
		c.Baseline, err = findBaseline(ctx, cmd.String("baseline"), c.LLVM)
	}
	return c, err
}

func baselineFlag() cli.Flag {
	return stringFlag("baseline", "a case that fails in the same way under LLVM `X` is known; X is as for -llvm")
}

// findBaseline returns the build, with only those tools that the subjects have too.
func findBaseline(ctx context.Context, spec string, subjects []*llvm.Toolchain) (*llvm.Toolchain, error) {
	if len(subjects) == 0 || spec == "all" {
		return nil, errors.New("-baseline names one LLVM, with which those of -llvm, -opt or -llc are compared")
	}
	found, err := llvm.Find(ctx, spec)
	if err != nil {
		return nil, err
	}
	baseline := found[0]
	baseline.Timeout = subjects[0].Timeout
	if !slices.ContainsFunc(subjects, func(t *llvm.Toolchain) bool { return t.Opt != "" }) {
		baseline.Opt = ""
	}
	if !slices.ContainsFunc(subjects, func(t *llvm.Toolchain) bool { return t.LLC != "" }) {
		baseline.LLC = ""
	}
	return baseline, nil
}

func (a *app) warnNewer(release string) {
	a.warn("warning: LLVM %s is newer than any that difftest knows, so it is taken to speak as %d does", release, prog.NewestRelease)
}

// commaList returns the words of a flag that may be repeated and may hold commas.
func commaList(cmd *cli.Command, name string) []string {
	var words []string
	for word := range strings.SplitSeq(strings.Join(cmd.StringSlice(name), ","), ",") {
		if word = strings.TrimSpace(word); word != "" && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

func parseCPUs(names []string) (prog.CPU, error) {
	var set prog.CPU
	for _, name := range names {
		cpu, known := prog.AllCPUs.Named(name)
		if !known {
			return 0, fmt.Errorf("-mcpu %s: the modelled processors are %s", name, strings.Join(prog.AllCPUs.Names(), ", "))
		}
		set |= cpu
	}
	return set, nil
}

// toolchains finds the builds that toolFlags name. An -opt and an -llc of one version make one build.
func (a *app) toolchains(ctx context.Context, cmd *cli.Command) ([]*llvm.Toolchain, error) {
	var builds []*llvm.Toolchain
	for _, spec := range cmd.StringSlice("llvm") {
		found, err := llvm.Find(ctx, spec)
		if err != nil {
			return nil, err
		}
		builds = append(builds, found...)
	}
	single, err := llvm.FromTools(ctx, cmd.StringSlice("opt"), cmd.StringSlice("llc"))
	if err != nil {
		return nil, err
	}
	var distinct []*llvm.Toolchain
	for _, t := range append(builds, single...) {
		if slices.ContainsFunc(distinct, func(o *llvm.Toolchain) bool { return o.Opt == t.Opt && o.LLC == t.LLC }) {
			continue
		}
		if cmd.IsSet("timeout") {
			t.Timeout = cmd.Duration("timeout")
		}
		if t.Major > prog.NewestRelease && !slices.ContainsFunc(distinct, func(o *llvm.Toolchain) bool { return o.Major == t.Major }) {
			a.warnNewer(t.Version)
		}
		distinct = append(distinct, t)
	}
	return distinct, nil
}

// settings returns the flags that shape cases and findings, in a form that does not depend on how they were written.
func settings(c harness.Config) map[string]string {
	all := map[string]string{}
	for name, value := range map[string]string{
		"mcpu": strings.Join(c.CPUs.Names(), ","), "pass": strings.Join(c.Passes, ","), "plant": c.Plant,
	} {
		if value != "" {
			all[name] = value
		}
	}
	if c.Baseline != nil {
		all["baseline"] = c.Baseline.Version
	}
	if c.Dialect != 0 {
		all["dialect"] = strconv.Itoa(c.Dialect)
	}
	if !c.Reduce {
		all["reduce"] = "false"
	}
	return all
}

// rerunArgs returns the flags that a command needs to show a finding again, less those that name its subject.
func rerunArgs(c harness.Config) []string {
	var args []string
	all := settings(c)
	for _, name := range []string{"mcpu", "pass", "dialect"} {
		if value, set := all[name]; set {
			args = append(args, "-"+name, value)
		}
	}
	if !c.Reduce {
		args = append(args, "-reduce=false")
	}
	if c.Strict {
		args = append(args, "-strict")
	}
	return args
}
