package abi

import (
	"errors"
	"fmt"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
)

// Piece is some bits of a part of a value, and their place in a dword.
type Piece struct{ Part, From, Bits, At int }

// Dword is 32 bits of an argument or a result. What no piece covers is junk, unless it is extended.
type Dword struct {
	Pieces           []Piece
	SignExt, ZeroExt bool
	// Unit is its register. If that is negative, it lies on the stack, Stack bytes above the pointer.
	Unit, Stack int
}

// Convention says where the arguments and the result of a function are.
type Convention struct {
	Params [][]Dword
	Result []Dword
	// StackBytes is the size of the arguments on the stack.
	StackBytes int
	release    int
}

// The registers of a call.
const (
	DispatchPointer = 4
	HiddenPointer   = 8
	FirstGroupID    = 12
	ReturnAddress   = 30
	StackPointer    = 32
	ItemIDs         = prog.UnitVGPR + 31

	resultRegisters = 32

	// FunctionStack is the private address at which a function's frame starts. Its caller's buffers lie below.
	FunctionStack = 0x8000
)

// Releases at which the convention changes.
const (
	fixedInputsSince = 14 // the implicit inputs have registers of their own
	inRegSince       = 18
	bfloatSince      = 18
	queueKeptSince   = 20
	stripedSince     = 21 // callee-saved SGPRs alternate with others
)

// hasRaggedVector finds a type such as <2 x i40>. SelectionDAG passes one dword of each element, and GlobalISel all.
func hasRaggedVector(t *module.Type) bool {
	if t.Kind == module.Vector {
		return t.Elem.Bits > 32 && t.Elem.Bits%32 != 0
	}
	return t.Elem != nil && hasRaggedVector(t.Elem) || slices.ContainsFunc(t.Fields, hasRaggedVector)
}

// ConventionOf returns the release whose convention a compiler follows. LLVM 18 infers a function's implicit inputs only
// when it optimises: at O0, it lays a call out as 19 does.
func ConventionOf(release int, unoptimised bool) int {
	if release == inRegSince && unoptimised {
		return release + 1
	}
	return release
}

// NewConvention lays out a call as a release of LLVM does, or says why it cannot.
func NewConvention(f *module.Func, target prog.Target, release int) (*Convention, error) {
	if f.CallConv != "" && f.CallConv != "fastcc" && f.CallConv != "coldcc" {
		return nil, fmt.Errorf("the calling convention %s is not modelled", f.CallConv)
	}
	if release < fixedInputsSince && len(implicitInputs(f)) > 0 {
		return nil, errors.New("before LLVM 14, a function's ids and hidden arguments have no fixed place")
	}
	c := &Convention{release: release}
	vectors, scalars := c.vectorArguments(), scalarArguments(f, target, release)
	for _, p := range append(slices.Clone(f.Params), f.Result) {
		if p.ByVal != nil || p.ByRef != nil {
			return nil, errors.New("an argument that is passed in memory is not modelled, except in calls within the module")
		}
		if hasRaggedVector(p.Type) {
			return nil, errors.New("a vector whose elements end within a second or later dword has no settled calling convention")
		}
		if release < bfloatSince && slices.ContainsFunc(p.Type.Parts, func(p module.Part) bool { return p.Scalar.Kind == module.BFloat }) {
			return nil, errors.New("before LLVM 18, bfloat has no settled calling convention")
		}
	}
	for _, p := range f.Params {
		dwords := dwordsOf(p)
		for i := range dwords {
			free := &vectors
			if p.InReg && release >= inRegSince {
				if free = &scalars; len(scalars) == 0 {
					return nil, errors.New("more inreg arguments than scalar registers are not modelled")
				}
			}
			if len(*free) > 0 {
				dwords[i].Unit, *free = (*free)[0], (*free)[1:]
			} else {
				dwords[i].Unit, dwords[i].Stack, c.StackBytes = -1, c.StackBytes, c.StackBytes+4
			}
		}
		c.Params = append(c.Params, dwords)
	}
	if c.Result = dwordsOf(f.Result); len(c.Result) > resultRegisters {
		return nil, errors.New("a result of more than 32 registers is not modelled, except in calls within the module")
	}
	for i := range c.Result {
		c.Result[i].Unit = prog.UnitVGPR + i
	}
	return c, nil
}

func (c *Convention) vectorArguments() (units []int) {
	for unit := prog.UnitVGPR; unit < ItemIDs || unit == ItemIDs && c.release < fixedInputsSince; unit++ {
		units = append(units, unit)
	}
	return units
}

// scalarInputs are the implicit inputs in SGPRs, by the attribute that says that a function does without one.
var scalarInputs = [...]struct {
	without, intrinsic string
	first, count       int
}{
	{"amdgpu-no-dispatch-ptr", "llvm.amdgcn.dispatch.ptr", DispatchPointer, 2},
	{"amdgpu-no-queue-ptr", "", 6, 2},
	{"amdgpu-no-implicitarg-ptr", "llvm.amdgcn.implicitarg.ptr", HiddenPointer, 2},
	{"amdgpu-no-dispatch-id", "", 10, 2},
	{"amdgpu-no-workgroup-id-x", "llvm.amdgcn.workgroup.id.x", FirstGroupID, 1},
	{"amdgpu-no-workgroup-id-y", "llvm.amdgcn.workgroup.id.y", FirstGroupID + 1, 1},
	{"amdgpu-no-workgroup-id-z", "llvm.amdgcn.workgroup.id.z", FirstGroupID + 2, 1},
	{"amdgpu-no-lds-kernel-id", "", 15, 1},
}

// implicitInputs returns the names of the intrinsics by which a function asks where it runs.
func implicitInputs(f *module.Func) (names []string) {
	for in := range f.Insts() {
		if in.Info().Does(prog.ReadsLaunch) {
			names = append(names, in.Info().Name)
		}
	}
	return names
}

// scalarArguments returns the SGPRs that the implicit inputs leave free.
func scalarArguments(f *module.Func, target prog.Target, release int) (units []int) {
	taken, used := map[int]bool{}, implicitInputs(f)
	for unit := range 4 {
		taken[unit] = !target.Has(prog.FlatScratch)
	}
	for _, input := range scalarInputs {
		_, without := f.Attributes[input.without]
		if release == inRegSince { // llc finds out by itself what is needed
			without = !slices.Contains(used, input.intrinsic)
		}
		for i := range input.count {
			taken[input.first+i] = !without && (input.first != 6 || release >= queueKeptSince)
		}
	}
	for unit := range ReturnAddress {
		if !taken[unit] {
			units = append(units, unit)
		}
	}
	return units
}

func dwordsOf(p module.Param) []Dword {
	dwords := appendDwords(nil, p.Type, 0)
	if p.Type.Kind == module.Int && p.Type.Bits < 32 {
		dwords[0].SignExt, dwords[0].ZeroExt = p.SignExt, p.ZeroExt
	}
	return dwords
}

// appendDwords gives each scalar registers of its own, except that vectors of 16-bit elements are packed.
func appendDwords(dwords []Dword, t *module.Type, first int) []Dword {
	if t.Kind == module.Struct || t.Kind == module.Array {
		for i := range t.Members() {
			member, part, _ := t.Member(i)
			dwords = appendDwords(dwords, member, first+part)
		}
		return dwords
	}
	for i, part := range t.Parts {
		if i%2 == 1 && t.Scalar().Bits == 16 {
			last := &dwords[len(dwords)-1]
			last.Pieces = append(last.Pieces, Piece{first + i, 0, 16, 16})
			continue
		}
		for from := 0; from < part.Bits; from += 32 {
			dwords = append(dwords, Dword{Pieces: []Piece{{first + i, from, min(part.Bits-from, 32), 0}}})
		}
	}
	return dwords
}

// Extend returns a dword with the bits above its value as they must be.
func (d *Dword) Extend(bits uint32) uint32 {
	switch unused := 32 - d.Pieces[0].Bits; {
	case d.SignExt:
		return uint32(int32(bits) << unused >> unused)
	case d.ZeroExt:
		return bits << unused >> unused
	}
	return bits
}

// Preserves reports whether a register must hold on return what it held on entry.
func (c *Convention) Preserves(unit int, target prog.Target) bool {
	switch {
	case unit >= prog.UnitAGPR:
		return unit-prog.UnitAGPR >= 32 && target.Has(prog.UnifiedAGPRs)
	case unit >= prog.UnitVGPR:
		return unit-prog.UnitVGPR >= 40 && unit%16 >= 8
	case unit >= prog.SGPRs || unit < StackPointer:
		return false
	}
	return c.release < stripedSince || unit%16 < 8 || unit >= 96
}
