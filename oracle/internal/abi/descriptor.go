package abi

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Descriptor is what a kernel asks of the hardware that launches it.
type Descriptor struct {
	Entry                               uint64
	LDSBytes, ScratchBytes, KernargSize int
	// VGPRs, AGPRs and SGPRs are how many it may use.
	VGPRs, AGPRs, SGPRs int
	Mode                uint32
	Wave                int
	// DynamicStack says that ScratchBytes is only a minimum.
	DynamicStack bool
	// SharesNoCache says that the waves of a group may sit behind different caches.
	SharesNoCache bool

	resources2, properties, preload uint32
	dimensions                      int
}

// ReadDescriptor reads the descriptor of a kernel.
func ReadDescriptor(o *code.Object, name string) (*Descriptor, error) {
	symbol := o.Symbols[name+".kd"]
	section := o.SectionAt(symbol.Address)
	if !symbol.Defined || section == nil || symbol.Address-section.Address+64 > uint64(len(section.Data)) {
		return nil, errors.New("the object has no descriptor for this kernel; one for amdgcn-amd-amdhsa would")
	}
	data := section.Data[symbol.Address-section.Address:]
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }
	resources1, resources3 := word(48), word(44)
	d := &Descriptor{
		Entry: symbol.Address + binary.LittleEndian.Uint64(data[16:]), LDSBytes: int(word(0)), ScratchBytes: int(word(4)), KernargSize: int(word(8)),
		Mode: resources1>>12&0xff | resources1>>21&1<<8 | resources1>>23&1<<9 | resources1>>26&1<<23,
		Wave: 64, SGPRs: prog.SGPRs, resources2: word(52), properties: word(56) & 0xffff, preload: word(56) >> 16,
	}
	d.DynamicStack, d.dimensions = d.properties>>11&1 != 0, min(int(d.resources2>>11&3)+1, 3)
	granules, target := int(resources1&63)+1, o.Target
	switch d.VGPRs, d.AGPRs = 4*granules, 4*granules; {
	case target.Has(prog.UnifiedAGPRs):
		d.VGPRs = min(4*(int(resources3&63)+1), 8*granules)
		d.AGPRs, d.SharesNoCache = 8*granules-d.VGPRs, resources3>>16&1 != 0
	case target.Has(prog.Wave32):
		if d.SharesNoCache = resources1>>29&1 != 0; d.properties>>10&1 != 0 {
			d.Wave, d.VGPRs = 32, 8*granules
		}
	}
	if !target.Has(prog.Wave32) { // allotted in sixteens, though counted in eights
		d.SGPRs = 16 * (int(resources1>>6&15)/2 + 1)
	}
	if d.preload&0x7f != 0 { // what is skipped loads the arguments where the firmware does not
		d.Entry += 256
	}
	return d, nil
}

// ScratchAddress is where the scratch memory of all waves starts, and ScratchPerWave how far apart they lie.
const (
	ScratchAddress = 0x3300_ffff_0000
	ScratchPerWave = 1 << 24
)

// ScratchResource returns the descriptor of the scratch memory at an address.
func ScratchResource(address uint64) memory.Resource {
	const swizzle, addsLane = 1 << 31, 1 << 23
	return memory.Resource{uint32(address), uint32(address>>32) | swizzle, ^uint32(0), addsLane}
}

// IsScratch reports whether an address lies in the scratch memory of some wave.
func IsScratch(address uint64) bool { return address-ScratchAddress < 64*ScratchPerWave }

func pair(x uint64) []uint32 { return []uint32{uint32(x), uint32(x >> 32)} }

// SGPRsOnEntry returns the scalar registers of a wave from s0 on. Those that nothing sets keep the junk that they are given.
func (d *Descriptor) SGPRsOnEntry(l *Launch, arguments *memory.Image, target prog.Target, group [3]int, wave int, junk []uint32) []uint32 {
	resource := ScratchResource(ScratchAddress)
	var user []uint32
	for bit, words := range [...][]uint32{
		resource[:], pair(DispatchAddress), junk[:2], pair(KernargAddress), junk[2:4], pair(ScratchAddress), {uint32(d.ScratchBytes)},
	} {
		if d.properties>>bit&1 != 0 {
			user = append(user, words...)
		}
	}
	for i := range int(d.preload & 0x7f) {
		user = append(user, uint32(arguments.Get(4*(int(d.preload>>7)+i), 4)))
	}
	count := int(d.resources2 >> 1 & 31)
	registers := slices.Concat(user[:min(len(user), count)], junk[min(len(user), count):count])
	for i, id := range group {
		if d.resources2>>(7+i)&1 != 0 {
			registers = append(registers, uint32(id))
		}
	}
	if d.resources2>>10&1 != 0 {
		registers = append(registers, uint32(l.Waves())|uint32(wave)<<6)
	}
	if d.HasScratch() && !target.Has(prog.ArchitectedScratch) {
		registers = append(registers, uint32(wave+1)*ScratchPerWave)
	}
	return registers
}

// HasScratch reports whether the kernel gets scratch memory at all.
func (d *Descriptor) HasScratch() bool { return d.resources2&1 != 0 }

// ItemDimensions returns how many of the work-item ids the kernel is given.
func (d *Descriptor) ItemDimensions() int { return d.dimensions }
