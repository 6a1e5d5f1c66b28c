// Package machine reads MIR of any stage after instruction selection, as llc writes or dumps it, and turns it into the
// steps that the wave machine runs. What it has no model for costs an instruction or a function, never the file.
package machine

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/syntax/mir"
	"github.com/difftest/difftest/internal/syntax/source"
)

// File is a file of MIR.
type File struct {
	// IR is the text of its module, if it has one. Module is nil if that cannot be read.
	IR     []byte
	Module *module.Module
	Funcs  []*Func
}

// Func is one function of a file.
type Func struct {
	Name string
	Line int
	// Text is its document, without the lines that part it from others.
	Text []byte
	// Pasted is set if it has no YAML, and so is no input for llc. Unnamed is set if it is not even a dump.
	Pasted, Unnamed bool
	// Malformed is the first thing in it that is no MIR as we know it, if there is one.
	Malformed *source.Problem

	header
	blocks []*block
	// classes holds the class of each virtual register, and virtuals their names in the order of first mention.
	classes  map[string]string
	virtuals []string
}

// header is what counts of a function's YAML.
type header struct {
	Title          string `yaml:"name"`
	TracksLiveness bool   `yaml:"tracksRegLiveness"`
	Alignment      int
	Selected       bool
	Registers      []struct{ ID, Class string }
	Liveins        []struct {
		Reg     string
		Virtual string `yaml:"virtual-reg"`
	}
	Frame struct {
		Size     int     `yaml:"stackSize"`
		Adjusts  bool    `yaml:"adjustsStack"`
		CallSize *uint32 `yaml:"maxCallFrameSize"`
	} `yaml:"frameInfo"`
	Stack []stackObject
	Fixed []stackObject `yaml:"fixedStack"`
	Info  struct {
		Entry        bool                            `yaml:"isEntryFunction"`
		Resource     string                          `yaml:"scratchRSrcReg"`
		StackPointer string                          `yaml:"stackPtrOffsetReg"`
		Inputs       map[string]struct{ Reg string } `yaml:"argumentInfo"`
		ForAGPRs     string                          `yaml:"vgprForAGPRCopy"`
		Preloaded    int                             `yaml:"numKernargPreloadSGPRs"`
		NoSignedZero bool                            `yaml:"noSignedZerosFPMath"`
		Mode         map[string]bool
	} `yaml:"machineFunctionInfo"`
}

type stackObject struct {
	ID, Offset, Size, Alignment int
	Type                        string
	LocalOffset                 *int `yaml:"local-offset"`
}

// sourceLine is a line of the file, with its number.
type sourceLine struct {
	text   string
	number int
}

var (
	documentKey = regexp.MustCompile(`^\s*([a-z]\w*):(\s|$)`)
	dumpedSlot  = regexp.MustCompile(`^fi#(\d{1,9}): (?:id=\d+ )?size=(\d{1,9}), align=(\d{1,9})(, at location \[SP\+?(\d*)\])?`)
)

// Read reads decoded text. It fails on nothing: see Func.Malformed.
func Read(text []byte) *File {
	file := new(File)
	var lines []sourceLine
	inModule, number := false, 0
	end := func() {
		if inModule {
			file.readModule(lines)
		} else if f := readFunc(lines); f != nil {
			file.add(f)
		}
		lines, inModule = nil, false
	}
	for line := range strings.Lines(string(text)) {
		number++
		line = strings.TrimRight(line, " \t\n")
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "...", strings.HasPrefix(trimmed, mir.DumpEnd):
			end()
		case trimmed == "---", strings.HasPrefix(trimmed, "--- "):
			end()
			inModule = strings.HasPrefix(strings.TrimSpace(trimmed[3:]), "|")
		case strings.HasPrefix(trimmed, mir.DumpStart):
			end()
			fallthrough
		default:
			lines = append(lines, sourceLine{line, number})
		}
	}
	end()
	return file
}

func (file *File) readModule(lines []sourceLine) {
	for _, line := range lines {
		if !strings.HasPrefix(line.text, "#") {
			file.IR = append(append(file.IR, strings.TrimPrefix(line.text, "  ")...), '\n')
		}
	}
	if m, err := ir.ReadModule("", file.IR, nil); err == nil {
		file.Module = m
	}
}

// add gives a function that is dumped once more a name of its own.
func (file *File) add(f *Func) {
	for n, name := 2, f.Name; f.Pasted && file.Func(f.Name) != nil; n++ {
		f.Name = name + "." + strconv.Itoa(n)
	}
	file.Funcs = append(file.Funcs, f)
}

// Func returns the function with that name, or nil.
func (file *File) Func(name string) *Func {
	if i := slices.IndexFunc(file.Funcs, func(f *Func) bool { return f.Name == name }); i >= 0 {
		return file.Funcs[i]
	}
	return nil
}

// FromLLC reports whether the function has all that llc writes of its inputs, as a test that is written by hand has not.
func (f *Func) FromLLC() bool {
	return f.Alignment != 0 && f.TracksLiveness && (len(f.Info.Inputs) > 0 || f.Info.Mode != nil)
}

// AdjustsStack reports whether the function says that it does.
func (f *Func) AdjustsStack() bool { return f.Frame.Adjusts }

// HasVirtuals reports whether any instruction names a virtual register.
func (f *Func) HasVirtuals() bool {
	for in := range f.insts() {
		if in.has(func(o *operand) bool { return o.kind == virtual }) {
			return true
		}
	}
	return false
}

// HasBody reports whether the function has any block.
func (f *Func) HasBody() bool { return len(f.blocks) > 0 }

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == ';' || line[0] == '#' && !strings.HasPrefix(line, mir.DumpStart)
}

// keyOf returns the key of YAML that starts a line, or "". Blocks have two words that look like one.
func keyOf(line string) string {
	match := documentKey.FindStringSubmatch(line)
	if match == nil || match[1] == "successors" || match[1] == "predecessors" || match[1] == "liveins" && strings.HasPrefix(strings.TrimSpace(line[len(match[0]):]), "$") {
		return ""
	}
	return match[1]
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// readFunc returns nil if the lines hold only comments.
func readFunc(lines []sourceLine) *Func {
	if lines = slices.DeleteFunc(lines, func(l sourceLine) bool { return isComment(l.text) }); len(lines) == 0 {
		return nil
	}
	f := &Func{Line: lines[0].number, classes: map[string]string{}, Pasted: keyOf(lines[0].text) == ""}
	for _, line := range lines {
		f.Text = append(append(f.Text, line.text...), '\n')
	}
	if f.Pasted {
		lines = f.readDumpHeader(lines)
	} else {
		lines = f.readHeader(lines)
	}
	for _, line := range lines {
		f.readBodyLine(line)
	}
	f.Info.Entry = f.Info.Entry || f.Pasted && !f.Unnamed && f.hasOpcode("S_ENDPGM")
	return f
}

func (f *Func) malformed(line int, reason string) {
	f.Malformed = cmp.Or(f.Malformed, &source.Problem{Line: line, Reason: reason})
}

// readHeader reads the keys of a document, and returns the lines of its body.
func (f *Func) readHeader(lines []sourceLine) (body []sourceLine) {
	var keys bytes.Buffer
	indent, inBody := indentOf(lines[0].text), false
	for _, line := range lines {
		if indentOf(line.text) <= indent && keyOf(line.text) != "" {
			if inBody = keyOf(line.text) == "body"; inBody {
				continue
			}
		}
		if inBody {
			body = append(body, line)
		} else {
			keys.WriteString(strings.ReplaceAll(line.text, "\t", "  ") + "\n")
		}
	}
	if err := yaml.Unmarshal(keys.Bytes(), &f.header); err != nil {
		f.malformed(f.Line, "its YAML cannot be read: "+strings.Join(strings.Fields(err.Error()), " "))
	}
	f.Name = f.Title
	for _, r := range f.Registers {
		f.mention(r.ID, r.Class)
	}
	for _, in := range f.Liveins {
		if in.Virtual != "" {
			f.mention(strings.TrimPrefix(in.Virtual, "%"), "")
		}
	}
	return body
}

// readDumpHeader reads what a dump has before its first block, and returns the other lines.
func (f *Func) readDumpHeader(lines []sourceLine) []sourceLine {
	title, isDump := strings.CutPrefix(strings.TrimSpace(lines[0].text), mir.DumpStart)
	if f.Name, f.Unnamed = "pasted", !isDump; isDump {
		colon := max(strings.LastIndexByte(title, ':'), 0)
		f.Name, lines = title[:colon], lines[1:]
		f.TracksLiveness, f.Selected = strings.Contains(title[colon:], "TracksLiveness"), strings.Contains(title[colon:], " Selected")
	}
	return slices.DeleteFunc(lines, func(line sourceLine) bool {
		text := strings.TrimSpace(line.text)
		if match := dumpedSlot.FindStringSubmatch(text); match != nil {
			// A dump does not say which objects are for spills, and so none is taken for a variable.
			object := stackObject{ID: number(match[1]), Size: number(match[2]), Alignment: number(match[3]), Offset: number(match[5]), Type: spillSlot}
			if f.Stack = append(f.Stack, object); match[4] != "" {
				f.Frame.Size, f.Frame.CallSize = max(f.Frame.Size, object.Offset+object.Size), new(uint32)
			}
		}
		return slices.ContainsFunc([]string{"fi#", "Frame Objects:", "Function Live Ins:", "save point", "restore point", "save/restore"},
			func(start string) bool { return strings.HasPrefix(text, start) })
	})
}

// number returns the digits that start a text, or 0.
func number(text string) int {
	n, _ := strconv.ParseInt(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))], 10, 32) // too many give the largest
	return int(n)
}

func (f *Func) mention(name, class string) {
	known, seen := f.classes[name]
	if !seen {
		f.virtuals = append(f.virtuals, name)
	}
	f.classes[name] = cmp.Or(class, known)
}

// Renumber gives the virtual registers the numbers that they get when llc reads the function.
func (f *Func) Renumber() {
	names, classes := map[string]string{}, map[string]string{}
	for i, name := range f.virtuals {
		if name != "" && isDigit(name[0]) {
			f.virtuals[i] = strconv.Itoa(i)
		}
		names[name], classes[f.virtuals[i]] = f.virtuals[i], f.classes[name]
	}
	f.classes = classes
	for in := range f.insts() {
		for o := range in.operands() {
			if o.kind == virtual {
				o.name = names[o.name]
			}
		}
	}
}

// Needed returns the functions and all of the file's that they may call.
func (file *File) Needed(funcs ...*Func) []*Func {
	funcs = slices.Clone(funcs)
	for i := 0; i < len(funcs); i++ { // The list grows.
		names := funcs[i].symbols()
		if root := file.IRFunc(funcs[i]); root != nil {
			for _, g := range module.Reachable(root) {
				names = append(names, g.Name)
			}
		}
		for _, name := range names {
			if callee := file.Func(name); callee != nil && !slices.Contains(funcs, callee) {
				funcs = append(funcs, callee)
			}
		}
	}
	return funcs
}

// IRFunc returns the function of the file's module that f was made from, or nil.
func (file *File) IRFunc(f *Func) *module.Func {
	if file.Module == nil {
		return nil
	}
	return file.Module.Func(f.Name)
}

// Extract returns a file, without comments, that has no more than the functions need.
func (file *File) Extract(funcs ...*Func) (text []byte) {
	funcs = file.Needed(funcs...)
	if file.IR != nil {
		text = []byte("--- |\n")
		for line := range bytes.Lines(source.AppendWithoutComments(nil, file.neededIR(funcs))) {
			text = append(append(text, "  "...), line...)
		}
		text = append(text, "...\n"...)
	}
	for _, f := range funcs {
		if f.Pasted {
			text = append(text, f.Text...)
		} else {
			text = slices.Concat(text, []byte("---\n"), f.Text, []byte("...\n"))
		}
	}
	return text
}

func (file *File) neededIR(funcs []*Func) []byte {
	if file.Module == nil || len(funcs) == len(file.Funcs) {
		return file.IR
	}
	var roots []*module.Func
	for _, g := range file.Module.Globals {
		// MIR may name any global, in an operand or in what it says of an access.
		if slices.ContainsFunc(funcs, func(f *Func) bool {
			return f.Name == g.Name || bytes.Contains(f.Text, []byte("@"+g.Name)) && file.Func(g.Name) == nil
		}) {
			roots = append(roots, &module.Func{Global: g})
		}
	}
	return file.Module.Extract(roots...)
}
