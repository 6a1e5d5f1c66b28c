// Package aim chooses the inputs on which two programs are compared: edge
// values, the programs' own constants and their neighbours, and random bits.
// The choice depends on the programs alone, so a verdict can be repeated.
package aim

import (
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// Sample is 64 values of every input of a world. The zero value is ready for Aim.
type Sample struct {
	// Columns follows the world's Inputs.
	Columns []term.Column
	Lane    term.Column
	// Wave says whether the slots are the lanes of one wave, or 64 separate cases.
	Wave bool

	used      int
	world     *meaning.World
	constants []uint64
	pool      []uint64
	random    uint64
	extra     bool // the round is one beyond Rounds
}

// maxConstants bounds the values that are derived from the programs.
const maxConstants = 96

// Aim readies the sample for programs that were built in the world.
func (s *Sample) Aim(world *meaning.World, programs ...*prog.Func) {
	s.world, s.constants = world, s.constants[:0]
	for _, f := range programs {
		for i := range f.Insts {
			for _, o := range f.Insts[i].Args {
				s.addConstant(o)
			}
		}
		for _, o := range f.Elems {
			s.addConstant(o)
		}
	}
}

func (s *Sample) addConstant(o prog.Operand) {
	k := o.Imm
	if o.Kind != prog.Imm || k+2 <= 4 || len(s.constants) >= maxConstants || slices.Contains(s.constants, k) {
		return
	}
	s.constants = append(s.constants, k, k+1, k-1, -k)
	switch {
	case o.Type.Elem.IsFloat():
		s.constants[len(s.constants)-1] = k ^ 1<<(o.Type.Elem.Bits()-1)
	case k < 64:
		s.constants = append(s.constants, 1<<k)
	default:
		s.constants = append(s.constants, ^k, k>>(16+16*min(k>>32, 1)))
	}
}

// Rounds says how many samples a comparison needs. A wave tries only one value
// of each scalar, so it needs more.
func (s *Sample) Rounds(wave bool) int {
	switch {
	case len(s.world.Inputs) == 0:
		return 1
	case !wave:
		return 4
	case slices.ContainsFunc(s.world.Inputs, func(in meaning.Input) bool { return in.Var.Uniform() && in.Kind != meaning.Exec }):
		return 32
	}
	return 8
}

// Clear makes every input 0, with all lanes active.
func (s *Sample) Clear(wave bool) {
	s.resize(wave)
	for i, in := range s.world.Inputs {
		s.Columns[i] = term.Column{}
		if in.Kind == meaning.Exec {
			s.Columns[i].Fill(in.Allowed)
		}
	}
}

func (s *Sample) resize(wave bool) {
	s.Wave, s.used = wave, term.Lanes
	s.Columns = slices.Grow(s.Columns[:0], len(s.world.Inputs))[:len(s.world.Inputs)]
	for slot := range s.Lane {
		s.Lane[slot] = uint64(slot)
		if !wave {
			s.Lane[slot] &= uint64(s.world.Target.Wave - 1)
		}
	}
}

// Fill draws the values of the given round.
func (s *Sample) Fill(round int, wave bool) {
	s.resize(wave)
	s.random, s.extra = uint64(round+1)*0x9e3779b97f4a7c15, round >= s.Rounds(wave)
	if s.extra {
		// Neighbouring seeds give one stream, shifted by a value. Over a few rounds that costs under 1% of the
		// miscompiles, and the ids of findings rest on those rounds; over many it would leave nothing new to try.
		s.random = s.next()
	}
	for i := range s.world.Inputs {
		in, column := &s.world.Inputs[i], &s.Columns[i]
		switch {
		case in.Kind == meaning.Exec:
			s.fillExec(column, round, in.Allowed)
			continue
		case in.Kind == meaning.Poisoned:
			continue
		case wave && in.Var.Uniform():
			s.gatherEdges(in)
			column.Fill(s.draw(in, s.next()))
		case s.extra && round%2 == 1:
			s.fillCorners(in, column)
		default:
			s.gatherEdges(in)
			s.fillSlots(i, round)
		}
		for slot := range column {
			column[slot] &= in.Allowed
		}
	}
	s.fillPoison(round)
}

// fillPoison makes one parameter poison in each slot, since more would mostly spoil the original's result as well.
func (s *Sample) fillPoison(round int) {
	s.pool = s.pool[:0]
	for i := range s.world.Inputs {
		if s.world.Inputs[i].Kind == meaning.Poisoned {
			s.pool, s.Columns[i] = append(s.pool, uint64(i)), term.Column{}
		}
	}
	for slot := 0; slot < term.Lanes && len(s.pool) > 0; slot++ {
		pick := uint64(round)
		if !s.Wave {
			pick = s.next()
		}
		s.Columns[s.pool[pick%uint64(len(s.pool))]][slot] = 1
	}
}

// Load gives the evaluator the sample's values.
func (s *Sample) Load(e *term.Evaluator) {
	for i := range s.Columns {
		if v := s.world.Inputs[i].Var; e.Has(v) {
			*e.Set(v) = s.Columns[i]
		}
	}
	*e.Set(s.world.Graph.Lane()) = s.Lane
}

// Gather is Load with the slots rearranged: each gets the values of slot from[slot].
func (s *Sample) Gather(e *term.Evaluator, from *[term.Lanes]uint8) {
	gather := func(v term.Term, source *term.Column) {
		if e.Has(v) {
			column := e.Set(v)
			for slot := range column {
				column[slot] = source[from[slot]]
			}
		}
	}
	for i := range s.Columns {
		gather(s.world.Inputs[i].Var, &s.Columns[i])
	}
	gather(s.world.Graph.Lane(), &s.Lane)
}

// Collect adds the given slots of another sample to the Used ones, as far as
// there is room. It returns the slots that are left over.
func (s *Sample) Collect(from *Sample, slots uint64) uint64 {
	for ; slots != 0 && s.used < term.Lanes; slots &= slots - 1 {
		slot := bits.TrailingZeros64(slots)
		for i := range from.Columns {
			s.Columns[i][s.used] = from.Columns[i][slot]
		}
		s.Lane[s.used] = from.Lane[slot]
		s.used++
	}
	return slots
}

// Used returns the slots that count: all, unless the sample was collected or broadcast.
func (s *Sample) Used() uint64 { return ^(^uint64(0) << s.used) }

// Empty readies the sample for collecting slots that are separate cases.
func (s *Sample) Empty() {
	s.Clear(false)
	s.used = 0
}

// Broadcast makes every slot a copy of one.
func (s *Sample) Broadcast(slot int) {
	for i := range s.Columns {
		s.Columns[i].Fill(s.Columns[i][slot])
	}
	s.Lane.Fill(s.Lane[slot])
	s.used = 1
}

// next is SplitMix64. math/rand's sources cost an interface call for each value.
func (s *Sample) next() uint64 {
	s.random += 0x9e3779b97f4a7c15
	x := (s.random ^ s.random>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (s *Sample) fillExec(column *term.Column, round int, all uint64) {
	if s.Wave {
		a, b := s.next(), s.next()
		patterns := [...]uint64{all, a, 1, a & b, all ^ all>>1, a | b, all << 1, 6}
		column.Fill(max(patterns[round%len(patterns)]&all, 1))
		return
	}
	for slot := range column {
		// An inactive lane shows little, so most slots have theirs active.
		own, x := uint64(1)<<s.Lane[slot], s.next()
		column[slot] = max([...]uint64{all, x | own, own, all, x | own, x &^ own, x | own, all &^ own}[x>>61]&all, 1)
	}
}

// gatherEdges collects the interesting values of an input. An integer or a
// register may hold any float that the programs read.
func (s *Sample) gatherEdges(in *meaning.Input) {
	width := in.Var.Width()
	s.pool = append(s.pool[:0], s.constants...)
	if in.Float {
		s.pool = append(s.pool, floats[width/32]...)
		return
	}
	s.pool = append(s.pool, integers[width]...)
	used := s.world.FloatWidths
	if used&width != 0 && width >= 16 && bits.OnesCount(uint(width)) == 1 {
		s.pool = append(s.pool, floats[width/32]...)
	}
	if in.Kind == meaning.Parameter || width < 32 {
		return
	}
	// A register also holds two narrower floats, or the top of a wider one.
	for i, x := range floats[0] {
		if used&16 != 0 {
			s.pool = append(s.pool, x|floats[0][(5*i+3)%len(floats[0])]<<16)
		}
		if used&32 != 0 && width == 64 {
			s.pool = append(s.pool, floats[1][i]|floats[1][(5*i+3)%len(floats[1])]<<32)
		}
		if used&64 != 0 && width == 32 {
			s.pool = append(s.pool, floats[2][i]>>32)
		}
	}
}

// fillCorners draws from so few values that all their pairs come up, which among all edges they do not.
func (s *Sample) fillCorners(in *meaning.Input, column *term.Column) {
	width := in.Var.Width()
	if s.pool = s.pool[:0]; !in.Float {
		s.pool = append(s.pool, integers[width][:integerCorners]...)
	}
	for i, edges := range floats {
		if format := 16 << i; format == width && in.Float || format <= width && !in.Float && s.world.FloatWidths&format != 0 {
			s.pool = append(s.pool, edges[:floatCorners]...)
		}
	}
	for slot := range column {
		column[slot] = s.pool[s.next()%uint64(len(s.pool))]
	}
}

// fillSlots spends three slots in four on a sweep of the edges, each input in
// an order of its own, until all are tried. The other slots draw at random.
func (s *Sample) fillSlots(index, round int) {
	const sweepSlots = 48
	primes := [...]int{1, 251, 257, 263, 269, 271, 277, 281}
	in, column, size := &s.world.Inputs[index], &s.Columns[index], len(s.pool)
	stride := primes[index%len(primes)] % size
	at := (round*sweepSlots*stride + 7*index) % size
	swept := min(max(size-round*sweepSlots, 0), sweepSlots)
	for slot := range swept {
		column[slot] = s.pool[at]
		if at += stride; at >= size {
			at -= size
		}
	}
	for slot := swept; slot < term.Lanes; slot++ {
		x := s.next()
		if index > 0 && x&7 == 0 { // Folds turn on inputs that are equal, or nearly.
			column[slot] = s.Columns[int(x>>8&0xffff)%index][slot] ^ [...]uint64{0, 0, 1, in.Allowed ^ in.Allowed>>1}[x>>3&3]
		} else {
			column[slot] = s.draw(in, x>>3)
		}
	}
}

func (s *Sample) draw(in *meaning.Input, dice uint64) uint64 {
	width := in.Var.Width()
	switch dice & 7 {
	case 0, 1, 2:
		return s.pool[(dice>>8&0xffff)*uint64(len(s.pool))>>16]
	case 3:
		return dice>>8&127 - 48
	case 4, 5:
		if s.world.FloatWidths != 0 && (width == 16 || width == 32 || width == 64) {
			fraction, bias := fractionAndBias(width)
			exponent := bias - dice>>8&3 // between 1/8 and 2, where sums round and clamp does not flatten
			if s.extra && dice&7 == 5 && width > 16 {
				exponent = bias - 28 + dice>>8&63 // the ranges of half and of the integers, where conversions do not saturate
			}
			return exponent<<fraction | s.next()&(1<<fraction-1|1<<(width-1))
		}
	}
	return s.next()
}
