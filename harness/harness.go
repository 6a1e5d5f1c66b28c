// Package harness runs subjects on cases, has the oracle judge what they give, and gathers the report.
//
// A [Campaign] generates its cases, and a [Check] reads them from files.
package harness

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

// Config is what campaigns and checks have in common.
type Config struct {
	LLVM []*llvm.Toolchain
	// Baseline, if set, is an LLVM whose failures are known. It needs another in LLVM.
	Baseline *llvm.Toolchain

	Plant   string   // a fault to switch on in our engine
	Dialect int      // the release whose spelling and meaning cases have where no LLVM says so; 0 is the newest
	CPUs    prog.CPU // 0 is a mix, or what a file says
	Passes  []string // empty is a mix, or what a file says
	Strict  bool     // licensed and disputed cases fail too
	Reduce  bool
	Workers int // 0 is one for each core
	// Records name the failures that they explain. Without them, every finding has a hashed id.
	Records record.Book

	// Found, if set, is told of each finding at once, and again (with first unset) when an earlier case comes to
	// represent it or it gains an alias. An error ends the run. Calls do not overlap.
	Found func(f *result.Finding, first bool) error
	// Progress, if set, is told how many more cases have been run. Calls do not overlap, nor with those of Found.
	Progress func(cases int)
}

func (c *Config) workers() int { return cmp.Or(c.Workers, runtime.GOMAXPROCS(0)) }

func (c *Config) dialect() int { return min(cmp.Or(c.Dialect, prog.NewestRelease), prog.NewestRelease) }

// builds returns the LLVMs as subjects, with the baseline last.
func (c *Config) builds() []*subject.Build {
	builds := subject.Builds(c.LLVM)
	if c.Baseline != nil {
		builds = append(builds, subject.Baseline(c.Baseline))
	}
	return builds
}

func (c *Config) recordsOf(s subject.Subject) record.Shelf {
	return c.Records.For(s.Name(), majorOf(s), prog.NewestRelease)
}

func (c *Config) engine() (subject.Subject, error) { return subject.Engine(c.Plant, c.dialect()) }

// admit returns the copy of f that a release can be given, or why there is none.
func admit(f *prog.Func, release int) (*prog.Func, error) {
	if cpu := f.Target.CPU; release < cpu.Since() {
		return f, fmt.Errorf("LLVM has %s from release %d on", cpu, cpu.Since())
	}
	return syntax.Respell(f, release)
}
