package prog

import (
	"slices"
	"strings"
)

// The rows of this file occur in whole programs only. A Variadic one takes whatever types LLVM's verifier lets it, and
// a name that ends in .* stands for a family.

func wholeIRRows() []Info {
	return slices.Concat(flowRows(), wholeGenericRows(), launchRows(), wholeAMDGCNRows(), routeRows(), atomicRows())
}

// family gives each of the names a row that takes any operands.
func family(row func(name, meaning, signature string, facts ...fact) Info, names, meaning string, facts ...fact) (rows []Info) {
	for name := range strings.FieldsSeq(names) {
		rows = append(rows, row(name, strings.ReplaceAll(meaning, "%", name), "T =", append(facts, Variadic)...))
	}
	return rows
}

func flowRows() []Info {
	return append(family(instruction, "br switch phi call alloca load getelementptr atomicrmw cmpxchg fence", "%"),
		instruction("ptrtoint", "ptrtoint", "U = T", over("vec; int")),
		instruction("ptrtoaddr", "ptrtoint", "U = T", over("vec; int")),
		instruction("inttoptr", "inttoptr", "U = T", over("vec int")),
		instruction("addrspacecast", "addrspacecast", "U = T"),
	)
}

func wholeGenericRows() []Info {
	ints, floats, toInt := over("vec int"), over("vec float"), over("vec float; int")
	rows := []Info{
		generic("sshl.sat", "ir.sshl.sat", binary, ints),
		generic("ushl.sat", "ir.ushl.sat", binary, ints),
		generic("fptosi.sat", "ir.fptosi.sat", "U = T", toInt),
		generic("fptoui.sat", "ir.fptoui.sat", "U = T", toInt),
		generic("lround", "ir.lround", "U = T", toInt),
		generic("llround", "ir.lround", "U = T", toInt),
		generic("lrint", "ir.lrint", "U = T", toInt),
		generic("llrint", "ir.lrint", "U = T", toInt),
		generic("fptrunc.round", "convert", "U = T", over("vec float; float")),
		pseudo("fmuladd.unfused", "fmad", ternary),
		generic("pow", "ir.pow", binary, floats),
		generic("experimental.constrained.fma", "fma", ternary, floats),
		generic("experimental.constrained.sqrt", "ir.sqrt", unary, floats),
	}
	for name := range strings.FieldsSeq("exp exp2 exp10 log log2 log10 sin cos") {
		rows = append(rows, generic(name, "ir."+name, unary, floats))
	}
	for name := range strings.FieldsSeq("fadd fsub fmul fdiv") {
		rows = append(rows, generic("experimental.constrained."+name, name, binary, floats))
	}
	for name := range strings.FieldsSeq("add mul and or xor smin smax umin umax fadd fmul fmin fmax fminimum fmaximum") {
		rows = append(rows, generic("vector.reduce."+name, "vector.reduce", "T =", Variadic))
	}
	return slices.Concat(rows,
		family(generic, "memcpy memcpy.inline memmove", "memmove"),
		family(generic, "memset memset.inline", "memset"),
		family(generic, "assume ptrmask vector.insert vector.extract stacksave stackrestore lifetime.start lifetime.end", "%"),
		family(generic, "trap debugtrap ubsantrap", "trap"),
		family(generic, "expect expect.with.probability arithmetic.fence launder.invariant.group strip.invariant.group", "identity"),
		family(generic, "dbg.* donothing sideeffect experimental.noalias.scope.decl invariant.start invariant.end prefetch fake.use", "nothing"),
	)
}

// launchRows tell a work-item where it is, and make waves wait.
func launchRows() []Info {
	return slices.Concat(
		family(amdgcn, "workitem.id.x workitem.id.y workitem.id.z", "workitem.id"),
		family(amdgcn, "workgroup.id.x workgroup.id.y workgroup.id.z", "workgroup.id"),
		family(amdgcn, "dispatch.ptr implicitarg.ptr kernarg.segment.ptr is.shared is.private wave.id", "%"),
		family(amdgcn, "s.barrier s.barrier.signal s.barrier.wait wave.barrier endpgm", "%"),
		family(amdgcn, "sched.barrier sched.group.barrier iglp.opt s.sleep s.setprio s.nop s.waitcnt", "nothing"),
	)
}

func wholeAMDGCNRows() []Info {
	floats := over("float")
	const dot = "u32 = b32, b32, u32, i1:k"
	return slices.Concat([]Info{
		amdgcn("div.scale", "ir.div_scale", "{T;bool} = T, T, i1:k", floats),
		amdgcn("div.fmas", "div_fmas", "T = T, T, T, i1", floats),
		amdgcn("div.fixup", "div_fixup", ternary, floats),
		amdgcn("fmad.ftz", "fmad", ternary, over("f16 f32"), FlushesAlways),
		amdgcn("rsq.clamp", "rsq_clamp", unary, floats),
		amdgcn("lerp", "lerp", "u32 = u32, u32, u32"),
		amdgcn("qsad.pk.u16.u8", "qsad", "u64 = u64, u32, u64"),
		amdgcn("mqsad.pk.u16.u8", "mqsad", "u64 = u64, u32, u64"),
		amdgcn("cvt.pk.u8.f32", "insert_byte", "u32 = f32, u32, u32"),
		amdgcn("bitop3", "bitop3", "T = T, T, T, i32:k", over("i16 i32")),
		amdgcn("ashr.pk.i8.i32", "ashr_pack_i8", "i16 = i32, i32, u32"),
		amdgcn("ashr.pk.u8.i32", "ashr_pack_u8", "u16 = i32, i32, u32"),
		amdgcn("fdot2", "fdot2", "f32 = 2xf16, 2xf16, f32, i1:k"),
		amdgcn("udot2", "udot2", "u32 = 2xu16, 2xu16, u32, i1:k"),
		amdgcn("sdot2", "sdot2", "i32 = 2xi16, 2xi16, i32, i1:k"),
		amdgcn("udot4", "udot4", dot),
		amdgcn("sdot4", "sdot4", dot),
		amdgcn("udot8", "udot8", dot),
		amdgcn("sdot8", "sdot8", dot),
		amdgcn("sudot4", "ir.sudot4", "i32 = i1:k, b32, i1:k, b32, i32, i1:k"),
		amdgcn("sudot8", "ir.sudot8", "i32 = i1:k, b32, i1:k, b32, i32, i1:k"),
		amdgcn("inverse.ballot", "lane_bit", "i1 = T", over("i32 i64"), CrossLane),
	},
		family(amdgcn, "mfma.* wmma.*", "matrix", CrossLane),
		family(amdgcn, "make.buffer.rsrc", "%"),
		family(amdgcn, "raw.buffer.load raw.ptr.buffer.load struct.buffer.load struct.ptr.buffer.load", "buffer.load"),
		family(amdgcn, "raw.buffer.store raw.ptr.buffer.store struct.buffer.store struct.ptr.buffer.store", "buffer.store"),
		family(amdgcn, "s.buffer.load", "buffer.load"),
	)
}

// routeRows move values between lanes, or switch lanes on.
func routeRows() []Info {
	return slices.Concat(
		family(amdgcn, "update.dpp mov.dpp mov.dpp8 ds.swizzle ds.permute permlane16 permlanex16 set.inactive", "%", CrossLane),
		family(amdgcn, "wwm strict.wwm", "wwm", CrossLane),
	)
}

// atomicRows compute the updates that no instruction does. The old value comes first.
func atomicRows() []Info {
	rows := []Info{pseudo("atomic.cmpxchg", "atomic.cmpxchg", ternary)}
	for name := range strings.FieldsSeq("xchg nand inc dec cond_sub") {
		rows = append(rows, pseudo("atomic."+name, "atomic."+name, binary))
	}
	for buffer := range strings.FieldsSeq("raw.buffer raw.ptr.buffer struct.buffer struct.ptr.buffer") {
		for name := range bufferUpdates {
			rows = append(rows, amdgcn(buffer+".atomic."+name, "buffer.atomic", "T =", Variadic))
		}
	}
	slices.SortFunc(rows, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return rows
}
