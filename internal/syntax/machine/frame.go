package machine

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
)

const (
	stackPointer = 32
	spillSlot    = "spill-slot"
	// maxFrame is more than any processor lets a lane have.
	maxFrame = 1 << 20
)

// IsFramed reports whether prologepilog has run.
func (f *Func) IsFramed() bool {
	framed := f.Frame.CallSize != nil && *f.Frame.CallSize != math.MaxUint32
	for in := range f.insts() {
		if !in.isIdle() && in.has(func(o *operand) bool { return o.kind == virtual || o.kind == stackSlot || o.kind == fixedSlot }) || in.opcode == "ADJCALLSTACKUP" {
			return false
		}
		framed = framed || in.inPrologue
	}
	return framed
}

func (l *lowering) placeholderResource() prog.Reg { return l.named("$private_rsrc_reg", false, 4) }

func (l *lowering) layOutFrame() {
	f, r := l.f, l.routine
	r.Framed, r.StackPointer, r.FrameAlign, r.Resources = f.IsFramed(), prog.SGPR(stackPointer, 1), 4, []prog.Reg{l.placeholderResource()}
	if p, _ := parsePhysical(f.Info.StackPointer); p.Reg.Count == 1 && !p.Reg.IsVector() {
		r.StackPointer = p.Reg
	}
	if p, _ := parsePhysical(f.Info.Resource); p.Reg.Count == 4 && !p.Reg.IsVector() && !l.Target.Has(prog.FlatScratch) {
		r.Resources = append(r.Resources, p.Reg)
	}
	l.offsets = map[int]int{}
	if final := l.finalFrame(); final != nil {
		for _, object := range final.Stack {
			l.offsets[object.ID] = object.Offset
		}
		r.FrameBytes = final.Frame.Size
	} else {
		for _, object := range f.Fixed {
			r.ArgumentBytes = max(r.ArgumentBytes, object.Offset+object.Size)
		}
		for _, object := range f.Stack { // Code may count on the distances that localstackalloc has chosen.
			if object.LocalOffset != nil {
				l.offsets[object.ID], r.FrameBytes = *object.LocalOffset, max(r.FrameBytes, *object.LocalOffset+object.Size)
			}
		}
	}
	for _, object := range f.Stack {
		if r.FrameAlign = max(r.FrameAlign, object.Alignment); object.Type != spillSlot && object.Size > 0 {
			r.Variables = append(r.Variables, code.Extent{Offset: l.offsetOf(object.ID), Size: object.Size})
		}
	}
	if max(r.FrameBytes, r.FrameAlign, r.ArgumentBytes) > maxFrame || slices.ContainsFunc(r.Variables, func(v code.Extent) bool { return v.Offset < 0 || v.Size > maxFrame }) {
		panic(refusal("its frame is larger than a lane's scratch memory"))
	}
}

// finalFrame returns the reading of the function whose frame has its last layout, if there is one.
func (l *lowering) finalFrame() *Func {
	if l.routine.Framed {
		return l.f
	}
	if l.Later != nil {
		if later := l.Later.Func(l.f.Name); later != nil && later.IsFramed() {
			return later
		}
	}
	return nil
}

// offsetOf returns the place of an object, and finds it one if it has none.
func (l *lowering) offsetOf(id int) int {
	offset, placed := l.offsets[id]
	if !placed {
		object := stackObject{Size: 4}
		if i := slices.IndexFunc(l.f.Stack, func(o stackObject) bool { return o.ID == id }); i >= 0 {
			object = l.f.Stack[i]
		}
		offset = module.AlignUp(l.routine.FrameBytes, max(object.Alignment, 1))
		l.offsets[id], l.routine.FrameBytes = offset, offset+object.Size
	}
	return offset
}

func (l *lowering) frameAddress(o *operand) prog.Reg {
	step := code.Inst{Kind: code.FrameAddress, Dst: l.temporary(false, 1)}
	if o.kind == stackSlot {
		step.Src = []prog.Operand{prog.Immediate(int64(l.offsetOf(int(o.value))))}
	} else {
		i := slices.IndexFunc(l.f.Fixed, func(object stackObject) bool { return object.ID == int(o.value) })
		require(i >= 0)
		step.Src = []prog.Operand{prog.Immediate(int64(l.f.Fixed[i].Offset)), {}}
	}
	l.emit(step)
	return step.Dst
}

var spillOpcode = regexp.MustCompile(`^SI_SPILL_(WWM_)?(S|V|A|AV)\d+_(SAVE|RESTORE)$`)

// spill keeps each dword of a spill slot in a register of its own. It reports false for any other instruction.
func (l *lowering) spill() bool {
	if !strings.HasPrefix(l.in.opcode, "SI_SPILL_") {
		return false
	}
	match := spillOpcode.FindStringSubmatch(l.in.opcode)
	if match == nil {
		return false
	}
	saves, vector := match[3] == "SAVE", match[2] != "S"
	var reg code.Place
	var slot *operand
	if saves {
		reg, slot = l.read(l.arg(0)), l.arg(1)
	} else {
		reg, slot = l.location(l.def(0)), l.arg(0)
	}
	require(slot.kind == stackSlot)
	if !slices.ContainsFunc(l.f.Stack, func(o stackObject) bool { return o.ID == int(slot.value) && o.Type == spillSlot }) {
		l.roughly("it spills to an object that is no spill slot")
	}
	first := 0
	if vector {
		first = int(l.arg(len(l.in.args)-1).number()) / 4
	}
	step := code.Inst{Kind: code.Copy, WholeWave: match[1] != ""}
	for i := range int(reg.Reg.Count) {
		m := code.Move{
			Dst: whole(l.named("slot "+strconv.Itoa(int(slot.value))+"."+strconv.Itoa(first+i), vector, 1)),
			Src: code.Place{Reg: one(reg.Reg.First + uint16(i)), Half: reg.Half},
		}
		if !saves {
			m.Dst, m.Src = m.Src, m.Dst
		}
		step.Moves = append(step.Moves, m)
	}
	l.emit(step)
	return true
}
