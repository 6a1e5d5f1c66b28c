package irgen

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// Family is a group of intrinsics, one of which is the core of each case.
type Family struct {
	Name   string
	Weight int
	index  int
	strict int // the percentage of strictfp functions
}

const (
	exportFamily = iota
	ldexpFamily
	floatFamily
	integerFamily
	waveFamily
	familyCount
)

var families = []Family{
	{"exp", 2, exportFamily, 2},
	{"ldexp", 9, ldexpFamily, 12},
	{"float-intrinsic", 19, floatFamily, 5},
	{"integer-intrinsic", 3, integerFamily, 0},
	{"wave", 6, waveFamily, 2},
}

// Families returns the IR families. They must not be changed.
func Families() []Family { return families }

// familyOf returns the family whose core an opcode can be, if it concerns the target.
func familyOf(op *prog.Info) (family int, core bool) {
	floats := slices.ContainsFunc(op.T, prog.Scalar.IsFloat) ||
		slices.ContainsFunc(slices.Concat(op.Results, op.Sources), prog.Slot.IsFloat)
	switch {
	case op.Meaning == prog.MeansLdexp:
		return ldexpFamily, true
	case op.Meaning == prog.MeansFrexp || op.Meaning == prog.MeansCanonicalize:
		return floatFamily, true
	case op.Is(prog.CrossLane) || op.Does(prog.ReadsWaveShape):
		return waveFamily, true
	case !strings.HasPrefix(op.Name, "llvm.amdgcn."):
		return 0, false
	case op.Is(prog.Observes):
		return exportFamily, true
	case floats:
		return floatFamily, true
	}
	return integerFamily, true
}

// Suits reports whether the opcode is at home in the family: as its core, or around any core.
func (family *Family) Suits(op prog.Op) bool {
	index, core := familyOf(op.Info())
	return !core || index == family.index
}

// Complete fills in the mode and the rest of a setting that has its target and release.
func (family *Family) Complete(d choice.Dice, s *prog.Setting, focus prog.Op) {
	s.Lang, s.Mode = prog.IR, prog.DefaultMode()
	s.Strict = d.Percent(family.strict) || focus == opConstrained
	if d.OneIn(5) || family.index == exportFamily && d.OneIn(2) {
		s.CallConv, s.Mode.IEEE = "amdgpu_ps", false
	}
	if d.OneIn(12) {
		s.Mode.IEEE = !s.Mode.IEEE
	}
	if d.Percent(55) {
		return
	}
	s.Mode.F32 = denormals(d, s.Release)
	if d.OneIn(2) {
		s.Mode.F16F64 = choice.Of(d, s.Mode.F32, denormals(d, s.Release))
	}
}

func denormals(d choice.Dice, release int) prog.FormatMode {
	one := func() prog.Denormal { return prog.Denormal(d.Below(2 + when(release >= prog.DynamicDenormalSince))) }
	if d.OneIn(2) {
		return prog.FormatMode{Input: one(), Output: one()}
	}
	return prog.FormatMode{Input: prog.Flush, Output: prog.Flush}
}
