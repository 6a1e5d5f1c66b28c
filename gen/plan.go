package gen

import (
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
	cpus   [4]int // weights, in the order of prog.CPUs
	ir     *irgen.Family
	mir    *mirgen.Family
}

var families = func() (all []family) {
	ir, mir := irgen.Families(), mirgen.Families()
	for i, f := range ir {
		all = append(all, family{f.Name, prog.IR, prog.InstCombine, f.Weight, [4]int{3, 2, 3, 3}, &ir[i], nil})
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

	parents []*prog.Func
}

// processor draws the same processor in every release that has it, so that one
// run of llc can serve the same cases in all. Another release takes the newest that it has.
func (o *option) processor(d choice.Dice) prog.CPU {
	if cpu := o.cpus.Draw(d); o.present&cpu != 0 {
		return cpu
	}
	return 1 << (bits.Len8(uint8(o.present)) - 1)
}

// plan draws a run. position, out of 2^64, picks its option.
func (s *selection) plan(d choice.Dice, position uint64) plan {
	o := s.options.At(position)
	if len(o.parents) > 0 {
		setting := o.parents[0].Setting
		return plan{setting: setting, parents: o.parents, donors: s.donors[setting.Lang], focus: o.focus}
	}
	p := plan{family: o.family, focus: o.focus}
	p.setting = prog.Setting{Target: prog.DefaultTarget(o.processor(d)), Release: s.release, Pass: o.pass}
	if d.OneIn(3) {
		p.setting.Target.Wave = 64
	}
	if o.family.ir != nil {
		o.family.ir.Complete(d, &p.setting, o.focus.Op)
	} else {
		o.family.mir.Complete(d, &p.setting)
	}
	return p
}
