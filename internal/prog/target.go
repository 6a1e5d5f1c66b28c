package prog

import (
	"strconv"
	"strings"
)

// Target is a processor, the number of lanes in its waves, and the features that were switched on or off.
type Target struct {
	CPU     CPU
	Wave    uint8
	Toggled Features
}

// DefaultTarget returns the processor with the wave size that LLVM gives it.
func DefaultTarget(c CPU) Target {
	if c.Has(Wave32) {
		return Target{CPU: c, Wave: 32}
	}
	return Target{CPU: c, Wave: 64}
}

// Has reports whether the target has any of the features.
func (t Target) Has(features Features) bool { return (t.CPU.row().features^t.Toggled)&features != 0 }

// switchable holds LLVM's names for the features that -mattr can change.
var switchable = map[string]Features{
	"sramecc": SRAMECC, "sram-ecc": SRAMECC, "enable-flat-scratch": FlatScratch, "architected-flat-scratch": ArchitectedScratch | FlatScratch,
}

// With returns the target under a list of LLVM's target features, such as "+wavefrontsize64,-sramecc". Features that
// change only which instructions the compiler picks are passed over.
func (t Target) With(list string) Target {
	if wave := FeatureWave(list); wave != 0 {
		t.Wave = wave
	}
	for word := range strings.SplitSeq(list, ",") {
		name, off := strings.CutPrefix(strings.TrimPrefix(word, "+"), "-")
		feature := switchable[name]
		if fixed := feature == FlatScratch && t.Has(ArchitectedScratch); !fixed && t.Has(feature) == off {
			t.Toggled ^= feature
		}
	}
	return t
}

// FeatureWave returns the wave size that a list of target features asks for, or 0.
func FeatureWave(features string) uint8 {
	var wave, other uint8
	for feature := range strings.SplitSeq(features, ",") {
		switch feature {
		case "+wavefrontsize32", "wavefrontsize32":
			wave = 32
		case "+wavefrontsize64", "wavefrontsize64":
			wave = 64
		case "-wavefrontsize32":
			other = 64
		}
	}
	if wave == 0 {
		return other
	}
	return wave
}

// String names the processor, and the wave size unless it is the usual one.
func (t Target) String() string {
	if t.Wave != DefaultTarget(t.CPU).Wave {
		return t.CPU.String() + " wave" + strconv.Itoa(int(t.Wave))
	}
	return t.CPU.String()
}

// AllLanes returns the mask of a whole wave.
func (t Target) AllLanes() uint64 { return ^uint64(0) >> (64 - t.Wave) }

// MaskDwords returns the size of a lane mask.
func (t Target) MaskDwords() int { return int(t.Wave) / 32 }

// MaskClass returns the register class of a lane mask.
func (t Target) MaskClass() Class {
	if t.Wave == 32 {
		return SReg32XM0XExec
	}
	return SReg64XExec
}

// Exec returns the part of EXEC that the wave uses.
func (t Target) Exec() Reg { return Reg{UnitExec, t.Wave / 32} }

// VCC returns the part of VCC that the wave uses.
func (t Target) VCC() Reg { return Reg{UnitVCC, t.Wave / 32} }
