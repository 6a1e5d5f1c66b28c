package simt

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// resolve returns the space that a pointer leads into, and its address there.
func (w *wave) resolve(space module.Space, pointer uint64) (*memory.Space, uint64) {
	switch high := pointer >> 32; {
	case space == module.LDS || space == module.Flat && high == memory.SharedAperture:
		return &w.lds, uint64(uint32(pointer))
	case space == module.Private || space == module.Flat && high == memory.PrivateAperture:
		return &w.private, uint64(uint32(pointer))
	}
	return &w.global, pointer
}

// offsetPart returns which part of a pointer an index moves, or -1 if its space is not modelled.
func offsetPart(t *module.Type) int {
	switch t.Space {
	case module.Flat, module.GlobalMem, module.LDS, module.Constant, module.Private:
		return 0
	case module.FatPointer: // Its parts are 128 bits of descriptor, then the offset.
		return 2
	}
	return -1
}

func (w *wave) elementPointer(s *step) {
	out, t := w.out(s), s.Result.Type.Scalar()
	moved, size := offsetPart(t), len(t.Parts)
	if moved < 0 {
		w.drop(w.mask, Unmodelled, "this address space is not modelled")
	}
	for i := 0; i < len(out) && w.mask != 0; i++ {
		base := w.arg(s, 0)
		if out[i].assign(&base[i%len(base)], everyLane); i%size == moved {
			w.advance(s, &out[i], i/size, t)
		}
	}
	w.define(s, out)
}

// advance adds the offsets of getelementptr to one element of its result.
func (w *wave) advance(s *step, pointer *Lanes, element int, t *module.Type) {
	width := t.Parts[offsetPart(t)].Bits
	var within *module.Type
	for arg := 1; arg < len(s.Args); arg++ {
		indexType := s.Args[arg].Type
		index := &w.arg(s, arg)[min(element, indexType.Lanes()-1)*len(indexType.Scalar().Parts)]
		scale, fixed := s.Of.Size, 0
		switch {
		case within == nil:
			within = s.Of
		case within.Kind == module.Struct:
			within, _, fixed = within.Member(int(index.Bits[0]))
			scale = 0
		default:
			within = within.Elem
			scale = within.Size
		}
		indexWidth := min(indexType.Scalar().Bits, width)
		for lane := range term.EachLane(w.mask) {
			n := signed(index.Bits[lane], indexWidth)
			offset := n*int64(scale) + int64(fixed)
			overflows := scale > 1 && (offset/int64(scale) != n || signed(uint64(offset), width) != offset) ||
				n != signed(index.Bits[lane], min(indexType.Scalar().Bits, 64))
			pointer.poison |= bitIf(w.leaves(s, t, pointer.Bits[lane], offset, overflows), lane)
			pointer.Bits[lane] = (pointer.Bits[lane] + uint64(offset)) & ones(width)
		}
		pointer.forget((pointer.vague|index.vague)&w.mask, width)
		pointer.poison, pointer.undef = pointer.poison|index.poison, pointer.undef|index.undef
	}
}

// leaves reports whether a step of getelementptr breaks its flags.
func (w *wave) leaves(s *step, t *module.Type, pointer uint64, offset int64, overflows bool) bool {
	switch {
	case !s.InBounds && s.Flags&(prog.NUW|prog.NSW) == 0:
		return false
	case overflows || s.Flags&prog.NUW != 0 && offset < 0:
		return true
	case offset == 0 || t.Space == module.FatPointer:
		return false
	}
	// Where an object lies is not known, so a pointer that must not wrap has to stay with it too.
	space, address := w.resolve(t.Space, pointer)
	region := space.Find(address, 0)
	return region == nil || !region.Holds(address+uint64(offset), 0)
}

// pointerAsNumber runs the instructions that look at the bits of an address, or make one of bits.
func (w *wave) pointerAsNumber(s *step) {
	from, to, out, in := s.Args[0].Type.Scalar(), s.Result.Type.Scalar(), w.out(s), w.arg(s, 0)
	if len(from.Parts) > 1 || len(to.Parts) > 1 {
		if from.Bits != to.Bits || len(s.Args) > 1 {
			w.drop(w.mask, Unmodelled, "this conversion of a pointer is not modelled")
			return
		}
		w.define(s, in)
		return
	}
	for i := range out {
		for lane := range term.EachLane(w.mask) {
			word := in[i].Word(lane)
			if from.Kind == module.Pointer && isOwn(word.Bits, from.Space) {
				word.Unknown = everyLane
			}
			if len(s.Args) > 1 {
				mask := w.arg(s, 1)[i].Word(lane)
				word.Bits, word.Unknown, word.Poison = word.Bits&mask.Bits, word.Unknown|mask.Unknown, word.Poison || mask.Poison
			}
			word.Bits, word.Unknown = word.Bits&ones(to.Bits), word.Unknown&ones(min(from.Bits, to.Bits))
			out[i].setWord(lane, word)
		}
	}
	w.define(s, out)
}

// blurOrder leaves open a comparison of pointers that depends on where a machine puts things.
func (w *wave) blurOrder(result, a, b *Lanes, s *step) {
	space := s.Args[0].Type.Scalar().Space
	for lane := range term.EachLane(w.mask) {
		x, y := a.Bits[lane], b.Bits[lane]
		apart := max(x, y)-min(x, y) >= gapBetweenLocals
		// An LDS or private object may well lie at address 0.
		mayMeet := s.Pred > prog.NE || space.IsLocal() && min(x, y) < ownLocals
		result.blur(lane, bitIf(apart && mayMeet && (isOwn(x, space) || isOwn(y, space)), 0))
	}
}

func apertureOf(space module.Space) uint64 {
	if space == module.LDS {
		return memory.SharedAperture
	}
	return memory.PrivateAperture
}

func (w *wave) changeSpace(s *step) {
	const localNull = 1<<32 - 1
	from, to, in, out := s.Args[0].Type.Scalar(), s.Result.Type.Scalar(), w.arg(s, 0), w.out(s)
	switch {
	case from.Space == module.Resource && to.Space == module.FatPointer && len(in) == 2:
		out[0].assign(&in[0], everyLane)
		out[1].assign(&in[1], everyLane)
		out[2].fill(0)
	case from.Bits == 64 && to.Bits == 64:
		out = in
	case from.Space.IsLocal() && to.Space == module.Flat, from.Space == module.Flat && to.Space.IsLocal():
		for i := range out {
			for lane := range term.EachLane(w.mask) {
				word := in[i].Word(lane)
				switch {
				case to.Space.IsLocal() && word.Bits == 0:
					word.Bits = localNull
				case to.Space.IsLocal():
					word.Bits, word.Poison = word.Bits&localNull, word.Poison || word.Bits>>32 != apertureOf(to.Space)
				case word.Bits == localNull:
					word.Bits = 0
				default:
					word.Bits |= apertureOf(from.Space) << 32
				}
				out[i].setWord(lane, word)
			}
			out[i].forget(out[i].vague&w.mask, to.Bits)
		}
	default:
		w.drop(w.mask, Unmodelled, "a cast between these address spaces is not modelled")
	}
	w.define(s, out)
}

func (w *wave) isInAperture(s *step) {
	pointer, out, space := &w.arg(s, 0)[0], w.out(s), module.LDS
	if s.Info().Meaning == "is.private" {
		space = module.Private
	}
	for lane, address := range &pointer.Bits {
		out[0].Bits[lane] = bitIf(address>>32 == apertureOf(space), 0)
	}
	out[0].forget(pointer.vague&w.mask, 1)
	out[0].poison = pointer.poison
	w.define(s, out)
}
