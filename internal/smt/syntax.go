package smt

import (
	"strconv"
	"strings"
)

func call(function string, operands ...string) string {
	return "(" + function + " " + strings.Join(operands, " ") + ")"
}

// indexed returns an identifier such as (_ extract 7 0).
func indexed(name string, indices ...int) string {
	for _, i := range indices {
		name += " " + strconv.Itoa(i)
	}
	return "(_ " + name + ")"
}

func sortOf(width int) string { return indexed("BitVec", width) }

func literal(v uint64, width int) string { return indexed("bv"+strconv.FormatUint(v, 10), width) }

func ite(condition, a, b string) string { return call("ite", condition, a, b) }

// let binds a name for the body, which keeps an expression that is used twice from being printed twice.
func let(name, value, body string) string { return call("let", "("+call(name, value)+")", body) }

func extract(x string, lo, width int) string { return call(indexed("extract", lo+width-1, lo), x) }

func zeroExtend(x string, by int) string { return call(indexed("zero_extend", by), x) }

func signExtend(x string, by int) string { return call(indexed("sign_extend", by), x) }

// isSet turns a bit-vector of width 1 into a Bool, and asBit does the reverse.
func isSet(bit string) string { return call("=", bit, "#b1") }

func asBit(condition string) string { return ite(condition, "#b1", "#b0") }

// tree combines the operands, in order, with an associative function.
func tree(function string, operands []string) string {
	return combine(operands, func(a, b string) string { return call(function, a, b) })
}

func combine(operands []string, pair func(a, b string) string) string {
	if len(operands) == 1 {
		return operands[0]
	}
	middle := len(operands) / 2
	return pair(combine(operands[:middle], pair), combine(operands[middle:], pair))
}
