package llvm

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// Built is what a tool made of a whole module. Output is set if the status is Done.
type Built struct {
	Result
	Output []byte
	Log    string // the tool's standard error
	// InHeap is set for a crash in the allocator, whose cause may lie in an earlier function.
	InHeap bool
}

// maxBuildOutput bounds what a tool may print for one module.
const maxBuildOutput = 512 << 20

// A whole pipeline takes far longer than one pass, so processor time is not limited apart from wall time.
func (t *Toolchain) buildLimits(input []byte) limits {
	return limits{wall: t.scaled(3*t.Timeout + time.Duration(len(input))*100*time.Microsecond)}
}

// refusal is how llc says that it has no code for something on this processor, or with this selector.
var refusal = regexp.MustCompile(`(?i)cannot select|unable to (legalize|translate|map|lower|allocate function argument)|unsupported|not supported|not implemented|unhandled`)

// aside is what a tool says without failing for it.
var aside = regexp.MustCompile(`(?m)^(.*\(ignoring feature\)|(warning|remark): .*)\n+`)

// Releases 13 and 14 read some opaque pointers, and then crash on them.
const opaquePointersSince = 15

var opaquePointer = regexp.MustCompile(`(?m)^[^;"\n]*[ (]ptr[ ,)]`)

func (t *Toolchain) build(ctx context.Context, lang prog.Lang, args []string, text []byte) (Built, error) {
	return t.buildWithin(ctx, lang, args, text, t.buildLimits(text))
}

func (t *Toolchain) buildWithin(ctx context.Context, lang prog.Lang, args []string, text []byte, l limits) (Built, error) {
	if t.Tool(lang) == "" {
		return Built{}, toolErrorf("%s: no %s is named", strings.Join(t.Args, " "), toolName(lang))
	}
	out, err := t.start(ctx, t.Tool(lang), args, text, l, maxBuildOutput)
	log := string(out.Stderr)
	// An unknown feature is only ignored, as it is when the user runs the tool.
	if err != nil || out.OK() && !strings.Contains(log, unrecognized+" processor") {
		return Built{Output: out.Stdout, Log: log}, err
	}
	whole := log
	out.Stderr = aside.ReplaceAll(out.Stderr, nil)
	log = string(out.Stderr)
	r, isFatal := diagnose(out, text), strings.Contains(log, "LLVM ERROR")
	switch {
	case t.Major > 0 && t.Major < opaquePointersSince && opaquePointer.Match(text) && !slices.Contains(args, "-opaque-pointers"):
		r.Status, r.Reason = Rejected, "it has opaque pointers, which LLVM takes from release 15 on"
	case r.Status != Crashed:
	case isFatal && refusal.MatchString(r.Reason): // An assertion with such words is a bug.
		r.Status = Rejected
	case out.ExitCode == 1 && !isFatal: // a flag or a pass that this release lacks
		r.Status, r.Reason = Rejected, strings.TrimPrefix(firstLine(log), t.Tool(lang)+": ")
	}
	return Built{Result: r.steady(), Log: whole, InHeap: r.inHeap}, nil
}

// Optimise runs the build's pipeline of opt.
func (t *Toolchain) Optimise(ctx context.Context, b syntax.Build, text []byte) (Built, error) {
	return t.build(ctx, prog.IR, b.OptArgs(), text)
}

func objectArgs(b syntax.Build) []string { return append(b.LLCArgs(), "-filetype=obj", "-o", "-") }

// Compile has llc make an object.
func (t *Toolchain) Compile(ctx context.Context, b syntax.Build, text []byte) (Built, error) {
	return t.build(ctx, prog.MIR, objectArgs(b), text)
}

// smallCase is the most bytes that a case has whose hang can be told soon, by its processor time.
const smallCase = 16 << 10

// CompileCases is Compile for a module of so many cases. If there are several, a timeout is not confirmed, since it
// only has them compiled apart. With noVerdict, the caller has no use for a hang, and it is given up sooner still.
func (t *Toolchain) CompileCases(ctx context.Context, b syntax.Build, text []byte, cases int, noVerdict bool) (Built, error) {
	return t.buildWithin(ctx, prog.MIR, objectArgs(b), text, t.caseLimits(text, cases, noVerdict))
}

func (t *Toolchain) caseLimits(text []byte, cases int, noVerdict bool) limits {
	l, base, perByte := t.buildLimits(text), t.Timeout/10, 100*time.Microsecond
	if len(text) > cases*smallCase {
		return l
	}
	if cases > 1 {
		perByte = 12 * time.Microsecond
	}
	if noVerdict {
		base = t.Timeout / 30
	}
	l.cpu, l.tentative = t.scaled(base+time.Duration(len(text))*perByte), cases > 1 || noVerdict
	return l
}

// Print runs the build's last stage as its Command does, which gives assembly or IR.
func (t *Toolchain) Print(ctx context.Context, b syntax.Build, text []byte) (Built, error) {
	if b.Codegen == "" {
		return t.Optimise(ctx, b, text)
	}
	return t.build(ctx, prog.MIR, append(b.LLCArgs(), "-o", "-"), text)
}

var functionCode = regexp.MustCompile(`(?ms)^[^\s.;][^\n]*; @[^\n]*\n.*?^(?:\.Lfunc_end|\t\.section)`)

// CodeIn returns the labels and instructions of the functions in llc's assembly.
func CodeIn(assembly []byte) string {
	var code strings.Builder
	for _, function := range functionCode.FindAll(assembly, -1) {
		code.Write(function[:bytes.LastIndexByte(function, '\n')+1])
	}
	return code.String()
}

// Limited runs the build's last stage with only its first so many optional passes, or with all for -1. It also returns
// the names of those that ran: as -stop-after has them where the tool says so, and else as it describes them.
func (t *Toolchain) Limited(ctx context.Context, b syntax.Build, text []byte, limit int) (Built, []string, error) {
	if limit < 0 {
		limit = 1 << 30
	}
	lang, args := prog.IR, b.OptArgs()
	if b.Codegen != "" {
		lang, args = prog.MIR, objectArgs(b)
	}
	// A pipeline with passes left out may hang where the whole does not.
	built, err := t.buildWithin(ctx, lang, append(args, "-opt-bisect-limit="+strconv.Itoa(limit)), text, t.caseLimits(text, 1, false))
	var passes []string
	for _, match := range bisectLine.FindAllStringSubmatch(built.Log, -1) {
		passes = append(passes, match[1])
	}
	return built, passes, err
}

var bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)

// found is something that is looked for once, unless that is interrupted.
type found[T any] struct {
	mu    sync.Mutex
	value *T
}

func (f *found[T]) get(find func() (T, error)) (T, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.value != nil {
		return *f.value, nil
	}
	value, err := find()
	if err == nil {
		f.value = &value
	}
	return value, err
}
