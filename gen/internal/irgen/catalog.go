package irgen

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/rows"
	"github.com/difftest/difftest/internal/prog"
)

// signature is an opcode with its overloaded element types filled in.
type signature struct {
	op   *prog.Info
	t, u prog.Scalar
}

// typeOf returns the type of an operand, in vectors of that many lanes where the opcode takes vectors.
func (s signature) typeOf(slot prog.Slot, lanes uint8) prog.Type {
	if s.op.Op == opExportCompressed {
		lanes = 2
	}
	return slot.TypeOf(prog.Type{Elem: s.t, Lanes: lanes}, prog.Type{Elem: s.u, Lanes: lanes})
}

// byScalar holds signatures by the element type of an operand.
type byScalar [prog.Pointer + 1]choice.Urn[signature]

// catalog holds the signatures that one release has for one target. It is read-only.
type catalog struct {
	byOp []choice.Urn[signature]
	// cores are what each family's cases are built around; probedCores are for cases that end in a probe.
	cores, probedCores [familyCount]choice.Urn[signature]
	// makers and users are by result and by source; the core ones hold only target intrinsics.
	makers, users, coreMakers, coreUsers byScalar
	// probes are the users that test a value against a constant.
	probes byScalar
	// feeders are the makers that compilers put in front of an opcode.
	feeders []*byScalar
}

var catalogOf = rows.PerTarget(newCatalog)

// makerWeights favour the opcodes that give a value known bits, a sign or a class. Others have 1.
var makerWeights = map[string]int{
	"fneg": 10, "llvm.fabs": 10, "fpext": 10, "uitofp": 6, "sitofp": 6, "select": 10, "llvm.copysign": 3, "fmul": 4, "fadd": 3,
	"fptrunc": 3, "llvm.minnum": 2, "llvm.maxnum": 2, "llvm.sqrt": 2, "bitcast": 3,
	"zext": 8, "sext": 8, "and": 10, "or": 6, "add": 6, "sub": 3, "shl": 4, "lshr": 4, "ashr": 3, "trunc": 4,
	"icmp": 60, "fcmp": 60,
}

// userWeights favour the opcodes that test a result, or look at only a part of it. Others have 1.
var userWeights = map[string]int{
	"fcmp": 50, "llvm.is.fpclass": 25, "llvm.fabs": 8, "fneg": 5, "llvm.copysign": 5, "fptrunc": 3, "fmul": 3, "fadd": 3, "bitcast": 3,
	"icmp": 30, "and": 20, "lshr": 8, "ashr": 4, "or": 4, "add": 4, "trunc": 6, "zext": 3, "sext": 3, "select": 4,
}

// probeWeights are by meaning.
var probeWeights = map[prog.Meaning]int{"class": 4, "cmp": 3, "ir.icmp": 2, "and": 1}

// probedWeights favour the meanings through which a compiler can infer the most. Others have 1.
var probedWeights = map[prog.Meaning]int{
	"rcp": 10, "rsq": 10, "log": 10, "exp": 5, "sqrt": 4, "canonicalize": 4, "frexp": 3, "fract": 3, "fmed3": 2,
	"mbcnt_lo": 4, "mbcnt_hi": 4,
}

// coreWeights favour the meanings that have the most folds. Others have 1.
var coreWeights = map[prog.Meaning]int{
	"fmed3": 10, "class": 8, "fmul_legacy": 4, "fma_legacy": 6, "rcp": 4, "canonicalize": 3, "pkrtz": 3, "frexp": 3,
	"rsq": 2, "log": 2, "exp": 2, "sqrt": 2, "sin": 2, "cos": 2, "fract": 2, "frexp_mant": 2, "trig_preop": 3,
	"ubfe": 8, "bfe": 8, "perm": 5,
	"wave_cmp": 4, "ballot": 4, "readfirstlane": 6, "readlane": 6, "bpermute": 4, "permlane64": 3, "writelane": 2,
	"mbcnt_lo": 2, "mbcnt_hi": 2,
}

// feederNames lists, by an intrinsic's meaning, what compilers often compute its operands with.
var feederNames = map[prog.Meaning]string{
	"rcp":           "llvm.sqrt llvm.amdgcn.sqrt fneg llvm.fabs",
	"sin":           "fneg llvm.fabs",
	"cos":           "fneg llvm.fabs llvm.copysign",
	"class":         "fneg llvm.fabs select",
	"fmed3":         "fpext",
	"pkrtz":         "fpext",
	"fmul_legacy":   "uitofp sitofp select",
	"fma_legacy":    "uitofp sitofp select",
	"ldexp":         "zext sext select and",
	"frexp":         "select llvm.frexp",
	"wave_cmp":      "zext sext icmp fcmp",
	"mbcnt_hi":      "llvm.amdgcn.mbcnt.lo llvm.amdgcn.ballot",
	"mbcnt_lo":      "llvm.amdgcn.ballot",
	"readlane":      "llvm.amdgcn.readfirstlane llvm.amdgcn.readlane bitcast and",
	"readfirstlane": "llvm.amdgcn.readfirstlane llvm.amdgcn.readlane bitcast",
	"bpermute":      "llvm.amdgcn.readfirstlane shl",
}

// typeWeights favour the types that shaders use most. Others have 1.
var typeWeights = [prog.Pointer + 1]int{1: 3, 32: 4, 64: 2, prog.Float: 4, prog.Half: 2}

func newCatalog(release int, target prog.Target) *catalog {
	c := &catalog{byOp: make([]choice.Urn[signature], prog.OpCount()), feeders: make([]*byScalar, prog.OpCount())}
	for op := range prog.Ops() {
		if op.Lang() != prog.IR || !op.In(release, target.CPU) || op.Is(prog.Variadic) || op.Op == opUnreachable {
			continue
		}
		signatures, weights, total := signaturesOf(op, release, target)
		for i, s := range signatures {
			c.add(s, max(1000*weights[i]/total, 1))
		}
	}
	for op := range prog.Ops() {
		if names := feederNames[op.Meaning]; names != "" && op.Lang() == prog.IR {
			c.feeders[op.Op] = new(byScalar)
			for name := range strings.FieldsSeq(names) {
				for _, s := range c.byOp[prog.MustOp(name)].Items {
					c.feeders[op.Op][s.typeOf(s.op.Results[0], 0).Elem].Add(s, 1+5*when(s.t == 1))
				}
			}
		}
	}
	return c
}

func signaturesOf(op *prog.Info, release int, target prog.Target) (signatures []signature, weights []int, total int) {
	orNone := func(list []prog.Scalar) []prog.Scalar {
		if len(list) == 0 {
			return []prog.Scalar{0}
		}
		return list
	}
	for _, t := range orNone(op.T) {
		for _, u := range orNone(op.U) {
			if s := (signature{op, t, u}); s.exists(release, target) {
				weight := max(typeWeights[t], 1) * max(typeWeights[u], 1)
				signatures, weights, total = append(signatures, s), append(weights, weight), total+weight
			}
		}
	}
	return signatures, weights, total
}

// exists applies the rules that tie T and U to each other and to the target.
func (s signature) exists(release int, target prog.Target) bool {
	if release < s.op.SuffixSince && s.t != s.op.T[0] {
		return false
	}
	wave := prog.Scalar(target.Wave)
	switch s.op.Name {
	case "trunc", "fptrunc":
		return s.u.Bits() < s.t.Bits()
	case "zext", "sext", "fpext":
		return s.u.Bits() > s.t.Bits()
	case "bitcast":
		return s.u.Bits() == s.t.Bits() && s.u != s.t
	}
	switch s.op.Meaning {
	case prog.MeansFrexpExp:
		return (s.t == prog.Half) == (s.u == 16)
	case prog.MeansWaveCompare:
		return s.u >= wave
	case prog.MeansBallot:
		return s.t >= wave
	case prog.MeansReadExec:
		return s.t == wave
	}
	return true
}

func (c *catalog) add(s signature, share int) {
	op := s.op
	c.byOp[op.Op].Add(s, share)
	family, core := familyOf(op)
	makers, users := &c.makers, &c.users
	makerWeight, userWeight := makerWeights[op.Name], userWeights[op.Name]
	if core {
		makerWeight, userWeight = coreWeights[op.Meaning], coreWeights[op.Meaning]
		makers, users = &c.coreMakers, &c.coreUsers
		c.cores[family].Add(s, share*max(makerWeight, 1)*max(len(op.U), 1))
		if len(op.Results) > 0 && s.typeOf(op.Results[0], 0).Elem != 1 {
			c.probedCores[family].Add(s, share*max(probedWeights[op.Meaning], 1))
		}
	}
	if op.Op == opConstrained { // it needs a strictfp function, and stands in for ldexp there
		return
	}
	c.probes[s.t].Add(s, share*probeWeights[op.Meaning])
	if len(op.Results) > 0 {
		makers[s.typeOf(op.Results[0], 0).Elem].Add(s, share*max(makerWeight, 1))
	}
	for i, slot := range op.Sources {
		elem := s.typeOf(slot, 0).Elem
		first := slices.IndexFunc(op.Sources, func(o prog.Slot) bool { return o.Role == prog.Any && s.typeOf(o, 0).Elem == elem })
		if i == first && len(op.Results) > 0 {
			users[elem].Add(s, share*max(userWeight, 1))
		}
	}
}

// Has reports whether a case for that release and processor can hold the opcode.
func Has(focus rows.Focus, release int, cpu prog.CPU) bool {
	return focus.Op != opUnreachable && focus.Op.Info().In(release, cpu)
}

func when(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// The opcodes that the generator names.
var (
	opReturn           = prog.MustOp("ret")
	opSink             = prog.MustOp("sink")
	opStore            = prog.MustOp("store")
	opUnreachable      = prog.MustOp("unreachable")
	opBitcast          = prog.MustOp("bitcast")
	opIntCompare       = prog.MustOp("icmp")
	opFloatCompare     = prog.MustOp("fcmp")
	opExtractElement   = prog.MustOp("extractelement")
	opInsertElement    = prog.MustOp("insertelement")
	opShuffle          = prog.MustOp("shufflevector")
	opExtractValue     = prog.MustOp("extractvalue")
	opInsertValue      = prog.MustOp("insertvalue")
	opExportCompressed = prog.MustOp("llvm.amdgcn.exp.compr")
	opReadFirstLane    = prog.MustOp("llvm.amdgcn.readfirstlane")
	opPackHalves       = prog.MustOp("llvm.amdgcn.cvt.pkrtz")
	opConstrained      = prog.MustOp("llvm.experimental.constrained.ldexp")
	opAMDGPULdexp      = prog.MustOp("llvm.amdgcn.ldexp")
)
