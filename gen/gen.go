// Package gen makes random cases: small valid functions in LLVM IR or AMDGPU MIR.
package gen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/irgen"
	"github.com/difftest/difftest/gen/internal/mirgen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
)

// RunLength is how many consecutive cases share one prog.Setting.
const RunLength = 32

// Options say which cases to make.
type Options struct {
	Seed uint64
	// Release is the LLVM major version that must accept the cases; 0 is the newest.
	Release int
	// Only lists languages, families, opcodes and intrinsics; empty is everything.
	Only []string
	// CPUs limits the processors; 0 is those of prog.CampaignCPUs that the release has.
	CPUs prog.CPU
	// Passes limits the passes; empty is all that the families aim at.
	Passes []string
	// Corpus holds functions to mutate. They are only read.
	Corpus []*prog.Func
	// Modules holds whole programs to mutate, and Codegen limits the levels. Both are for NewKernels.
	Modules []*module.Module
	Codegen []string
}

// Generator makes the cases of one seed. It is not safe for concurrent use.
type Generator struct {
	seed      uint64
	selection *selection
	random    *choice.Random
	maker     maker

	run  uint64 // the run that plan belongs to, plus one
	plan plan
}

// New returns a generator, or says why the options select nothing.
func New(options Options) (*Generator, error) {
	selection, err := newSelection(options)
	if err != nil {
		return nil, err
	}
	random := choice.NewRandom()
	return &Generator{seed: options.Seed, selection: selection, random: random, maker: newMaker(random)}, nil
}

// Named returns the opcodes that Options.Only names one by one.
func (g *Generator) Named() []prog.Op { return g.selection.named }

// Case returns the case with that index, which depends on nothing else but the options.
func (g *Generator) Case(index uint64, arena *prog.Arena) *prog.Func {
	if run := index / RunLength; g.run != run+1 {
		// Steps of the golden ratio give each family its exact share, even of a short campaign.
		const golden = 0x9e3779b97f4a7c15
		g.random.Restart(^g.seed, run)
		g.run, g.plan = run+1, g.selection.plan(g.maker.Dice, (run+g.seed*(golden>>17))*golden, g.seed+run/turnLength)
	}
	g.random.Restart(g.seed, index)
	return g.maker.make(&g.plan, arena)
}

// FromBytes returns the case that data spells, for coverage-guided fuzzing. Any
// data is a valid case. A release that is not known stands for the nearest one.
func FromBytes(data []byte, release int) *prog.Func {
	m := newMaker(choice.NewBytes(data))
	everything := everythingIn[min(max(release, prog.OldestRelease), prog.NewestRelease)]()
	p := everything.plan(m.Dice, uint64(m.Below(256))<<56, uint64(m.Below(4)))
	return m.make(&p, new(prog.Arena))
}

// maker holds a builder for each language, on one source of choices.
type maker struct {
	choice.Dice
	ir  *irgen.Builder
	mir *mirgen.Builder
}

func newMaker(source choice.Source) maker {
	d := choice.Dice{Source: source}
	return maker{d, irgen.New(d), mirgen.New(d)}
}

func (m *maker) make(p *plan, arena *prog.Arena) *prog.Func {
	f := m.code(p, arena)
	if f.Features == prog.RealHalves {
		return f
	}
	if f.Features = ""; f.Lang == prog.MIR && f.DefaultsToHalves() {
		f.Features = prog.NoHalves
	}
	return f
}

func (m *maker) code(p *plan, arena *prog.Arena) *prog.Func {
	if len(p.parents) > 0 {
		return m.mutant(p, arena)
	}
	f := arena.NewFunc()
	f.Setting, f.Family = p.setting, p.family.name
	if p.family.ir != nil {
		m.ir.Build(f, arena, p.family.ir, p.focus)
	} else {
		m.mir.Build(f, arena, p.family.mir, p.focus)
	}
	return f
}
