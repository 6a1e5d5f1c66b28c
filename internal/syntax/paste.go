package syntax

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/mir"
)

// Code is pasted out of issues, mails and terminals, with fences, prose and a compiler's messages around it. Such lines
// are emptied, so that the code keeps its line numbers. A line counts as prose only if it looks like prose and stands
// outside any function: whatever is in doubt is left to the readers, which refuse it.

var (
	// fence starts or ends a block of Markdown.
	fence = regexp.MustCompile("^(```|~~~)")
	// sentence is how people begin a line, and message how programs do.
	sentence = regexp.MustCompile(`^[*_("'\x60\[]*(` +
		`[A-Z][a-z']+\b[^=]*$|[A-Z][a-z']+[,:]? [a-z]|(I|A|LLVM|IR|MIR|PLEASE|UNREACHABLE|[^\x00-\x7f])[^_=]|` +
		`[a-z][a-z']*,?( [a-zA-Z][\w'.,:-]*){2}[^=%@{}$]*$|[a-z][a-z ]* [a-z]+[:.?!]$|[a-z]+[.?!,]$)`)
	message = regexp.MustCompile(`^(\S+: )*(error|warning|note|remark|fatal error):( |$)|^\S+:\d+(:\d+)?: |^(\S*/)?(opt|llc|clang|difftest)[\w.+-]*(:| -| \S+\.(ll|mir))|` +
		`^\*\*\* |^\$ |^#\d+ +0x|^\d+[.)]?\s+([A-Za-z(]|errors? )|^- [a-z. ]+( \d+)?: |^[-*+] [A-Za-z\x60\[][a-z ]+ [^=%$]*$|^https?://|^</?[a-z]+[ >]|^\^~*$|^\|.*\|$|^(===+|___+|----+|\*\*\*)$`)
	// codeWord starts lines of code that would pass for a sentence.
	codeWord = regexp.MustCompile(`^((define|declare|attributes|target|module|uselistorder\w*|call|tail|notail|musttail|ret|store|br|fence|` +
		`renamable|dead|undef|killed|early-clobber|frame-setup|frame-destroy|nofpexcept) (asm |[^ ]*[^a-z ]|\S+ [^a-zA-Z]|\S+ \S+ [^a-zA-Z]|void|true|false|.*[%@$]\w.*[^.:]$)|` +
		`Function Live Ins:|Frame Objects:|\d+B\s)`)
	caret      = regexp.MustCompile(`^[ \t|]*~*\^~*\s*$`)
	diffHeader = regexp.MustCompile(`^(\+\+\+ \S|@@ -\d)`)
	yamlKey    = regexp.MustCompile(`^(--- *(\||$)|[a-z]\w*:)`)
	irEntity   = regexp.MustCompile(`^(define |declare |attributes |target |source_filename|module asm|uselistorder|[@!^$]|%\S+ += +type\b)`)
	definition = regexp.MustCompile(`^\s*define [^@]*@("[^"]*|[^\s(]*)`)
	irString   = regexp.MustCompile(`"[^"]*"|;.*`)
)

// maxProse is how much of a line is looked at.
const maxProse = 400

// isProse reports whether a line, which has been trimmed, is no code.
func isProse(line []byte) bool {
	line = line[:min(len(line), maxProse)]
	return fence.Match(line) || (message.Match(line) || sentence.Match(line)) && !codeWord.Match(line)
}

func isDumpStart(line []byte) bool { return bytes.HasPrefix(line, []byte(mir.DumpStart)) }

// withoutQuoteMark drops what a mail or Markdown puts before a quoted line.
func withoutQuoteMark(line []byte) []byte {
	for bytes.HasPrefix(line, []byte(">")) {
		line = bytes.TrimPrefix(line[1:], []byte(" "))
	}
	return line
}

// paste is a text that is being parted into code and prose, line by line.
type paste struct {
	lang   prog.Lang
	number int

	// inside is set within a function, where only a fence can be prose.
	inside     bool
	depth      int // IR: open braces
	yamlIndent int // MIR: that of the document's keys, or -1 in a dump

	// A piece is code that no prose interrupts.
	inPiece               bool
	pieces                []int // their first lines
	firstLoose, lastProse int   // the first line of the first piece that is only instructions, and the last line of prose

	dumps    int
	declares bool           // IR: more than functions has been seen
	defined  map[string]int // IR: how often each function has been dumped
}

// withoutProse returns the text with every line emptied that is not code.
func withoutProse(name string, text []byte, lang prog.Lang) ([]byte, error) {
	p := paste{lang: lang, defined: map[string]int{}}
	code := make([]byte, 0, len(text))
	for rest := text; len(rest) > 0; {
		line, after, ended := bytes.Cut(rest, []byte("\n"))
		next, _, _ := bytes.Cut(after, []byte("\n"))
		p.number++
		line, rest = withoutQuoteMark(line), after
		if diffHeader.Match(line) {
			return nil, &Error{File: name, Line: p.number, Column: 1, Message: "this is a diff; save the code before it and after it as two files"}
		}
		if p.keeps(line, withoutQuoteMark(next)) {
			code = append(code, p.renamed(line)...)
		}
		if ended {
			code = append(code, '\n')
		}
	}
	refuse := func(line int, format string, args ...any) ([]byte, error) {
		return nil, &Error{File: name, Line: line, Column: 1, Message: fmt.Sprintf(format, args...)}
	}
	switch {
	case len(p.pieces) == 0 && p.lastProse > 0:
		return refuse(p.lastProse, "there is only prose, and no %s", strings.ToUpper(lang.String()))
	case len(p.pieces) > 1 && p.firstLoose > 0:
		other := p.pieces[slices.IndexFunc(p.pieces, func(first int) bool { return first != p.firstLoose })]
		return refuse(p.firstLoose, "these lines are in no function, and prose or a fence parts them from the code at line %d; keep one of the two", other)
	case p.dumps > 1 && p.declares && slices.ContainsFunc(slices.Collect(maps.Values(p.defined)), func(n int) bool { return n > 1 }):
		return refuse(p.pieces[0], "these are several dumps of one module; keep one of them")
	}
	return code, nil
}

// keeps reports whether the next line is code or a comment.
func (p *paste) keeps(line, next []byte) bool {
	trimmed := bytes.TrimSpace(line)
	if len(trimmed) == 0 {
		return true
	}
	if bytes.Contains(trimmed, []byte("*** IR Dump ")) {
		p.dumps++
	}
	indent := len(line) - len(bytes.TrimLeft(line, " \t"))
	switch {
	case isDumpStart(trimmed) && p.lang == prog.MIR:
		p.addCode(false)
		p.inside, p.yamlIndent = true, -1
		return true
	case p.lang == prog.MIR && (bytes.HasPrefix(trimmed, []byte(mir.DumpEnd)) || string(trimmed) == "..."):
		p.inside = false
		return true
	case trimmed[0] == ';' || trimmed[0] == '#' && p.lang == prog.MIR:
		return true
	case p.isProse(trimmed, indent, next):
		p.inside, p.depth, p.inPiece, p.lastProse = false, 0, false, p.number
		return false
	case p.lang == prog.IR:
		p.addIR(trimmed)
	default:
		p.addMIR(trimmed, indent)
	}
	return true
}

func (p *paste) isProse(line []byte, indent int, next []byte) bool {
	switch {
	case line[0] == '`' || line[0] == '~':
		return fence.Match(line) || !p.inside
	case p.inside && (p.lang == prog.IR || indent > p.yamlIndent):
		return false
	case caret.Match(next): // a compiler quotes the line at fault
		return true
	case p.lang == prog.IR && (line[0] == '#' || string(line) == "---"):
		return true
	case p.lang == prog.IR && bytes.HasSuffix(line, []byte(":")) && !bytes.Contains(line, []byte(" ")):
		// A label has an instruction after it, and a heading has not.
		next = bytes.TrimSpace(next)
		return len(next) == 0 || irEntity.Match(next) || next[0] == ';' || isProse(next)
	}
	return isProse(line)
}

func (p *paste) addCode(loose bool) {
	if !p.inPiece {
		if p.inPiece, p.pieces = true, append(p.pieces, p.number); loose && p.firstLoose == 0 {
			p.firstLoose = p.number
		}
	}
}

func (p *paste) addIR(line []byte) {
	if !p.inside {
		p.addCode(!irEntity.Match(line))
		p.inside = bytes.HasPrefix(line, []byte("define "))
		p.declares = p.declares || bytes.HasPrefix(line, []byte("attributes ")) || bytes.HasPrefix(line, []byte("source_filename"))
	}
	if bytes.ContainsAny(line, "{}") {
		line = bytes.TrimSpace(irString.ReplaceAll(line, nil))
		if p.depth += bytes.Count(line, []byte("{")) - bytes.Count(line, []byte("}")); p.depth > 0 || bytes.HasSuffix(line, []byte("}")) {
			p.inside = p.depth > 0
		}
	}
}

func (p *paste) addMIR(line []byte, indent int) {
	if p.inside && indent > p.yamlIndent {
		return
	}
	isKey := yamlKey.Match(line) && !bytes.HasPrefix(line, []byte("liveins: $")) && !bytes.HasPrefix(line, []byte("successors:"))
	if string(line) == "---" { // it may be Markdown's rule
		p.inside = false
		return
	}
	if p.addCode(!isKey); isKey {
		p.inside, p.yamlIndent = true, indent
	}
}

// renamed gives a function of IR that is dumped once more a name of its own.
func (p *paste) renamed(line []byte) []byte {
	if p.dumps == 0 || p.lang != prog.IR {
		return line
	}
	match := definition.FindSubmatch(line)
	if match == nil {
		return line
	}
	name := string(match[1])
	if p.defined[name]++; p.defined[name] == 1 {
		return line
	}
	return slices.Concat(match[0], []byte("."+strconv.Itoa(p.defined[name])), line[len(match[0]):])
}
