package machine

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

type block struct {
	number  int
	liveIns []string
	// successors is nil unless the text lists them.
	successors []int
	insts      []*inst
}

// inst is an instruction as it is written.
type inst struct {
	line   int
	text   string
	opcode string
	flags  prog.Flags
	// inPrologue is set by the flag frame-setup.
	inPrologue bool
	// defs stand before the opcode, and args are the explicit operands after it.
	defs, args, implicit []operand
	// memory is what it says of its accesses.
	memory string
}

type operandKind uint8

const (
	other operandKind = iota // nothing that holds a value: a register mask, metadata, a label
	physical
	virtual
	immediate
	blockNumber
	stackSlot
	fixedSlot
	subregIndex
	symbol
)

type operand struct {
	kind operandKind
	// name is that of a register, an index or a symbol, without its sigil.
	name string
	// sub is the subregister of a virtual register, or the relocation of a symbol.
	sub string
	// value is an immediate, the number of a block or a slot, or the offset from a symbol.
	value                  int64
	def, undef, dead, tied bool
}

func (o *operand) isRegister() bool { return o.kind == physical || o.kind == virtual }

func (o *operand) is(register string) bool { return o.kind == physical && o.name == register }

func (f *Func) insts() iter.Seq[*inst] {
	return func(yield func(*inst) bool) {
		for _, b := range f.blocks {
			for _, in := range b.insts {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// operands yields those after the opcode, and then the results.
func (in *inst) operands() iter.Seq[*operand] {
	return func(yield func(*operand) bool) {
		for _, list := range [...][]operand{in.args, in.implicit, in.defs} {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

func (in *inst) has(matches func(*operand) bool) bool {
	for o := range in.operands() {
		if matches(o) {
			return true
		}
	}
	return false
}

func (f *Func) symbols() (names []string) {
	for in := range f.insts() {
		for o := range in.operands() {
			if o.kind == symbol {
				names = append(names, o.name)
			}
		}
	}
	return names
}

var (
	slotIndex     = regexp.MustCompile(`^\d+B\s*`)
	blockMention  = regexp.MustCompile(`%bb\.(\d+)`)
	liveInMention = regexp.MustCompile(`\$(\w+)`)
	inlineComment = regexp.MustCompile(`/\*.*?\*/`)
	opcodeWord    = regexp.MustCompile(`^[A-Z]\w*$`)
)

var flagWords = map[string]prog.Flags{"nnan": prog.NNaN, "ninf": prog.NInf, "nsz": prog.NSZ, "disjoint": prog.Disjoint}

func isDigit(c byte) bool { return c-'0' < 10 }

func (f *Func) readBodyLine(line sourceLine) {
	text := strings.TrimSpace(line.text)
	if isDigit(text[0]) {
		text = slotIndex.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "/*") {
		text = inlineComment.ReplaceAllString(text, "")
	}
	text = strings.TrimSpace(split(text, ';')[0])
	if label, starts := strings.CutPrefix(text, "bb."); starts {
		if f.blocks = append(f.blocks, &block{number: number(label)}); !strings.HasSuffix(label, ":") {
			f.malformed(line.number, "expected : after the block's label")
		}
		return
	}
	if text = strings.TrimSpace(strings.Trim(text, "{}")); text == "" {
		return
	}
	if len(f.blocks) == 0 {
		f.blocks = []*block{{}}
	}
	switch b := f.blocks[len(f.blocks)-1]; {
	case strings.HasPrefix(text, "liveins:"):
		for _, match := range liveInMention.FindAllStringSubmatch(text, -1) {
			b.liveIns = append(b.liveIns, match[1])
		}
	case strings.HasPrefix(text, "successors:"):
		b.successors = append([]int{}, b.successors...)
		for _, match := range blockMention.FindAllStringSubmatch(text, -1) {
			b.successors = append(b.successors, number(match[1]))
		}
	default:
		b.insts = append(b.insts, f.readInst(text, line.number))
	}
}

// split cuts at each separator that is outside quotes and brackets.
func split(text string, separator byte) (parts []string) {
	depth, quoted, start := 0, false, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '<' || c == '[':
			depth++
		case c == ')' || c == '>' || c == ']':
			depth--
		case c == separator && depth <= 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

func (f *Func) readInst(text string, line int) *inst {
	in := &inst{line: line}
	if at := strings.LastIndex(text, " ::"); at >= 0 && !strings.Contains(text[at:], `", `) {
		text, in.memory = strings.TrimSpace(text[:at]), text[at+3:]
	}
	in.text, text = text, strings.ReplaceAll(text, "\t", " ")
	if sides := split(text, '='); len(sides) > 1 {
		text = text[len(sides[0])+1:]
		for _, part := range split(sides[0], ',') {
			o, _ := f.readOperand(part, line)
			if o.def = true; !o.isRegister() {
				f.malformed(line, "expected a register")
			}
			in.defs = append(in.defs, o)
		}
	}
	for text = strings.TrimSpace(text); text != "" && in.opcode == ""; text = strings.TrimSpace(text) {
		var word string
		if word, text, _ = strings.Cut(text, " "); opcodeWord.MatchString(word) {
			in.opcode = word
		}
		in.flags, in.inPrologue = in.flags|flagWords[word], in.inPrologue || word == "frame-setup"
	}
	switch {
	case in.opcode == "":
		f.malformed(line, "expected an opcode")
	case text != "" && in.opcode != "CFI_INSTRUCTION":
		f.readOperands(in, text)
	}
	return in
}

func (f *Func) readOperands(in *inst, text string) {
	for _, part := range split(text, ',') {
		switch o, isImplicit := f.readOperand(part, in.line); {
		case isImplicit:
			in.implicit = append(in.implicit, o)
		case o.kind != other || !isTrailer(o.name):
			in.args = append(in.args, o)
		}
	}
}

func isTrailer(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return slices.Contains([]string{"debug-location", "debug-instr-number", "pre-instr-symbol", "post-instr-symbol", "pcsections", "mmra"}, word)
}

func (f *Func) readOperand(text string, line int) (o operand, isImplicit bool) {
	text = strings.TrimSpace(text)
	for marked := true; marked; {
		word, rest, _ := strings.Cut(text, " ")
		switch word {
		case "implicit", "implicit-def", "def":
			isImplicit, o.def = isImplicit || word != "def", word != "implicit"
		case "undef":
			o.undef = true
		case "dead":
			o.dead = true
		case "killed", "renamable", "internal", "early-clobber", "debug-use":
		default:
			if marked = strings.HasPrefix(word, "target-flags("); marked {
				o.sub = strings.TrimSuffix(strings.TrimPrefix(word, "target-flags(amdgpu-"), ")")
			}
		}
		if marked {
			text = strings.TrimSpace(rest)
		}
	}
	if text == "" || !f.readValue(&o, text) {
		f.malformed(line, "expected an operand")
	}
	return o, isImplicit
}

var slotKinds = map[string]operandKind{"bb": blockNumber, "stack": stackSlot, "fixed-stack": fixedSlot}

// readValue reads an operand that has lost its marks, and reports whether it is well formed.
func (f *Func) readValue(o *operand, text string) bool {
	switch o.name = text; {
	case text[0] == '$' || text[0] == '%':
		name, note, _ := strings.Cut(text[1:], "(")
		name, class, _ := strings.Cut(name, ":")
		o.name, o.sub, _ = strings.Cut(strings.TrimSpace(name), ".")
		switch o.tied = strings.Contains(note, "tied-def"); {
		case text[0] == '$':
			o.kind = physical
		case o.name == "subreg":
			o.kind, o.name, o.sub = subregIndex, o.sub, ""
		case slotKinds[o.name] != other && o.sub != "":
			o.kind, o.value, o.sub = slotKinds[o.name], int64(number(o.sub)), ""
		case slices.Contains([]string{"const", "jump-table", "ir", "ir-block"}, o.name) && o.sub != "":
			o.name = text
		default:
			o.kind = virtual
			f.mention(o.name, strings.TrimSpace(class))
			_, known := parseSubreg(o.sub)
			return o.name != "" && known && !strings.Contains(o.name+strings.TrimSpace(class), " ")
		}
		return o.name != "" && !strings.Contains(o.name, " ")
	case text[0] == '@':
		name, offset := text[1:], ""
		if at := max(strings.LastIndex(name, " + "), strings.LastIndex(name, " - ")); at > strings.LastIndexByte(name, '"') {
			name, offset = name[:at], strings.ReplaceAll(name[at:], " ", "")
		}
		o.kind, o.name = symbol, strings.Trim(name, `"`)
		o.value, _ = strconv.ParseInt(offset, 10, 64) // none is 0
	case isDigit(text[0]) || text[0] == '-':
		digits, negative := strings.CutPrefix(text, "-")
		base := 10
		if hex, isHex := strings.CutPrefix(digits, "0x"); isHex {
			digits, base = hex, 16
		}
		k, err := strconv.ParseUint(digits, base, 64)
		if o.kind, o.name, o.value = immediate, "", int64(k); negative {
			o.value = -o.value
		}
		return err == nil
	}
	return true
}
