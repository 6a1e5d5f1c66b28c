package llvm

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// IR cases are packed one after the other in one block. Each has parameters of its own, so they share no value, and a
// call to an opaque function stands between them.
const separator = "next.case"

var (
	opSink = prog.MustOp("sink")
	opRet  = prog.MustOp("ret")
)

func packableIR(f *prog.Func) bool {
	return f.Return.Type.IsVoid() && len(f.Insts) > 0 && f.Insts[len(f.Insts)-1].Op == opRet
}

// joinIR returns one function with the code of all the group's cases.
func joinIR(cases []*prog.Func, g group, arena *prog.Arena) *prog.Func {
	joined := arena.NewFunc()
	joined.Setting = cases[g[0]].Setting
	for _, i := range g {
		joined.Values = append(joined.Values, cases[i].Values[:cases[i].Params]...)
	}
	joined.Params = len(joined.Values)
	firstParam := 0
	for _, i := range g {
		f := cases[i]
		firstValue, firstElem := len(joined.Values)-f.Params, len(joined.Elems)
		move := func(o *prog.Operand) {
			switch {
			case o.Kind == prog.Aggregate:
				o.ID += int32(firstElem)
			case o.Kind != prog.Virtual:
			case int(o.ID) < f.Params:
				o.ID += int32(firstParam)
			default:
				o.ID += int32(firstValue)
			}
		}
		joined.Values, joined.Elems = append(joined.Values, f.Values[f.Params:]...), append(joined.Elems, f.Elems...)
		for _, in := range f.Insts[:len(f.Insts)-1] {
			in.Args = arena.Operands(in.Args...)
			for k := range in.Args {
				move(&in.Args[k])
			}
			move(&in.Defs[0])
			joined.Insts = append(joined.Insts, in)
		}
		joined.Insts = append(joined.Insts, prog.Inst{Op: opSink, Text: separator})
		firstParam += f.Params
	}
	joined.Insts[len(joined.Insts)-1] = prog.Inst{Op: opRet}
	for i := range joined.Values {
		joined.Values[i].Name = ""
	}
	return joined
}

// irSplitter takes a rewritten function of joinIR apart, and reuses its memory.
type irSplitter struct {
	owners []int32 // by instruction: the place of its case in the group, or nobody
	users  []int32 // the same by value
	newIDs []int32
}

const nobody = -1

// split returns a function for each case of the group, or nil if the pass has mixed them up. A pass may move an
// instruction past a separator, so it belongs to the case that observes its result.
func (s *irSplitter) split(joined *prog.Func, cases []*prog.Func, g group, arena *prog.Arena) []*prog.Func {
	if !s.assign(joined, len(g)) {
		return nil
	}
	parts := make([]*prog.Func, len(g))
	s.newIDs = filled(s.newIDs, len(joined.Values), nobody)
	param := 0
	for place, i := range g {
		part := arena.NewFunc()
		part.Params = cases[i].Params
		if param+part.Params > joined.Params {
			return nil
		}
		for id := range part.Params {
			if user := s.users[param]; user != nobody && int(user) != place {
				return nil
			}
			value := joined.Values[param]
			value.Name = cases[i].Values[id].Name
			s.newIDs[param], part.Values = int32(id), append(part.Values, value)
			param++
		}
		parts[place] = part
	}
	for i, in := range joined.Insts {
		if s.owners[i] != nobody {
			s.move(in, joined, parts[s.owners[i]])
		}
	}
	for _, part := range parts {
		part.Insts = append(part.Insts, prog.Inst{Op: opRet})
	}
	return parts
}

// assign finds the owner of each instruction, and reports whether all of the cases are there and share nothing.
func (s *irSplitter) assign(joined *prog.Func, cases int) bool {
	s.owners, s.users = filled(s.owners, len(joined.Insts), nobody), filled(s.users, len(joined.Values), nobody)
	place := int32(cases - 1)
	for i := len(joined.Insts) - 1; i >= 0 && place >= 0; i-- {
		in := &joined.Insts[i]
		switch {
		case in.Op == opRet:
		case in.Op == opSink && in.Text == separator:
			place--
		case in.Info().Is(prog.Observes):
			s.owners[i] = place
		case in.Defs[0].Kind == prog.Virtual:
			s.owners[i] = s.users[in.Defs[0].ID]
		}
		for k := 0; k < len(in.Args) && s.owners[i] != nobody; k++ {
			if o := &in.Args[k]; o.Kind == prog.Virtual {
				if user := s.users[o.ID]; user != nobody && user != s.owners[i] {
					return false
				}
				s.users[o.ID] = s.owners[i]
			}
		}
	}
	return place == 0
}

// move appends an instruction of joined to a part, which takes over its operands.
func (s *irSplitter) move(in prog.Inst, joined, part *prog.Func) {
	for k := range in.Args {
		switch o := &in.Args[k]; o.Kind {
		case prog.Virtual:
			o.ID = s.newIDs[o.ID]
		case prog.Aggregate:
			o.ID = part.NewAggregate(o.Type, joined.Elements(*o)...).ID
		}
	}
	if def := &in.Defs[0]; def.Kind == prog.Virtual {
		value := joined.Values[def.ID]
		value.Name = ""
		s.newIDs[def.ID] = part.NewValue(value).ID
		def.ID = s.newIDs[def.ID]
	}
	in.Line = 0
	part.Insts = append(part.Insts, in)
}

func filled(s []int32, n int, value int32) []int32 {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = value
	}
	return s
}
