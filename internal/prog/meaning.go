package prog

// Meaning says what an opcode computes, whatever its types. The oracle has one semantic function for each. Tables may
// be keyed by any meaning; code that must tell them apart uses the constants and the traits of this file.
type Meaning string

// The meanings that code outside the tables asks for.
const (
	MeansCopy          Meaning = "copy"
	MeansRegSequence   Meaning = "reg_sequence"
	MeansInsertSubreg  Meaning = "insert_subreg"
	MeansImplicitDef   Meaning = "implicit_def"
	MeansObserve       Meaning = "observe"
	MeansExport        Meaning = "export"
	MeansExportDone    Meaning = "export_done"
	MeansIRExport      Meaning = "ir.export"
	MeansStore         Meaning = "store"
	MeansUnreachable   Meaning = "unreachable"
	MeansMove          Meaning = "mov"
	MeansSwap          Meaning = "swap"
	MeansSelect        Meaning = "select"
	MeansCndMask       Meaning = "cndmask"
	MeansCompare       Meaning = "cmp"
	MeansClass         Meaning = "class"
	MeansFAdd          Meaning = "fadd"
	MeansFMul          Meaning = "fmul"
	MeansFMulAdd       Meaning = "fmuladd"
	MeansLdexp         Meaning = "ldexp"
	MeansFrexp         Meaning = "frexp"
	MeansFrexpExp      Meaning = "frexp_exp"
	MeansCanonicalize  Meaning = "canonicalize"
	MeansBallot        Meaning = "ballot"
	MeansWaveCompare   Meaning = "wave_cmp"
	MeansReadExec      Meaning = "read_exec"
	MeansReadFirstLane Meaning = "readfirstlane"
	MeansWriteLane     Meaning = "writelane"
	MeansBPermute      Meaning = "bpermute"

	MeansLoadDwords  Meaning = "load_dwords"
	MeansStoreDwords Meaning = "store_dwords"
	MeansBranch      Meaning = "branch"
	MeansLabel       Meaning = "label"

	MeansNothing        Meaning = "nothing"
	MeansAssume         Meaning = "assume"
	MeansAlloca         Meaning = "alloca"
	MeansElementPointer Meaning = "getelementptr"
	MeansPhi            Meaning = "phi"
	MeansCall           Meaning = "call"
	MeansLoad           Meaning = "load"
	MeansWorkItemID     Meaning = "workitem.id"
	MeansGroupID        Meaning = "workgroup.id"
	MeansWholeWave      Meaning = "wwm"
	MeansSetInactive    Meaning = "set.inactive"
	MeansICmp           Meaning = "ir.icmp"
	MeansFSub           Meaning = "fsub"
	MeansFDiv           Meaning = "fdiv"
	MeansFNeg           Meaning = "fneg"
	MeansRcp            Meaning = "rcp"
	MeansConvert        Meaning = "convert"

	MeansFreeze         Meaning = "freeze"
	MeansBitcast        Meaning = "bitcast"
	MeansExtractValue   Meaning = "extractvalue"
	MeansInsertValue    Meaning = "insertvalue"
	MeansExtractElement Meaning = "extractelement"
	MeansInsertElement  Meaning = "insertelement"
	MeansSubvectorIn    Meaning = "vector.insert"
	MeansSubvectorOut   Meaning = "vector.extract"
	MeansShuffle        Meaning = "shufflevector"
)

// MeaningTraits are the yes-or-no facts that all opcodes of one meaning share.
type MeaningTraits uint16

// The traits.
const (
	// Divides: a divisor of zero, or one that is poison, is undefined behaviour.
	Divides MeaningTraits = 1 << iota
	// Bounded: the manuals give only an error bound.
	Bounded
	// PicksCubeFace: the result is a coordinate on a cube map.
	PicksCubeFace
	// ReachesScratch: a load from the stack, or a store to it.
	ReachesScratch
	// ReadsWaveShape: the result depends on the lane's number or on the wave's size.
	ReadsWaveShape
	// NegMeansSigned: the neg modifier says how a source is extended.
	NegMeansSigned
	// ReadsLaunch: the result says where the work-item runs.
	ReadsLaunch
)

var meaningTraits = map[Meaning]MeaningTraits{
	"ir.udiv": Divides, "ir.sdiv": Divides, "ir.urem": Divides, "ir.srem": Divides,
	"rcp": Bounded, "rsq": Bounded, "sqrt": Bounded, "log": Bounded, "exp": Bounded,
	"cubeid": PicksCubeFace, "cubesc": PicksCubeFace, "cubetc": PicksCubeFace, "cubema": PicksCubeFace,
	"scratch_load": ReachesScratch, "scratch_store": ReachesScratch,
	"mbcnt_lo": ReadsWaveShape, "mbcnt_hi": ReadsWaveShape, "wavefrontsize": ReadsWaveShape,
	"sudot4": NegMeansSigned, "sudot8": NegMeansSigned,
	"workitem.id": ReadsLaunch, "workgroup.id": ReadsLaunch, "dispatch.ptr": ReadsLaunch, "implicitarg.ptr": ReadsLaunch,
}

// Does reports whether the row's meaning has any of the traits.
func (info *Info) Does(traits MeaningTraits) bool { return info.meaningTraits&traits != 0 }
