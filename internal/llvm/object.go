package llvm

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/isa"
	"github.com/difftest/difftest/internal/syntax/source"
)

// utility is one of LLVM's programs, and its major version.
type utility struct {
	path  string
	major int
}

// Utilities returns a toolchain without opt and llc, for code that was made elsewhere.
func Utilities() *Toolchain { return &Toolchain{Timeout: DefaultTimeout} }

// newest returns the newest copy of a program on PATH or beside the tools, as long as it is no older than they are.
func (t *Toolchain) newest(ctx context.Context, name string) (utility, error) {
	var candidates []string
	if own, err := t.Sibling(name); err == nil {
		candidates = append(candidates, own)
	}
	best := t.Major
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // PATH may name folders that are gone
		for _, entry := range entries {
			suffix, named := strings.CutPrefix(entry.Name(), name+"-")
			if major, err := strconv.Atoi(suffix); named && err == nil && major > best && firstProgram(entry.Name()) != "" {
				best, candidates = major, append([]string{firstProgram(entry.Name())}, candidates...)
			}
		}
	}
	for _, path := range candidates {
		text, err := version(ctx, path)
		if err != nil {
			return utility{}, err
		}
		major, _, _ := strings.Cut(text, ".")
		if n, _ := strconv.Atoi(major); n >= t.Major { // version has checked it
			return utility{path, n}, nil
		}
	}
	if t.Major == 0 {
		return utility{}, toolErrorf("%s is not on PATH; install it, or name its LLVM with -llvm", name)
	}
	return utility{}, toolErrorf("there is no %s of LLVM %d or later beside LLVM %s or on PATH", name, t.Major, t.Version)
}

func waveFeatures(target prog.Target) []string {
	if !target.Has(prog.Wave32) {
		return nil
	}
	return []string{source.WaveFeatures(target.Wave)}
}

// halvesSince is the first disassembler that knows all the instructions on 16-bit registers.
const halvesSince = 20

// FindDisassembler returns why Disassemble cannot work, or nil.
func (t *Toolchain) FindDisassembler(ctx context.Context) error {
	_, err := t.objdump(ctx)
	return err
}

func (t *Toolchain) objdump(ctx context.Context) (utility, error) {
	return t.disassembler.get(func() (utility, error) { return t.newest(ctx, "llvm-objdump") })
}

// ReadObject loads an object, and reads its instructions.
func (t *Toolchain) ReadObject(ctx context.Context, data []byte, target prog.Target) (*code.Object, error) {
	loaded, err := isa.Load(data)
	if err != nil {
		return nil, err
	}
	return t.Disassemble(ctx, loaded, data, target)
}

// Disassemble reads the instructions of a loaded object, whose bytes are data. The object has the last word on error correction.
func (t *Toolchain) Disassemble(ctx context.Context, loaded *isa.Loaded, data []byte, target prog.Target) (*code.Object, error) {
	tool, err := t.objdump(ctx)
	if err != nil {
		return nil, err
	}
	if !loaded.Target.Has(prog.SRAMECC) {
		target = target.With("-sramecc")
	}
	if tool.major < target.CPU.Since() {
		return nil, toolErrorf("%s is of LLVM %d, which does not know %s", tool.path, tool.major, target.CPU)
	}
	args, features := []string{"-d", "-z", "--mcpu=" + target.CPU.String()}, waveFeatures(target)
	if target.Has(prog.True16) && tool.major >= halvesSince {
		features = append(features, "+real-true16")
	}
	if len(features) > 0 {
		args = append(args, "--mattr="+strings.Join(features, ","))
	}
	listing, err := t.list(ctx, tool.path, args, data)
	if err != nil {
		return nil, err
	}
	object, err := loaded.Read(listing, target)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tool.path, err)
	}
	return object, nil
}

var (
	targetDirective = regexp.MustCompile(`(?m)^\s*\.amdgcn_target\s+"(.*)-(gfx\w+)([^"]*)"`)
	assemblerError  = regexp.MustCompile(`(?m)^<stdin>:(\d+):\d+: error: (.*)$`)
	instructionLine = regexp.MustCompile(`^\s*[a-z]\w*_\w+(\s|$)`)
	registerHalf    = regexp.MustCompile(`\bv\d+\.[lh]\b`)
)

// AssemblyCPU returns the processor that assembly names, or "".
func AssemblyCPU(text []byte) string {
	if match := targetDirective.FindSubmatch(text); match != nil {
		return string(match[2])
	}
	return ""
}

// Assemble makes an object of assembly. An instruction that the assembler refuses becomes bytes that do not decode, so
// that it costs one function, and is named in a warning.
func (t *Toolchain) Assemble(ctx context.Context, text []byte, target prog.Target) (object []byte, warnings []string, err error) {
	path, err := t.Sibling("llvm-mc") // Directives change between releases, so a build's own is best.
	if t.Major == 0 {
		var tool utility
		tool, err = t.newest(ctx, "llvm-mc")
		path = tool.path
	}
	if err != nil {
		return nil, nil, err
	}
	triple, features := syntax.HSA, waveFeatures(target)
	if match := targetDirective.FindSubmatch(text); match != nil {
		triple = strings.TrimSuffix(string(match[1]), "-")
		for _, setting := range strings.Split(string(match[3]), ":")[1:] { // such as xnack-
			if last := len(setting) - 1; last > 0 {
				features = append(features, setting[last:]+setting[:last])
			}
		}
	}
	if target.Has(prog.True16) {
		features = append(features, map[bool]string{true: "+real-true16", false: "-real-true16"}[registerHalf.Match(text)])
	}
	args := []string{"-triple=" + triple, "-mcpu=" + target.CPU.String(), "-mattr=" + strings.Join(features, ","), "-filetype=obj", "-o", "-"}
	for {
		out, err := t.start(ctx, path, args, text, t.buildLimits(text), maxBuildOutput)
		if err != nil || out.OK() {
			return out.Stdout, warnings, err
		}
		lines, refusals := bytes.Split(text, []byte("\n")), assemblerError.FindAllStringSubmatch(string(out.Stderr), -1)
		if len(refusals) == 0 || len(warnings) > 0 {
			return nil, nil, fmt.Errorf("%s cannot assemble it (%s): %s", path, ending(out), firstLine(string(out.Stderr)))
		}
		for _, refused := range refusals {
			n, _ := strconv.Atoi(refused[1]) // too many digits give a number that is no line
			if n < 1 || n > len(lines) || !instructionLine.Match(lines[n-1]) {
				return nil, nil, fmt.Errorf("line %s: %s", refused[1], refused[2])
			}
			warnings = append(warnings, fmt.Sprintf("line %d: %s: %s", n, refused[2], bytes.TrimSpace(lines[n-1])))
			lines[n-1] = []byte(".long 0xffffffff")
		}
		text = bytes.Join(lines, []byte("\n"))
	}
}
