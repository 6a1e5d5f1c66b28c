package prog

import (
	"slices"
	"strings"
)

// Overloads say which types an IR opcode takes, and how they show in its name.
type Overloads struct {
	// T and U list the element types that are worth generating. The oracle
	// takes integers of any width where these hold one.
	T, U []Scalar
	// Vectors is set if T and U may be vectors, of one length.
	Vectors bool
	// Suffix lists the types that follow an intrinsic's name: "T", "TT", "TU" or "UT".
	// Releases before SuffixSince have no suffix.
	Suffix      string
	SuffixSince int
}

// TypeOf returns the type of an IR operand, given the overloaded types.
func (s Slot) TypeOf(t, u Type) Type {
	switch s.Number {
	case TypeT:
		return t
	case TypeU:
		return u
	case BoolOfT:
		return t.With(1)
	case PairTU:
		return Type{Elem: t.Elem, Second: u.Elem, Lanes: t.Lanes}
	case PairTBool:
		return Type{Elem: t.Elem, Second: 1, Lanes: t.Lanes}
	}
	typ := Int(int(s.Bits))
	if s.IsFloat() {
		typ.Elem = Half + Scalar(s.Bits/32)
	}
	if s.Packed {
		typ.Lanes = 2
	}
	return typ
}

// Overloaded returns the types that T and U stand for in an IR instruction.
func (in *Inst) Overloaded() (t, u Type) {
	bind := func(s Slot, typ Type) {
		switch s.Number {
		case TypeT:
			t = typ
		case TypeU:
			u = typ
		case PairTU:
			u = typ.Field(1)
		}
	}
	info := in.Info()
	for i, s := range info.Results {
		bind(s, in.Defs[i].Type)
	}
	for i, s := range info.Sources[:min(len(info.Sources), len(in.Args))] {
		bind(s, in.Args[i].Type)
	}
	return t, u
}

// over lists the types of T and, after a semicolon, of U. "vec" allows vectors.
func over(types string) factFunc {
	names := map[string][]Scalar{
		"i1": {1}, "i16": {16}, "i32": {32}, "i64": {64}, "f16": {Half}, "f32": {Float}, "f64": {Double},
		"int": {8, 16, 32, 64}, "float": {Half, Float, Double},
	}
	parse := func(list string) (scalars []Scalar) {
		for name := range strings.FieldsSeq(list) {
			scalars = append(scalars, names[name]...)
		}
		return scalars
	}
	return func(info *Info) {
		t, u, _ := strings.Cut(types, ";")
		info.T, info.U, info.Vectors = parse(t), parse(u), strings.Contains(types, "vec")
		if info.Unit == Intrinsic {
			info.Suffix = "TU"[:1+min(len(info.U), 1)]
		}
	}
}

func suffix(order string, from int) factFunc {
	return func(info *Info) { info.Suffix, info.SuffixSince = order, from }
}

func instruction(name, meaning, signature string, facts ...fact) Info {
	row := newRow(Instruction, name, meaning, signature)
	return row.with(facts)
}

// generic is the intrinsic llvm.NAME. A call that returns floats takes fast-math flags.
func generic(name, meaning, signature string, facts ...fact) Info {
	row := newRow(Intrinsic, "llvm."+name, meaning, signature)
	row.with(facts)
	if len(row.Results) > 0 {
		r := row.Results[0]
		if r.IsFloat() || r.Number == TypeT && slices.ContainsFunc(row.T, Scalar.IsFloat) {
			row.Traits |= TakesFastMath
		}
	}
	return row
}

func amdgcn(name, meaning, signature string, facts ...fact) Info {
	return generic("amdgcn."+name, meaning, signature, facts...)
}

func irRows() []Info {
	return slices.Concat(instructionRows(), genericRows(), amdgcnRows(), waveRows())
}

const (
	unary   = "T = T"
	binary  = "T = T, T"
	ternary = "T = T, T, T"
)

func instructionRows() []Info {
	ints, bits, floats := over("vec int"), over("vec i1 int"), over("vec float")
	anything := over("vec i1 int float")
	return []Info{
		// ret has no operand or one. A sink is a call to a declared void function.
		// Only volatile stores are modelled; they take the value, then the pointer.
		instruction("ret", "observe", "=", Observes|Variadic),
		instruction("sink", "observe", "=", Observes|Variadic),
		instruction("store", "store", "=", Observes|Variadic),
		instruction("unreachable", "unreachable", "=", Observes),

		instruction("add", "ir.add", binary, ints, TakesWrapFlags|Commutes),
		instruction("sub", "ir.sub", binary, ints, TakesWrapFlags),
		instruction("mul", "ir.mul", binary, ints, TakesWrapFlags|Commutes),
		instruction("udiv", "ir.udiv", binary, ints, TakesExact),
		instruction("sdiv", "ir.sdiv", binary, ints, TakesExact),
		instruction("urem", "ir.urem", binary, ints),
		instruction("srem", "ir.srem", binary, ints),
		instruction("shl", "ir.shl", binary, ints, TakesWrapFlags),
		instruction("lshr", "ir.lshr", binary, ints, TakesExact),
		instruction("ashr", "ir.ashr", binary, ints, TakesExact),
		instruction("and", "and", binary, bits, Commutes),
		instruction("or", "ir.or", binary, bits, Commutes),
		instruction("xor", "xor", binary, bits, Commutes),

		instruction("fneg", "fneg", unary, floats, TakesFastMath),
		instruction("fadd", "fadd", binary, floats, TakesFastMath|Commutes),
		instruction("fsub", "fsub", binary, floats, TakesFastMath),
		instruction("fmul", "fmul", binary, floats, TakesFastMath|Commutes),
		instruction("fdiv", "fdiv", binary, floats, TakesFastMath),
		instruction("frem", "frem", binary, floats, TakesFastMath),

		instruction("icmp", "ir.icmp", "bool = T, T", bits),
		instruction("fcmp", "cmp", "bool = T, T", floats, TakesFastMath),
		// A select of vectors may also have one condition for all lanes.
		instruction("select", "select", "T = bool, T, T", anything, TakesFastMath),
		instruction("freeze", "freeze", unary, anything),

		// Casts narrow or widen as their names say; bitcast keeps the total width.
		instruction("trunc", "ir.trunc", "U = T", over("vec int; i1 int")),
		instruction("zext", "ir.zext", "U = T", over("vec i1 int; int")),
		instruction("sext", "ir.sext", "U = T", over("vec i1 int; int")),
		instruction("fptrunc", "convert", "U = T", over("vec float; float")),
		instruction("fpext", "convert", "U = T", over("vec float; float")),
		instruction("fptoui", "ir.fptoui", "U = T", over("vec float; int")),
		instruction("fptosi", "ir.fptosi", "U = T", over("vec float; int")),
		instruction("uitofp", "ir.uitofp", "U = T", over("vec i1 int; float")),
		instruction("sitofp", "convert", "U = T", over("vec i1 int; float")),
		instruction("bitcast", "bitcast", "U = T", over("vec int float; int float")),

		// These take their operands as in the text; a shuffle's mask is its third.
		instruction("extractelement", "extractelement", "T =", anything, Variadic),
		instruction("insertelement", "insertelement", "T =", anything, Variadic),
		instruction("shufflevector", "shufflevector", "T =", anything, Variadic),
		instruction("extractvalue", "extractvalue", "T =", anything, Variadic),
		instruction("insertvalue", "insertvalue", "T =", anything, Variadic),
	}
}

func genericRows() []Info {
	ints, floats := over("vec int"), over("vec float")
	return []Info{
		generic("smin", "min", binary, ints, since(12), Commutes),
		generic("smax", "max", binary, ints, since(12), Commutes),
		generic("umin", "ir.umin", binary, ints, since(12), Commutes),
		generic("umax", "ir.umax", binary, ints, since(12), Commutes),
		generic("abs", "ir.abs", "T = T, i1:k", ints, since(12)),
		generic("scmp", "ir.scmp", "U = T, T", over("vec int; int"), suffix("UT", 0), since(19)),
		generic("ucmp", "ir.ucmp", "U = T, T", over("vec int; int"), suffix("UT", 0), since(19)),
		generic("sadd.sat", "ir.sadd.sat", binary, ints, Commutes),
		generic("uadd.sat", "ir.uadd.sat", binary, ints, Commutes),
		generic("ssub.sat", "ir.ssub.sat", binary, ints),
		generic("usub.sat", "ir.usub.sat", binary, ints),
		generic("sadd.with.overflow", "ir.sadd.overflow", "{T;bool} = T, T", ints),
		generic("uadd.with.overflow", "ir.uadd.overflow", "{T;bool} = T, T", ints),
		generic("ssub.with.overflow", "ir.ssub.overflow", "{T;bool} = T, T", ints),
		generic("usub.with.overflow", "ir.usub.overflow", "{T;bool} = T, T", ints),
		generic("smul.with.overflow", "ir.smul.overflow", "{T;bool} = T, T", ints),
		generic("umul.with.overflow", "ir.umul.overflow", "{T;bool} = T, T", ints),
		generic("ctpop", "count1", unary, ints),
		generic("ctlz", "ir.ctlz", "T = T, i1:k", ints),
		generic("cttz", "ir.cttz", "T = T, i1:k", ints),
		generic("clmul", "clmul", binary, ints, since(22), Commutes),
		generic("bitreverse", "reverse", unary, ints),
		generic("bswap", "ir.bswap", unary, over("vec i16 i32 i64")),
		generic("fshl", "ir.fshl", ternary, ints),
		generic("fshr", "ir.fshr", ternary, ints),

		generic("fabs", "fabs", unary, floats),
		generic("copysign", "copysign", binary, floats),
		generic("canonicalize", "canonicalize", unary, floats),
		generic("fma", "fma", ternary, floats),
		generic("fmuladd", "fmuladd", ternary, floats),
		generic("sqrt", "ir.sqrt", unary, floats),
		generic("minnum", "minnum", binary, floats, Commutes|PassesDenormals),
		generic("maxnum", "maxnum", binary, floats, Commutes|PassesDenormals),
		generic("minimum", "minimum", binary, floats, Commutes|PassesDenormals),
		generic("maximum", "maximum", binary, floats, Commutes|PassesDenormals),
		generic("minimumnum", "minimumnum", binary, floats, Commutes|PassesDenormals, since(20)),
		generic("maximumnum", "maximumnum", binary, floats, Commutes|PassesDenormals, since(20)),
		generic("floor", "floor", unary, floats),
		generic("ceil", "ceil", unary, floats),
		generic("trunc", "trunc", unary, floats),
		generic("rint", "rndne", unary, floats),
		generic("nearbyint", "rndne", unary, floats),
		generic("roundeven", "rndne", unary, floats),
		generic("round", "round", unary, floats),
		generic("is.fpclass", "class", "bool = T, i32:k", floats, since(15)),
		generic("ldexp", "ldexp", "T = T, U", over("vec float; int"), since(17)),
		generic("experimental.constrained.ldexp", "ldexp", "T = T, U", over("vec float; i32"), since(17)),
		generic("frexp", "frexp", "{T;U} = T", over("vec float; i32"), since(17)),
	}
}

func amdgcnRows() []Info {
	words, floats, narrow := over("i32 i64"), over("float"), over("f16 f32")
	const f32x3, i32x3 = "f32 = f32, f32, f32", "u32 = u32, u32, u32"
	return []Info{
		// An export takes target, enable mask, the sources, done and vm.
		amdgcn("exp", "ir.export", "= i32:k, i32:k, T, T, T, T, i1:k, i1:k", over("f32 i32"), Observes),
		amdgcn("exp.compr", "ir.export", "= i32:k, i32:k, T, T, i1:k, i1:k", over("vec f16 i16"), Observes, anyGFX9|anyGFX10),

		amdgcn("ubfe", "ubfe", "T = T, i32, i32", words, Hardware),
		amdgcn("sbfe", "bfe", "T = T, i32, i32", words, Hardware),
		amdgcn("perm", "perm", i32x3, since(13), Hardware),
		amdgcn("alignbyte", "alignbyte", i32x3, Hardware),
		amdgcn("mul.i24", "mul24", "T = i32, i32", over("i32"), suffix("T", 18)),
		amdgcn("mul.u24", "mul24", "T = u32, u32", over("i32"), suffix("T", 18)),
		amdgcn("mulhi.i24", "mul_hi24", "i32 = i32, i32", since(14)),
		amdgcn("mulhi.u24", "mul_hi24", "u32 = u32, u32", since(14)),
		amdgcn("sffbh", "leading_signs", unary, over("i32")),
		amdgcn("sad.u8", "sad8", i32x3, Hardware),
		amdgcn("sad.hi.u8", "sad_hi8", i32x3, Hardware),
		amdgcn("sad.u16", "sad16", i32x3, Hardware),
		amdgcn("msad.u8", "msad8", i32x3, Hardware),
		amdgcn("s.wqm", "wqm", "T = T:s", words, suffix("TT", 0), since(18), Hardware),
		amdgcn("s.quadmask", "quadmask", "T = T:s", words, suffix("TT", 0), since(18), Hardware),
		amdgcn("s.bitreplicate", "bitreplicate", "i64 = i32:s", since(18)),

		// From 18 on, LLVM reads this one as llvm.ldexp.
		amdgcn("ldexp", "ldexp", "T = T, i32", floats, Hardware),
		amdgcn("class", "class", "i1 = T, i32", floats, Hardware),
		amdgcn("fmed3", "fmed3", ternary, narrow, PassesDenormals, Disputed),
		amdgcn("fmul.legacy", "fmul_legacy", "f32 = f32, f32", Commutes, Hardware),
		amdgcn("fma.legacy", "fma_legacy", f32x3, FlushesAlways, hasFmaLegacy, since(12), Disputed),
		amdgcn("fract", "fract", unary, floats, Hardware),
		amdgcn("frexp.mant", "frexp_mant", unary, floats, Hardware),
		amdgcn("frexp.exp", "frexp_exp", "U = T", over("float; i16 i32"), suffix("UT", 0), Hardware),
		amdgcn("cubeid", "cubeid", f32x3),
		amdgcn("cubesc", "cubesc", f32x3),
		amdgcn("cubetc", "cubetc", f32x3),
		amdgcn("cubema", "cubema", f32x3),
		amdgcn("cvt.pkrtz", "pkrtz", "2xf16 = f32, f32"),
		amdgcn("cvt.pknorm.i16", "pknorm", "2xi16 = f32, f32"),
		amdgcn("cvt.pknorm.u16", "pknorm", "2xu16 = f32, f32"),
		amdgcn("cvt.pk.i16", "pack_saturated", "2xi16 = i32, i32"),
		amdgcn("cvt.pk.u16", "pack_saturated", "2xu16 = u32, u32", Hardware),
		amdgcn("cvt.off.f32.i4", "cvt_off", "f32 = i32", since(21)),
		amdgcn("trig.preop", "trig_preop", "T = T, i32", over("f64"), Disputed),

		amdgcn("rcp", "rcp", unary, floats),
		amdgcn("rsq", "rsq", unary, floats),
		amdgcn("sqrt", "sqrt", unary, floats),
		amdgcn("log", "log", unary, narrow, since(17)),
		amdgcn("exp2", "exp", unary, narrow, since(17)),
		amdgcn("sin", "sin", unary, narrow),
		amdgcn("cos", "cos", unary, narrow),
	}
}

// waveRows are the intrinsics that depend on EXEC or on other lanes. A lane mask
// (U) has the wave's width, or 64 bits.
func waveRows() []Info {
	lanes, typed := over("i32 f32 i16 f16 i64 f64"), suffix("T", 19) // only i32 before the suffix came
	rows := []Info{
		// The last operand of these two is a Pred.
		amdgcn("icmp", "wave_cmp", "U = T, T, i32:k", over("i1 i16 i32 i64; i32 i64"), suffix("UT", 0), CrossLane),
		amdgcn("fcmp", "wave_cmp", "U = T, T, i32:k", over("float; i32 i64"), suffix("UT", 0), CrossLane),
		amdgcn("ballot", "ballot", "T = i1", over("i32 i64"), CrossLane),
		generic("read_register", "read_exec", "T =", over("i32 i64"), CrossLane),
		amdgcn("readfirstlane", "readfirstlane", unary, lanes, typed, CrossLane),
		amdgcn("readlane", "readlane", "T = T, i32:s", lanes, typed, CrossLane),
		amdgcn("writelane", "writelane", "T = T:s, i32:s, T", lanes, typed, CrossLane),
		amdgcn("permlane64", "permlane64", unary, lanes, typed, CrossLane, gfx11On, since(15)),
		amdgcn("ds.bpermute", "bpermute", "i32 = i32, i32", CrossLane, Disputed),
		amdgcn("wqm.vote", "wqm_vote", "i1 = i1", CrossLane),
		amdgcn("mbcnt.lo", "mbcnt_lo", "u32 = u32, u32"),
		amdgcn("mbcnt.hi", "mbcnt_hi", "u32 = u32, u32"),
		amdgcn("wavefrontsize", "wavefrontsize", "i32 ="),
	}
	for op := range strings.FieldsSeq("umin umax min max add sub and or xor") {
		first := since(21)
		if op[0] == 'u' {
			first = since(17)
		}
		// The second operand picks a lowering, and does not change the result.
		rows = append(rows, amdgcn("wave.reduce."+op, "reduce_"+op, "T = T, i32:k", over("i32 i64"), CrossLane, first))
	}
	return rows
}
