package prog

import "slices"

// DPP makes an e32, e64 or packed instruction read one source from another lane. The zero value is no DPP.
type DPP struct {
	On bool
	// ZeroIfNone is bound_ctrl: a lane without an active source reads 0. It otherwise keeps its old value.
	ZeroIfNone bool
	// RowMask and BankMask have a bit for each row of 16 lanes, and each bank of 4 in a row, that is written.
	RowMask, BankMask uint8
	Control           uint16
}

// HasDPP reports whether that encoding of the opcode has a DPP form on the processor.
func (info *Info) HasDPP(enc Enc, release int, cpu CPU) bool {
	switch {
	case !info.HasEnc(enc, release, cpu) || !info.MayHaveDPP(enc) || info.hasGap(anyDPP, release, cpu):
		return false
	case info.isWide():
		return enc == 0 || cpu.Has(UnifiedAGPRs)
	}
	return cpu.Has(True16) || enc == E32 && !info.IsCompare()
}

// MayHaveDPP reports whether that encoding of the opcode has a DPP form anywhere.
func (info *Info) MayHaveDPP(enc Enc) bool {
	switch {
	case info.Is(NoDPP|CrossLane|WritesExec) || enc == SDWA:
		return false
	case info.Unit == Packed:
		return !info.Sources[0].Packed
	case info.Unit != VALU || info.Sources[0].Role != Any:
		return false
	case info.isWide():
		return enc == E32 && !info.IsCompare() && info.fields&BecameVOP2 == 0 || enc == 0 && info.Meaning == MeansMove
	}
	return enc != 0
}

func (info *Info) isWide() bool {
	wide := func(s Slot) bool { return s.Bits == 64 }
	return slices.ContainsFunc(info.Sources, wide) || slices.ContainsFunc(info.Results, wide)
}

// DPPTakesOld reports whether the DPP form has an operand for what the lanes keep that it does not write.
func (info *Info) DPPTakesOld(enc Enc) bool {
	return !info.IsCompare() && (enc != E32 || info.Sources[len(info.Sources)-1].Role != Tied)
}

// DPPSource returns the source that DPP moves. The manuals say that it is the first. Measurements show that the hardware
// exchanges the sources of a reversed integer subtraction before that, and up to gfx10 those of a reversed shift too.
func (info *Info) DPPSource(cpu CPU) int {
	if info.Is(Reversed) && (info.Meaning == "sub" || !cpu.Has(True16)) {
		return 1
	}
	return 0
}

// HasOld reports whether Args has one more entry than the row has sources: the old value of the destination.
func (in *Inst) HasOld() bool {
	return in.DstUnused == Preserve || in.DPP.On && in.Info().DPPTakesOld(in.Enc)
}

// IsPlainMove reports whether the instruction is a move that neither selects bits nor changes lanes.
func (in *Inst) IsPlainMove() bool {
	return in.Info().Meaning == MeansMove && in.Enc != SDWA && !in.DPP.On
}

// DPPControlExists reports whether the processor has that pattern of lanes for the instruction.
func (in *Inst) DPPControlExists(cpu CPU) bool {
	const rowShare = 0x15
	control := in.DPP.Control
	kind, amount := control>>4, control&15
	switch {
	case in.Info().isWide() && in.Enc != 0:
		return kind == rowShare
	case control < 0x100, control == 0x140, control == 0x141: // quad_perm and the mirrors
		return true
	case kind <= 0x12: // row_shl, row_shr and row_ror
		return amount != 0
	case kind == 0x13 && amount%4 == 0, control == 0x142, control == 0x143: // by the whole wave, and row_bcast
		return !cpu.Has(Wave32)
	case kind == rowShare:
		return cpu.Has(Wave32 | UnifiedAGPRs)
	}
	return kind == 0x16 && cpu.Has(Wave32) // row_xmask
}
