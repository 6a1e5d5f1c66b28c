package whole

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// irType is a scalar or a vector.
type irType struct {
	float       bool
	bits, count int
}

func (t irType) scalar() irType { return irType{t.float, t.bits, 0} }

func (t irType) String() string {
	switch {
	case t.count > 0:
		return fmt.Sprintf("<%d x %s>", t.count, t.scalar())
	case t.float:
		return map[int]string{16: "half", 32: "float", 64: "double"}[t.bits]
	}
	return fmt.Sprint("i", t.bits)
}

var (
	i32, i64   = irType{bits: 32}, irType{bits: 64}
	parameters = []irType{i64, i64, i64, i32, i32, {true, 64, 0}, {true, 64, 0}, {true, 32, 0}, {true, 32, 0}, {true, 16, 0}, {true, 16, 0}}
)

// writer writes a random function with no intrinsic of any target.
type writer struct {
	*rand.Rand
	lines []string
}

func randomFunction(dice *rand.Rand, name string) string {
	w := &writer{Rand: dice}
	t := w.anyType(w.IntN(3) == 0, []int{0, 0, 0, 2, 3}[w.IntN(5)])
	x := w.value(t, 1+w.IntN(3))
	if t.count > 0 {
		x, t = w.emit("extractelement %s %s, i32 %d", t, x, w.IntN(t.count)), t.scalar()
	}
	if t.float {
		x, t = w.emit("bitcast %s %s to i%d", t, x, t.bits), irType{bits: t.bits}
	}
	if t.bits > 64 && w.IntN(2) == 0 {
		x = w.emit("lshr %s %s, %d", t, x, t.bits-64)
	}
	x = w.resize(x, t, i64)
	var params []string
	for i, p := range parameters {
		params = append(params, fmt.Sprintf("%s %%p%d", p, i))
	}
	return fmt.Sprintf("define i64 @%s(%s) {\n%s  ret i64 %s\n}\n", name, strings.Join(params, ", "), strings.Join(w.lines, ""), x)
}

func (w *writer) emit(format string, args ...any) string {
	name := fmt.Sprintf("%%v%d", len(w.lines))
	w.lines = append(w.lines, "  "+name+" = "+fmt.Sprintf(format, args...)+"\n")
	return name
}

func (w *writer) oneOf(choices string) string {
	list := strings.Split(choices, "|")
	return list[w.IntN(len(list))]
}

func (w *writer) anyType(float bool, count int) irType {
	if float {
		return irType{true, 16 << w.IntN(3), count}
	}
	return irType{false, []int{1, 8, 16, 32, 32, 64, 64, 128, 1 + w.IntN(128)}[w.IntN(9)], count}
}

func (w *writer) resize(x string, from, to irType) string {
	switch {
	case from == to:
		return x
	case from.float && from.bits < to.bits:
		return w.emit("fpext %s %s to %s", from, x, to)
	case from.float:
		return w.emit("fptrunc %s %s to %s", from, x, to)
	case from.bits < to.bits:
		return w.emit("%s %s %s to %s", w.oneOf("zext|sext"), from, x, to)
	}
	return w.emit("trunc %s %s to %s", from, x, to)
}

func (w *writer) leaf(t irType) string {
	switch {
	case t.count > 0:
		x := "poison"
		for i := range t.count {
			x = w.emit("insertelement %s %s, %s %s, i32 %d", t, x, t.scalar(), w.leaf(t.scalar()), i)
		}
		return x
	case !t.float && t.bits > 64:
		high := w.emit("shl %s %s, %d", t, w.resize(w.leaf(i64), i64, t), t.bits-64)
		return w.emit("xor %s %s, %s", t, high, w.resize(w.leaf(i64), i64, t))
	}
	for {
		if i := w.IntN(len(parameters)); parameters[i] == t || !t.float && !parameters[i].float {
			return w.resize(fmt.Sprintf("%%p%d", i), parameters[i], t)
		}
	}
}

func (w *writer) value(t irType, depth int) string {
	if depth == 0 {
		return w.leaf(t)
	}
	operand := func(t irType) string { return w.value(t, w.IntN(depth)) }
	call := func(result any, name string, operands int, rest string) string {
		var args []string
		for range operands {
			args = append(args, t.String()+" "+operand(t))
		}
		return w.emit("call %v @llvm.%s(%s%s)", result, name, strings.Join(args, ", "), rest)
	}
	flags, other := irType{bits: 1, count: t.count}, w.anyType(w.IntN(2) == 0, t.count)
	switch dice := w.IntN(16); {
	case dice == 0:
		compare := "icmp " + w.oneOf("eq|ne|ult|ule|ugt|uge|slt|sle|sgt|sge")
		if other.float {
			compare = "fcmp " + w.oneOf("oeq|one|olt|ole|ogt|oge|ord|ueq|une|ult|ule|ugt|uge|uno")
		}
		condition := w.emit("%s %s %s, %s", compare, other, operand(other), operand(other))
		return w.emit("select %s %s, %s %s, %[3]s %[5]s", flags, condition, t, operand(t), operand(t))
	case dice == 1 && t.count == 2:
		return w.emit("shufflevector %s %s, %[1]s %[3]s, <2 x i32> <i32 %d, i32 %d>", t, operand(t), operand(t), w.IntN(4), w.IntN(4))
	case dice == 1 && t.count == 0 && !t.float && t.bits <= 64: // Wider reductions are not modelled.
		vector := irType{false, t.bits, 2 + w.IntN(3)}
		return w.emit("call %s @llvm.vector.reduce.%s(%s %s)", t, w.oneOf("add|mul|and|or|xor|umin|smax"), vector, operand(vector))
	case dice < 4 && other.float == t.float:
		return w.resize(operand(other), other, t)
	case dice < 4 && t.float:
		return w.emit("%s %s %s to %s", w.oneOf("sitofp|uitofp"), other, operand(other), t)
	case dice < 4 && t.bits <= 64 && w.IntN(2) == 0:
		return w.emit("call %s @llvm.%s.sat(%s %s)", t, w.oneOf("fptosi|fptoui"), other, operand(other))
	case dice < 4:
		return w.emit("%s %s %s to %s", w.oneOf("fptosi|fptoui"), other, operand(other), t)
	case t.float && dice < 9:
		return w.emit("%s %s %s, %s", w.oneOf("fadd|fsub|fmul|fdiv|frem|fadd nnan|fmul ninf"), t, operand(t), operand(t))
	case t.float && dice < 12:
		return call(t, w.oneOf("fabs|floor|ceil|trunc|rint|nearbyint|round|roundeven|sqrt"), 1, "")
	case t.float && dice < 13:
		return call(t, w.oneOf("copysign|minnum|maxnum"), 2, "")
	case t.float && dice < 14:
		// For x86, LLVM 22 gets a NaN operand of these wrong if it knows that the other is none. So both are parameters.
		return w.emit("call %s @llvm.%s(%[1]s %[3]s, %[1]s %[4]s)", t, w.oneOf("minimum|maximum|minimumnum|maximumnum"), w.leaf(t), w.leaf(t))
	case t.float && dice < 15 && t.count == 0:
		return call(t, "ldexp", 1, ", i32 "+w.emit("ashr i32 %s, %d", operand(i32), 20+w.IntN(8)))
	case t.float:
		return call(t, "fma", 3, "")
	case dice < 8:
		return w.emit("%s %s %s, %s", w.oneOf("add|sub|mul|and|or|xor|udiv|sdiv|urem|srem|add nsw|sub nuw|mul nsw"), t, operand(t), operand(t))
	case dice < 10:
		width := fmt.Sprint(max(t.bits-1, 1))
		if t.count > 0 {
			width = fmt.Sprintf("splat (%s %s)", t.scalar(), width)
		}
		return w.emit("%s %s %s, %s", w.oneOf("shl|lshr|ashr|shl nsw|lshr exact"), t, operand(t), w.emit("urem %s %s, %s", t, operand(t), width))
	case dice < 12:
		return call(t, w.oneOf("umin|umax|smin|smax|uadd.sat|usub.sat|sadd.sat|ssub.sat"), 2, "")
	case dice < 13:
		pair := fmt.Sprintf("{ %s, %s }", t, flags)
		both := call(pair, w.oneOf("uadd|usub|umul|sadd|ssub|smul")+".with.overflow", 2, "")
		return w.emit("xor %s %s, %s", t, w.emit("extractvalue %s %s, 0", pair, both), w.resize(w.emit("extractvalue %s %s, 1", pair, both), flags, t))
	case dice < 14:
		return call(t, w.oneOf("fshl|fshr"), 3, "")
	case dice < 15:
		return call(t, w.oneOf("ctlz|cttz|abs"), 1, ", i1 "+w.oneOf("true|false"))
	case t.bits%16 == 0 && w.IntN(2) == 0:
		return call(t, "bswap", 1, "")
	}
	return call(t, w.oneOf("ctpop|bitreverse"), 1, "")
}
