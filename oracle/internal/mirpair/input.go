package mirpair

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/memory"
	"github.com/difftest/difftest/oracle/internal/wave"
)

// input is the state that both sides start from.
type input struct {
	launch *abi.Launch
	open   wave.Open
}

var styles = [...]aim.Style{aim.Aimed, aim.Sizes, aim.Noise, aim.Small, aim.Aimed, aim.Constants, aim.Sizes}

func (j *judge) input(n int) *input {
	style := styles[n%len(styles)]
	in := &input{launch: j.launches.Input(n, style)}
	v := j.launches.Values()
	image := func() *memory.Image {
		return &memory.Image{Seed: v.Uint64(), Draw: func(t *module.Type) uint64 { return v.Draw(t, style) }}
	}
	in.open = wave.Open{
		Launched: j.launched, Global: image(), LDS: image(), Scratch: image(), Scalar: j.types[v.IntN(len(j.types))],
		Registers: map[int]*[term.Lanes]uint32{},
	}
	if !j.launched && in.launch.Func.IsKernel() && v.IntN(3) == 0 {
		in.launch.GroupSize[0] = 1 + v.IntN(in.launch.Wave)
	} else if !j.launched {
		in.launch.GroupSize[0] = in.launch.Wave
	}
	for _, reg := range j.before.routine.LiveIns {
		j.drawRegister(in, reg, style)
	}
	return in
}

// drawRegister fills a live-in with values of one of the types that the code computes in.
func (j *judge) drawRegister(in *input, reg prog.Reg, style aim.Style) {
	v, r := j.launches.Values(), j.before.routine
	t := in.open.Scalar
	if v.IntN(4) == 0 {
		t = j.types[v.IntN(len(j.types))]
	}
	for _, own := range append([]prog.Reg{r.StackPointer, j.after.routine.StackPointer}, r.Resources...) {
		if own.Overlaps(reg) && r.FrameBytes+j.after.routine.FrameBytes > 0 {
			return
		}
	}
	lanes := 1
	if reg.IsVector() {
		lanes = in.launch.Wave
	}
	var wide [term.Lanes]uint64
	for i := range int(reg.Count) {
		column := new([term.Lanes]uint32)
		for lane := range lanes {
			switch {
			case t.Bits == 16:
				wide[lane] = v.Draw(t, style) | v.Draw(t, style)<<16
			case t.Bits == 64 && i%2 == 1:
				wide[lane] >>= 32
			default:
				wide[lane] = v.Draw(t, style)
			}
			column[lane] = uint32(wide[lane])
		}
		if reg == prog.SCC() {
			column[0] = uint32(v.IntN(2))
		}
		in.open.Registers[int(reg.First)+i] = column
	}
}

// freeze keeps memory as the first run has found it.
func (in *input) freeze() {
	for _, image := range [...]*memory.Image{in.open.Global, in.open.LDS, in.open.Scratch} {
		image.Freeze()
	}
	for _, b := range in.launch.Buffers {
		if b.Image != nil {
			b.Image.Freeze()
		}
	}
}
