package machine

import (
	"slices"
	"strconv"
	"strings"
)

// Line is one instruction, or the label of a block.
type Line struct {
	// Text is as the file has it, less what it says of memory. Plain leaves out all that has no bearing on values.
	Text, Plain string
	Opcode      string // empty for a label
	// Idle is set if it leaves all values alone, as a wait or a nop does.
	Idle bool

	// One of block and inst is set. result names the register that it writes first, or else its opcode.
	block  *block
	inst   *inst
	result string
}

var sigils = [...]string{physical: "$", virtual: "%", blockNumber: "%bb.", stackSlot: "%stack.", fixedSlot: "%fixed-stack.", subregIndex: "%subreg.", symbol: "@"}

// Lines returns the function's body.
func (f *Func) Lines() (lines []Line) {
	for _, b := range f.blocks {
		label := "bb." + strconv.Itoa(b.number) + ":"
		lines = append(lines, Line{Text: label, Plain: label, block: b, result: label})
		for _, in := range b.insts {
			l := Line{Text: in.text, Plain: f.plain(in), Opcode: in.opcode, Idle: in.isIdle(), inst: in, result: in.opcode}
			if len(in.defs) > 0 {
				l.result = in.defs[0].name
			}
			lines = append(lines, l)
		}
	}
	return lines
}

func (f *Func) plain(in *inst) string {
	text := strconv.AppendUint([]byte(in.opcode+" "), uint64(in.flags), 16)
	for o := range in.operands() {
		if text = append(text, ' '); o.undef {
			text = append(text, '?')
		}
		if o.def {
			text = append(text, '=')
		}
		text = strconv.AppendInt(append(text, sigils[o.kind]+o.name+"."+o.sub...), o.value, 10)
		if class := f.classes[o.name]; o.kind == virtual && class != "" {
			text = append(text, class[0], class[min(len(class)-1, strings.IndexByte(class, '_')+1)])
		}
	}
	return string(text)
}

// SameLines reports whether two bodies do the same, line by line. It passes over idle lines unless they are asked for.
func SameLines(a, b []Line, idle bool) bool {
	passedOver := func(l Line) bool { return l.Idle && !idle }
	return slices.EqualFunc(slices.DeleteFunc(slices.Clone(a), passedOver), slices.DeleteFunc(slices.Clone(b), passedOver), func(x, y Line) bool { return x.Plain == y.Plain })
}
