package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// Family is a mix of idioms, aimed at one pass.
type Family struct {
	Name   string
	Pass   string
	Weight int
	// CPUWeights follows prog.Generations.
	CPUWeights [4]int

	allocated bool
	// epilogue ends a case, once all else is in place. Other families do not borrow the idioms of one that has it.
	epilogue func(*Builder)
	flushes  bool // most cases have the mode in which output modifiers act
	idioms   choice.Urn[idiom]
	// direct lists percentages of constants that stand in their operand; a case takes one.
	direct []int
	// These are the percentages of cases with the feature of that name, with a write to EXEC, and with one more reader of SCC.
	sdwa, dpp, physical, halves, exec, scc int
}

// Families returns the MIR families. They must not be changed.
func Families() []Family { return families }

type weighted struct {
	idiom  idiom
	weight int
}

func mix(idioms ...weighted) (urn choice.Urn[idiom]) {
	for _, w := range idioms {
		urn.Add(w.idiom, w.weight)
	}
	return urn
}

var (
	evenCPUs = [4]int{7, 3, 3, 2}
	// Before gfx10, only e32 forms take a literal, so that is where most shrinking is decided.
	mostlyGFX9 = [4]int{12, 3, 3, 2}
	viaMoves   = []int{0, 0, 20, 50}
)

var families = []Family{
	{
		Name: "constant-fold", Pass: prog.FoldOperands, Weight: 9, CPUWeights: evenCPUs,
		direct: viaMoves, sdwa: 4, physical: 6, halves: 8, exec: 8, scc: 30,
		idioms: mix(weighted{one(logicOp), 14}, weighted{(*Builder).choose, 2}, weighted{(*Builder).widen, 5}),
	},
	{
		Name: "immediate", Pass: prog.FoldOperands, Weight: 12, CPUWeights: evenCPUs,
		direct: viaMoves, sdwa: 10, dpp: 5, physical: 3, halves: 10, exec: 8, scc: 10,
		idioms: mix(
			weighted{one(anyOp), 10}, weighted{one(packedOp), 7}, weighted{one(wideSourceOp), 6}, weighted{one(halfOp), 6},
			weighted{one(carryOp), 6}, weighted{(*Builder).multiplyAdd, 4}, weighted{(*Builder).addWide, 2}),
	},
	{
		Name: "output-modifier", Pass: prog.FoldOperands, Weight: 8, CPUWeights: evenCPUs, flushes: true,
		direct: []int{20, 80}, sdwa: 20, dpp: 5, physical: 3, halves: 6, exec: 8,
		idioms: mix(weighted{(*Builder).clamp, 2}, weighted{(*Builder).scale, 3}),
	},
	{
		Name: "frame-index", Pass: prog.FoldOperands, Weight: 3, CPUWeights: [4]int{5, 4, 1, 1},
		direct: viaMoves, sdwa: 4, physical: 3, halves: 3, exec: 25, scc: 15,
		idioms: mix(weighted{(*Builder).scratch, 1}, weighted{(*Builder).address, 1}),
	},
	{
		Name: "copy", Pass: prog.FoldOperands, Weight: 5, CPUWeights: evenCPUs,
		direct: viaMoves, sdwa: 6, dpp: 5, physical: 4, halves: 12, exec: 25, scc: 5,
		idioms: mix(
			weighted{(*Builder).shuffle, 12}, weighted{(*Builder).readLane, 5}, weighted{(*Builder).preserve, 3},
			weighted{(*Builder).export, 1}),
	},
	{
		Name: "shrink", Pass: prog.Shrink, Weight: 5, CPUWeights: mostlyGFX9,
		direct: []int{0, 20, 60}, sdwa: 2, dpp: 3, physical: 8, halves: 15, exec: 8, scc: 10,
		idioms: mix(
			weighted{one(shrinkableOp), 14}, weighted{one(vectorCompareOp), 2}, weighted{one(wideSourceOp), 2},
			weighted{(*Builder).addWide, 2}, weighted{(*Builder).choose, 1}, weighted{(*Builder).multiplyAdd, 1},
			weighted{one(scalarCompareOp), 2}, weighted{(*Builder).rotate, 1}),
	},
	{
		Name: "allocated", Pass: prog.Shrink, Weight: 7, CPUWeights: evenCPUs, allocated: true,
		direct: []int{70, 100, 100}, sdwa: 2, dpp: 3, exec: 15, scc: 35,
		idioms: mix(
			weighted{(*Builder).update, 12}, weighted{one(shrinkableOp), 6}, weighted{(*Builder).rotate, 6},
			weighted{(*Builder).multiplyAdd, 4}, weighted{(*Builder).load, 2}, weighted{one(vectorCompareOp), 1},
			weighted{(*Builder).addWide, 2}, weighted{(*Builder).choose, 1}, weighted{one(anyOp), 3}),
	},
	{
		Name: "peephole", Pass: prog.Peephole, Weight: 9, CPUWeights: evenCPUs,
		direct: []int{0, 40, 80}, sdwa: 2, physical: 1, halves: 25, exec: 12, scc: 15,
		idioms: mix(
			weighted{(*Builder).test, 8}, weighted{(*Builder).multiplyAdd, 7}, weighted{(*Builder).shuffle, 4},
			weighted{(*Builder).preserve, 2}),
	},
	{
		Name: "sdwa", Pass: prog.PeepholeSDWA, Weight: 9, CPUWeights: [4]int{3, 2, 0, 0},
		direct: []int{40, 90, 100}, sdwa: 35, physical: 3, halves: 8, exec: 8,
		idioms: mix(
			weighted{(*Builder).narrowSource, 10}, weighted{(*Builder).narrowResult, 5}, weighted{(*Builder).pack, 4},
			weighted{(*Builder).addWide, 2}),
	},
	{
		Name: "repeat", Pass: prog.MachineCSE, Weight: 2, CPUWeights: evenCPUs,
		direct: []int{20, 80}, sdwa: 25, dpp: 25, physical: 4, exec: 12, scc: 15,
		idioms: mix(weighted{(*Builder).repeat, 12}, weighted{(*Builder).accesses, 1}),
	},
	{
		Name: "dpp", Pass: prog.DPPCombine, Weight: 3, CPUWeights: [4]int{4, 3, 4, 3},
		direct: []int{0, 40}, sdwa: 2, dpp: 4, physical: 3, exec: 10,
		idioms: mix(weighted{(*Builder).acrossLanes, 1}),
	},
	{
		Name: "load-store", Pass: prog.LoadStoreOpt, Weight: 2, CPUWeights: evenCPUs,
		direct: []int{0, 40}, physical: 3, exec: 12,
		idioms: mix(weighted{(*Builder).accesses, 1}),
	},
	{
		Name: "exec-mask", Pass: prog.ExecMasking, Weight: 1, CPUWeights: [4]int{3, 4, 3, 2}, allocated: true, epilogue: (*Builder).skip,
		direct: []int{70, 100}, exec: 8, scc: 15,
		idioms: mix(weighted{(*Builder).maskLanes, 5}, weighted{(*Builder).compareAndMask, 4}, weighted{(*Builder).otherLanes, 1}),
	},
	{
		Name: "branch", Pass: prog.PreEmitPeephole, Weight: 1, CPUWeights: evenCPUs, allocated: true, epilogue: (*Builder).skip,
		direct: []int{0, 70}, exec: 20, scc: 15,
		idioms: mix(weighted{(*Builder).uniformCondition, 4}, weighted{(*Builder).maskLanes, 1}),
	},
}

// Complete fills in the mode and the rest of a setting that has its target and release.
func (family *Family) Complete(d choice.Dice, s *prog.Setting, focus prog.Op) {
	s.Lang, s.Allocated, s.Mode = prog.MIR, family.allocated, prog.DefaultMode()
	if !family.allocated {
		s.ScratchRsrc, s.StackPtr = prog.SGPR(0, firstSGPR), prog.SGPR(endSGPR, 1)
	}
	// Each kind of target costs a process, so halves come with one wave size: gfx11's usual one, and gfx12's other.
	halves := s.DefaultsToHalves() && s.Target.Has(prog.SplitCounters) == (s.Target.Wave == 64) && !focus.Info().IsFake16(s.Release, s.Target.CPU)
	if halves || focus.Info().Is(prog.OnHalves) {
		s.Features = prog.RealHalves
	}
	flush := 50
	if family.flushes {
		flush = 86
	} else if !d.OneIn(3) {
		return
	}
	s.Mode.IEEE, s.Mode.DX10Clamp = !d.Percent(flush), !d.OneIn(5)
	for _, format := range []*prog.FormatMode{&s.Mode.F32, &s.Mode.F16F64} {
		format.Output = prog.Denormal(when(d.Percent(flush)))
		if format.Input = format.Output; d.OneIn(3) {
			format.Input = prog.Flush - format.Output
		}
	}
	if d.OneIn(16) {
		s.Mode.Assume = prog.NSZ
	}
}
