package harness

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

var benchCases = flag.Int("cases", 1000000, "the size of the benchmarks' campaigns")

// Single folds are measured against an earlier release, on the families and processors that it had.
const (
	earlierRelease = "4eb74cc"
	earlierCases   = "-mcpu gfx900,gfx1010,gfx1030,gfx1100 -only exp,ldexp,float-intrinsic,integer-intrinsic,wave,constant-fold," +
		"immediate,output-modifier,frame-index,copy,shrink,allocated,peephole,sdwa"
)

// BenchmarkFigures measures the real program side by side with llc, in processor time unless a unit says otherwise.
// Run it once: -benchtime 1x.
func BenchmarkFigures(b *testing.B) {
	tools := toolchains(b, prog.NewestRelease)[0]
	binary := buildProgram(b, testenv.ModuleRoot(b))
	// Several figures share a campaign, and each is run only if one of them is asked for.
	done := map[string]usage{}
	campaign := func(b *testing.B, cases int, flags string) usage {
		args := fmt.Sprintf("-seed 1 -format json -n %d %s", cases, flags)
		if _, ok := done[args]; !ok {
			done[args] = measure(b, binary, strings.Fields(args))
		}
		b.ReportMetric(0, "ns/op")
		return done[args]
	}
	n, withLLVM := *benchCases, "-j 2 -only ir,mir -llvm "+strconv.Itoa(tools.Major)

	b.Run("EngineAgainstPackedLLC", func(b *testing.B) {
		reportRates(b, campaign(b, n, "-j 1").rate(), llcRate(b, tools, true))
	})
	b.Run("FoldsAgainstEarlierRelease", func(b *testing.B) {
		source, flags := checkOut(b, earlierRelease), "-j 2 -llvm "+strconv.Itoa(tools.Major)
		args := strings.Fields(fmt.Sprintf("-seed 1 -format json -n %d %s -known", n/5, flags))
		then := measure(b, buildProgram(b, source), append(args, filepath.Join(source, "corpus", "known.txt")))
		now := measure(b, binary, slices.Concat(args, []string{filepath.Join(testenv.ModuleRoot(b), "corpus", "known.txt")}, strings.Fields(earlierCases)))
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(now.total, "s")
		b.ReportMetric(then.total/now.total, "times")
	})
	b.Run("OwnTimeAgainstTools", func(b *testing.B) {
		u := campaign(b, n, withLLVM+" -reduce=false")
		b.ReportMetric(u.total-u.tools, "own-s")
		b.ReportMetric(u.tools, "tools-s")
		b.ReportMetric((u.total-u.tools)/u.tools, "own/tools")
	})
	b.Run("BackEnd", func(b *testing.B) {
		flags := "-j 2 -only backend -reduce=false -llvm " + strconv.Itoa(tools.Major)
		u := campaign(b, n/25, flags)
		b.ReportMetric(u.rate(), "cases/s")
		b.ReportMetric((u.total-u.tools)/u.tools, "own/tools")
		b.ReportMetric(u.peakMiB, "MiB")
		b.ReportMetric(campaign(b, n/250, flags).peakMiB, "tenth-MiB")
	})
	b.Run("CampaignAgainstUnpackedLLC", func(b *testing.B) {
		reportRates(b, campaign(b, n, withLLVM).rate(), llcRate(b, tools, false))
	})
	b.Run("Reducing", func(b *testing.B) {
		// What -reduce=false saves. Bucketing, which both runs do, counts as our own time in the figure above.
		whole := campaign(b, n, withLLVM).total
		b.ReportMetric(1-campaign(b, n, withLLVM+" -reduce=false").total/whole, "share-of-run")
	})
	b.Run("TwoWorkersAgainstOne", func(b *testing.B) {
		b.ReportMetric(campaign(b, n, "-j 1").wall/campaign(b, n, "-j 2").wall, "engine-wall-times")
		b.ReportMetric(campaign(b, n/10, withLLVM+" -j 1").wall/campaign(b, n/10, withLLVM).wall, "llvm-wall-times")
	})
	b.Run("PeakMemory", func(b *testing.B) {
		if campaign(b, n, "-j 2").peakMiB == 0 {
			b.Skip("this needs Linux's /proc")
		}
		b.ReportMetric(campaign(b, n, "-j 2").peakMiB, "engine-MiB")
		b.ReportMetric(campaign(b, 10*n, "-j 2").peakMiB, "engine-tenfold-MiB")
		b.ReportMetric(campaign(b, n, withLLVM).peakMiB, "llvm-MiB")
		b.ReportMetric(campaign(b, n/10, withLLVM).peakMiB, "llvm-tenth-MiB")
	})
}

func buildProgram(b *testing.B, source string) string {
	binary := filepath.Join(b.TempDir(), "difftest")
	build := exec.CommandContext(b.Context(), "go", "build", "-o", binary, "./cmd/difftest")
	build.Dir = source
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// checkOut returns a folder with the source of a commit.
func checkOut(b *testing.B, commit string) string {
	folder := b.TempDir()
	for _, args := range [][]string{{"clone", "-q", "--no-checkout", testenv.ModuleRoot(b), folder}, {"-C", folder, "checkout", "-q", commit}} {
		if out, err := exec.CommandContext(b.Context(), "git", args...).CombinedOutput(); err != nil {
			b.Skipf("this needs git and the project's history: %v\n%s", err, out)
		}
	}
	return folder
}

func reportRates(b *testing.B, ours, llc float64) {
	b.ReportMetric(ours, "cases/s")
	b.ReportMetric(llc, "llc-cases/s")
	b.ReportMetric(ours/llc, "times")
}

// usage is what a run of difftest took. Times are in seconds.
type usage struct {
	cases              int
	total, tools, wall float64 // total includes tools
	peakMiB            float64 // of difftest alone
}

func (u usage) rate() float64 { return float64(u.cases) / u.total }

func measure(b *testing.B, binary string, args []string) usage {
	cmd := exec.CommandContext(b.Context(), binary, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	peak := make(chan float64)
	go func() { peak <- watchPeak(cmd.Process.Pid) }()
	err := cmd.Wait()
	u := usage{wall: time.Since(start).Seconds(), peakMiB: <-peak}
	var report result.Report
	if cmd.ProcessState.ExitCode() > 1 || json.Unmarshal(stdout.Bytes(), &report) != nil {
		b.Fatalf("%v: %v\n%s", args, err, &stderr)
	}
	u.cases, u.total = report.Cases, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	for _, s := range report.Subjects {
		u.tools += s.ToolCPUSeconds
	}
	return u
}

// watchPeak follows a process's peak memory until it ends. The figure that wait gives would include its tools'.
func watchPeak(pid int) (mib float64) {
	for ; ; time.Sleep(20 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		var kib float64
		if _, err := fmt.Sscan(rest, &kib); err != nil {
			return mib
		}
		mib = kib / 1024
	}
}

// llcRate returns how many generated cases llc folds in a second at its best: one processor, and none that fails.
func llcRate(b *testing.B, tools *llvm.Toolchain, packed bool) float64 {
	g, err := gen.New(gen.Options{Seed: 1, CPUs: prog.GFX900, Passes: []string{prog.FoldOperands}})
	if err != nil {
		b.Fatal(err)
	}
	var arena prog.Arena
	cases := make([]*prog.Func, 8000)
	for i := range cases {
		cases[i] = g.Case(uint64(i), &arena)
	}
	results, err := tools.RunPacked(b.Context(), cases, &arena)
	if err != nil {
		b.Fatal(err)
	}
	var clean []*prog.Func
	for i, r := range results {
		if r.Status == llvm.Done {
			clean = append(clean, cases[i])
		}
	}
	before := tools.CPUTime()
	if packed {
		_, err = tools.RunPacked(b.Context(), clean, &arena)
	} else {
		_, err = tools.Run(b.Context(), clean)
	}
	if err != nil {
		b.Fatal(err)
	}
	return float64(len(clean)) / (tools.CPUTime() - before).Seconds()
}
