package gen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/kernelgen"
	"github.com/difftest/difftest/internal/prog"
)

// KernelRunLength is how many consecutive cases for the back end are compiled in one way, unless they are mutants.
const KernelRunLength = 128

// Backend is the name in Options.Only for all cases for the back end.
const Backend = "backend"

// Kernel is a case for the whole back end: a module of IR with one function or kernel to judge, and how to compile it.
type Kernel struct {
	Text, Family string
	CPU          prog.CPU
	// Codegen is a level such as O2-gisel, and Features are as for -mattr.
	Codegen, Features string
	// Verified asks for the machine verifier, which is too slow for all cases.
	Verified bool
}

// Kernels makes one seed's cases for the back end. It is not safe for concurrent use.
type Kernels struct {
	seed     uint64
	random   *choice.Random
	writer   *kernelgen.Generator
	release  int
	levels   []string
	families []kernelgen.Family
	parents  []*kernelgen.Parent
	cpus     choice.Urn[prog.CPU]
}

// SplitOnly parts the names of Options.Only into those for single folds and those for the back end.
func SplitOnly(only []string) (folds, kernels []string) {
	for _, name := range only {
		if strings.EqualFold(name, Backend) || slices.ContainsFunc(kernelgen.Families(), func(f kernelgen.Family) bool { return f.Name == name }) {
			kernels = append(kernels, name)
		} else {
			folds = append(folds, name)
		}
	}
	return folds, kernels
}

// NewKernels returns a generator, or says why the options select nothing. Passes and Corpus have no bearing on it.
func NewKernels(options Options) (*Kernels, error) {
	random := choice.NewRandom()
	k, err := newKernels(random, options)
	k.random = random
	return k, err
}

func newKernels(source choice.Source, options Options) (*Kernels, error) {
	k := &Kernels{seed: options.Seed, levels: options.Codegen, writer: kernelgen.New(choice.Dice{Source: source}), release: cmp.Or(options.Release, prog.NewestRelease)}
	k.families = slices.DeleteFunc(kernelgen.Families(), func(f kernelgen.Family) bool { return !slices.Contains(options.Only, f.Name) })
	if len(k.families) == 0 {
		k.families = kernelgen.Families()
		for _, m := range options.Modules {
			parent := kernelgen.NewParent(m)
			if own := ownProcessor(parent); own == 0 || own&cmp.Or(options.CPUs, prog.AllCPUs) != 0 && k.release >= own.Since() {
				k.parents = append(k.parents, parent)
			}
		}
		if len(k.parents) == 0 && len(options.Modules) > 0 {
			return k, fmt.Errorf("no case to generate: the corpus has no kernel for a processor that is chosen, and that LLVM %d has", k.release)
		}
	}
	for cpu := range cmp.Or(options.CPUs, prog.AllCPUs).Each() {
		if weight, listed := processorWeights[cpu.String()]; k.release >= cpu.Since() {
			if !listed || options.CPUs != 0 {
				weight = max(weight, 1)
			}
			k.cpus.Add(cpu, weight)
		}
	}
	if k.cpus.Empty() {
		return k, fmt.Errorf("no case to generate: LLVM %d has none of the chosen processors", k.release)
	}
	return k, nil
}

// processorWeights favour the processors that differ most. Their siblings have a weight of 1, and those that LLVM has
// withdrawn get cases only if they are asked for.
var processorWeights = map[string]int{
	"gfx900": 24, "gfx906": 8, "gfx908": 6, "gfx90a": 16, "gfx942": 22, "gfx950": 28, "gfx1010": 8, "gfx1030": 20,
	"gfx1100": 26, "gfx1150": 10, "gfx1200": 6, "gfx1201": 28, "gfx940": 0, "gfx941": 0,
}

// Case returns the case with that index, which depends on nothing else but the options.
func (k *Kernels) Case(index uint64) Kernel {
	if len(k.parents) > 0 {
		k.random.Restart(k.seed, index)
		return k.mutant(k.parents[index%uint64(len(k.parents))], runPosition(k.seed, index/uint64(len(k.parents))))
	}
	run := index / KernelRunLength
	k.random.Restart(^k.seed, run)
	c := k.setting(runPosition(k.seed, run))
	k.random.Restart(k.seed, index)
	return k.write(c)
}

// KernelFromBytes is FromBytes for the back end.
func KernelFromBytes(data []byte, release int) Kernel {
	k, _ := newKernels(choice.NewBytes(data), Options{Release: min(max(release, prog.OldestRelease), prog.NewestRelease)}) // Every release has processors.
	return k.write(k.setting(uint64(k.writer.Below(256)) << 56))
}

// setting draws how a run is compiled. position, out of 2^64, picks the processor.
func (k *Kernels) setting(position uint64) Kernel {
	d := k.writer.Dice
	c := Kernel{CPU: k.cpus.At(position), Codegen: [...]string{"O2", "O3", "O1", "O0"}[d.Weighted(12, 4, 2, 2)]}
	if d.Percent(25) {
		c.Codegen += "-gisel"
	}
	if len(k.levels) > 0 {
		c.Codegen = choice.Of(d, k.levels...)
	}
	var features []string
	if d.OneIn(4) && c.CPU.Has(prog.Wave32) {
		features = append(features, "+wavefrontsize64")
	}
	if d.OneIn(10) && !c.CPU.Has(prog.ArchitectedScratch) && k.release >= 14 {
		features = append(features, "+enable-flat-scratch")
	}
	if sign := choice.Of(d, "", "", "", "+", "-"); sign != "" && c.CPU.Has(prog.True16) && k.release >= 22 {
		features = append(features, sign+"real-true16")
	}
	c.Features, c.Verified = strings.Join(features, ","), d.OneIn(16)
	return c
}

func (k *Kernels) writtenFor(c Kernel) kernelgen.Setting {
	return kernelgen.Setting{Target: prog.DefaultTarget(c.CPU).With(c.Features), Release: k.release, GlobalISel: strings.HasSuffix(c.Codegen, "-gisel")}
}

func (k *Kernels) write(c Kernel) Kernel {
	c.Text, c.Family = k.writer.Case(k.writtenFor(c), k.families)
	return c
}

// ownProcessor returns the one that a function names, or 0.
func ownProcessor(p *kernelgen.Parent) prog.CPU {
	cpu, _ := prog.AllCPUs.Named(p.Func.Attributes["target-cpu"])
	return cpu
}

// mutant keeps the processor and the features that the parent names, since llc would.
func (k *Kernels) mutant(p *kernelgen.Parent, position uint64) Kernel {
	c := k.setting(position)
	if own, features := ownProcessor(p), p.Func.Attributes["target-features"]; own != 0 || features != "" {
		c.CPU, c.Features = cmp.Or(own, c.CPU), features
	}
	c.Text, c.Family = k.writer.Mutant(k.writtenFor(c), p), corpusFamily
	return c
}

// runPosition takes steps of the golden ratio, which give each option its exact share, even of a short campaign.
func runPosition(seed, run uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	return (run + seed*(golden>>17)) * golden
}
