package reduce

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// eachMask visits the operands that hold one bit a lane.
func eachMask(f *prog.Func, visit func(*prog.Operand)) {
	for i := range f.Insts {
		in := &f.Insts[i]
		for j, slot := range in.Info().Results {
			if slot.Number == prog.LaneMask {
				visit(&in.Defs[j])
			}
		}
		for j, slot := range in.Info().Sources {
			if slot.Number == prog.LaneMask {
				visit(&in.Args[j])
			}
		}
	}
}

func isLaneMask(f *prog.Func, o prog.Operand) bool {
	found := false
	eachMask(f, func(mask *prog.Operand) { found = found || sameRegister(*mask, o) })
	return found
}

// otherProcessors give a function for another processor, or nil where that would be no plainer. The last leaves it where it is.
var otherProcessors = []func(*prog.Func) *prog.Func{
	func(f *prog.Func) *prog.Func { return renamed(validOn(f, prog.GFX900)) },
	func(f *prog.Func) *prog.Func { return renamed(validOn(f, prog.GFX1010)) },
	func(f *prog.Func) *prog.Func { return renamed(validOn(f, prog.GFX1030)) },
	func(f *prog.Func) *prog.Func { return f },
}

func renamed(f *prog.Func) *prog.Func {
	if f != nil {
		rename(f)
	}
	return f
}

// validOn returns f for an older processor or the usual wave size, if that is a change and valid.
func validOn(f *prog.Func, cpu prog.CPU) *prog.Func {
	// opt folds an intrinsic that the processor lacks, but such an example would not compile.
	lacks := slices.ContainsFunc(f.Insts, func(in prog.Inst) bool { return in.Info().CPUs&cpu == 0 })
	if lacks || cpu > f.Target.CPU || cpu.Generation() > f.Target.CPU.Generation() || prog.DefaultTarget(cpu) == f.Target {
		return nil
	}
	if f = f.Clone(); f.Features == prog.RealHalves {
		f.Features = ""
	}
	if retarget(f, prog.DefaultTarget(cpu)); !isValid(f) {
		return nil
	}
	return f
}

// retarget resizes the lane masks too.
func retarget(f *prog.Func, target prog.Target) {
	old := f.Target
	if f.Target = target; f.Lang == prog.IR || target.Wave == old.Wave {
		return
	}
	eachMask(f, func(o *prog.Operand) {
		if o.Kind == prog.Virtual {
			f.Values[o.ID].Class = target.MaskClass()
		} else if o.Reg == old.VCC() {
			o.Reg = target.VCC()
		}
	})
	for i := range f.Insts { // a mask that comes in, or is observed, changes its size too
		in := &f.Insts[i]
		if isCopy := in.Info().Meaning == prog.MeansCopy; isCopy && isGeneral(in.Args[0].Reg) && isLaneMask(f, in.Defs[0]) {
			in.Args[0].Reg = prog.SGPR(usableSGPRs-2*(1+i%16), target.MaskDwords())
		} else if isList(in) {
			for j := range in.Args {
				if in.Args[j].Reg == old.VCC() {
					in.Args[j].Reg = target.VCC()
				}
			}
		}
	}
	f.LiveIns = slices.DeleteFunc(f.LiveIns, func(r prog.Reg) bool { return r == old.VCC() })
	declareInputs(f)
}
