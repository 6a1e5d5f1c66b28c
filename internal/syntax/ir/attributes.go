package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// attributes are those of a function, a call or a group that bear on meaning.
type attributes struct {
	groups []string
	strict bool
	// idle is set if a call need not be made: it writes no memory.
	idle bool
	// count is the number of attributes, with those that are ignored.
	count int

	cpu, ieee, dx10Clamp, denormal, denormalF32 string
	wave                                        uint8
	assume                                      prog.Flags
}

// merge adds another set, whose values win.
func (a *attributes) merge(b *attributes) {
	a.strict, a.idle, a.assume = a.strict || b.strict, a.idle || b.idle, a.assume|b.assume
	a.cpu, a.wave = cmp.Or(b.cpu, a.cpu), cmp.Or(b.wave, a.wave)
	a.ieee, a.dx10Clamp = cmp.Or(b.ieee, a.ieee), cmp.Or(b.dx10Clamp, a.dx10Clamp)
	a.denormal, a.denormalF32 = cmp.Or(b.denormal, a.denormal), cmp.Or(b.denormalF32, a.denormalF32)
}

func (r *reader) attributeGroup() {
	r.next()
	name := r.take('#', "an attribute group such as #0")
	r.expect('=')
	r.expect('{')
	if r.groups[name] == nil {
		r.groups[name] = new(attributes)
	}
	for !r.accept('}') {
		if r.tok.kind == eof {
			r.expected("'}'")
		}
		r.functionAttribute(r.groups[name])
	}
}

// functionAttribute reads one attribute, or passes one token of anything else.
func (r *reader) functionAttribute(a *attributes) {
	t := r.tok
	r.skip()
	a.count++
	switch {
	case t.kind == '#':
		a.groups = append(a.groups, t.text)
	case t.kind == quoted && r.accept('='):
		a.set(t.text, r.take(quoted, "a string"))
	case t.kind != word:
	case t.text == "strictfp":
		a.strict = true
	case t.text == "readnone", t.text == "readonly":
		a.idle = true
	case t.text == "denormal_fpenv":
		r.denormalEnvironment(a)
	default:
		r.skipArguments()
		a.idle = a.idle || t.text == "memory" && !strings.Contains(r.src[t.start:r.lastEnd], "write")
	}
}

func (a *attributes) set(key, value string) {
	switch key {
	case "target-cpu":
		a.cpu = value
	case "target-features":
		a.wave = prog.FeatureWave(value)
	case "amdgpu-ieee":
		a.ieee = value
	case "amdgpu-dx10-clamp":
		a.dx10Clamp = value
	case "denormal-fp-math":
		a.denormal = value
	case "denormal-fp-math-f32":
		a.denormalF32 = value
	}
	for _, assumption := range assumptions {
		if key == assumption.key && value == "true" {
			a.assume |= assumption.flags
		}
	}
}

// denormalEnvironment reads (output|input, float: output|input), where any part may be left out.
func (r *reader) denormalEnvironment(a *attributes) {
	r.expect('(')
	for more := true; more; more = r.accept(',') {
		mode := &a.denormal
		if r.acceptWord("float") {
			r.expect(':')
			mode = &a.denormalF32
		}
		if *mode = r.take(word, "a denormal mode"); r.accept('|') {
			*mode += "," + r.take(word, "a denormal mode")
		}
	}
	r.expect(')')
}

// apply sets f's processor and mode. It returns what is not modelled, if anything.
func (a *attributes) apply(f *prog.Func, fallback prog.Target) (unsupported string) {
	f.Target = fallback
	if a.namesCPU() {
		cpu, modelled := prog.AllCPUs.Named(a.cpu)
		if !modelled {
			return "processor " + shorten(a.cpu)
		}
		if f.Target.CPU = cpu; !cpu.Has(prog.Wave32) || fallback == prog.DefaultTarget(fallback.CPU) {
			f.Target = prog.DefaultTarget(cpu)
		}
	}
	if f.Target.Wave = cmp.Or(a.wave, f.Target.Wave); !f.Target.Has(prog.Wave32) && f.Target.Wave != 64 {
		return "wave32 on " + f.Target.CPU.String()
	}
	f.Strict = a.strict
	f.Mode, unsupported = a.mode(f.CallConv)
	return unsupported
}

// mode returns the FP mode of a function, or what is not modelled.
func (a *attributes) mode(callConv string) (mode prog.Mode, unsupported string) {
	mode = prog.Mode{
		IEEE:      a.ieee == "true" || a.ieee == "" && !isShader(callConv),
		DX10Clamp: a.dx10Clamp == "true" || a.dx10Clamp == "",
		Assume:    a.assume,
	}
	var known bool
	if mode.F16F64, known = parseDenormals(a.denormal); !known {
		return mode, "the denormal mode " + shorten(a.denormal)
	}
	if mode.F32, known = parseDenormals(cmp.Or(a.denormalF32, a.denormal)); !known {
		return mode, "the denormal mode " + shorten(a.denormalF32)
	}
	return mode, ""
}

func (a *attributes) namesCPU() bool { return a.cpu != "" && a.cpu != "generic" }

// parseDenormals reads "output,input", or one mode for both.
func parseDenormals(value string) (prog.FormatMode, bool) {
	parse := func(word string) int {
		if word == "preservesign" {
			return int(prog.Flush)
		}
		return slices.Index(denormalWords[:], cmp.Or(word, "ieee"))
	}
	first, second, _ := strings.Cut(value, ",")
	output, input := parse(first), parse(cmp.Or(second, first))
	return prog.FormatMode{Input: prog.Denormal(input), Output: prog.Denormal(output)}, output >= 0 && input >= 0
}

// result reads what stands between "define" or "call" and the function's name.
func (r *reader) result() (v prog.Value, callConv string) {
	for r.tok.kind == word {
		switch name := r.tok.text; name {
		case "private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "external",
			"dso_local", "dso_preemptable", "default", "hidden", "protected", "dllimport", "dllexport", "ccc":
		case "void", "float", "i32", "half", "double": // the common cases, at once
			return prog.Value{Type: r.anyType()}, callConv
		case "cc":
			r.unsupported("a numbered calling convention")
		default:
			if !strings.HasPrefix(name, "amdgpu_") && !strings.HasPrefix(name, "spir_") && !strings.HasSuffix(name, "cc") {
				r.valueAttributes(&v.Attrs)
				v.Type = r.anyType()
				return v, callConv
			}
			callConv = strings.Clone(name)
		}
		r.next()
	}
	v.Type = r.anyType()
	return v, callConv
}

// valueAttributes reads the attributes of a parameter, an argument or a result.
func (r *reader) valueAttributes(a *prog.Attrs) {
	for more := true; more; {
		more = r.valueAttribute(a)
	}
}

// valueAttribute reads one such attribute, if one stands here.
func (r *reader) valueAttribute(a *prog.Attrs) bool {
	if r.accept(quoted) {
		if r.accept('=') {
			r.take(quoted, "a string")
		}
		return true
	}
	if r.tok.kind != word {
		return false
	}
	switch r.tok.text {
	case "noundef":
		a.NoUndef = true
		r.next()
	case "inreg":
		a.InReg = true
		r.next()
	case "nofpclass":
		a.NoFPClass = r.classes()
	case "range":
		a.Lo, a.Hi = r.valueRange()
	case "align":
		r.next()
		r.skip()
	case "signext", "zeroext", "noext", "immarg", "returned", "nonnull", "noalias", "nocapture", "captures", "nofree", "nest",
		"readonly", "readnone", "writeonly", "writable", "dereferenceable", "dereferenceable_or_null", "initializes",
		"byval", "byref", "sret", "inalloca", "preallocated", "elementtype", "alignstack", "allocalign", "allocptr",
		"dead_on_unwind", "dead_on_return", "swiftself", "swiftasync", "swifterror":
		r.next()
		r.skipArguments()
	default:
		return false
	}
	return true
}

func (r *reader) classes() (mask uint16) {
	r.next()
	r.expect('(')
	if _, numeric := r.tok.ordinal(); numeric {
		mask = uint16(r.number()) & classWords[0].mask
	}
	for !r.accept(')') {
		before := r.offset
		for _, class := range classWords {
			if r.acceptWord(class.word) {
				mask |= class.mask
			}
		}
		if r.offset == before {
			r.expected("a class of floats")
		}
	}
	return mask
}

func (r *reader) valueRange() (lo, hi uint64) {
	r.next()
	r.expect('(')
	t := r.valueType()
	bound := func() uint64 {
		n, ok := parseInt(r.tok.text, t.Elem)
		if !ok || r.tok.kind != word || !t.Elem.IsInt() {
			r.expected("an integer")
		}
		r.next()
		return prog.Const(t, n).Imm
	}
	lo = bound()
	r.expect(',')
	if hi = bound(); lo == hi {
		r.unsupported("an empty range")
	}
	r.expect(')')
	return lo, hi
}
