// Package route says from which lane each lane reads, for the instructions and the intrinsics that move values across a
// wave.
package route

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Besides a lane's number, a Table may say that the lane reads zero, or that it keeps what it had.
const (
	Zero = -1
	Keep = -2
)

// Table holds the source of each lane.
type Table [term.Lanes]int8

// Of returns the sources for every kind of routing but Push. It reports false for a control that is not modelled.
func Of(r code.Routing, exec uint64, wave int) (t Table, ok bool) {
	for lane := range t {
		from, known := source(r, lane)
		switch {
		case !known:
			return t, false
		case r.RowMask>>(lane/16)&1 == 0 || r.BankMask>>(lane/4%4)&1 == 0:
			t[lane] = Keep
		case from >= 0 && from < wave && (r.FetchInactive || exec>>from&1 != 0):
			t[lane] = int8(from)
		case r.ZeroIfNone:
			t[lane] = Zero
		default:
			t[lane] = Keep
		}
	}
	return t, true
}

// source returns a negative number where there is no lane to read.
func source(r code.Routing, lane int) (int, bool) {
	switch r.Kind {
	case code.DPP:
		return dpp(int(r.Control), lane)
	case code.DPP8:
		return lane&^7 | int(r.Control>>(3*(lane%8))&7), true
	case code.Swizzle:
		return swizzle(int(r.Control), lane)
	case code.PermLane16:
		return lane&^15 | int(r.Control>>(4*(lane%16))&15), true
	case code.PermLaneX16:
		return (lane^16)&^15 | int(r.Control>>(4*(lane%16))&15), true
	case code.PermLane64:
		return lane ^ 32, true
	default:
		return 0, false
	}
}

func quad(control, lane int) int { return lane&^3 | control>>(2*(lane%4))&3 }

func dpp(control, lane int) (int, bool) {
	row, at, n := lane&^15, lane%16, control%16
	inRow := func(i int) int {
		if i < 0 || i > 15 {
			return -1
		}
		return row + i
	}
	switch {
	case control < 0x100:
		return quad(control, lane), true
	case control>>4 == 0x10 && n != 0: // row_shl
		return inRow(at + n), true
	case control>>4 == 0x11 && n != 0: // row_shr
		return inRow(at - n), true
	case control>>4 == 0x12 && n != 0: // row_ror
		return row + (at-n)&15, true
	case control>>4 == 0x15: // row_share, row_newbcast
		return row + n, true
	case control>>4 == 0x16: // row_xmask
		return lane ^ n, true
	}
	switch control {
	case 0x130: // wave_shl
		return lane + 1, true
	case 0x134: // wave_rol
		return (lane + 1) % 64, true
	case 0x138: // wave_shr
		return lane - 1, true
	case 0x13c: // wave_ror
		return (lane - 1) & 63, true
	case 0x140: // row_mirror
		return lane ^ 15, true
	case 0x141: // row_half_mirror
		return lane ^ 7, true
	case 0x142: // row_bcast:15
		return row - 1, true
	case 0x143: // row_bcast:31
		return lane&32 - 1, true
	}
	return 0, false
}

func swizzle(control, lane int) (int, bool) {
	and, or, xor := control&31, control>>5&31, control>>10&31
	switch {
	case control >= 0xe000: // the FFT mode
		return 0, false
	case control >= 0xc000: // rotate by `or`, except in the bits of `and`
		if xor&1 != 0 {
			or = -or
		}
		return lane&32 | lane&and | (lane+or)&31&^and, true
	case control >= 0x8000:
		return quad(control, lane), true
	}
	return lane&32 | (lane&and|or)&31 ^ xor, true
}

// Push returns the sources when each active lane names the lane that gets its value. The highest sender wins.
func Push(addresses *term.Column, offset, exec uint64, target prog.Target) (t Table) {
	within := 64
	if target.Has(prog.Wave32) { // even in a wave of 64
		within = 32
	}
	for lane := range t {
		t[lane] = Zero
	}
	for lane := range t {
		if exec>>lane&1 != 0 {
			t[lane&^(within-1)|int((addresses[lane]+offset)/4)&(within-1)] = int8(lane)
		}
	}
	return t
}

// Opaque stands for arithmetic that is not modelled. It mixes one lane's dwords of two factors into a seed, which
// OpaqueResult turns into each dword of the result.
func Opaque(seed uint64, dword uint32) uint64 { return memory.Junk(seed, uint64(dword)) }

// OpaqueResult returns dword i of the result, given that of the accumulator.
func OpaqueResult(seed uint64, i int, accumulator uint32) uint32 {
	return uint32(Opaque(seed+uint64(i), accumulator))
}
