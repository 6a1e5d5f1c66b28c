package mir

import (
	"bytes"
	"iter"
	"math"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
)

// MIR's YAML is read by hand, for three reasons: a body must keep its line and
// column, pasted files have tabs and odd indentation that YAML forbids, and
// llc's output is on the hot path.

// atYAMLKey reports whether a key of a function's document starts here.
func (r *reader) atYAMLKey() bool {
	start := r.pos
	key := r.word()
	isKey := len(key) > 0 && isLower(key[0]) && r.blanks() == ':' && string(key) != "successors"
	if isKey && string(key) == "liveins" { // a block has this word too
		r.pos++
		isKey = r.blanks() != '$'
	}
	r.pos = start
	return isKey
}

// keys reads a function's document, and reports whether it names its processor.
func (r *reader) keys(indent int) (ownCPU bool) {
	for !r.atEnd() && !r.failed() {
		if c := r.blanks(); c == '\n' || c == '#' {
			r.nextLine()
			continue
		}
		if r.atMarker() || r.at("name:") && r.f.Name != "" {
			break
		}
		start := r.pos
		key := r.word()
		if r.blanks(); len(key) == 0 || !r.eat(':') {
			r.failAt(start, "expected a key such as name: or body:")
			break
		}
		switch string(key) {
		case "name":
			r.f.Name = string(r.scalar(0))
			ownCPU = r.targetFromModule()
			r.nextLine()
		case "tracksRegLiveness":
			r.tracksLiveness = r.boolean(r.scalar(0))
			r.nextLine()
		case "alignment":
			r.fromLLC = true
			r.nextLine()
		case "body":
			r.hasBody = true
			r.nextLine()
			r.body(indent)
		default:
			r.section(key, indent)
		}
	}
	return ownCPU
}

func (r *reader) section(key []byte, indent int) {
	pairs := r.pairs(indent)
	switch string(key) {
	case "registers":
		r.registerList(pairs)
	case "stack":
		r.stackList(pairs)
	case "machineFunctionInfo":
		for key, value := range pairs {
			r.functionInfo(key, value)
		}
	default:
		for range pairs {
			continue
		}
	}
}

// pairs yields every key in a section with its scalar value, at whatever depth.
// The section ends before a line that is indented no further than indent.
func (r *reader) pairs(indent int) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		depth, opened := 0, r.pos
		for !r.atEnd() && !r.failed() {
			switch c := r.blanks(); {
			case c == '\n' || c == '#':
				if r.nextLine(); r.sectionEnds(indent, depth) {
					if depth > 0 {
						r.failAt(opened, "the bracket is not closed")
					}
					return
				}
			case c == '\'' || c == '"':
				r.scalar(depth)
			case isLower(c) || isUpper(c):
				if key := r.word(); r.eat(':') && !yield(key, r.scalar(depth)) {
					return
				}
			default:
				if depth == 0 {
					opened = r.pos
				}
				depth = r.nest(depth)
				r.pos++
			}
		}
	}
}

// sectionEnds looks at the line that starts here.
func (r *reader) sectionEnds(indent, depth int) bool {
	line := r.pos
	c := r.blanks()
	ends := r.atMarker() || r.at("body:") || depth == 0 && r.pos-line <= indent && c != '-' && c != '#' && c != '\n'
	r.pos = line
	return ends
}

// scalar reads a value on this line. It is empty before a nested collection.
func (r *reader) scalar(depth int) []byte {
	c := r.blanks()
	if c == '\'' || c == '"' {
		return r.quoted(c)
	}
	start := r.pos
	for c != '\n' && (r.pos > start || c != '{' && c != '[') && (depth == 0 || c != ',' && c != '}' && c != ']') &&
		(c != '#' || !isBlank(r.text[r.pos-1])) {
		r.pos++
		c = r.peek()
	}
	return bytes.TrimSpace(r.text[start:r.pos])
}

func (r *reader) quoted(quote byte) []byte {
	start := r.pos
	for r.pos++; r.peek() != quote || quote == '\'' && r.at("''"); r.pos++ {
		if quote == '"' && r.peek() == '\\' || quote == '\'' && r.at("''") {
			r.pos++
		}
		if r.peek() == '\n' {
			r.failAt(start, "the quotation is not closed")
			return nil
		}
	}
	r.pos++
	inner := r.text[start+1 : r.pos-1]
	if quote == '\'' {
		return bytes.ReplaceAll(inner, []byte("''"), []byte("'"))
	}
	if text, err := strconv.Unquote(string(r.text[start:r.pos])); err == nil {
		return []byte(text)
	}
	return inner
}

// boolean and unsigned convert the value that was read last.
func (r *reader) boolean(value []byte) bool {
	switch string(bytes.ToLower(value)) {
	case "true", "yes", "on", "y":
		return true
	case "false", "no", "off", "n":
	default:
		r.failAt(r.pos-len(value), "expected true or false")
	}
	return false
}

func (r *reader) unsigned(value []byte) int {
	n, err := parseUnsigned(value)
	if err != nil || n > math.MaxInt32 {
		r.failAt(r.pos-len(value), "expected a number below 2^31")
		return 0
	}
	return int(n)
}

func (r *reader) registerList(pairs iter.Seq2[[]byte, []byte]) {
	id := int32(-1)
	for key, value := range pairs {
		switch {
		case string(key) == "id":
			id = r.regs.numbered(r.f, r.unsigned(value))
		case string(key) == "class" && id >= 0:
			var known bool
			if r.f.Values[id].Class, known = parseClass(value); !known {
				lookUp(&r.regs.badClass, id, func() string { return badClass(value) })
			}
		}
	}
}

func (r *reader) stackList(pairs iter.Seq2[[]byte, []byte]) {
	object := new(prog.StackObject)
	for key, value := range pairs {
		switch string(key) {
		case "id":
			id := r.unsigned(value)
			place := r.stackObject(id, r.pos)
			delete(r.undeclared, id)
			object = &r.f.Stack[place]
		case "size":
			object.Size = uint32(max(r.unsigned(value), 1)) // llc refuses 0
		case "alignment":
			object.Align = uint32(max(r.unsigned(value), 1))
		}
	}
}

func (r *reader) functionInfo(key, value []byte) {
	mode := &r.f.Mode
	register := func() prog.Reg {
		reg, _ := parseReg(bytes.TrimPrefix(value, []byte("$"))) // a placeholder such as $sp_reg is none
		return reg
	}
	denormal := func() prog.Denormal {
		if r.boolean(value) {
			return prog.Keep
		}
		return prog.Flush
	}
	switch string(key) {
	case "scratchRSrcReg":
		r.f.ScratchRsrc = register()
	case "stackPtrOffsetReg":
		r.f.StackPtr = register()
	case "frameOffsetReg":
		r.frameReg = register()
	case "noSignedZerosFPMath":
		if r.boolean(value) {
			mode.Assume |= prog.NSZ
		}
	case "ieee":
		mode.IEEE = r.boolean(value)
	case "dx10-clamp":
		mode.DX10Clamp = r.boolean(value)
	case "fp32-input-denormals":
		mode.F32.Input = denormal()
	case "fp32-output-denormals":
		mode.F32.Output = denormal()
	case "fp64-fp16-input-denormals":
		mode.F16F64.Input = denormal()
	case "fp64-fp16-output-denormals":
		mode.F16F64.Output = denormal()
	}
}
