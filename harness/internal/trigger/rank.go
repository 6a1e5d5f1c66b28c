package trigger

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/draft"
)

// families lists operations from the most ordinary on. Those of one line tend to share their bugs, and go by its first word.
var families = []string{
	"br unreachable amdgcn.workitem.id.x amdgcn.workitem.id.y amdgcn.workitem.id.z",
	"getelementptr ptrtoint inttoptr",
	"store", "load", "ret",
	"bitcast trunc zext freeze",
	"extractelement insertelement shufflevector extractvalue insertvalue",
	"fmul fadd",
	"add sub",
	"and or xor",
	"shl lshr",
	"icmp", "select", "fcmp", "switch", "phi",
	"fneg fabs",
	"ashr sext",
	"mul",
	"fsub",
	"alloca", "addrspacecast", "call",
	"fptrunc", "fpext", "sitofp uitofp", "fptosi fptoui",
	"fshl fshr",
	"smin smax umin umax",
	"minnum maxnum minimumnum maximumnum", "minimum maximum",
	"", // any other generic intrinsic
	"fdiv", "frem", "udiv urem", "sdiv srem",
	"fence", "atomicrmw", "cmpxchg",
}

// familyOf returns the name of an instruction's family, and a rank that is higher the more it says about a bug.
func familyOf(in *draft.Inst) (name string, rank int) {
	name = opName(in)
	if at := slices.IndexFunc(families, func(family string) bool { return slices.Contains(strings.Fields(family), name) }); at >= 0 {
		return strings.Fields(families[at])[0], at
	}
	if strings.HasPrefix(name, "amdgcn.") {
		return name, len(families)
	}
	return name, slices.Index(families, "")
}

func rankOf(in *draft.Inst) int {
	_, rank := familyOf(in)
	return rank
}

// isOrdinary reports whether nearly every program has such an instruction.
func isOrdinary(in *draft.Inst) bool { return rankOf(in) <= slices.Index(families, "mul") }

// ordinaryCode are the beginnings of mnemonics that come and go with any change.
var ordinaryCode = strings.Fields(`mov cmov add sub mul and or xor not lshl lshr ashr cndmask cselect cmp bfe sext pack read write wait nop delay
	clause setpc endpgm cbranch branch load store cvt accvgpr pk_mov swap`)

// isTelling reports whether a part of final code says something about a bug.
func isTelling(code string) bool {
	unit, name, isMnemonic := strings.Cut(code, "_")
	return !isMnemonic || (unit == "v" || unit == "s") && !slices.ContainsFunc(ordinaryCode, func(start string) bool { return strings.HasPrefix(name, start) })
}
