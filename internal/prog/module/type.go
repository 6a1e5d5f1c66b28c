package module

import (
	"math/bits"
	"strconv"
	"strings"
)

// Kind says what a type is.
type Kind uint8

// The kinds of type. Those from Half to Double are floats, and those from Vector on have elements.
const (
	Void Kind = iota
	Int
	Pointer
	Half
	BFloat
	Float
	Double
	Vector
	Array
	Struct
)

// Space is an address space.
type Space uint8

// AMDGPU's address spaces.
const (
	Flat       Space = 0
	GlobalMem  Space = 1
	LDS        Space = 3
	Constant   Space = 4
	Private    Space = 5
	FatPointer Space = 7 // a buffer resource and an offset
	Resource   Space = 8
)

// IsLocal reports whether pointers have 32 bits and reach only a group's or a lane's own memory.
func (s Space) IsLocal() bool { return s == LDS || s == Private }

func (s Space) pointerBits() int {
	switch s {
	case 2, LDS, Private, 6:
		return 32
	case FatPointer:
		return 160
	case Resource:
		return 128
	}
	return 64
}

// Limits on types.
const (
	// MaxParts bounds the scalars of one SSA value.
	MaxParts = 4096
	// MaxSize bounds a type in memory, so that sizes and offsets cannot overflow.
	MaxSize = 1 << 40
)

// Type is an IR type, with AMDGPU's data layout. Within one Types, equal types are equal pointers.
type Type struct {
	Kind   Kind
	Bits   int // of a scalar
	Space  Space
	Len    int // of a vector or an array
	Elem   *Type
	Fields []*Type
	// Offsets holds the first byte of each field.
	Offsets []int
	// Size is the distance between neighbours in an array, and Stored the bytes that a store writes.
	Size, Stored, Align int
	// Parts is nil for void, and for a type with more than MaxParts.
	Parts []Part

	name  string
	count int // of parts, as far as MaxParts+1
}

// Part is a scalar of a value, or 64 bits of a wider scalar.
type Part struct {
	Scalar *Type
	Bits   int
	// At is its first bit in memory.
	At int
}

func (t *Type) String() string { return t.name }

// IsFloat reports whether t is a scalar float.
func (t *Type) IsFloat() bool { return t.Kind >= Half && t.Kind <= Double }

// Fits reports whether an SSA value can have the type.
func (t *Type) Fits() bool { return t.count <= MaxParts }

// Scalar returns the element of a vector, or else t.
func (t *Type) Scalar() *Type {
	if t.Kind == Vector {
		return t.Elem
	}
	return t
}

// Lanes returns the length of a vector, or else 1.
func (t *Type) Lanes() int {
	if t.Kind == Vector {
		return t.Len
	}
	return 1
}

// Member returns member i of a struct, an array or a vector, the number of its first part, and its first byte.
func (t *Type) Member(i int) (member *Type, part, offset int) {
	if t.Kind != Struct {
		return t.Elem, i * t.Elem.count, i * t.Elem.Size
	}
	for _, field := range t.Fields[:i] {
		part += field.count
	}
	return t.Fields[i], part, t.Offsets[i]
}

// Members returns how many members t has.
func (t *Type) Members() int { return t.Len + len(t.Fields) }

// Types makes types. The zero value is not ready: use NewTypes.
type Types struct{ byName map[string]*Type }

// NewTypes returns an empty set of types.
func NewTypes() Types { return Types{map[string]*Type{}} }

func (ts Types) intern(name string, lay func(*Type)) *Type {
	t := ts.byName[name]
	if t == nil {
		t = &Type{name: name, Align: 1}
		lay(t)
		t.Size = AlignUp(t.Stored, t.Align)
		ts.byName[name] = t
	}
	return t
}

// AlignUp returns the first multiple of align from n on.
func AlignUp(n, align int) int { return (n + align - 1) / align * align }

func powerOfTwoFrom(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// Void returns the type of no value.
func (ts Types) Void() *Type { return ts.intern("void", func(*Type) {}) }

// Int returns the integer of that width.
func (ts Types) Int(width int) *Type { return ts.scalar("i"+strconv.Itoa(width), Int, width, 0) }

// Float returns a float type.
func (ts Types) Float(kind Kind) *Type {
	i := kind - Half
	return ts.scalar([...]string{"half", "bfloat", "float", "double"}[i], kind, [...]int{16, 16, 32, 64}[i], 0)
}

// Pointer returns the pointer into a space.
func (ts Types) Pointer(space Space) *Type {
	name := "ptr"
	if space != Flat {
		name += " addrspace(" + strconv.Itoa(int(space)) + ")"
	}
	return ts.scalar(name, Pointer, space.pointerBits(), space)
}

func (ts Types) scalar(name string, kind Kind, width int, space Space) *Type {
	return ts.intern(name, func(t *Type) {
		t.Kind, t.Bits, t.Space, t.Stored = kind, width, space, (width+7)/8
		if t.Align = powerOfTwoFrom(t.Stored); kind == Int {
			t.Align = min(t.Align, 8)
		}
		for at := 0; at < width; at += 64 {
			t.Parts = append(t.Parts, Part{t, min(width-at, 64), at})
		}
		t.count = len(t.Parts)
	})
}

// Vector returns a vector, whose elements lie bit by bit.
func (ts Types) Vector(n int, elem *Type) *Type {
	return ts.intern("<"+strconv.Itoa(n)+" x "+elem.name+">", func(t *Type) {
		t.Kind, t.Len, t.Elem, t.Stored = Vector, n, elem, (n*elem.Bits+7)/8
		t.Align = powerOfTwoFrom(t.Stored)
		t.repeat(elem.Bits)
	})
}

// Array returns an array.
func (ts Types) Array(n int, elem *Type) *Type {
	return ts.intern("["+strconv.Itoa(n)+" x "+elem.name+"]", func(t *Type) {
		t.Kind, t.Len, t.Elem, t.Stored, t.Align = Array, n, elem, n*elem.Size, elem.Align
		t.repeat(8 * elem.Size)
	})
}

func (t *Type) repeat(stride int) {
	for i := 0; i < t.Len && t.Fits() && t.Elem.count > 0; i++ {
		t.include(t.Elem, i*stride)
	}
}

func (t *Type) include(member *Type, at int) {
	if t.count = min(t.count+member.count, MaxParts+1); !t.Fits() {
		t.Parts = nil
		return
	}
	for _, p := range member.Parts {
		t.Parts = append(t.Parts, Part{p.Scalar, p.Bits, at + p.At})
	}
}

// Struct returns a struct. One without a name is known by its fields.
func (ts Types) Struct(name string, fields []*Type, packed bool) *Type {
	if name == "" {
		names := make([]string, len(fields))
		for i, field := range fields {
			names[i] = field.name
		}
		if name = "{ " + strings.Join(names, ", ") + " }"; packed {
			name = "<" + name + ">"
		}
	}
	return ts.intern(name, func(t *Type) {
		t.Kind, t.Fields = Struct, fields
		for _, field := range fields {
			if !packed {
				t.Stored, t.Align = AlignUp(t.Stored, field.Align), max(t.Align, field.Align)
			}
			t.include(field, 8*t.Stored)
			t.Offsets, t.Stored = append(t.Offsets, t.Stored), t.Stored+field.Size
		}
		t.Stored = AlignUp(t.Stored, t.Align)
	})
}
