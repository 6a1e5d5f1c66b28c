package gen

import (
	"cmp"
	"math/bits"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/irgen"
	"github.com/difftest/difftest/gen/internal/mirgen"
	"github.com/difftest/difftest/gen/internal/rows"
	"github.com/difftest/difftest/internal/prog"
)

// family is a family of either language.
type family struct {
	name   string
	lang   prog.Lang
	pass   string
	weight int
	cpus   [4]int // weights, in the order of prog.Generations
	ir     *irgen.Family
	mir    *mirgen.Family
}

var families = func() (all []family) {
	ir, mir := irgen.Families(), mirgen.Families()
	for i, f := range ir {
		all = append(all, family{f.Name, prog.IR, prog.InstCombine, f.Weight, [4]int{3, 4, 2, 2}, &ir[i], nil})
	}
	for i, f := range mir {
		all = append(all, family{f.Name, prog.MIR, f.Pass, f.Weight, f.CPUWeights, nil, &mir[i]})
	}
	return all
}()

// Families returns the names that a case's Family can have.
func Families() []string {
	var names []string
	for _, f := range families {
		names = append(names, f.name)
	}
	return append(names, corpusFamily)
}

// plan is what the cases of one run have in common.
type plan struct {
	setting prog.Setting
	family  *family
	focus   rows.Focus
	// A run of mutants has no family, but functions of its setting to start from and donors of any.
	parents, donors []*prog.Func
}

// option is one kind of run that a selection allows.
type option struct {
	family *family
	pass   string
	focus  rows.Focus
	// cpus are the processors as the newest release would weigh them; present are those that this release can use.
	cpus    choice.Urn[prog.CPU]
	present prog.CPU
	// takesTurns is set if one processor stands for all its kin for a while.
	takesTurns bool
	firstTurn  uint64

	parents []*prog.Func
}

// processor draws the same processor in every release that has it, so that one
// run of llc can serve the same cases in all. Another release takes the last that it has of that
// generation, or else of the nearest.
func (o *option) processor(d choice.Dice, turn uint64) prog.CPU {
	cpu := o.cpus.Draw(d)
	if o.takesTurns {
		cpu = inTurn(cpu, turn+o.firstTurn)
	}
	if o.present&cpu != 0 {
		return cpu
	}
	generations, among := prog.Generations(), o.present
	for _, generation := range generations[:cpu.Generation()+1] {
		among = cmp.Or(o.present&generation, among)
	}
	return 1 << (bits.Len64(uint64(among)) - 1)
}

// turnLength is for how many runs a pass keeps its processors. llc is started for each processor and pass, so a short
// campaign can afford few pairs.
const turnLength = 4096

// inTurn returns the processor of campaigns whose turn it is among those of cpu's generation that have AGPRs, or lack them, as it does.
func inTurn(cpu prog.CPU, turn uint64) prog.CPU {
	var kin [8]prog.CPU
	n := uint64(0)
	for other := range (campaignCPUs & prog.Generations()[cpu.Generation()]).Each() {
		if other.Has(prog.HasAGPRs) == cpu.Has(prog.HasAGPRs) {
			kin[n], n = other, n+1
		}
	}
	return kin[turn%n]
}

var campaignCPUs = prog.CampaignCPUs()

// plan draws a run. position, out of 2^64, picks its option, and turn its processor among kin.
func (s *selection) plan(d choice.Dice, position, turn uint64) plan {
	o := s.options.At(position)
	if len(o.parents) > 0 {
		setting := o.parents[0].Setting
		return plan{setting: setting, parents: o.parents, donors: s.donors[setting.Lang], focus: o.focus}
	}
	p := plan{family: o.family, focus: o.focus}
	p.setting = prog.Setting{Target: prog.DefaultTarget(o.processor(d, turn)), Release: s.release, Pass: o.pass}
	if d.OneIn(3) {
		p.setting.Target.Wave = 64
	}
	if o.family.ir != nil {
		o.family.ir.Complete(d, &p.setting, o.focus.Op)
	} else {
		o.family.mir.Complete(d, &p.setting, o.focus.Op)
	}
	return p
}
