package abi

import (
	"errors"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// A kernel in MIR has no descriptor yet, and names the registers of its inputs itself.

// mostLDS is what the largest processor has.
const mostLDS = 160 << 10

// DescriptorOfMIR returns a descriptor that grants a kernel all that it could ask for.
func DescriptorOfMIR(f *module.Func, r *code.Routine, target prog.Target) (*Descriptor, error) {
	_, named := r.Inputs[code.Preloaded]
	if !named && target.Has(prog.UnifiedAGPRs) && len(f.Params) > 0 && f.Params[0].InReg {
		return nil, errors.New("the MIR does not say where its preloaded arguments are")
	}
	d := &Descriptor{
		LDSBytes: mostLDS, VGPRs: 256, AGPRs: 256, SGPRs: prog.SGPRs, Mode: r.Mode, Wave: int(target.Wave), DynamicStack: true, resources2: 1,
	}
	for axis, key := range [...]string{"workItemIDX", "workItemIDY", "workItemIDZ"} {
		if _, has := r.Inputs[key]; has {
			d.dimensions = axis + 1
		}
	}
	return d, nil
}

// FillInputs sets the scalar registers in which a kernel in MIR takes its inputs.
func FillInputs(scalars []uint32, r *code.Routine, l *Launch, arguments *memory.Image, group [3]int, wave int) {
	resource := ScratchResource(ScratchAddress)
	values := map[string][]uint32{
		"privateSegmentBuffer": resource[:], "dispatchPtr": pair(DispatchAddress), "kernargSegmentPtr": pair(KernargAddress),
		"flatScratchInit": pair(ScratchAddress), "privateSegmentWaveByteOffset": {uint32(wave+1) * ScratchPerWave},
		"workGroupIDX": {uint32(group[0])}, "workGroupIDY": {uint32(group[1])}, "workGroupIDZ": {uint32(group[2])},
		"workGroupInfo": {uint32(l.Waves()) | uint32(wave)<<6},
	}
	for i := range int(r.Inputs[code.Preloaded].Count) {
		values[code.Preloaded] = append(values[code.Preloaded], uint32(arguments.Get(4*i, 4)))
	}
	for key, reg := range r.Inputs {
		if reg.End() <= prog.SGPRs {
			copy(scalars[reg.First:reg.End()], values[key])
		}
	}
}
