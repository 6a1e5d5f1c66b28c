package isa

import (
	"regexp"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

var paths = map[string]code.Path{
	"s": code.Scalar, "s_buffer": code.ScalarBuffer, "global": code.Global, "flat": code.Flat, "scratch": code.Scratch, "buffer": code.Buffer, "ds": code.LDS,
}

var (
	transfer = regexp.MustCompile(`^(s|s_buffer|global|flat|scratch|buffer|ds)_(load|read|store|write)(2|_2addr)?(st64|_stride64)?` +
		`(_d16(?:_hi)?)?_([us]?byte|[us]?short|dword(?:x[1-9]\d?)?|[biu][1-9]\d{0,2})(_d16(?:_hi)?)?$`)
	atomic = regexp.MustCompile(`^(?:(global|flat|buffer)_atomic|(ds))_(pk_add|cond_sub|sub_clamp|[a-z]+)(?:_num)?(?:_rtn)?(?:_(x2|bf16|[biuf]\d+))?$`)
)

// AccessOf returns the access that a mnemonic names, without its operands, or nil. If it has two offsets, they count
// in units of stride bytes; else that is 0.
func AccessOf(mnemonic string) (a *code.Access, stride int64) {
	if strings.HasPrefix(mnemonic, "v_") { // Most are, and the expressions are slow.
		return nil, 0
	}
	a = new(code.Access)
	if m := transfer.FindStringSubmatch(mnemonic); m != nil {
		a.Path, a.Store = paths[m[1]], m[2] == "store" || m[2] == "write"
		a.Bytes, a.Signed = sizeOf(m[6])
		if a.Half = map[string]code.Halves{"_d16": code.Low, "_d16_hi": code.High}[m[5]+m[7]]; m[3] != "" {
			if stride = int64(a.Bytes); m[4] != "" {
				stride *= 64
			}
		}
		return a, stride
	}
	m := atomic.FindStringSubmatch(mnemonic)
	if m == nil || !readUpdate(a, m[3], m[4]) {
		return nil, 0
	}
	a.Path = paths[m[1]+m[2]]
	return a, 0
}

// access reads a memory instruction, and reports false for any other.
func (d *decoder) access() bool {
	a, stride := AccessOf(d.mnemonic)
	if a == nil {
		if d.Access = CacheControl(d.mnemonic); d.Access != nil {
			d.Kind = code.Memory
		}
		return d.Access != nil
	}
	if a.Offsets = []int64{d.number("offset")}; stride != 0 {
		a.Offsets = []int64{d.number("offset0") * stride, d.number("offset1") * stride}
	}
	require(!d.has("gds") && !d.has("lds") && !d.has("tfe") && !d.has("addr64"))
	d.Access = a
	d.accessOperands(a)
	require(len(d.operands) == 0 && CompleteAccess(d.Inst))
	return true
}

// CacheControl returns the access, of no bytes, as which one of gfx12's instructions for caches counts, or nil.
func CacheControl(mnemonic string) *code.Access {
	if mnemonic != "global_inv" && mnemonic != "global_wb" && mnemonic != "global_wbinv" {
		return nil
	}
	return &code.Access{Path: code.Global, Store: mnemonic != "global_inv"}
}

func sizeOf(name string) (bytes int, signed bool) {
	switch dwords, wide := strings.CutPrefix(name, "dwordx"); {
	case wide:
		return 4 * int(integer(dwords)), false
	case name == "dword":
		return 4, false
	case strings.HasSuffix(name, "byte"):
		return 1, name == "sbyte"
	case strings.HasSuffix(name, "short"):
		return 2, name == "sshort"
	}
	return int(integer(name[1:])) / 8, name[0] == 'i'
}

var otherUpdates = map[string]prog.Update{
	"wrxchg": prog.Exchange, "storexchg": prog.Exchange, "cmpst": prog.CompareExchange, "cmpstore": prog.CompareExchange,
	"csub": "usub_sat", "sub_clamp": "usub_sat", "cond_sub": "usub_cond", "pk_add": "fadd",
}

func readUpdate(a *code.Access, name, typ string) (known bool) {
	switch a.Bytes = 4; {
	case typ == "x2", strings.HasSuffix(typ, "64"):
		a.Bytes = 8
	case strings.HasSuffix(typ, "16"):
		a.Packed = typ
	}
	if isFloat := strings.HasPrefix(typ, "f"); name == "min" || name == "max" || isFloat && a.Packed == "" {
		if typ == "" {
			return false
		}
		name = strings.Replace(typ[:1], "i", "s", 1) + name
	}
	if a.Update = prog.UpdateNamed(name); a.Update == "" {
		a.Update = otherUpdates[name]
	}
	return a.Update != ""
}

func (d *decoder) accessOperands(a *code.Access) {
	loads, stores := !a.Store && a.Update == "", a.Store || a.Update != ""
	switch a.Path {
	case code.Scalar, code.ScalarBuffer:
		require(loads)
		a.Dst, a.Base = d.register(), d.register()
		if a.Scalar = d.scalar(); a.Scalar.Kind == prog.Imm {
			a.Offsets[0], a.Scalar = a.Offsets[0]+int64(a.Scalar.Imm), prog.Immediate(0)
		}
		return
	case code.Buffer:
		d.bufferOperands(a, loads)
	case code.LDS:
		if loads || strings.Contains(d.mnemonic, "_rtn") {
			a.Dst = d.register()
		}
		a.Lane = d.register()
		for i := 0; i < len(a.Data) && len(d.operands) > 0; i++ {
			a.Data[i] = d.register()
		}
		if strings.HasPrefix(d.mnemonic, "ds_cmpst_") {
			a.Data[0], a.Data[1] = a.Data[1], a.Data[0]
		}
		return
	default:
		withoutResult := 3
		if a.Path == code.Flat {
			withoutResult = 2
		}
		if loads || len(d.operands) > withoutResult {
			a.Dst = d.register()
		}
		if a.Lane = d.register(); stores {
			a.Data[0] = d.register()
		}
		if a.Path != code.Flat {
			a.Base = d.register()
		}
	}
	SplitSwap(a)
}

// SplitSwap parts the one register in which a compare and swap outside LDS takes both of its values.
func SplitSwap(a *code.Access) {
	if n := a.Data[0].Count / 2; a.Update == prog.CompareExchange {
		a.Data = [2]prog.Reg{{First: a.Data[0].First, Count: n}, {First: a.Data[0].First + uint16(n), Count: n}}
		a.Dst.Count = min(a.Dst.Count, n)
	}
}

func (d *decoder) bufferOperands(a *code.Access, loads bool) {
	data, address := d.register(), d.register()
	a.Base, a.Scalar = d.register(), d.scalar()
	if !loads {
		a.Data[0] = data
	}
	if loads || a.Update != "" && (d.has("glc") || d.has("sc0") || strings.Contains(d.modifiers["th"], "RETURN")) {
		a.Dst = data
	}
	if d.has("idxen") {
		a.Index, address.First = prog.Reg{First: address.First, Count: 1}, address.First+1
	}
	if d.has("offen") {
		a.Lane = prog.Reg{First: address.First, Count: 1}
	}
}

// CompleteAccess notes what a memory instruction reads. It reports whether the registers are as large as the access,
// on which the machine relies.
func CompleteAccess(in *code.Inst) bool {
	a := in.Access
	in.Kind, in.Vector = code.Memory, a.Path > code.ScalarBuffer
	dwords, halves := (a.Bytes+3)/4, both
	if a.Bytes <= 2 {
		halves = max(a.Half, code.Low)
	}
	fits := (a.Dst.Count == 0 && (a.Store || a.Update != "") || int(a.Dst.Count) == dwords*len(a.Offsets) && a.Dst.IsVector() == in.Vector) &&
		(a.Path != code.Buffer && a.Path != code.ScalarBuffer || a.Base.Count == 4) && !a.Base.IsVector() && !a.Scalar.Reg.IsVector()
	for i, data := range a.Data {
		needed := (a.Store || a.Update != "") && i < len(a.Offsets) || a.Update == prog.CompareExchange
		fits = fits && (data.Count == 0 && !needed || int(data.Count) == dwords && data.IsVector())
		in.AddRead(data, halves)
	}
	for _, reg := range [...]prog.Reg{a.Base, a.Lane, a.Index} {
		in.AddRead(reg, both)
	}
	return fits
}
