package ir

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
)

// operation reads from the opcode to the last operand, and returns the type of the result. A constant expression has
// its operands in parentheses, each with its type.
func (r *moduleReader) operation(in *module.Inst, constant bool) *module.Type {
	_ = r.acceptWord("tail") || r.acceptWord("notail") || r.acceptWord("musttail")
	start, name := r.tok.start, r.take(word, "an instruction")
	if in.Op, _ = prog.LookupAny(name); in.Op == 0 || in.Info().Unit != prog.Instruction || in.Op == opSink {
		r.unsupported("the instruction " + shorten(name))
	}
	for in.Flags = r.flags(); r.is("inbounds") || r.is("nusw") || r.is("inrange"); in.Flags |= r.flags() {
		if in.InBounds = in.InBounds || r.is("inbounds"); r.is("nusw") {
			in.Flags |= prog.NSW
		}
		if wasRange := r.is("inrange"); r.accept(word) && wasRange {
			r.skipArguments()
		}
	}
	if in.Op == opICmp || name == "fcmp" {
		names, first := predicates(in.Op)
		i := slices.Index(names, r.tok.text)
		if i < 0 {
			r.expected("a predicate")
		}
		in.Pred = first + prog.Pred(i)
		r.next()
	}
	var t *module.Type
	if constant {
		t = enclosed(r, func() *module.Type { return r.pure(in, true) })
	} else if t = r.effect(in, name); t == nil {
		t = r.pure(in, false)
	}
	if t == nil {
		panic(syntaxError{start, "the operands of this " + name + " do not fit it"})
	}
	return t
}

func (r *moduleReader) operand(in *module.Inst) *module.Type {
	if len(in.Args) > 0 {
		r.expect(',')
	}
	v := r.typed()
	in.Args = append(in.Args, v)
	return v.Type
}

// moreOperands reports whether a comma is followed by anything but the end of the instruction.
func (r *moduleReader) moreOperands() bool {
	rest := strings.TrimLeft(r.src[r.offset:], " \t\n")
	return r.tok.kind == ',' && !strings.HasPrefix(rest, "!") && !strings.HasPrefix(rest, "align") && !strings.HasPrefix(rest, "addrspace")
}

// like returns a scalar, or a vector of it as long as shape.
func (r *moduleReader) like(shape, scalar *module.Type) *module.Type {
	if shape.Kind == module.Vector {
		return r.types.Vector(shape.Len, scalar)
	}
	return scalar
}

// pure reads an instruction that only computes. It returns nil if the operands do not fit.
func (r *moduleReader) pure(in *module.Inst, constant bool) *module.Type {
	info := in.Info()
	if info.Meaning == prog.MeansElementPointer {
		return r.elementPointer(in)
	}
	t := r.operand(in)
	switch form := formOf(info); {
	case form == castForm:
		r.expectWord("to")
		to := r.typ()
		if info.Meaning == prog.MeansBitcast {
			return only(t.Lanes()*t.Scalar().Bits == to.Lanes()*to.Scalar().Bits, to)
		}
		return only(t.Lanes() == to.Lanes() && suits(info.T, t) && suits(info.U, to), to)
	case form == fieldForm:
		return r.member(in, t)
	case form == listForm:
		return r.vectorOperation(in, t)
	case form == unaryForm:
		return only(info.Meaning == prog.MeansFreeze || suits(info.T, t), t)
	case constant:
		r.operand(in)
	default:
		r.expect(',')
		in.Args = append(in.Args, r.value(t))
	}
	if formOf(info) == compareForm {
		return only(t.Scalar().Kind == module.Pointer || suits(info.T, t), r.like(t, r.types.Int(1)))
	}
	return only(suits(info.T, t), t)
}

func only(fits bool, t *module.Type) *module.Type {
	if !fits {
		return nil
	}
	return t
}

// suits reports whether a type is of the same sort as one in a row's list, which is empty for pointers.
func suits(list []prog.Scalar, t *module.Type) bool {
	switch t = t.Scalar(); {
	case t.Kind == module.Pointer:
		return len(list) == 0
	case t.IsFloat():
		return slices.ContainsFunc(list, prog.Scalar.IsFloat)
	}
	return t.Kind == module.Int && slices.ContainsFunc(list, prog.Scalar.IsInt)
}

func (r *moduleReader) vectorOperation(in *module.Inst, first *module.Type) *module.Type {
	second := r.operand(in)
	if in.Info().Meaning == prog.MeansExtractElement {
		return only(first.Kind == module.Vector && second.Kind == module.Int, first.Elem)
	}
	third := r.operand(in)
	switch in.Info().Meaning {
	case prog.MeansSelect:
		return only(second == third && first.Scalar().Bits == 1 && (first.Kind == module.Int || first.Len == second.Lanes()), second)
	case prog.MeansShuffle:
		return only(first == second && first.Kind == module.Vector && in.Args[2].Kind != module.Local, r.like(third, first.Scalar()))
	}
	return only(first.Kind == module.Vector && first.Elem == second && third.Kind == module.Int, first)
}

func (r *moduleReader) member(in *module.Inst, whole *module.Type) *module.Type {
	var inserted *module.Type
	if in.Info().Meaning == prog.MeansInsertValue {
		inserted = r.operand(in)
	}
	t := whole
	for r.moreOperands() {
		r.next()
		i := r.number()
		if i >= uint64(t.Members()) {
			return nil
		}
		t, _, _ = t.Member(int(i))
		in.Indices = append(in.Indices, int(i))
	}
	if inserted != nil {
		return only(inserted == t, whole)
	}
	return t
}

func (r *moduleReader) elementPointer(in *module.Inst) *module.Type {
	in.Of = r.typ()
	r.expect(',')
	t, within := r.operand(in), in.Of
	for r.moreOperands() {
		index := r.operand(in)
		if index.Scalar().Kind != module.Int || t.Kind == module.Vector && index.Lanes() != 1 && index.Len != t.Len {
			return nil
		}
		if t.Kind != module.Vector {
			t = r.like(index, t)
		}
		if len(in.Args) == 2 {
			continue
		}
		field := 0
		if within.Kind == module.Struct {
			if index.Kind == module.Vector {
				r.unsupported("a vector of field numbers")
			}
			k, isConstant := in.Args[len(in.Args)-1].Uint()
			if field = int(k); !isConstant || k >= uint64(len(within.Fields)) {
				return nil
			}
		} else if within.Elem == nil {
			return nil
		}
		within, _, _ = within.Member(field)
	}
	return only(t.Scalar().Kind == module.Pointer, t)
}

// effect reads an instruction of control or of memory. It returns nil for any other.
func (r *moduleReader) effect(in *module.Inst, name string) *module.Type {
	switch name {
	case "ret":
		t := r.types.Void()
		if r.is("void") && !strings.HasPrefix(strings.TrimLeft(r.src[r.offset:], " \t"), "(") {
			r.next()
		} else {
			t = r.operand(in)
		}
		if t != r.f.Result.Type {
			r.fail("the function returns " + shorten(r.f.Result.Type.String()) + ", not " + shorten(t.String()))
		}
	case "br", "switch":
		r.branch(in, name == "switch")
	case "phi":
		return r.phi(in)
	case "call":
		return r.call(in)
	case "alloca":
		if in.Of = r.typ(); r.moreOperands() {
			r.next()
			r.operand(in)
		}
		return r.types.Pointer(module.Private)
	case "load", "store", "atomicrmw", "cmpxchg", "fence":
		return r.access(in, name)
	case "unreachable":
	default:
		return nil
	}
	return r.types.Void()
}

func (r *moduleReader) branch(in *module.Inst, isSwitch bool) {
	if !r.is("label") {
		if t := r.operand(in); t.Kind != module.Int || !isSwitch && t.Bits != 1 {
			r.fail("a branch cannot depend on a value of type " + shorten(t.String()))
		}
		r.expect(',')
	}
	switch in.Blocks = append(in.Blocks, r.label()); {
	case len(in.Args) == 0:
	case !isSwitch:
		r.expect(',')
		in.Blocks = append(in.Blocks, r.label())
	default:
		for r.expect('['); !r.accept(']'); {
			in.Args = append(in.Args, r.typed())
			r.expect(',')
			in.Blocks = append(in.Blocks, r.label())
		}
	}
}

func (r *moduleReader) phi(in *module.Inst) *module.Type {
	t := r.typ()
	for r.accept('[') {
		in.Args = append(in.Args, r.value(t))
		r.expect(',')
		in.Blocks = append(in.Blocks, r.blockName())
		if r.expect(']'); r.moreOperands() {
			r.next()
		}
	}
	return t
}

var orderings = strings.Fields("unordered monotonic acquire release acq_rel seq_cst")

func (r *moduleReader) access(in *module.Inst, name string) *module.Type {
	for r.is("atomic") || r.is("volatile") || r.is("weak") {
		r.next()
	}
	t := r.types.Void()
	switch name {
	case "load":
		t = r.typ()
		r.expect(',')
		r.operand(in)
	case "store":
		r.operand(in)
		r.operand(in)
	case "atomicrmw":
		if in.Update = prog.Update(r.take(word, "an operation")); in.Update.Op() == 0 {
			r.unsupported("atomicrmw " + shorten(string(in.Update)))
		}
		r.operand(in)
		t = r.operand(in)
	case "cmpxchg":
		r.operand(in)
		r.operand(in)
		in.Update, t = prog.CompareExchange, r.types.Struct("", []*module.Type{r.operand(in), r.types.Int(1)}, false)
	}
	if r.acceptWord("syncscope") {
		in.Scope = enclosed(r, func() string { return r.take(quoted, "a string") })
	}
	for r.tok.kind == word && !r.atLabel() && slices.Contains(orderings, r.tok.text) {
		if ordering := r.take(word, "an ordering"); in.Ordering == "" {
			in.Ordering = ordering
		}
	}
	return t
}

func (r *moduleReader) call(in *module.Inst) *module.Type {
	r.linkage()
	r.attrs(&in.Attrs)
	r.addressSpace()
	t := r.typ()
	var callee *module.Value
	if r.acceptWord("asm") {
		r.emptyAssembly(in, t)
	} else if name := r.tok.name(); r.tok.kind == '@' && strings.HasPrefix(name, "llvm.") {
		if in.Op = wholeIntrinsic(name); in.Op == 0 {
			r.unsupported("the intrinsic @" + shorten(name))
		}
		r.next()
	} else {
		callee = r.value(r.types.Pointer(module.Flat))
	}
	if in.Info().Meaning == prog.MeansNothing {
		r.skipArguments()
	} else {
		r.arguments(in)
	}
	if callee != nil {
		in.Args = append(in.Args, callee)
	}
	for ignored := (map[string]string{}); !r.tok.first && (r.tok.kind == '#' || r.tok.kind == quoted || r.tok.kind == word && !r.atInstruction()); {
		r.attribute(ignored)
	}
	if r.tok.kind == '[' {
		if meaning := in.Info().Meaning; meaning != prog.MeansAssume && meaning != prog.MeansNothing {
			r.unsupported("an operand bundle")
		}
		r.skip()
	}
	if meaning := in.Info().Meaning; (meaning == prog.MeansSubvectorIn || meaning == prog.MeansSubvectorOut) && !fitsSubvector(in, t) {
		r.unsupported("a subvector that does not fit its vector")
	}
	return t
}

// fitsSubvector reports whether an insertion or an extraction has a constant start, from which its run lies within the vector.
func fitsSubvector(in *module.Inst, result *module.Type) bool {
	inserts, run := in.Info().Meaning == prog.MeansSubvectorIn, result
	switch {
	case inserts && len(in.Args) == 3 && in.Args[0].Type == result:
		run = in.Args[1].Type
	case inserts || len(in.Args) != 2:
		return false
	}
	whole := in.Args[0].Type
	start, isConstant := in.Args[len(in.Args)-1].Uint()
	return whole.Kind == module.Vector && run.Kind == module.Vector && run.Elem == whole.Elem && isConstant && run.Len <= whole.Len && start <= uint64(whole.Len-run.Len)
}

var onlyComments = regexp.MustCompile(`^"?(\s|\\0[9A]|;([^\\]|\\[^0]|\\0[^A])*)*"?$`)

// emptyAssembly takes inline assembly that has no instruction and no result, with which tests take registers away.
func (r *moduleReader) emptyAssembly(in *module.Inst, result *module.Type) {
	for r.tok.kind == word {
		r.next()
	}
	text := r.take(quoted, "a string")
	r.expect(',')
	if r.take(quoted, "a string"); len(result.Parts) > 0 || !onlyComments.MatchString(text) {
		r.unsupported("inline assembly")
	}
	in.Op = wholeIntrinsic("llvm.donothing")
}

func (r *moduleReader) arguments(in *module.Inst) {
	for r.expect('('); !r.accept(')'); r.accept(',') {
		if r.acceptWord("metadata") {
			in.Metadata += strings.Trim(r.nodeText(), `!" `) + " "
			continue
		}
		t, attrs := r.typ(), module.Attrs{}
		r.attrs(&attrs)
		in.Args, in.ArgAttrs = append(in.Args, r.value(t)), append(in.ArgAttrs, attrs)
	}
	in.Metadata = strings.TrimSpace(in.Metadata)
}

var typeSuffix = regexp.MustCompile(`^(?:[av]\d+)*(?:p\d+\w*|i\d+|b?f\d+|sl_\w+)$`)

// wholeIntrinsic finds a row by an intrinsic's name less its types, or by the family that the name begins with.
func wholeIntrinsic(name string) prog.Op {
	typesOnly := true
	for suffixes := 0; ; suffixes++ {
		if op, ok := prog.LookupAny(name); ok && typesOnly && (suffixes <= len(op.Info().Suffix) || op.Info().Is(prog.Variadic)) {
			return op
		}
		if op, ok := prog.LookupAny(name + ".*"); ok {
			return op
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			return 0
		}
		name, typesOnly = name[:dot], typesOnly && typeSuffix.MatchString(name[dot+1:])
	}
}

// trailers reads the alignment and the metadata that may end an instruction whose result has the type t.
func (r *moduleReader) trailers(in *module.Inst, t *module.Type) {
	space := 0
	for r.accept(',') {
		switch {
		case r.acceptWord("align"):
			in.Align = r.alignment()
		case r.is("addrspace"):
			space = int(r.addressSpace())
		default:
			r.attachment(in, r.take('!', "metadata"), r.nodeText(), t.Scalar())
		}
	}
	if in.Info().Meaning == prog.MeansAlloca && space != int(module.Private) {
		r.unsupported("alloca outside address space 5")
	}
}

func (r *moduleReader) attachment(in *module.Inst, kind, node string, t *module.Type) {
	numbers := nodeNumbers(node)
	switch kind {
	case "noundef":
		in.Attrs.NoUndef = true
	case "nonnull":
		in.Attrs.NonNull = true
	case "nofpclass":
		if len(numbers) == 1 {
			mask, _ := parseInt(numbers[0], 32)
			in.Attrs.NoFPClass = uint16(mask)
		}
	case "mmra":
		in.Only = r.fencedMemory(node)
	case "fpmath":
		if len(numbers) == 1 {
			in.ULPs = parseULPs(numbers[0])
		}
	case "range":
		if t.Kind != module.Int || t.Bits > 64 || len(numbers) < 2 {
			r.unsupported("this !range")
		}
		bound := func(i int) uint64 {
			n, _ := parseInt(numbers[i], prog.Scalar(t.Bits))
			return prog.Const(prog.Int(t.Bits), n).Imm
		}
		in.Attrs.Lo, in.Attrs.Hi = bound(0), bound(1)
		for i := 2; i+1 < len(numbers); i += 2 {
			in.Attrs.Ranges = append(in.Attrs.Ranges, [2]uint64{bound(i), bound(i + 1)})
		}
	}
}

func parseULPs(text string) float64 {
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		bits, _ := strconv.ParseUint(digits, 16, 64)
		return math.Float64frombits(bits)
	}
	ulps, _ := strconv.ParseFloat(text, 64) // LLVM refuses anything else
	return ulps
}

// fencedMemory returns the one kind of memory that a fence's tags name, or "".
func (r *moduleReader) fencedMemory(node string) string {
	tags := node
	for item := range strings.SplitSeq(node, ",") {
		tags += r.nodeTexts[strings.Trim(item, "! ")]
	}
	switch local, global := strings.Contains(tags, `"local"`), strings.Contains(tags, `"global"`); {
	case local && !global:
		return "local"
	case global && !local:
		return "global"
	}
	return ""
}
