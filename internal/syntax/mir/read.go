package mir

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// reader reads a file, one function at a time.
type reader struct {
	scanner
	opts   source.Options
	forms  *formTable
	module module
	// gapBudget is how many unused register numbers the rest of the file may skip.
	gapBudget int
	unnamed   int            // functions without a name so far
	dumps     map[string]int // how often each function has been dumped so far

	f       *prog.Func
	dialect uint64
	regs    registers
	document
	pack *packBlock // set while a block of a pack is read

	operands    []operand
	args, extra []prog.Operand
}

// document is what is known about the function being read, beyond its Func.
type document struct {
	pasted         bool // it has no YAML
	hasBody        bool
	fromLLC        bool // it has a key that people seldom write
	tracksLiveness bool
	stackIDs       map[int]int32
	undeclared     map[int]int // where each stack object is first used that has no entry yet
	frameReg       prog.Reg

	blocks      int  // how many have begun
	successor   int  // the block that the current one names as its successor, or -1
	noSuccessor bool // it names none
	target      int  // the block that the open branch leads to, plus one
	// branchLine and forkLine are those of the last branch, and of the last list of several successors, or 0.
	branchLine, forkLine int
}

func newReader(name string, text []byte, opts source.Options) *reader {
	return &reader{
		scanner: scanner{file: name, text: text, line: 1}, opts: opts.WithDefaults(), forms: forms(),
		gapBudget: 1<<16 + len(text)/16,
	}
}

// Read reads a MIR file, or bare instructions. Every release's spelling is
// understood; opts.Release settles what is ambiguous. What a fragment leaves
// out is inferred: classes, inputs, and what to observe. A syntax error is a
// *source.Error.
func Read(name string, text []byte, opts source.Options) ([]source.Entry, error) {
	r := newReader(name, text, opts)
	var entries []source.Entry
	names := map[string]bool{}
	for start := r.nextDocument(); start >= 0 && r.err == nil; start = r.nextDocument() {
		at := r.pos
		entry := r.function()
		if names[entry.Name] {
			r.failAt(at, "a second function is named "+clip([]byte(entry.Name)))
		}
		names[entry.Name], entry.Text = true, text[start:r.pos]
		entries = append(entries, entry)
	}
	if r.err != nil {
		return nil, r.err
	}
	return entries, nil
}

// nextDocument moves to the first word of the next function, and returns where
// its text starts, or -1 at the end. It reads an IR module on the way.
func (r *reader) nextDocument() int {
	for start := -1; !r.atEnd(); {
		line := r.pos
		switch c := r.blanks(); {
		case r.atMarker():
			start = -1
			if c == '-' && bytes.HasPrefix(bytes.TrimSpace(r.restOfLine()[3:]), []byte("|")) {
				r.nextLine()
				r.readModule()
				continue
			} else if c == '-' {
				start = line
			}
		case r.at(DumpStart):
			return line
		case c == '\n' || c == '#' || c == ';':
		case start >= 0:
			return start
		default:
			return line
		}
		r.nextLine()
	}
	return -1
}

func (r *reader) function() source.Entry {
	r.f, r.document = r.opts.Arena.NewFunc(), document{successor: -1}
	r.f.Setting = prog.Setting{Lang: prog.MIR, Target: r.opts.Target, Mode: prog.DefaultMode(), Release: r.opts.Release}
	r.regs.reset()
	entry := source.Entry{Line: r.line}
	indent := r.pos - (bytes.LastIndexByte(r.text[:r.pos], '\n') + 1)
	if r.pasted = !r.atYAMLKey(); r.pasted {
		r.dumpHeader()
		r.body(-1)
	} else if entry.OwnCPU = r.keys(indent); !r.hasBody && !r.failed() {
		r.problem = &source.Problem{Line: entry.Line, Reason: "it has no body"}
	}
	if !r.failed() {
		r.checkBranches()
	}
	if len(r.undeclared) > 0 {
		r.failAt(slices.Min(slices.Collect(maps.Values(r.undeclared))), "the stack object is not declared")
	}
	if r.opts.FromTool && r.f.Name != "" {
		r.forgiveError()
	}
	if r.f.Name == "" {
		r.f.Name = r.inventName()
	}
	if r.problem != nil {
		r.skipDocument()
	}
	if r.at("...") || r.at(DumpEnd) {
		r.nextLine()
	}
	entry.Name, entry.Unsupported, r.problem = r.f.Name, r.problem, nil
	if entry.Unsupported == nil && r.err == nil {
		entry.Guessed = r.complete()
		entry.Func = r.f
	}
	return entry
}

// inventName names a function after its file.
func (r *reader) inventName() string {
	name := strings.TrimSuffix(path.Base(r.file), path.Ext(r.file))
	if name == "" || !isPlainName(name) {
		name = "pasted"
	}
	if r.unnamed++; r.unnamed > 1 {
		name += "." + strconv.Itoa(r.unnamed)
	}
	return name
}

func (r *reader) skipDocument() {
	for !r.atEnd() {
		if r.blanks(); r.atMarker() || r.atDumpMarker() {
			return
		}
		r.nextLine()
	}
}

// body reads blocks up to the end of the document, or up to a YAML key that is
// indented no further than indent.
func (r *reader) body(indent int) {
	r.dialect = dialectBit(r.opts.Release, r.f.Target.CPU)
	for !r.atEnd() && !r.failed() {
		line := r.pos
		c := r.blanks()
		if r.atMarker() || r.pasted && r.atDumpMarker() {
			return
		}
		if r.pos-line <= indent && r.atYAMLKey() {
			r.pos = line
			return
		}
		if r.pasted && isDigit(c) { // a debug dump numbers its instructions: 16B
			r.slotIndex()
		}
		if r.at("bb.") {
			r.beginBlock()
		} else {
			r.bodyLine()
		}
		r.nextLine()
	}
}

func (r *reader) slotIndex() {
	start := r.pos
	if r.index(); !r.eat('B') {
		r.pos = start
	}
	r.blanks()
}

func (r *reader) bodyLine() {
	switch c := r.peek(); {
	case c == '\n' || c == ';' || c == '#':
	case c == 'l' && r.eatText("liveins:"):
		r.liveIns()
	case c == 's' && r.eatText("successors:"):
		r.successors()
	case r.pasted && (r.at("Function Live Ins:") || r.at("Frame Objects:") || r.at("fi#")):
	default:
		if n := len(r.f.Insts); n > 0 && r.f.Insts[n-1].Ends() {
			r.unsupported("control flow: instructions follow the end of the program")
		}
		r.instruction()
	}
}

// beginBlock reads a label. Blocks that only fall through are one straight line.
func (r *reader) beginBlock() {
	r.pos += len("bb.")
	number := r.index()
	if !bytes.Contains(r.restOfLine(), []byte(":")) {
		r.fail("expected : after the block's label")
	}
	if r.blocks > 0 && (r.noSuccessor || r.successor >= 0 && r.successor != number && r.successor+1 != r.target) {
		r.unsupported("control flow: the block before this one does not fall through")
	}
	r.joinBranch(number)
	r.blocks, r.successor, r.noSuccessor = r.blocks+1, -1, false
}

func (r *reader) successors() {
	list, _, _ := bytes.Cut(r.restOfLine(), []byte(";"))
	r.blanks()
	switch n := bytes.Count(list, []byte("%bb.")); {
	case n == 0:
		r.noSuccessor = true
	case n == 1 && r.eatText("%bb."):
		r.successor = r.index()
	default:
		r.forkLine = r.line
	}
}

// liveIns reads a block's list. Those of later blocks add nothing that the code does not show.
func (r *reader) liveIns() {
	for c := r.space(); c != '\n' && c != ';' && !r.failed(); c = r.space() {
		if !r.eat('$') {
			r.fail("expected a physical register")
		}
		if reg, known := parseReg(withoutHalf(r.word())); known && r.blocks <= 1 {
			r.f.LiveIns = append(r.f.LiveIns, reg)
		}
		if r.eat(':') { // a lane mask
			r.word()
		}
		if r.space() == ',' {
			r.pos++
		}
	}
}

// stackObject returns the place in Func.Stack of the object with that id.
func (r *reader) stackObject(id, pos int) int32 {
	if r.pack != nil {
		return r.packStackObject(id)
	}
	return lookUp(&r.stackIDs, id, func() int32 {
		if !r.pasted {
			lookUp(&r.undeclared, id, func() int { return pos })
		}
		r.f.Stack = append(r.f.Stack, prog.StackObject{Size: 4, Align: 4})
		return int32(len(r.f.Stack) - 1)
	})
}
