// Package backend has whole modules compiled and judged: it decides how, isolates failures, and writes the findings.
package backend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Options are the user's flags. Each that is set takes the place of what RUN lines say, except that Features add to it.
type Options struct {
	Codegen  []string
	Pipeline string
	CPUs     prog.CPU
	Features string
	Launch   trial.Launch
}

// Asked reports whether the flags alone ask for whole programs.
func (o *Options) Asked() bool { return len(o.Codegen) > 0 || o.Pipeline != "" }

// Unit is some functions of a file that are built together.
type Unit struct {
	File   string
	Module *module.Module
	Funcs  []*module.Func
	Build  syntax.Build
	Target prog.Target
	// Problem says why none of them can be judged.
	Problem string

	// given is, for code that was made elsewhere, the release whose conventions it follows.
	given int
}

// maxBuilds bounds how often one file is compiled.
const maxBuilds = 256

// builds returns the distinct ways to build a file, given those of its RUN lines.
func (o *Options) builds(runs []syntax.Build) []syntax.Build {
	if len(runs) == 0 {
		runs = []syntax.Build{{}}
	}
	cpus := o.CPUs.Names()
	if len(cpus) == 0 {
		cpus = []string{""}
	}
	var builds []syntax.Build
	for _, run := range runs {
		levels := o.Codegen
		if len(levels) == 0 {
			levels = []string{run.Codegen}
		}
		for _, cpu := range cpus {
			for _, level := range levels {
				b := run
				b.CPU, b.Codegen, b.Pipeline = cmp.Or(cpu, b.CPU), level, cmp.Or(o.Pipeline, b.Pipeline)
				b.Features = strings.Trim(b.Features+","+o.Features, ",")
				same := func(other syntax.Build) bool {
					return other.Pipeline == b.Pipeline && slices.Equal(other.LLCArgs(), b.LLCArgs())
				}
				if len(builds) <= maxBuilds && !slices.ContainsFunc(builds, same) {
					builds = append(builds, b)
				}
			}
		}
	}
	return builds
}

// Plan reads a file for each way to build it, and says in warnings where that is not what the file asks for.
func (o *Options) Plan(name string, text []byte, runs []syntax.Build) (units []Unit, warnings []string, err error) {
	builds := o.builds(runs)
	if len(builds) > maxBuilds {
		return nil, nil, fmt.Errorf("%s: more than %d ways to build it; choose some with -mcpu and -codegen", name, maxBuilds)
	}
	warn := func(format string, args ...any) { warnings = append(warnings, name+": "+fmt.Sprintf(format, args...)) }
	modules := map[string]*module.Module{}
	for _, b := range builds {
		flags := strings.Join(b.Flags, " ")
		if modules[flags] == nil {
			if modules[flags], err = b.ReadModule(name, text); err != nil {
				return nil, nil, err
			}
		}
		if len(b.Ignored) > 0 {
			warn("the RUN line at line %d is followed without %s", b.Line, strings.Join(b.Ignored, " "))
		}
		for _, u := range split(name, modules[flags], b, warn) {
			// Functions that name their own processor come out the same for every -mcpu.
			if !slices.ContainsFunc(units, u.repeats) {
				units = append(units, u)
			}
		}
	}
	if len(units) == 0 {
		warn("it defines no kernel, and no function that is visible outside it")
	}
	return units, warnings, nil
}

func (u Unit) repeats(other Unit) bool {
	return u.Build.Pipeline == other.Build.Pipeline && slices.Equal(u.Build.LLCArgs(), other.Build.LLCArgs()) && slices.Equal(u.Funcs, other.Funcs)
}

// split makes a unit for each processor, wave size and triple that the module's functions come to.
func split(name string, m *module.Module, b syntax.Build, warn func(string, ...any)) (units []Unit) {
	for _, f := range m.Entries() {
		u := Unit{File: name, Module: m, Build: b}
		triple := cmp.Or(b.Triple, m.Triple, syntax.HSA)
		u.Build.Triple, u.Build.CPU = triple, cmp.Or(b.CPU, source.TripleCPU(triple))
		if own := f.Attributes["target-cpu"]; own != "" && own != "generic" {
			if u.Build.CPU != "" && u.Build.CPU != own {
				warn("functions whose \"target-cpu\" is %s are compiled for that, as llc would, and not for %s", own, u.Build.CPU)
			}
			u.Build.CPU = own
		}
		arch, _, _ := strings.Cut(triple, "-")
		switch {
		case !strings.HasPrefix(arch, "amdg"):
			u.Problem = "the triple " + triple + " is not AMDGCN's"
		case f.IsKernel() && !strings.Contains(triple, "-amdhsa") && b.Codegen != "":
			u.Build.Triple = arch + "-amd-amdhsa"
			warn("kernels are compiled for %s and not for %s, since only then do they have descriptors", u.Build.Triple, triple)
		case strings.Contains(triple, "-amdpal") && b.Codegen != "":
			u.Build.Triple = arch + "-amd-amdhsa"
			warn("functions are compiled for %s and not for %s, for which llc writes no object without a shader", u.Build.Triple, triple)
		}
		u.chooseTarget(f)
		for _, g := range module.Reachable(f) { // llc removes such a callee.
			if g.Func != nil && u.Problem == "" && u.Target.With(g.Func.Attributes["target-features"]).Wave != u.Target.Wave && g.Func != f {
				u.Problem = "it calls @" + g.Name + ", which is for another wave size"
			}
		}
		at := slices.IndexFunc(units, func(other Unit) bool {
			return other.Target == u.Target && other.Build.CPU == u.Build.CPU && other.Build.Triple == u.Build.Triple && other.Problem == u.Problem
		})
		if at < 0 {
			at, units = len(units), append(units, u)
		}
		units[at].Funcs = append(units[at].Funcs, f)
	}
	return units
}

func (u *Unit) chooseTarget(f *module.Func) {
	features := f.Attributes["target-features"] + "," + u.Build.Features
	if u.Build.CPU == "" || u.Build.CPU == "generic" {
		target, _ := syntax.Run{Wave: prog.FeatureWave(features)}.Target()
		u.Build.CPU = target.CPU.String()
	}
	cpu, modelled := prog.AllCPUs.Named(u.Build.CPU)
	switch u.Target = prog.DefaultTarget(cpu).With(features); {
	case u.Problem != "":
	case !modelled:
		u.Problem = "processor " + u.Build.CPU + " is not modelled"
	case u.Target.Wave == 32 && !cpu.Has(prog.Wave32):
		u.Problem = u.Build.CPU + " has no waves of 32 lanes"
	}
}

// text returns the module with no more than some of its functions need.
func text(m *module.Module, funcs []*module.Func) []byte {
	if len(funcs) == len(m.Entries()) {
		return m.Text
	}
	return m.Extract(funcs...)
}
