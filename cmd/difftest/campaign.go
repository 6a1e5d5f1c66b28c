package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/result"
)

const (
	defaultCases = 100000
	maxShards    = 100000
	maxCases     = math.MaxInt >> 2
)

func (a *app) campaignCommand() *cli.Command {
	return &cli.Command{
		Name:      "difftest",
		Usage:     "fuzz and verify LLVM's AMDGPU back end",
		UsageText: "difftest [flags]\ndifftest COMMAND [flags] [FILE...]",
		Description: `With no command, difftest generates cases, runs its own fold engine and each named LLVM on them,
and has an oracle judge every rewrite. Flags take one dash or two.

Examples:
  difftest -n 10000
  difftest -n 1000 -llvm 22 -only ldexp -out findings
  difftest -n 100 -llvm 22 -only backend`,
		Flags: slices.Concat(caseFlags("stop after `N` cases (default: 100000, unless only -time is given)"), []cli.Flag{
			durationFlag("time", "stop after `D`, such as 90s or 8h"),
			stringFlag("shard", "take part `I/N` of the cases, from 1"),
			baselineFlag(),
		}, judgingFlags(), reportFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "version", Usage: "print the version", Local: true, HideDefault: true},
		}),
		Action: a.campaign,
	}
}

// caseFlags are the flags that selectCases reads.
func caseFlags(countUsage string) []cli.Flag {
	return []cli.Flag{
		intFlag("n", countUsage, 1, maxCases),
		&cli.Uint64Flag{Name: "seed", Usage: "make the cases of seed `S` (default: a fresh one)", Local: true, HideDefault: true, Config: cli.IntegerConfig{Base: 10}},
		intFlag("case", "take only case `I` of the seed, from 0", 0, maxCases),
		listFlag("only", "make only cases of `LIST`: ir, mir, backend, families, opcodes and intrinsics"),
		listFlag("codegen", "make cases for the back end, at the levels of `LIST`, such as O2,O0,O2-gisel"),
		listFlag("corpus", "mutate the .ll and .mir files in `DIR`"),
	}
}

func (a *app) campaign(ctx context.Context, cmd *cli.Command) error {
	if cmd.Bool("version") {
		_, err := fmt.Fprintln(a.stdout, "difftest", buildName())
		return err
	}
	if cmd.Args().Present() {
		return fmt.Errorf("%s is not a command; to judge a file, use difftest check FILE (see difftest -h)", cmd.Args().First())
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	c, shape, err := a.selectCases(ctx, cmd)
	if err != nil {
		return err
	}
	if c.Cases == 0 && !cmd.IsSet("time") {
		c.Cases = defaultCases
	}
	if cmd.IsSet("shard") {
		if c.Shard, err = parseShard(cmd.String("shard")); err != nil {
			return err
		}
		if !cmd.IsSet("seed") {
			return errors.New("-shard needs -seed, so that all shards split the same cases")
		}
	}
	out, err := a.openOutput(cmd)
	if err != nil {
		return err
	}
	c.Time, c.Found, c.Progress = cmd.Duration("time"), out.found, out.progress
	c.Started = func() {
		out.showSeed(c.Seed)
		out.showProgress(expectedCases(c))
	}
	collectLess(cmp.Or(c.Workers, runtime.GOMAXPROCS(0)))
	report, err := c.Run(ctx)
	if report != nil {
		report.Settings = shape
	}
	return out.conclude(report, err)
}

// collectLess trades memory for time, unless the user has tuned the collector: a campaign keeps little and makes much.
func collectLess(workers int) {
	const leastLimit, limitPerWorker = 320 << 20, 160 << 20
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(max(leastLimit, int64(workers)*limitPerWorker))
	}
}

// expectedCases returns how many cases the campaign will run, or -1 if that is not known.
func expectedCases(c harness.Campaign) int {
	if c.Cases == 0 || c.Shard.Count > 1 {
		return -1
	}
	return c.Cases
}

// selectCases reads caseFlags and judgingFlags. It also returns the settings that shards of one run have in common.
func (a *app) selectCases(ctx context.Context, cmd *cli.Command) (harness.Campaign, map[string]string, error) {
	config, err := a.config(ctx, cmd)
	if err != nil {
		return harness.Campaign{}, nil, err
	}
	c := harness.Campaign{
		Config: config, Seed: cmd.Uint64("seed"), First: cmd.Int("case"), Cases: cmd.Int("n"),
		Only: commaList(cmd, "only"), Args: rerunArgs(config),
	}
	shape := settings(config)
	if !cmd.IsSet("seed") {
		c.Seed = uint64(rand.Uint32()) // short enough to type
	}
	if cmd.IsSet("case") {
		if cmd.IsSet("n") || !cmd.IsSet("seed") {
			return c, nil, errors.New("-case needs -seed, and takes the place of -n")
		}
		c.Cases, shape["case"] = 1, strconv.Itoa(c.First)
	}
	if c.Codegen, err = codegenLevels(cmd); err != nil {
		return c, nil, err
	}
	if len(c.Codegen) > 0 {
		shape["codegen"] = strings.Join(c.Codegen, ",")
		c.Args = append(c.Args, "-codegen", shape["codegen"])
	}
	if dirs := cmd.StringSlice("corpus"); len(dirs) > 0 {
		for _, dir := range dirs {
			c.Args = append(c.Args, "-corpus", dir)
		}
		shape["corpus"], err = a.readCorpus(ctx, dirs, &c)
	}
	return c, shape, err
}

func parseShard(text string) (result.Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(index)
	n, countErr := strconv.Atoi(count)
	if indexErr != nil || countErr != nil || i < 1 || i > n || n > maxShards {
		return result.Shard{}, fmt.Errorf("-shard %s: it must be I/N, with I from 1 to N, and N at most %d", text, maxShards)
	}
	return result.Shard{Index: i, Count: n}, nil
}
