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
	Number      int
	// Idle is set if it leaves all values alone, as a wait or a nop does.
	Idle bool
}

var sigils = [...]string{physical: "$", virtual: "%", blockNumber: "%bb.", stackSlot: "%stack.", fixedSlot: "%fixed-stack.", subregIndex: "%subreg.", symbol: "@"}

// Lines returns the function's body.
func (f *Func) Lines() (lines []Line) {
	for _, b := range f.blocks {
		label := "bb." + strconv.Itoa(b.number) + ":"
		lines = append(lines, Line{Text: label, Plain: label})
		for _, in := range b.insts {
			lines = append(lines, Line{in.text, f.plain(in), in.opcode, in.line, in.isIdle()})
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
