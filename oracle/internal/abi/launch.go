// Package abi says how a kernel is launched and how a function is called: arguments, descriptors and entry state.
package abi

import (
	"encoding/binary"

	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Launch is one input: all that the two machines are given alike.
type Launch struct {
	Func *module.Func
	// Wave is the number of lanes in a wave.
	Wave              int
	GroupSize, Groups [3]int
	// Exec holds the lanes that call a function. They are the first wave of the last group.
	Exec uint64
	// Args holds each part of each parameter. A kernel's are the same in all lanes.
	Args    [][]term.Column
	Buffers []Buffer
	// DynamicLDS is the LDS that the launch adds to what the kernel declares.
	DynamicLDS int
	// Seed gives the junk in all that the ABI leaves open.
	Seed uint64
}

// Buffer is memory that the caller owns.
type Buffer struct {
	Name    string
	Space   module.Space
	Address uint64
	Size    int
	// Image is nil for the LDS of several groups, which starts undefined.
	Image *memory.Image
	// Global is set if the buffer is a variable that the module only declares.
	Global *module.Global
	// Fixed is set for the arguments and the dispatch packet, which are never written and may be read anywhere.
	Fixed bool
	// Dereferenceable is how many bytes the code may load without cause.
	Dereferenceable int
}

// Region returns a machine's own copy of the buffer.
func (b *Buffer) Region(seed uint64) *memory.Region {
	return &memory.Region{
		Buffer: memory.NewBuffer(b.Image, seed), Name: b.Name, Address: b.Address, Size: uint64(b.Size),
		PerLane: b.Space == module.Private, ReadOnly: b.Fixed,
	}
}

// Where the launch puts things.
const (
	KernargAddress  = 0x1100_ffff_ffc0
	DispatchAddress = 0x1200_0000_1000
	hiddenBytes     = 256
)

// Items returns the number of work-items in a group.
func (l *Launch) Items() int { return l.GroupSize[0] * l.GroupSize[1] * l.GroupSize[2] }

// Waves returns the number of waves in a group.
func (l *Launch) Waves() int {
	if !l.Func.IsKernel() {
		return 1
	}
	return (l.Items() + l.Wave - 1) / l.Wave
}

// GroupIDs returns the groups that run.
func (l *Launch) GroupIDs() [][3]int {
	var ids [][3]int
	for n := range l.Groups[0] * l.Groups[1] * l.Groups[2] {
		ids = append(ids, split(n, l.Groups))
	}
	if !l.Func.IsKernel() {
		return ids[len(ids)-1:]
	}
	return ids
}

// Lanes returns the lanes that run in a wave of a group.
func (l *Launch) Lanes(wave int) uint64 {
	if !l.Func.IsKernel() {
		return l.Exec
	}
	return ^uint64(0) >> (64 - min(l.Items()-wave*l.Wave, l.Wave))
}

// ItemID returns the place in its group of a lane of a wave.
func (l *Launch) ItemID(wave, lane int) [3]int { return split(wave*l.Wave+lane, l.GroupSize) }

func split(n int, size [3]int) [3]int {
	return [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1] % size[2]}
}

// KernargOffsets returns the first byte of each of a kernel's arguments, and that of the hidden ones.
func KernargOffsets(f *module.Func) (offsets []int, hidden int) {
	end := 0
	for _, p := range f.Params {
		if !f.IsKernel() {
			break
		}
		t, align := p.Type, p.Type.Align
		if p.ByRef != nil {
			if t, align = p.ByRef, p.ByRef.Align; p.Align != 0 {
				align = p.Align
			}
		}
		offsets = append(offsets, module.AlignUp(end, align))
		end = offsets[len(offsets)-1] + t.Size
	}
	return offsets, module.AlignUp(end, 8)
}

// HiddenAddress returns the address of the hidden arguments.
func (l *Launch) HiddenAddress() uint64 {
	_, hidden := KernargOffsets(l.Func)
	return KernargAddress + uint64(hidden)
}

// AddPackets adds the buffers with the arguments and the dispatch packet. What is passed by reference is left to the
// image of the arguments to draw. Version is that of the code object.
func (l *Launch) AddPackets(arguments *memory.Image, version int) {
	offsets, hidden := KernargOffsets(l.Func)
	for i, offset := range offsets {
		if p := l.Func.Params[i]; p.ByRef == nil {
			setArgument(arguments, offset, p, l.Args[i])
		}
	}
	packet, implicit := make([]byte, 64), make([]byte, hiddenBytes)
	for i, size := range l.GroupSize {
		binary.LittleEndian.PutUint16(packet[4+2*i:], uint16(size))
		binary.LittleEndian.PutUint32(packet[12+4*i:], uint32(size*l.Groups[i]))
		if i == 0 || size*l.Groups[i] > 1 {
			packet[2] = byte(i + 1)
		}
		if version >= 5 {
			binary.LittleEndian.PutUint32(implicit[4*i:], uint32(l.Groups[i]))
			binary.LittleEndian.PutUint16(implicit[12+2*i:], uint16(size))
			implicit[64] = packet[2]
		}
	}
	binary.LittleEndian.PutUint64(packet[40:], KernargAddress)
	for at := 0; at < hiddenBytes; at += 8 {
		arguments.Set(hidden+at, 8, binary.LittleEndian.Uint64(implicit[at:]))
	}
	l.Buffers = append(l.Buffers,
		Buffer{Name: "the kernel's arguments", Space: module.Constant, Address: KernargAddress, Size: hidden + hiddenBytes, Image: arguments, Fixed: true},
		Buffer{Name: "the dispatch packet", Space: module.Constant, Address: DispatchAddress, Size: len(packet), Image: &memory.Image{Fixed: packet}, Fixed: true})
}

// setArgument lays the parts out bit by bit, with zeros in the rest of any byte that they use, or with the sign under signext.
func setArgument(image *memory.Image, offset int, p module.Param, parts []term.Column) {
	t := p.Type
	data, used := make([]byte, t.Stored), make([]bool, t.Stored)
	for i, part := range t.Parts {
		for bit := range part.Bits {
			at := part.At + bit
			data[at/8], used[at/8] = data[at/8]|byte(parts[i][0]>>bit&1)<<(at%8), true
		}
	}
	if last := len(data) - 1; p.SignExt && t.Kind == module.Int && t.Bits%8 != 0 {
		spare := 8 - t.Bits%8
		data[last] = byte(int8(data[last]<<spare) >> spare)
	}
	for i, b := range data {
		if used[i] {
			image.Set(offset+i, 1, uint64(b))
		}
	}
}
