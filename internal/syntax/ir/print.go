package ir

import (
	"slices"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// The first releases that print, and not only read, a spelling.
const (
	opaquePointersSince = 15
	splatSince          = 20
)

// Append appends a module that opt of that release reads. Each function names
// its own processor. What only makes values poison, and is too new for the
// release, is left out as by Respell.
func Append(dst []byte, funcs []*prog.Func, release int) []byte {
	p := newPrinter(dst, release)
	p.declared = map[string]bool{}
	p.put("target triple = \"amdgcn--\"\n")
	for _, f := range funcs {
		p.put("\n")
		p.function(f)
		p.put("\n")
	}
	return p.withDeclarations()
}

// AppendInst appends instruction i of f, without indent or line end.
func AppendInst(dst []byte, f *prog.Func, i, release int) []byte {
	p := newPrinter(dst, release)
	p.enter(f)
	p.instruction(&f.Insts[i])
	return p.b
}

type printer struct {
	b             []byte
	release       int
	typedPointers bool
	strictCall    string // what marks a call as strictfp

	declared     map[string]bool // nil if no declarations are wanted
	declarations []byte

	f       *prog.Func
	numbers []int32 // of each value: its number, byName or undefined
	names   map[string]bool
}

const (
	byName    = -1
	undefined = -2
)

func newPrinter(dst []byte, release int) *printer {
	release = source.Known(release)
	return &printer{b: dst, release: release, typedPointers: release < opaquePointersSince, strictCall: " strictfp"}
}

func (p *printer) put(s string) { p.b = append(p.b, s...) }

func (p *printer) withDeclarations() []byte {
	if len(p.declarations) > 0 {
		p.put("\n")
	}
	return append(p.b, p.declarations...)
}

// enter numbers the values that have no name, or one that is taken, in the order that LLVM demands.
func (p *printer) enter(f *prog.Func) {
	p.f, p.names = f, nil
	p.numbers = slices.Grow(p.numbers[:0], len(f.Values))[:len(f.Values)]
	for i := range p.numbers {
		p.numbers[i] = undefined
	}
	var next int32
	assign := func(id int32) {
		if name := f.Values[id].Name; name != "" && !p.names[name] {
			if p.names == nil {
				p.names = map[string]bool{}
			}
			p.names[name], p.numbers[id] = true, byName
		} else {
			p.numbers[id] = next
			next++
		}
	}
	for id := range int32(f.Params) {
		assign(id)
	}
	next++ // the block's
	for i := range f.Insts {
		if d := &f.Insts[i].Defs[0]; d.Kind == prog.Virtual {
			assign(d.ID)
		}
	}
}

func (p *printer) function(f *prog.Func) {
	p.enter(f)
	p.put("define ")
	if f.CallConv != "" {
		p.put(f.CallConv)
		p.put(" ")
	}
	p.valueAttributes(f.Return.Attrs.In(p.release), f.Return.Type)
	p.typ(f.Return.Type)
	p.put(" @")
	p.name(f.Name)
	p.parameters()
	p.functionAttributes()
	p.put(" {\n")
	for i := range f.Insts {
		p.put("  ")
		p.instruction(&f.Insts[i])
		p.put("\n")
	}
	p.put("}")
}

func (p *printer) parameters() {
	var stored map[int32]prog.Type
	p.put("(")
	for id := range int32(p.f.Params) {
		if id > 0 {
			p.put(", ")
		}
		v := p.f.Values[id]
		if v.Type.Elem == prog.Pointer {
			if stored == nil {
				stored, _ = pointees(p.f)
			}
			p.pointer(v.Type, stored[id])
		} else {
			p.typ(v.Type)
		}
		p.put(" ")
		v.Attrs.InReg = v.Attrs.InReg && !isKernel(p.f.CallConv)
		p.valueAttributes(v.Attrs.In(p.release), v.Type)
		p.value(id)
	}
	p.put(")")
}

// pointees returns the type that is stored through each pointer parameter, and
// whether there is only one for each, as a typed pointer needs.
func pointees(f *prog.Func) (types map[int32]prog.Type, consistent bool) {
	types, consistent = map[int32]prog.Type{}, true
	for i := range f.Insts {
		if in := &f.Insts[i]; in.Op == opStore && in.Args[1].Kind == prog.Virtual {
			t, seen := types[in.Args[1].ID]
			consistent = consistent && (!seen || t == in.Args[0].Type)
			types[in.Args[1].ID] = in.Args[0].Type
		}
	}
	return types, consistent
}

// valueAttributes ends each attribute with a blank.
func (p *printer) valueAttributes(a prog.Attrs, t prog.Type) {
	if a.InReg {
		p.put("inreg ")
	}
	if a.NoUndef {
		p.put("noundef ")
	}
	if a.NoFPClass != 0 {
		separator := "nofpclass("
		for _, class := range classWords {
			if a.NoFPClass&class.mask == class.mask {
				p.put(separator)
				p.put(class.word)
				a.NoFPClass, separator = a.NoFPClass&^class.mask, " "
			}
		}
		p.put(") ")
	}
	if a.Lo != a.Hi {
		p.put("range(")
		p.typ(t.Elem.Type())
		p.put(" ")
		p.signed(a.Lo, t.Elem)
		p.put(", ")
		p.signed(a.Hi, t.Elem)
		p.put(") ")
	}
}

func (p *printer) functionAttributes() {
	f, mode := p.f, p.f.Mode
	if f.Strict {
		p.put(" strictfp")
	}
	if !mode.DX10Clamp {
		p.attribute("amdgpu-dx10-clamp", "false")
	}
	if mode.IEEE == isShader(f.CallConv) {
		p.attribute("amdgpu-ieee", strconv.FormatBool(mode.IEEE))
	}
	if mode.F16F64 != (prog.FormatMode{}) {
		p.attribute("denormal-fp-math", denormalWords[mode.F16F64.Output], ",", denormalWords[mode.F16F64.Input])
	}
	if mode.F32 != mode.F16F64 {
		p.attribute("denormal-fp-math-f32", denormalWords[mode.F32.Output], ",", denormalWords[mode.F32.Input])
	}
	var said prog.Flags
	for _, a := range assumptions {
		if mode.Assume&a.flags == a.flags && (said&a.flags == 0 || a.flags == prog.NSZ) {
			p.attribute(a.key, "true")
			said |= a.flags
		}
	}
	p.attribute("target-cpu", f.Target.CPU.String())
	if f.Target.Has(prog.Wave32) {
		p.attribute("target-features", source.WaveFeatures(f.Target.Wave))
	}
}

func (p *printer) attribute(key string, value ...string) {
	p.put(` "`)
	p.put(key)
	p.put(`"="`)
	for _, part := range value {
		p.put(part)
	}
	p.put(`"`)
}

func appendNumber(b []byte, n int) []byte { return strconv.AppendInt(b, int64(n), 10) }
