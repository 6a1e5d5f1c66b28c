package verify

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// checkFiles checks that AGPRs and halves stand where the opcode has them, and only there, and that tuples are aligned.
func checkFiles(f *prog.Func, in *prog.Inst, info *prog.Info) string {
	for i, slot := range info.Results {
		if reason := checkFile(f, info, slot, &in.Defs[i]); reason != "" {
			return reason
		}
	}
	for i, slot := range info.Sources {
		if reason := checkFile(f, info, slot, &in.Args[i]); reason != "" {
			return reason
		}
	}
	return ""
}

func checkFile(f *prog.Func, info *prog.Info, slot prog.Slot, o *prog.Operand) string {
	toAGPR := len(info.Results) > 0 && info.Results[0].Role == prog.Accumulator
	switch vector := f.IsVector(*o); {
	case !o.IsReg():
	case f.IsHalf(*o) != (vector && info.TakesHalf(slot)):
		return wrongSize
	case f.MayBeAGPR(*o) != (slot.Role == prog.Accumulator):
		return wrongClass
	case slot.Role == prog.Accumulator && info.Sources[0].Role != prog.Constant && mayBeEither(f, o):
		return wrongClass
	case !vector && toAGPR && !f.Target.Has(prog.UnifiedAGPRs):
		return notVector
	case vector && f.Dwords(*o) > 1 && f.Target.Has(prog.UnifiedAGPRs) && !isEven(f, o):
		return "a tuple of vector registers must start at an even one"
	}
	return ""
}

// mayBeEither reports whether the operand's class has both VGPRs and AGPRs.
func mayBeEither(f *prog.Func, o *prog.Operand) bool {
	return o.Kind == prog.Virtual && f.Values[o.ID].Class.String()[:2] == "av"
}

func isEven(f *prog.Func, o *prog.Operand) bool {
	if o.Kind == prog.Physical {
		return o.Reg.First%2 == 0
	}
	class := f.Values[o.ID].Class
	return class == class.On(f.Target) && o.Sub.First%2 == 0
}

func checkDPP(f *prog.Func, in *prog.Inst, info *prog.Info) string {
	switch anySecond := f.Target.Has(prog.HasScalarFloat) && f.Release >= 19 && in.Enc == prog.E64; {
	case !in.DPP.On:
	case !in.DPPControlExists(f.Target.CPU):
		return "the processor has no such DPP pattern"
	case !f.IsVector(in.Args[0]), len(info.Sources) > 1 && !f.IsVector(in.Args[1]) && !anySecond:
		return notVector
	case slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Kind == prog.Frame }):
		return noLiteral
	}
	return ""
}
