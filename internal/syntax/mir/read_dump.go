package mir

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
)

// The lines around a function, as -print-after and the verifier print it.
const (
	DumpStart = "# Machine code for function "
	DumpEnd   = "# End machine code for function "
)

var frameObject = regexp.MustCompile(`^fi#(\d{1,9}): size=(\d{1,9}), align=(\d{1,9})`)

func (r *reader) atDumpMarker() bool { return r.at(DumpStart) || r.at(DumpEnd) }

// dumpHeader reads all that a dump has before its first block, if one starts here.
func (r *reader) dumpHeader() {
	if !r.eatText(DumpStart) {
		return
	}
	name := r.restOfLine()
	if end := bytes.LastIndexByte(name, ':'); end >= 0 {
		name = name[:end]
	}
	if r.dumps == nil {
		r.dumps = map[string]int{}
	}
	// A pipeline may run one pass several times.
	r.f.Name = string(name)
	if r.dumps[r.f.Name]++; r.dumps[r.f.Name] > 1 {
		r.f.Name += "." + strconv.Itoa(r.dumps[r.f.Name])
	}
	for r.nextLine(); !r.atEnd(); r.nextLine() {
		line := r.pos
		if isDigit(r.blanks()) {
			r.slotIndex()
		}
		if r.at("bb.") || r.at("liveins:") || r.atResult() && !r.at("%jump-table") || r.atDumpMarker() {
			r.pos = line
			return
		}
		if match := frameObject.FindSubmatch(r.restOfLine()); match != nil {
			place := r.stackObject(r.unsigned(match[1]), r.pos)
			r.f.Stack[place] = prog.StackObject{Size: uint32(max(r.unsigned(match[2]), 1)), Align: uint32(max(r.unsigned(match[3]), 1))}
		}
	}
}
