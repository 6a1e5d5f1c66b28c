package aim

import (
	"cmp"
	"strconv"

	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// input is a launch while it is being made.
type input struct {
	*Launches
	*abi.Launch
	style Style
	// alike gives all lanes the same values, so that whole waves take each side of a branch.
	alike bool
	// Each pointer that is loaded from memory leads to another piece of one large buffer.
	heap, heapUsed uint64
	// lds is the first free address of LDS, and ldsShare what each pointer into it gets.
	lds, ldsShare int
	privates      uint64
}

func (in *input) chooseExec() {
	v, all := in.values, ^uint64(0)>>(64-min(in.Items(), in.Wave))
	a, b := v.Uint64(), v.Uint64()
	patterns := []uint64{all, all, all, all, all, a | b, a | b, a, a & b, all << 1, all >> 1, all >> (in.Wave / 2), all << (in.Wave / 2), 1 << (a % uint64(in.Wave))}
	if in.Exec = cmp.Or(pick(v, patterns)&all, all); in.style == Zero {
		in.Exec = all
	}
}

// styleOfOne mixes the styles within an input: a kernel wants plain sizes and wild data at once.
func (in *input) styleOfOne(isScalarOfKernel bool) Style {
	switch dice := in.values.IntN(4); {
	case in.style == Small || in.style == Zero:
		return in.style
	case in.style == Sizes && !isScalarOfKernel:
		return [...]Style{Sizes, Sizes, Aimed, Noise}[dice]
	case isScalarOfKernel && dice == 0:
		return Sizes
	}
	return in.style
}

func (in *input) image() *memory.Image {
	if in.style == Zero {
		return &memory.Image{}
	}
	style, repeated := in.styleOfOne(false), map[*module.Type]uint64{}
	return &memory.Image{Seed: in.values.Uint64(), Draw: func(t *module.Type) uint64 {
		x, seen := repeated[t]
		switch {
		case t != nil && t.Kind == module.Pointer && t.Bits == 64 && in.heap != 0:
			in.heapUsed++
			return in.heap + in.heapUsed%(heapBytes/BufferBytes)*BufferBytes
		case !seen || !in.alike:
			x = in.values.Draw(t, style)
			repeated[t] = x
		}
		return x
	}}
}

func (in *input) addParameters() {
	f := in.f
	in.Args = make([][]term.Column, len(f.Params))
	ldsShares := 0
	for i, p := range f.Params {
		in.Args[i] = make([]term.Column, len(p.Type.Parts))
		for _, part := range p.Type.Parts {
			if part.Scalar.Kind == module.Pointer && part.Scalar.Space == module.LDS {
				ldsShares++
			}
		}
	}
	if in.loadsPointers {
		in.heap = in.addBuffer(abi.Buffer{Name: "heap", Space: module.GlobalMem, Size: heapBytes}, 1)
	}
	in.lds = module.AlignUp(in.staticLDS+1, 256)
	if in.ldsShare = max(ldsBytes-in.lds, 4096) / max(ldsShares+bit(in.hasDynamicLDS), 1) &^ 255; in.hasDynamicLDS {
		in.DynamicLDS, in.lds = in.ldsShare, in.lds+in.ldsShare
	}
	offsets, _ := abi.KernargOffsets(f)
	for i, p := range f.Params {
		if p.ByRef != nil && f.IsKernel() {
			in.Args[i][0].Fill(abi.KernargAddress + uint64(offsets[i]))
		} else {
			in.addPointers(i)
		}
	}
	// The order varies, since a value can only be related to earlier ones.
	for _, i := range in.values.Perm(len(f.Params)) {
		in.addNumbers(i)
	}
}

func bit(is bool) int {
	if is {
		return 1
	}
	return 0
}

func (in *input) addNumbers(i int) {
	p, v := &in.f.Params[i], in.values
	uniform, style := in.f.IsKernel() || p.InReg || in.alike, in.styleOfOne(in.f.IsKernel())
	for k, part := range p.Type.Parts {
		column := &in.Args[i][k]
		switch given := in.args[i]; {
		case given != nil:
			column.Fill(given[k])
		case part.Scalar.Kind == module.Pointer || style == Zero:
		default:
			for lane := range column {
				if column[lane] = column[0]; lane == 0 || !uniform {
					column[lane] = within(v.Draw(part.Scalar, style), part.Bits, &p.Attrs)
				}
			}
			// Wide integers are mostly narrow numbers.
			for lane := 0; lane < term.Lanes && part.At != p.Type.Parts[0].At && part.Scalar.Bits > 64 && style <= Sizes; lane++ {
				column[lane] = 0
			}
		}
	}
}

// within moves a value into a parameter's range.
func within(x uint64, width int, attrs *module.Attrs) uint64 {
	mask := ^uint64(0) >> (64 - width)
	if size := (attrs.Hi - attrs.Lo) & mask; size != 0 && (x-attrs.Lo)&mask >= size {
		x = attrs.Lo + x%size
	}
	return x & mask
}

func (in *input) addPointers(i int) {
	p := &in.f.Params[i]
	for k, part := range p.Type.Parts {
		t := part.Scalar
		if t.Kind != module.Pointer || k > 0 && p.Type.Parts[k-1].Scalar == t && len(t.Parts) > 1 {
			continue
		}
		if t.Space == module.Private && in.f.IsKernel() { // No launch can give a kernel private memory.
			continue
		}
		b := abi.Buffer{Name: "%" + p.Value.Name, Space: t.Space, Size: max(BufferBytes, min(p.Dereferenceable, 1<<30))}
		if len(p.Type.Parts) > len(t.Parts) {
			b.Name += "." + strconv.Itoa(k)
		}
		data, given := in.fixed.Buffers[p.Value.Name]
		if given {
			b.Size, b.Image = len(data), &memory.Image{Fixed: data}
		}
		if p.Dereferenceable > 0 {
			b.Dereferenceable = b.Size
		}
		address, stride := in.addBuffer(b, p.Align), uint64(LaneBytes)
		if size := uint64(in.Buffers[len(in.Buffers)-1].Size); t.Space == module.LDS {
			stride = size / term.Lanes &^ 15
		}
		if in.f.IsKernel() || p.InReg || given || t.Space == module.Private || len(t.Parts) > 1 {
			stride = 0
		}
		for lane := range term.Lanes {
			in.Args[i][k][lane] = (address + stride*uint64(lane)) & (^uint64(0) >> (64 - part.Bits))
		}
		if len(t.Parts) > 1 { // a descriptor for the buffer
			const rawFormat = 0x3102_7000
			in.Args[i][k+1].Fill(uint64(b.Size) | rawFormat<<32)
		}
	}
}

const heapBytes = 1 << 30

// addBuffer returns the buffer's address. One in global memory straddles a multiple of 2^32.
func (in *input) addBuffer(b abi.Buffer, align int) uint64 {
	n := uint64(len(in.Buffers))
	switch b.Address = (0x2000+0x35*n)<<32 - uint64(max(align, 256)); b.Space {
	case module.LDS:
		b.Address, b.Size, in.lds = uint64(in.lds), in.ldsShare, in.lds+in.ldsShare
	case module.Private:
		b.Address, b.Size = (1+2*in.privates%30)*LaneBytes, LaneBytes
		in.privates++
	}
	// A compiler cannot know what the LDS behind a parameter holds. Each group has its own, so only a lone one gets values.
	if b.Image == nil && (!b.Space.IsLocal() || !in.f.IsKernel() || in.Groups == [3]int{1, 1, 1} && !in.hasDynamicLDS) {
		b.Image = in.image()
	}
	in.Buffers = append(in.Buffers, b)
	return b.Address
}
