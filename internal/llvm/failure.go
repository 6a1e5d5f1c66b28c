package llvm

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/proc"
)

// failure is what the standard error of a failed run says.
type failure struct {
	Result
	function int // the position of the guilty function in the input, or -1
	// blocks has a complaint for each guilty block of a MIR function, where the message names them.
	blocks map[int]Result
	// mayBeInput is set for a crash of LLVM outside any pass that it names.
	mayBeInput bool
	// inHeap is set for a crash in the allocator, which may be the doing of any function before.
	inHeap bool
}

var (
	syntaxError = regexp.MustCompile(`(?m)(?:<stdin>|YAML):(\d+):\d+: (?:error: )?(.*)$`)
	otherError  = regexp.MustCompile(`(?m)error: (.*)$`)
	fatalError  = regexp.MustCompile(`(?m)(?:LLVM ERROR: |Assertion )(.*)$|^(.*)\nUNREACHABLE executed`)
	// bsdPlace is where an assertion stands, which glibc puts before the word and macOS after it.
	bsdPlace      = regexp.MustCompile(`, file .*, line \d+\.$`)
	badCode       = regexp.MustCompile(`\*\*\* Bad machine code: (.*) \*\*\*\n- function: +(\S+)\n(?:- basic block: %bb\.(\d+).*\n)?(?:- .*\n)*`)
	allocator     = regexp.MustCompile(`\b(__libc_)?(free|malloc)\b|Free MachineFunction`)
	runningPass   = regexp.MustCompile(`Running pass .* on function ['"]@?(\w+)['"]`)
	functionStart = regexp.MustCompile(`^(?:define .*@|name: +)(` + namePrefix + `\d+)\b`)
	blockStart    = regexp.MustCompile(`^ +bb\.(\d+)`)
)

// diagnose reads a failed run.
func diagnose(out proc.Result, input []byte) failure {
	text := string(out.Stderr)
	f := failure{Result: Result{Status: Crashed, Reason: ending(out), Message: text}, function: -1}
	switch {
	case out.TimedOut:
		// Where it was stopped is chance, so there is no message.
		f.Status, f.Message = TimedOut, ""
		if match := runningPass.FindStringSubmatch(text); match != nil {
			f.function = positionOf(match[1])
		}
	case out.Flooded:
	case strings.Contains(text, "*** Bad machine code"):
		f.readVerifier(text)
	case strings.Contains(text, "input module is broken"), strings.Contains(text, unrecognized):
		f.Status, f.Reason = Rejected, firstLine(text)
	case strings.Contains(text, "Broken module found"), strings.Contains(text, "Broken function found"):
		f.Status, f.Reason = Invalid, firstLine(text)
	case strings.Contains(text, "error: Illegal instruction detected"): // the printer's own check, without the verifier
		f.Status, f.Reason = Invalid, otherError.FindStringSubmatch(text)[1]
	case out.ExitCode == 1 && syntaxError.MatchString(text):
		f.readSyntaxError(text, input)
	case out.ExitCode == 1 && otherError.MatchString(text):
		f.Status, f.Reason = Rejected, otherError.FindStringSubmatch(text)[1]
	default:
		f.readCrash(text)
	}
	return f
}

// ending says how a process ended.
func ending(out proc.Result) string {
	switch {
	case out.TimedOut:
		return "it does not finish"
	case out.Flooded:
		return "it floods its output"
	case out.Signal != 0:
		return out.Signal.String()
	}
	return fmt.Sprintf("exit status %d", out.ExitCode)
}

func (f *failure) readVerifier(text string) {
	f.Status = Rejected
	if strings.Contains(text, "# After ") {
		f.Status = Invalid
	}
	f.blocks = map[int]Result{}
	for i, complaint := range badCode.FindAllStringSubmatch(text, -1) {
		if i == 0 {
			f.Reason, f.function = complaint[1], positionOf(complaint[2])
		}
		if block, err := strconv.Atoi(complaint[3]); err == nil && f.blocks[block].Reason == "" {
			f.blocks[block] = Result{Status: f.Status, Reason: complaint[1], Message: complaint[0]}
		}
	}
}

func (f *failure) readSyntaxError(text string, input []byte) {
	match := syntaxError.FindStringSubmatch(text)
	f.Status, f.Reason = Rejected, match[2]
	left, _ := strconv.Atoi(match[1]) // too many digits give the last function, which is as good as any
	block := -1
	for line := range bytes.Lines(input) {
		if left--; left < 0 {
			break
		}
		switch line[0] {
		case ' ':
			if start := blockStart.FindSubmatch(line); start != nil {
				block, _ = strconv.Atoi(string(start[1]))
			}
		case '\n':
		default: // a declaration belongs to no function, but YAML's keys do
			if start := functionStart.FindSubmatch(line); start != nil {
				f.function, block = positionOf(string(start[1])), -1
			} else if bytes.HasPrefix(line, []byte("declare ")) || bytes.HasPrefix(line, []byte("attributes ")) {
				f.function = -1
			}
		}
	}
	if block >= 0 {
		f.blocks = map[int]Result{block: f.Result}
	}
}

func (f *failure) readCrash(text string) {
	f.inHeap = allocator.MatchString(text)
	if match := fatalError.FindStringSubmatch(text); match != nil {
		f.Reason = bsdPlace.ReplaceAllString(match[1]+match[2], "")
	}
	if match := runningPass.FindStringSubmatch(text); match != nil {
		f.function = positionOf(match[1])
	} else {
		f.mayBeInput = strings.Contains(text, "Stack dump")
	}
}

// Functions are named by their position in a tool's input.
const namePrefix = "fn"

func nameAt(position int) string { return namePrefix + strconv.Itoa(position) }

func positionOf(name string) int {
	digits, ours := strings.CutPrefix(name, namePrefix)
	if position, err := strconv.Atoi(digits); ours && err == nil {
		return position
	}
	return -1
}

var (
	functionName = regexp.MustCompile(`\b` + namePrefix + `\d+\b`)
	valueName    = regexp.MustCompile(`%\d+`)
	heapAddress  = regexp.MustCompile(`(?m) +\(0x[0-9a-f]+\)$`)
	codeAddress  = regexp.MustCompile(`(?: 0x0000|\[0x)[0-9a-f]*([0-9a-f]{3})\b\]?`)
)

const maxMessage = 16 << 10

// steady removes what depends on the batch or on where the tool was loaded, so that a finding is the same in every run.
func (r Result) steady() Result {
	r.Reason = valueName.ReplaceAllString(functionName.ReplaceAllString(firstLine(r.Reason), "f"), "%N")
	if len(r.Message) > maxMessage { // the complaint and the stack are at the end, and the verifier names the pass at the start
		start, end := r.Message[:len(r.Message)-maxMessage], r.Message[len(r.Message)-maxMessage:]
		r.Message = strings.TrimPrefix(verifiedPass.FindString(start)+"\n[...]", "\n") + end
	}
	r.Message = heapAddress.ReplaceAllString(functionName.ReplaceAllString(r.Message, "f"), "")
	// An address within its page still tells one crash from another.
	r.Message = codeAddress.ReplaceAllString(r.Message, " 0x0000000000000$1")
	if r.Status == Rejected {
		r.Reason = "LLVM rejects the input: " + r.Reason
	}
	return r
}
