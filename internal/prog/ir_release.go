package prog

// The first releases that have a feature of IR.
const (
	PoisonSince          = 12
	DynamicDenormalSince = 17
	NoFPClassSince       = 17
	// RangeSince is for the attribute. Before it a call's result could have
	// !range metadata, if it was a vector only from vectorRangeSince.
	RangeSince       = 19
	vectorRangeSince = 17
)

// lateFlags are the flags that an instruction gained after the oldest release.
var lateFlags = func() []lateFlag {
	late := make([]lateFlag, OpCount())
	for name, flag := range map[string]lateFlag{
		"or": {Disjoint, 18}, "zext": {NNeg, 18}, "uitofp": {NNeg, 19}, "trunc": {NUW | NSW, 19},
		"icmp": {SameSign, 20}, "fpext": {FastMath, 20}, "fptrunc": {FastMath, 20},
	} {
		late[MustOp(name)] = flag
	}
	return late
}()

type lateFlag struct {
	flags Flags
	since int
}

// FlagsAfter returns the flags that an IR instruction can take only in later releases.
func (in *Inst) FlagsAfter(release int) Flags {
	if late := lateFlags[in.Op]; release < late.since {
		return late.flags
	}
	return 0
}

// AllowedFlags returns the flags that an IR instruction, with its types, can take in a release.
func (in *Inst) AllowedFlags(release int) Flags {
	info := in.Info()
	flags := lateFlags[in.Op].flags &^ in.FlagsAfter(release)
	if info.Is(TakesWrapFlags) {
		flags |= NUW | NSW
	}
	if info.Is(TakesExact) {
		flags |= Exact
	}
	if result := in.Defs[0].Type; info.Is(TakesFastMath) && (result.Elem.IsFloat() && !result.IsStruct() || info.Name == "fcmp") {
		flags |= FastMath
	}
	if info.Unit == Intrinsic || info.Name == "sink" {
		flags |= StrictCall
	}
	return flags
}

// In returns the attributes that a release can write on a parameter or a return value.
func (a Attrs) In(release int) Attrs {
	if release < NoFPClassSince {
		a.NoFPClass = 0
	}
	if release < RangeSince {
		a.Lo, a.Hi = 0, 0
	}
	return a
}

// OnCallIn returns the attributes that a release can write on a call's result of type t.
func (a Attrs) OnCallIn(release int, t Type) Attrs {
	kept := a.In(release)
	if t.Lanes == 0 || release >= vectorRangeSince {
		kept.Lo, kept.Hi = a.Lo, a.Hi
	}
	return kept
}
