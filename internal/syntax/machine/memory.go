package machine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/syntax/isa"
)

// addressings are the parts of a memory opcode that say what its operands are.
var addressings = strings.Fields("IMM SGPR SADDR SVS ST OFFSET OFFEN IDXEN BOTHEN VBUFFER RTN exact ec gfx9 t16 agpr")

var accessedValue = regexp.MustCompile(`(?:from|into|on) ([^\s,)]+)`)

// access takes a load, a store or an atomic update, and reports false for any other instruction.
func (l *lowering) access() bool {
	if strings.HasPrefix(l.in.opcode, "V_") {
		return false
	}
	parts := strings.Split(l.in.opcode, "_")
	has := func(part string) bool { return slices.Contains(parts, part) }
	a, stride := isa.AccessOf(strings.ToLower(strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return slices.Contains(addressings, part) }), "_")))
	if a == nil {
		return false
	}
	next := 0
	take := func() *operand {
		next++
		return l.arg(next - 1)
	}
	takeData := func(i int) {
		if a.Store || a.Update != "" {
			a.Data[i] = l.data(a, take())
		}
	}
	switch a.Path {
	case code.Scalar, code.ScalarBuffer:
		require(!a.Store)
		if a.Base, a.Scalar = l.scalar(take()).Reg, prog.Immediate(0); has("SGPR") {
			a.Scalar = l.scalar(take())
		}
	case code.LDS:
		a.Lane = l.register(take(), 1)
		if takeData(0); stride != 0 || a.Update == prog.CompareExchange {
			takeData(1)
		}
		if has("CMPST") {
			a.Data[0], a.Data[1] = a.Data[1], a.Data[0]
		}
	case code.Buffer:
		takeData(0)
		l.bufferAddress(a, take, has)
	case code.Scratch:
		if takeData(0); !has("SADDR") && !has("ST") {
			a.Lane = l.register(take(), 1)
		}
		if has("SADDR") || has("SVS") {
			a.Base = l.inFile(l.register(take(), 1), false)
		}
	default:
		const baseFirstSince = 12
		baseFirst := has("SADDR") && !a.Store && a.Update == "" && l.Release >= baseFirstSince
		if baseFirst {
			a.Base = l.scalar(take()).Reg
		}
		a.Lane = l.register(take(), 1)
		if takeData(0); has("SADDR") && !baseFirst {
			a.Base = l.scalar(take()).Reg
		}
	}
	switch a.Offsets = []int64{0}; {
	case stride != 0:
		a.Offsets = []int64{take().number() * stride, take().number() * stride}
	case a.Path > code.ScalarBuffer || has("IMM"):
		a.Offsets[0] = take().number()
	}
	require(a.Path != code.LDS || take().number() == 0) // GDS
	l.finishAccess(a)
	return true
}

// data returns the register that is stored.
func (l *lowering) data(a *code.Access, o *operand) prog.Reg {
	if o.isRegister() && l.location(o).Half != 0 {
		p := l.read(o)
		a.Half = p.Half & code.High
		return l.inFile(p.Reg, true)
	}
	return l.inFile(l.register(o, (a.Bytes+3)/4), true)
}

func (l *lowering) bufferAddress(a *code.Access, take func() *operand, has func(string) bool) {
	inFrame := false
	if !has("OFFSET") {
		o := take()
		address := l.register(o, 1)
		if inFrame = o.kind == stackSlot || o.kind == fixedSlot; has("IDXEN") || has("BOTHEN") {
			a.Index, address.First = one(address.First), address.First+1
			require(address.Count == 2 || has("IDXEN"))
		}
		if !has("IDXEN") {
			a.Lane = one(address.First)
		}
	}
	a.Base, a.Scalar = l.scalar(take()).Reg, l.scalar(take())
	if inFrame && a.Scalar.Reg == l.routine.StackPointer { // Old releases name the base of the frame here.
		a.Scalar = prog.Immediate(0)
	}
}

func (l *lowering) finishAccess(a *code.Access) {
	if len(l.in.defs) > 0 {
		dst := l.location(l.def(0))
		a.Dst, a.Half = dst.Reg, cmp.Or(dst.Half, a.Half)
		if last := l.arg(len(l.in.args) - 1); last.isRegister() && a.Half != 0 {
			l.startFrom(last)
		}
	}
	if a.Path != code.LDS {
		isa.SplitSwap(a)
	}
	if match := accessedValue.FindStringSubmatch(l.in.memory); match != nil {
		a.Pointer = match[1]
	}
	if _, space, has := strings.Cut(l.in.memory, "addrspace "); has {
		a.Pointer += " " + space[:min(len(space), 1)]
		if l.Alone && a.Path == code.Flat && module.Space(number(space)) == module.GlobalMem { // An arbitrary address might lead elsewhere.
			a.Path = code.Global
		}
		a.Invariant, a.Private = module.Space(number(space)) == module.Constant, module.Space(number(space)) == module.Private
	}
	a.Invariant = a.Invariant || strings.Contains(l.in.memory, "invariant")
	step := code.Inst{Access: a}
	require(isa.CompleteAccess(&step))
	step.AddRead(a.Scalar.Reg, code.Both)
	l.emit(step)
}
