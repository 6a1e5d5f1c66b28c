package draft

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog/module"
)

// Type is a type and its spelling, which tells typed pointers apart. The zero value is a type that is not known.
type Type struct {
	*module.Type
	Text string
}

// TypeOf spells a type with opaque pointers.
func TypeOf(t *module.Type) Type { return Type{t, t.String()} }

// Known reports whether a value can be given the type.
func (t Type) Known() bool { return t.Type != nil && t.Kind != module.Void }

// IsNumeric reports whether the type is an integer, a float, or a vector of either.
func (t Type) IsNumeric() bool {
	return t.Known() && (t.Scalar().Kind == module.Int || t.Scalar().IsFloat())
}

// Value is an operand: the name of a local value, or the text of a constant.
type Value struct {
	Text string
	Type Type
}

// IsLocal reports whether v is a parameter or a result.
func (v Value) IsLocal() bool { return strings.HasPrefix(v.Text, "%") }

// Zero returns the value of a type in which no bit is set.
func Zero(t Type) Value {
	switch {
	case t.Kind == module.Pointer:
		return Value{"null", t}
	case t.Kind >= module.Vector:
		return Value{"zeroinitializer", t}
	}
	return Number(t, 0)
}

// One returns the number 1 of a numeric type.
func One(t Type) Value {
	ones := map[module.Kind]uint64{module.Int: 1, module.Half: 0x3c00, module.BFloat: 0x3f80, module.Float: 0x3f800000, module.Double: 0x3ff << 52}
	return Number(t, ones[t.Scalar().Kind])
}

// Number returns the constant of a numeric type that has these bits in each lane. A wider integer extends their sign.
func Number(t Type, bits uint64) Value {
	text := Spelling(t.Scalar().Kind, t.Scalar().Bits, bits)
	if t.Kind != module.Vector {
		return Value{text, t}
	}
	lanes := make([]string, t.Len)
	for i := range lanes {
		lanes[i] = text
	}
	return Vector(t, lanes)
}

// Spelling returns the text of a scalar constant of at most 64 bits. Only an integer's width counts.
func Spelling(kind module.Kind, width int, bits uint64) string {
	switch kind {
	case module.Half:
		return fmt.Sprintf("0xH%04X", uint16(bits))
	case module.BFloat:
		return fmt.Sprintf("0xR%04X", uint16(bits))
	case module.Float: // It is written as a double. The host would quiet a NaN in converting it.
		if float := uint32(bits); float>>23&0xff == 0xff {
			bits = uint64(float>>31)<<63 | 0x7ff<<52 | uint64(float&(1<<23-1))<<29
		} else {
			bits = math.Float64bits(float64(math.Float32frombits(float)))
		}
		fallthrough
	case module.Double:
		if x := math.Float64frombits(bits); x == math.Trunc(x) && math.Abs(x) < 1e6 {
			return strconv.FormatFloat(x, 'f', 1, 64)
		}
		return fmt.Sprintf("0x%016X", bits)
	}
	if width == 1 {
		return strconv.FormatBool(bits&1 != 0)
	}
	unused := max(64-width, 0)
	return strconv.FormatInt(int64(bits)<<unused>>unused, 10)
}

// Vector returns the constant with these lanes. For a scalar type there is one.
func Vector(t Type, lanes []string) Value {
	if t.Kind != module.Vector {
		return Value{lanes[0], t}
	}
	elem := t.Elem.String() + " "
	return Value{"<" + elem + strings.Join(lanes, ", "+elem) + ">", t}
}

// Lanes returns the text of each lane of a constant vector of numbers, or nil for any other value.
func (v Value) Lanes() (lanes []string) {
	if !v.Type.IsNumeric() || v.Type.Kind != module.Vector {
		return nil
	}
	text := strings.TrimPrefix(v.Text, "splat (")
	switch {
	case text == "zeroinitializer":
		text = Spelling(v.Type.Elem.Kind, v.Type.Elem.Bits, 0)
	case v.IsLocal() || strings.Contains(text, "("):
		return nil
	}
	for item := range strings.SplitSeq(strings.Trim(text, "<> )"), ",") {
		lanes = append(lanes, item[strings.LastIndexByte(item, ' ')+1:])
	}
	for len(lanes) < v.Type.Len {
		lanes = append(lanes, lanes[0])
	}
	return lanes
}
