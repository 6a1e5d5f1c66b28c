package prog

import "strconv"

// Scalar is an IR scalar type. The numbers 1 to 64 are integers of that width.
type Scalar uint8

// The scalars that are not integers.
const (
	Half Scalar = 65 + iota
	Float
	Double
	Pointer
)

// IsInt reports whether s is an integer.
func (s Scalar) IsInt() bool { return s >= 1 && s <= 64 }

// IsFloat reports whether s is half, float or double.
func (s Scalar) IsFloat() bool { return s >= Half && s <= Double }

// Bits returns the width. A pointer is an opaque 64-bit value.
func (s Scalar) Bits() int {
	if s <= 64 {
		return int(s)
	}
	return [...]int{16, 32, 64, 64}[s-Half]
}

func (s Scalar) String() string {
	switch {
	case s == 0:
		return "void"
	case s.IsInt():
		return "i" + strconv.Itoa(int(s))
	}
	return [...]string{"half", "float", "double", "ptr"}[s-Half]
}

// MaxLanes is the length of the longest vector that is modelled.
const MaxLanes = 64

// Type is an IR type: void (the zero value), a scalar, a vector, or a struct of
// two scalars or two equally long vectors.
type Type struct {
	Elem   Scalar
	Second Scalar // the element of a struct's second field, else 0
	Lanes  uint8  // 0 unless it is a vector, or a struct of vectors
	Space  uint8  // a pointer's address space
}

// Int returns the integer type of the given width.
func Int(bits int) Type { return Type{Elem: Scalar(bits)} }

// Type returns the scalar as a type.
func (s Scalar) Type() Type { return Type{Elem: s} }

// IsVoid reports whether t is void.
func (t Type) IsVoid() bool { return t.Elem == 0 }

// IsStruct reports whether t is a struct.
func (t Type) IsStruct() bool { return t.Second != 0 }

// Len returns the number of lanes, counting a scalar as one.
func (t Type) Len() int { return max(int(t.Lanes), 1) }

// Scalars returns how many scalars a value holds; a struct's first field comes first.
func (t Type) Scalars() int {
	if t.IsStruct() {
		return 2 * t.Len()
	}
	return t.Len()
}

// ScalarAt returns the type of the i-th of those scalars.
func (t Type) ScalarAt(i int) Scalar {
	if i >= t.Len() {
		return t.Second
	}
	return t.Elem
}

// With returns the scalar or vector type with t's lanes and the element s.
func (t Type) With(s Scalar) Type { return Type{Elem: s, Lanes: t.Lanes} }

// Field returns the type of field 0 or 1 of a struct.
func (t Type) Field(i int) Type { return t.With(t.ScalarAt(i * t.Len())) }

func (t Type) String() string {
	switch {
	case t.IsStruct():
		return "{ " + t.Field(0).String() + ", " + t.Field(1).String() + " }"
	case t.Lanes != 0:
		return "<" + strconv.Itoa(int(t.Lanes)) + " x " + t.Elem.String() + ">"
	}
	return t.Elem.String()
}
