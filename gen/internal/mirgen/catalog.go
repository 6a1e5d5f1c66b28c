package mirgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/rows"
	"github.com/difftest/difftest/internal/prog"
)

// class is a set of opcodes that an idiom draws from.
type class uint8

const (
	anyOp class = iota
	scalar32Op
	scalar64Op
	vector32Op
	vector64Op
	vectorCompareOp
	scalarCompareOp
	sccResultOp
	sccReaderOp
	execOp
	logicOp
	scalarBinaryOp
	packedOp
	wideSourceOp
	halfOp
	multiplyAddOp
	carryOp
	carryInOp
	shrinkableOp
	sdwaOp
	laneOp
	maxOp
	multiplyOp
	addOp
	modifiableOp
	float16Op
	float32Op
	float64Op
	packedFloatOp
	dppOp
	exchangeableOp
	classCount
)

// members weighs an opcode within each class; 0 leaves it out.
var members = [classCount]func(*prog.Info) int{
	anyOp:      func(*prog.Info) int { return 1 },
	scalar32Op: func(op *prog.Info) int { return when(op.Unit == prog.SALU && yields(op, 1)) },
	scalar64Op: func(op *prog.Info) int { return when(op.Unit == prog.SALU && yields(op, 2)) },
	vector32Op: func(op *prog.Info) int { return when(writesVGPR(op) && yields(op, 1)) },
	vector64Op: func(op *prog.Info) int { return when(writesVGPR(op) && yields(op, 2)) },
	vectorCompareOp: func(op *prog.Info) int {
		return when(len(op.Results) == 1 && op.Results[0].Number == prog.LaneMask && !op.Is(prog.WritesExec))
	},
	scalarCompareOp: func(op *prog.Info) int {
		equality := op.Pred == prog.EQ || op.Pred == prog.NE
		return when(op.Unit == prog.SALU && len(op.Results) == 0) * (1 + 5*when(equality))
	},
	sccResultOp: func(op *prog.Info) int {
		return when(op.Is(prog.WritesSCC) && len(op.Results) == 1 && !op.Is(prog.WritesExec))
	},
	sccReaderOp: func(op *prog.Info) int { return when(op.Is(prog.ReadsSCC)) },
	execOp:      func(op *prog.Info) int { return when(op.Is(prog.WritesExec)) },
	logicOp: func(op *prog.Info) int {
		weight := 4*means(op, "and or xor") + 3*means(op, "xnor nand nor andn2 orn2 lshl_or lshl_add and_or") +
			means(op, "not shl lshr ashr")
		return weight * (1 + 11*when(len(op.Results) == 1 && op.Results[0].Bits == 32))
	},
	scalarBinaryOp: func(op *prog.Info) int {
		return when(op.Unit == prog.SALU && len(op.Sources) == 2) * (1 + 20*means(op, "and or") + 7*means(op, "xor add mul cmp")) *
			(1 + 3*when(!hasSource(op, 64)))
	},
	packedOp:     func(op *prog.Info) int { return when(op.Unit == prog.Packed) },
	wideSourceOp: func(op *prog.Info) int { return when(hasSource(op, 64)) * (1 + 2*when(op.Unit != prog.SALU)) },
	halfOp: func(op *prog.Info) int {
		return when(writesVGPR(op) && (op.Results[0].Bits == 16 || hasSource(op, 16))) * max(len(op.Sources), 1)
	},
	multiplyAddOp: func(op *prog.Info) int {
		return 8*(means(op, "fma")+4*means(op, "fmad"))*when(op.Unit == prog.VALU && !hasSource(op, 64))*(1+3*when(op.Encs != 0)) +
			means(op, "fma fmad fma_legacy fmad_legacy")
	},
	carryOp: func(op *prog.Info) int { return when(hasCarry(op)) * (1 + 2*when(len(op.Sources) == 2)) },
	carryInOp: func(op *prog.Info) int {
		return when(hasCarry(op) && op.Sources[len(op.Sources)-1].Number == prog.LaneMask)
	},
	shrinkableOp: func(op *prog.Info) int { return when(op.Encs&prog.E32 != 0) * len(op.Sources) },
	sdwaOp: func(op *prog.Info) int {
		integer := !slices.ContainsFunc(op.Sources, prog.Slot.IsFloat)
		return when(op.Encs&prog.SDWA != 0) * len(op.Sources) * (1 + 2*when(integer)) * (1 + 3*when(!op.Is(prog.WritesExec)))
	},
	laneOp:       func(op *prog.Info) int { return when(op.Is(prog.CrossLane)) + 2*means(op, "readfirstlane readlane") },
	maxOp:        func(op *prog.Info) int { return means(op, "fmax") },
	multiplyOp:   func(op *prog.Info) int { return means(op, "fmul") * (1 + 4*when(op.Is(prog.HasOmod))) },
	addOp:        func(op *prog.Info) int { return means(op, "fadd") * (1 + 4*when(op.Is(prog.HasOmod))) },
	modifiableOp: func(op *prog.Info) int { return when(writesVGPR(op) && op.Is(prog.HasClamp|prog.HasOmod)) },
	float16Op:    func(op *prog.Info) int { return floatResult(op, 16, false) + 2*means(op, "mad_mixlo fma_mixlo") },
	float32Op:    func(op *prog.Info) int { return floatResult(op, 32, false) },
	float64Op:    func(op *prog.Info) int { return floatResult(op, 64, false) },
	packedFloatOp: func(op *prog.Info) int {
		return floatResult(op, 16, true) + means(op, "pkrtz pack_f16 mad_mixlo fma_mixlo mad_mixhi fma_mixhi")
	},
	dppOp: func(op *prog.Info) int {
		return when(op.Unit == prog.VALU || op.Unit == prog.Packed) * (1 + 3*when(op.MayHaveDPP(prog.E32)) + 3*when(op.MayHaveDPP(prog.E64))) *
			(1 + 4*means(op, "add sub and or xor min max mul24 fadd fmul shl lshr ashr"))
	},
	exchangeableOp: func(op *prog.Info) int { return when(len(op.Sources) > 1) * (1 + 2*when(op.Unit != prog.SALU)) },
}

func when(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func means(op *prog.Info, meanings string) int {
	for meaning := range strings.FieldsSeq(meanings) {
		if prog.Meaning(meaning) == op.Meaning {
			return 1
		}
	}
	return 0
}

func yields(op *prog.Info, dwords int) bool {
	return len(op.Results) > 0 && op.Results[0].Dwords(prog.Target{}) == dwords && !op.Is(prog.WritesExec)
}

func writesVGPR(op *prog.Info) bool {
	return len(op.Results) > 0 && isVectorResult(op, op.Results[0])
}

func isVectorResult(op *prog.Info, s prog.Slot) bool {
	return op.Unit != prog.SALU && s.Number != prog.LaneMask && s.Role != prog.ScalarOnly
}

func hasSource(op *prog.Info, bits uint8) bool {
	return slices.ContainsFunc(op.Sources, func(s prog.Slot) bool { return s.Bits == bits })
}

func hasCarry(op *prog.Info) bool {
	return len(op.Results) == 2 && op.Results[1].Number == prog.LaneMask
}

func floatResult(op *prog.Info, bits uint8, packed bool) int {
	if len(op.Results) == 0 {
		return 0
	}
	r := op.Results[0]
	return when(r.IsFloat() && r.Bits == bits && r.Packed == packed) * len(op.Sources)
}

// catalog holds the opcodes that one release has for one target. It is read-only.
type catalog struct {
	classes [classCount]choice.Urn[*prog.Info]
	// belongs has a bit for each class of an opcode.
	belongs []uint64
	// siblings are the opcodes whose operands have the same sizes and roles.
	siblings [][]*prog.Info
	// accesses are the plain loads and stores, by address space.
	accesses [prog.ConstantSpace + 1]choice.Urn[*prog.Info]
}

var (
	wholeCatalog = rows.PerTarget(func(release int, t prog.Target) *catalog { return newCatalog(release, t, false) })
	halfCatalog  = rows.PerTarget(func(release int, t prog.Target) *catalog { return newCatalog(release, t, true) })
)

func catalogFor(s *prog.Setting) *catalog {
	if s.Features == prog.RealHalves {
		return halfCatalog(s.Release, s.Target)
	}
	return wholeCatalog(s.Release, s.Target)
}

// computes reports whether an opcode is built from its row alone, with no idiom of its own.
func computes(op *prog.Info) bool {
	return op.Lang() == prog.MIR && op.Unit != prog.Pseudo && !op.Is(prog.Observes) && op.Space == 0
}

// Has reports whether a case of the family can hold the opcode, for that release and processor.
func (family *Family) Has(focus rows.Focus, release int, cpu prog.CPU) bool {
	switch op := focus.Op.Info(); {
	case op.Unit == prog.Pseudo && op.Is(prog.Observes):
		return focus.Op == opEnd
	case op.Meaning == prog.MeansBranch || op.Meaning == prog.MeansLabel:
		return family.epilogue != nil
	case family.allocated && slices.Contains([]prog.Op{opSequence, opInsert, opLoad, opStore}, focus.Op):
		return false
	}
	return exists(focus, release, cpu)
}

func exists(focus rows.Focus, release int, cpu prog.CPU) bool {
	op := focus.Op.Info()
	if focus.Enc != 0 {
		return op.HasEnc(focus.Enc, release, cpu)
	}
	return slices.ContainsFunc([]prog.Enc{0, prog.E32, prog.E64, prog.SDWA}, func(enc prog.Enc) bool {
		return op.HasEnc(enc, release, cpu)
	})
}

func newCatalog(release int, target prog.Target, halves bool) *catalog {
	c := &catalog{belongs: make([]uint64, prog.OpCount()), siblings: make([][]*prog.Info, prog.OpCount())}
	var present []*prog.Info
	bySignature := map[string][]*prog.Info{}
	for op := range prog.Ops() {
		otherKind := halves && op.IsFake16(release, target.CPU) || !halves && op.Is(prog.OnHalves)
		if otherKind || op.Lang() != prog.MIR || !exists(rows.Focus{Op: op.Op}, release, target.CPU) {
			continue
		}
		if op.Space != 0 { // the short ones, which a pass may join, above all
			c.accesses[op.Space].Add(op, [...]int{1: 24, 8, 1, 1}[op.AccessedDwords()]/offsetsOf(op)/offsetsOf(op)+1)
		}
		if computes(op) {
			present = append(present, op)
			bySignature[signature(op)] = append(bySignature[signature(op)], op)
		}
	}
	for i, share := range rows.Shares(present) {
		op := present[i]
		c.siblings[op.Op] = bySignature[signature(op)]
		if op.Is(prog.WritesExec) {
			share = share/4 + 1 // each has a meaning of its own, yet they are much alike
		}
		for class, weigh := range members {
			weight := weigh(op)
			c.classes[class].Add(op, share*weight)
			c.belongs[op.Op] |= uint64(when(weight > 0)) << class
		}
	}
	return c
}

func signature(op *prog.Info) string {
	text := fmt.Sprint(op.Unit == prog.SALU, op.Traits&(prog.WritesExec|prog.ReadsDst), len(op.Results))
	for _, s := range slices.Concat(op.Results, op.Sources) {
		bits := uint8(s.Dwords(prog.Target{}))
		if s.Role == prog.Constant {
			bits = s.Bits
		}
		text += fmt.Sprint(" ", bits, s.Role)
	}
	return text
}

// The opcodes that idioms name.
var (
	opCopy        = prog.MustOp("COPY")
	opSequence    = prog.MustOp("REG_SEQUENCE")
	opInsert      = prog.MustOp("INSERT_SUBREG")
	opImplicitDef = prog.MustOp("IMPLICIT_DEF")
	opEnd         = prog.MustOp("S_ENDPGM")

	opScalarMove    = bySize("S_MOV_B32", "S_MOV_B64")
	opVectorMove    = bySize("V_MOV_B32", "V_MOV_B64_PSEUDO")
	opScalarAnd     = bySize("S_AND_B32", "S_AND_B64")
	opScalarOr      = bySize("S_OR_B32", "S_OR_B64")
	opScalarXor     = bySize("S_XOR_B32", "S_XOR_B64")
	opScalarAndNot  = bySize("S_ANDN2_B32", "S_ANDN2_B64")
	opScalarSelect  = bySize("S_CSELECT_B32", "S_CSELECT_B64")
	opScalarNot     = bySize("S_NOT_B32", "S_NOT_B64")
	opScalarReverse = bySize("S_BREV_B32", "S_BREV_B64")
	opSaveAndExec   = bySize("S_AND_SAVEEXEC_B32", "S_AND_SAVEEXEC_B64")
	opWideLiteral   = prog.MustOp("S_MOV_B64_IMM_PSEUDO")
	opWideMove      = prog.MustOp("V_MOV_B64")
	opShortMove     = prog.MustOp("S_MOVK_I32")
	opScalarAdd     = prog.MustOp("S_ADD_I32")
	opScalarAddU    = prog.MustOp("S_ADD_U32")
	opScalarMul     = prog.MustOp("S_MUL_I32")
	opCompareEqual  = bySize("S_CMP_EQ_U32", "S_CMP_EQ_U64")
	opCompareOther  = bySize("S_CMP_LG_U32", "S_CMP_LG_U64")

	opAnd           = prog.MustOp("V_AND_B32")
	opOr            = prog.MustOp("V_OR_B32")
	opNot           = prog.MustOp("V_NOT_B32")
	opReverse       = prog.MustOp("V_BFREV_B32")
	opAdd           = prog.MustOp("V_ADD_U32")
	opAddCarry      = prog.MustOp("V_ADD_CO_U32")
	opSelect        = prog.MustOp("V_CNDMASK_B32")
	opReadFirstLane = prog.MustOp("V_READFIRSTLANE_B32")
	opShiftOr       = prog.MustOp("V_LSHL_OR_B32")
	opShiftLeft     = prog.MustOp("V_LSHLREV_B32")
	opShiftLeft16   = prog.MustOp("V_LSHLREV_B16")
	opsShiftRight   = [...]prog.Op{prog.MustOp("V_LSHRREV_B32"), prog.MustOp("V_ASHRREV_I32")}
	opsShiftRight16 = [...]prog.Op{prog.MustOp("V_LSHRREV_B16"), prog.MustOp("V_ASHRREV_I16")}
	opsField        = [...]prog.Op{prog.MustOp("V_BFE_U32"), prog.MustOp("V_BFE_I32")}

	opLoad    = prog.MustOp("BUFFER_LOAD_DWORD_OFFEN")
	opStore   = prog.MustOp("BUFFER_STORE_DWORD_OFFEN")
	opsExport = [...]prog.Op{prog.MustOp("EXP"), prog.MustOp("EXP_DONE")}
)

// bySize returns the opcodes indexed by their size in dwords.
func bySize(one, two string) [3]prog.Op { return [3]prog.Op{1: prog.MustOp(one), 2: prog.MustOp(two)} }
