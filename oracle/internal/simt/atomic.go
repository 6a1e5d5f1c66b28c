package simt

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
)

func (w *wave) atomic(s *step) {
	locate, expected := w.through(s, 0, s.Align), []Lanes(nil)
	if s.Update == prog.CompareExchange {
		expected = w.arg(s, 1)
	}
	last := len(s.Args) - 1
	old := w.update(s.Update, s.Args[last].Type, locate, w.arg(s, last), expected)
	if expected != nil && w.mask != 0 {
		t, out := scalarOf(s.Args[1].Type), w.out(s)
		equal := w.operationOn(opICmp, 0, boolean, t, t)
		equal.key.Pred = prog.EQ
		w.apply(&equal, out[1:], &old[0], &expected[0])
		out[0].assign(&old[0], everyLane)
		old = out
	}
	w.define(s, old)
}

var opICmp = prog.MustOp("icmp")

// update changes memory for each lane in turn, and returns the old values.
func (w *wave) update(update prog.Update, t *module.Type, locate locator, operands, expected []Lanes) []Lanes {
	old, next := w.temps(len(t.Parts)), w.temps(1)
	if t.Scalar().Bits > 64 || t.Scalar().Bits%8 != 0 {
		w.drop(w.mask, Unmodelled, "an atomic of this width is not modelled")
		return old
	}
	scalar := scalarOf(t.Scalar())
	if !update.IsFloat() {
		scalar = meaning.Scalar{Bits: scalar.Bits}
	}
	op := w.operationOn(update.Op(), 0, scalar, scalar, scalar)
	// The memory system has denormal rules of its own.
	if op.mayFlush = true; expected != nil {
		op.key.Types[2] = scalar
	}
	running, touch := w.mask, memory.Touch{Atomic: true, Update: update}
	for _, batch := range w.batches(locate, t.Stored) {
		for i, part := range t.Parts {
			w.mask = 0
			for _, p := range batch {
				w.mask |= 1 << p.lane & w.live
				old[i].setWord(p.lane, w.peek(p, part))
			}
			if expected != nil {
				w.apply(&op, next, &old[i], &expected[i], &operands[i])
			} else {
				w.apply(&op, next, &old[i], &operands[i])
			}
			for _, p := range batch {
				word := next[0].Word(p.lane)
				if update == prog.Exchange {
					word = operands[i].Word(p.lane)
				}
				w.write(p, part.At/8, part, word, touch)
			}
		}
	}
	w.mask, w.steps = running&w.live, w.steps+becomesLoop
	w.FloatContended = w.FloatContended || w.Contended && update.IsFloat()
	for i := 0; i < len(old) && w.LooseAtomics; i++ {
		old[i].forget(w.mask, t.Parts[i].Bits)
		w.Licences |= meaning.AtomicOrder
	}
	return old
}

// peek reads what an atomic is about to replace.
func (w *wave) peek(p place, part module.Part) memory.Word {
	if p.region == nil {
		return memory.Word{}
	}
	return p.region.Load(p.offset+part.At/8, part.Bits/8, memory.Hint{Scalar: part.Scalar, Bits: part.Bits, By: memory.Actor{Wave: w.id, Lane: int8(p.lane)}})
}

// batches sorts the lanes so that those of one batch have different addresses, and each address keeps its order.
func (w *wave) batches(locate locator, size int) (batches [][]place) {
	type address struct {
		region *memory.Region
		offset int
	}
	turns := map[address]int{}
	for _, lane := range w.inOrder() {
		p := locate(lane, size, true)
		turn := turns[address{p.region, p.offset}]
		if turns[address{p.region, p.offset}]++; turn == len(batches) {
			batches = append(batches, nil)
		}
		batches[turn] = append(batches[turn], p)
	}
	return batches
}
