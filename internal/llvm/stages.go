package llvm

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// RunPasses has llc run machine passes on a file of MIR.
func (t *Toolchain) RunPasses(ctx context.Context, r syntax.MachineRun, text []byte) (Built, error) {
	built, err := t.build(ctx, prog.MIR, append(r.Args(), "-x", "mir", "-simplify-mir"), text)
	if strings.HasPrefix(built.Reason, "Cannot stop compilation") || strings.Contains(built.Reason, "pass is not registered") {
		built.Status = Rejected
	}
	return built, err
}

// Stop is a place in llc's pipeline: the end of one run of a pass.
type Stop struct {
	Pass string
	// Instance counts the earlier runs of the pass. position is its place among all passes, analyses included.
	Instance, position int
}

// analysis matches the passes that change nothing, and those that run only because others ask for them. llc cannot stop at these.
var analysis = regexp.MustCompile(`(?i)aa$|info$|analysis|domtree$|frontier$|loops$|cycles$|freq$|prob$|^(tti|targetpassconfig|assumption-cache-tracker|` +
	`collector-metadata|regalloc-(evict|priority)|uniformity|divergence|scalar-evolution|memoryssa|memdep|phi-values|loop-simplify|lcssa.*|iv-users|regions|` +
	`basiccg|dummycgsccpass|barrier|verify|machineverifier|debug-ata|slotindexes|liveintervals|livedebugvars|livestacks|virtregmap|liveregmatrix|edge-bundles|` +
	`spill-code-placement|.*remark-emitter|machine-trace-metrics|amdgpu-perf-hint|amdgpu-resource-usage|stack-frame-layout|reginfo.*|gisel-known-bits)$`)

// scheduled returns the passes of the longest list that -debug-pass=Arguments has printed.
func scheduled(log string) (passes []string) {
	for line := range strings.Lines(log) {
		if list, is := strings.CutPrefix(line, "Pass Arguments:"); is && strings.Count(list, " -") > len(passes) {
			passes = strings.Fields(strings.ReplaceAll(list, " -", " "))
		}
	}
	return passes
}

func (t *Toolchain) pipeline(ctx context.Context, b syntax.Build) ([]string, error) {
	kept, _ := t.pipelines.LoadOrStore(strings.Join(b.LLCArgs(), " "), new(found[[]string]))
	return kept.(*found[[]string]).get(func() ([]string, error) { //nolint:forcetypeassert // Nothing else is stored.
		built, err := t.build(ctx, prog.MIR, append(b.LLCArgs(), "-debug-pass=Arguments", "-o", "-"), nil)
		return scheduled(built.Log), err
	})
}

// Stops returns the places at which llc can be stopped under a build, in order.
func (t *Toolchain) Stops(ctx context.Context, b syntax.Build) (stops []Stop, err error) {
	passes, err := t.pipeline(ctx, b)
	runs := map[string]int{}
	for position, pass := range passes {
		if !analysis.MatchString(pass) {
			stops = append(stops, Stop{pass, runs[pass], position})
			runs[pass]++
		}
	}
	return stops, err
}

// StopAt has llc compile up to a stop, and print MIR. If it does not stop there, the status is NotRun.
func (t *Toolchain) StopAt(ctx context.Context, b syntax.Build, stop Stop, text []byte, flags ...string) (Built, error) {
	passes, err := t.pipeline(ctx, b)
	if err != nil {
		return Built{}, err
	}
	args := append(b.LLCArgs(), "-stop-after="+stop.Pass+","+strconv.Itoa(stop.Instance), "-debug-pass=Arguments", "-o", "-")
	built, err := t.build(ctx, prog.MIR, append(args, flags...), text)
	// Analyses may follow the last pass, and the verifier may come between any two.
	ran := slices.DeleteFunc(scheduled(built.Log), analysis.MatchString)
	wanted := slices.DeleteFunc(slices.Clone(passes[:stop.position+1]), analysis.MatchString)
	if built.Status == Done && (len(ran) < len(wanted) || len(ran) > len(wanted)+1) {
		built.Status = NotRun
	}
	return built, err
}

// RunAlone runs a tool with just these arguments: opt for IR, and else llc.
func (t *Toolchain) RunAlone(ctx context.Context, lang prog.Lang, args []string, text []byte) (Built, error) {
	return t.build(ctx, lang, args, text)
}
