package fold

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
)

var (
	opCopy        = prog.MustOp("COPY")
	opRegSequence = prog.MustOp("REG_SEQUENCE")
	opInsert      = prog.MustOp("INSERT_SUBREG")
	opSMov32      = prog.MustOp("S_MOV_B32")
	opSMov64      = prog.MustOp("S_MOV_B64")
	opSMov64Any   = prog.MustOp("S_MOV_B64_IMM_PSEUDO")
	opSMovK       = prog.MustOp("S_MOVK_I32")
	opVMov32      = prog.MustOp("V_MOV_B32")
	opVMov64      = prog.MustOp("V_MOV_B64_PSEUDO")
)

// readSources finds which sources of a MIR instruction are constant.
func (s *site) readSources() {
	if s.f.Lang != prog.MIR {
		return
	}
	s.constantRegs = s.constantRegs[:0]
	for i := range min(len(s.info.Sources), maxSources) {
		s.sources[i] = s.contents.source(s.in, i)
		if s.sources[i].known && s.in.Args[i].IsReg() {
			s.constantRegs = append(s.constantRegs, i)
		}
	}
}

// slot returns the row's description of the source under an eachConstant rule.
func (s *site) slot() prog.Slot { return s.info.Sources[s.arg] }

// edit returns a copy of the instruction to change and commit.
func (s *site) edit() *prog.Inst {
	s.trialArgs = append(s.trialArgs[:0], s.in.Args...)
	s.trial = *s.in
	s.trial.Args = s.trialArgs
	return &s.trial
}

// commit replaces the instruction with its edited copy, if that is legal.
func (s *site) commit() bool {
	if verify.CheckInst(s.f, &s.trial) != "" || verify.Unencodable(s.f, &s.trial) != "" {
		return false
	}
	s.usage.count(s.in, -1)
	own := s.in.Args[:0]
	own = append(own, s.trial.Args...)
	*s.in = s.trial
	s.in.Args, s.info = own, s.in.Info()
	s.usage.count(s.in, +1)
	return true
}

// become turns the instruction into a move or a copy of source.
func (s *site) become(op prog.Op, source prog.Operand) bool {
	in := s.edit()
	*in = prog.Inst{Op: op, Line: in.Line, Defs: in.Defs, Args: append(in.Args[:0], source), Extra: in.Extra}
	if op == opVMov32 {
		in.Enc = prog.E32
	}
	return s.commit()
}

// becomeConstant turns the instruction into a move of value, cut to the result's size.
func (s *site) becomeConstant(value uint64) bool {
	op, ok := s.moveOp()
	if !ok {
		return false
	}
	k, ok := immediateFor(s.f, op.Info(), 0, value)
	if !ok && op == opSMov64 {
		op, k, ok = opSMov64Any, prog.Immediate(int64(value)), true
	}
	return ok && s.become(op, k)
}

// becomeSource turns the instruction into a copy of its source i.
func (s *site) becomeSource(i int) bool {
	switch o := s.in.Args[i]; o.Kind {
	case prog.Imm:
		return s.sources[i].known && s.becomeConstant(s.sources[i].bits)
	case prog.Frame:
		op, ok := s.moveOp()
		return ok && s.become(op, o)
	default:
		return s.become(opCopy, o)
	}
}

// moveOp returns the move that can write the instruction's result.
func (s *site) moveOp() (prog.Op, bool) {
	result := s.in.Defs[0]
	moves := [...]prog.Op{opSMov32, opSMov64}
	if s.f.IsVector(result) {
		moves = [...]prog.Op{opVMov32, opVMov64}
	}
	dwords := s.f.Dwords(result)
	if dwords > len(moves) || result.Reg == prog.SCC() {
		return 0, false
	}
	return moves[dwords-1], true
}

// sccIsDead holds unless the instruction writes an SCC that a later one reads.
func sccIsDead(s *site) bool { return !s.info.Is(prog.WritesSCC) || !s.usage.sccRead[s.at] }

// unmodified holds if no modifier or selection stands between the opcode and its operands.
func unmodified(s *site) bool {
	for i := range s.in.Args {
		if s.in.Args[i].Mods != 0 {
			return false
		}
	}
	return s.in.Enc != prog.SDWA && s.in.DstSel == prog.Dword && s.in.Omod == prog.NoOmod && !s.in.Has(prog.Clamp)
}
