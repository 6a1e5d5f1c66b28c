package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

func validateIR(f *prog.Func) error {
	c := irChecker{f: f, release: min(f.Release, prog.NewestRelease)}
	if c.release == 0 {
		c.release = prog.NewestRelease
	}
	var few [256]bool
	defined := few[:]
	if len(f.Values) > len(few) {
		defined = make([]bool, len(f.Values))
	}
	if reason := c.header(); reason != "" {
		return &Invalid{Reason: reason}
	}
	for id := range f.Params {
		defined[id] = true
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		if reason := c.instruction(in, defined); reason != "" {
			return &Invalid{Inst: i, Reason: in.Op.String() + " " + reason}
		}
		if name := in.Info().Name; (name == "ret" || name == "unreachable") != (i == len(f.Insts)-1) {
			return &Invalid{Inst: i, Reason: "a function has one ret or unreachable, at its end"}
		}
	}
	return nil
}

// irChecker's methods return what is wrong, or "".
type irChecker struct {
	f       *prog.Func
	release int
}

func (c *irChecker) lacks(what string) string {
	return fmt.Sprintf("LLVM %d has no %s", c.release, what)
}

func (c *irChecker) header() string {
	f := c.f
	dynamic := func(m prog.FormatMode) bool { return m.Input == prog.Dynamic || m.Output == prog.Dynamic }
	switch {
	case len(f.Insts) == 0 || f.Params > len(f.Values):
		return "the function is empty"
	case c.release < f.Target.CPU.Since():
		return c.lacks(f.Target.CPU.String())
	case c.release < prog.DynamicDenormalSince && (dynamic(f.Mode.F32) || dynamic(f.Mode.F16F64)):
		return c.lacks("dynamic denormal mode")
	case c.release < 12 && f.CallConv == "amdgpu_gfx", c.release < 17 && strings.HasPrefix(f.CallConv, "amdgpu_cs_chain"):
		return c.lacks(f.CallConv)
	case strings.HasSuffix(f.CallConv, "_kernel") && !f.Return.Type.IsVoid():
		return "a kernel returns void"
	}
	for i := range f.Params {
		if v := &f.Values[i]; !suit(v.Attrs, v.Type) || v.Attrs != v.Attrs.In(c.release) {
			return c.lacks("such attribute for a parameter of type " + v.Type.String())
		}
	}
	if v := &f.Return; !suit(v.Attrs, v.Type) || v.Attrs != v.Attrs.In(c.release) {
		return c.lacks("such attribute for a result of type " + v.Type.String())
	}
	return ""
}

func suit(a prog.Attrs, t prog.Type) bool {
	if a == (prog.Attrs{}) {
		return true
	}
	return !t.IsVoid() &&
		(a.NoFPClass == 0 || a.NoFPClass < 1<<10 && t.Elem.IsFloat() && !t.IsStruct()) &&
		(a.Lo == a.Hi || t.Elem.IsInt() && !t.IsStruct() && (a.Lo|a.Hi)>>t.Elem.Bits() == 0)
}

func (c *irChecker) instruction(in *prog.Inst, defined []bool) string {
	info := in.Info()
	switch {
	case info.Lang() != prog.IR:
		return "is not IR"
	case c.release < info.Since:
		return fmt.Sprintf("is not in LLVM %d", c.release)
	case in.Flags != 0 && in.Flags&^(in.AllowedFlags(c.release)|c.comingFlags(in)) != 0:
		return fmt.Sprintf("cannot take these flags in LLVM %d", c.release)
	}
	for i := range in.Args {
		o := &in.Args[i]
		if reason := c.operand(o, defined); reason != "" {
			return fmt.Sprintf("has %s as operand %d", reason, i+1)
		}
		if attrs := in.AttrsOf(i); !suit(attrs, o.Type) || attrs != attrs.In(c.release) {
			return fmt.Sprintf("cannot take these attributes on operand %d in LLVM %d", i+1, c.release)
		}
		if (o.Type.Elem == prog.Pointer) != (i == 1 && info.Name == "store") {
			return fmt.Sprintf("cannot take %s as operand %d", o.Type, i+1)
		}
	}
	if reason := c.result(in, defined); reason != "" {
		return reason
	}
	if info.Is(prog.Variadic) {
		if !c.fitsVariadic(in) {
			return "cannot take these operands"
		}
		return ""
	}
	return c.signature(in)
}

// comingFlags are those that releases after the newest known one allow. Their text is read as the newest's.
func (c *irChecker) comingFlags(in *prog.Inst) prog.Flags {
	if name := in.Info().Name; c.release == prog.NewestRelease && (name == "sitofp" || name == "uitofp") {
		return prog.FastMath
	}
	return 0
}

func (c *irChecker) operand(o *prog.Operand, defined []bool) string {
	t := o.Type
	compound := t.Lanes != 0 || t.IsStruct()
	switch {
	case t.IsVoid() || t.Lanes > prog.MaxLanes:
		return "a value without a type"
	case o.Kind == prog.Virtual:
		if o.ID < 0 || int(o.ID) >= len(c.f.Values) || !defined[o.ID] {
			return "a value that is not yet defined"
		}
		if c.f.Values[o.ID].Type != t {
			return "a value of another type"
		}
	case o.Kind == prog.Poison && c.release < prog.PoisonSince:
		return fmt.Sprintf("poison, which LLVM %d lacks,", c.release)
	case o.Kind == prog.Undef, o.Kind == prog.Poison:
	case o.Kind == prog.Imm && !compound && o.Imm>>t.Elem.Bits() == 0 && (t.Elem != prog.Pointer || o.Imm == 0):
	case o.Kind == prog.Aggregate && compound && o.ID >= 0 && int(o.ID)+t.Scalars() <= len(c.f.Elems):
		elems := c.f.Elements(*o)
		for i := range elems {
			if elems[i].Kind == prog.Virtual || elems[i].Type != t.ScalarAt(i).Type() {
				return "a constant with a bad element"
			}
			if reason := c.operand(&elems[i], defined); reason != "" {
				return reason
			}
		}
	default:
		return "a malformed constant"
	}
	return ""
}

func (c *irChecker) result(in *prog.Inst, defined []bool) string {
	d := &in.Defs[0]
	if len(in.Info().Results) == 0 {
		if d.Kind != prog.None {
			return "has no result"
		}
		return ""
	}
	if d.Kind != prog.Virtual || d.ID < 0 || int(d.ID) >= len(c.f.Values) || defined[d.ID] {
		return "must define a new value"
	}
	defined[d.ID] = true
	switch v := &c.f.Values[d.ID]; {
	case v.Type != d.Type || d.Type.IsVoid():
		return "defines a value of another type"
	case v.Attrs == prog.Attrs{}:
	case in.Info().Unit != prog.Intrinsic || !suit(v.Attrs, v.Type) || v.Attrs != v.Attrs.OnCallIn(c.release, v.Type):
		return fmt.Sprintf("cannot have these attributes in LLVM %d", c.release)
	}
	return ""
}

func (c *irChecker) fitsVariadic(in *prog.Inst) bool {
	args, result := in.Args, in.Defs[0].Type
	isVector := func(t prog.Type) bool { return t.Lanes != 0 && !t.IsStruct() }
	isIndex := func(t prog.Type) bool { return t.Elem.IsInt() && t == t.Elem.Type() }
	switch in.Info().Name {
	case "ret":
		return len(args) == 0 && c.f.Return.Type.IsVoid() || len(args) == 1 && args[0].Type == c.f.Return.Type
	case "store":
		return len(args) == 2 && in.Index&(in.Index-1) == 0
	case "extractelement":
		return len(args) == 2 && isVector(args[0].Type) && isIndex(args[1].Type) && result == args[0].Type.Elem.Type()
	case "insertelement":
		return len(args) == 3 && isVector(result) && args[0].Type == result && args[1].Type == result.Elem.Type() && isIndex(args[2].Type)
	case "shufflevector":
		return len(args) == 3 && isVector(args[0].Type) && args[1].Type == args[0].Type && isVector(result) &&
			result.Elem == args[0].Type.Elem && args[2].Type == result.With(32) && c.isShuffleMask(args[2], 2*args[0].Type.Len())
	case "extractvalue":
		return len(args) == 1 && args[0].Type.IsStruct() && in.Index < 2 && result == args[0].Type.Field(int(in.Index))
	case "insertvalue":
		return len(args) == 2 && result.IsStruct() && args[0].Type == result && in.Index < 2 && args[1].Type == result.Field(int(in.Index))
	}
	return true
}

func (c *irChecker) isShuffleMask(mask prog.Operand, choices int) bool {
	if mask.Kind != prog.Aggregate {
		return mask.Kind != prog.Virtual
	}
	return !slices.ContainsFunc(c.f.Elements(mask), func(o prog.Operand) bool { return o.Kind == prog.Imm && o.Imm >= uint64(choices) })
}

func (c *irChecker) signature(in *prog.Inst) string {
	info := in.Info()
	if len(in.Args) != len(info.Sources) {
		return fmt.Sprintf("takes %d operands", len(info.Sources))
	}
	t, u := in.Overloaded()
	for i, slot := range info.Sources {
		o := &in.Args[i]
		oneCondition := slot.Number == prog.BoolOfT && o.Type == prog.Int(1)
		if want := slot.TypeOf(t, u); o.Type != want && !oneCondition {
			return fmt.Sprintf("needs %s as operand %d", want, i+1)
		}
		if slot.Role == prog.Constant && o.Kind != prog.Imm {
			return fmt.Sprintf("needs a constant as operand %d (immarg)", i+1)
		}
	}
	if len(info.Results) > 0 && in.Defs[0].Type != info.Results[0].TypeOf(t, u) {
		return "does not return " + in.Defs[0].Type.String()
	}
	if !c.fitsOverloads(info, t, u) {
		if u.IsVoid() {
			return fmt.Sprintf("is not modelled for %s in LLVM %d", t, c.release)
		}
		return fmt.Sprintf("is not modelled for %s and %s in LLVM %d", t, u, c.release)
	}
	if !fitsDetails(in, t) {
		return "cannot have this predicate or metadata"
	}
	return ""
}

func (c *irChecker) fitsOverloads(info *prog.Info, t, u prog.Type) bool {
	if info.Name == "select" || info.Name == "freeze" {
		return true
	}
	if !takes(info, info.T, t) || !takes(info, info.U, u) || c.release < info.SuffixSince && t != prog.Int(32) {
		return false
	}
	if info.Name == "bitcast" {
		return t.Elem.Bits()*t.Len() == u.Elem.Bits()*u.Len()
	}
	if len(info.U) > 0 && t.Lanes != u.Lanes {
		return false
	}
	switch info.Name {
	case "trunc", "fptrunc":
		return t.Elem.Bits() > u.Elem.Bits()
	case "zext", "sext", "fpext":
		return t.Elem.Bits() < u.Elem.Bits()
	case "llvm.bswap":
		return t.Elem.Bits()%16 == 0
	case "llvm.scmp", "llvm.ucmp":
		return u.Elem > 1
	case "llvm.amdgcn.exp.compr":
		return t.Lanes == 2
	}
	return true
}

// takes reports whether an overloaded type is one of a row's list. One integer
// stands for those of any width, except in the intrinsics that are one instruction.
func takes(info *prog.Info, list []prog.Scalar, t prog.Type) bool {
	// InstCombine moves readlane and its kin past casts, to types that we do not generate.
	movesBits := info.Is(prog.CrossLane) && info.SuffixSince != 0
	switch {
	case len(list) == 0:
		return true
	case t.IsStruct() || t.Lanes != 0 && !info.Vectors && !movesBits:
		return false
	case slices.Contains(list, t.Elem):
		return true
	}
	anyWidth := info.Vectors && !strings.HasPrefix(info.Name, "llvm.amdgcn.") || movesBits || info.Name == "llvm.amdgcn.icmp"
	return anyWidth && t.Elem.IsInt() && slices.ContainsFunc(list, prog.Scalar.IsInt)
}

func fitsDetails(in *prog.Inst, t prog.Type) bool {
	switch in.Info().Name {
	case "icmp":
		return prog.EQ <= in.Pred && in.Pred <= prog.SLE
	case "fcmp":
		return in.Pred <= prog.Equal|prog.Greater|prog.Less|prog.Unordered
	case "llvm.is.fpclass":
		return in.Args[1].Imm < 1<<10
	case "llvm.read_register":
		return in.Text == "" || in.Text == "exec" || in.Text == "exec_lo" && t == prog.Int(32)
	case "llvm.experimental.constrained.ldexp":
		rounding, exceptions, _ := strings.Cut(in.Text, ",")
		return in.Text == "" || slices.Contains(roundingWords, rounding) && slices.Contains(exceptionWords, exceptions)
	}
	return true
}

var (
	roundingWords  = strings.Fields("round.dynamic round.tonearest round.downward round.upward round.towardzero round.tonearestaway")
	exceptionWords = strings.Fields("fpexcept.ignore fpexcept.maytrap fpexcept.strict")
)
