package syntax

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/syntax/source"
)

// HSA is the triple of the objects that have kernel descriptors.
const HSA = "amdgcn-amd-amdhsa"

// Build is one way to compile a whole module: through a pipeline of opt, through llc, or through both.
type Build struct {
	Line     int // of its RUN line
	Pipeline string
	// Codegen is a level such as O2 or O0-gisel. It is empty if llc does not run.
	Codegen               string
	Triple, CPU, Features string
	// Flags are the further flags that llc gets, and Ignored those of a RUN line that it does not.
	Flags, Ignored []string
}

var codegenLevel = regexp.MustCompile(`^O[0-3](-gisel)?$`)

// CheckCodegen returns an error unless the text is a level.
func CheckCodegen(text string) error {
	if !codegenLevel.MatchString(text) {
		return fmt.Errorf("%q is no level: they are O0 to O3, each with or without -gisel, as in O2-gisel", text)
	}
	return nil
}

func (b Build) targetArgs() []string {
	args := []string{"-mtriple=" + cmp.Or(b.Triple, HSA), "-mcpu=" + b.CPU}
	if b.Features != "" {
		args = append(args, "-mattr="+b.Features)
	}
	return args
}

// OptArgs returns the arguments with which opt runs the pipeline. They name no file.
func (b Build) OptArgs() []string { return append(b.targetArgs(), "-passes="+b.Pipeline, "-S") }

// LLCArgs returns the arguments with which llc compiles. They name neither a file nor the kind of output.
func (b Build) LLCArgs() []string {
	level, global := strings.CutSuffix(b.Codegen, "-gisel")
	args := append(b.targetArgs(), "-"+level)
	if global {
		args = append(args, "-global-isel")
	}
	return append(args, b.Flags...)
}

// CheckArgs returns the flags of difftest that ask for the build's last stage, the processor aside.
func (b Build) CheckArgs() []string {
	args := []string{"-codegen", b.Codegen}
	if b.Codegen == "" {
		args = []string{"-passes", b.Pipeline}
	}
	if b.Features != "" {
		args = append(args, "-mattr", b.Features)
	}
	return args
}

// Command returns the build's last stage as a shell command, in which %s is the file.
func (b Build) Command(opt, llc string) string {
	if b.Codegen == "" {
		return shellescape.QuoteCommand(append([]string{opt}, b.OptArgs()...)) + " %s"
	}
	return shellescape.QuoteCommand(append([]string{llc}, b.LLCArgs()...)) + " %s -o -"
}

// attributeFlags holds llc's flags that stand for an attribute of every function.
var attributeFlags = map[string]string{
	"denormal-fp-math": "denormal-fp-math", "denormal-fp-math-f32": "denormal-fp-math-f32", "fp-contract": "fp-contract",
	"enable-unsafe-fp-math": "unsafe-fp-math", "enable-no-nans-fp-math": "no-nans-fp-math", "enable-no-infs-fp-math": "no-infs-fp-math",
	"enable-no-signed-zeros-fp-math": "no-signed-zeros-fp-math", "enable-approx-func-fp-math": "approx-func-fp-math",
}

// ReadModule reads decoded text as a whole module, under what the build's flags say of every function.
func (b Build) ReadModule(name string, text []byte) (*module.Module, error) {
	attributes := map[string]string{}
	for _, flag := range b.Flags {
		name, value, _ := strings.Cut(flag[1:], "=")
		if key := attributeFlags[name]; key != "" {
			if attributes[key] = value; isOn(value) {
				attributes[key] = "true"
			}
		}
	}
	return ir.ReadModule(name, text, attributes)
}

func isOn(value string) bool { return value == "" || value == "1" || strings.EqualFold(value, "true") }

// Source is a file as text, with the builds that its RUN lines ask for.
type Source struct {
	Lang prog.Lang
	// Text is UTF-8, with \n for line ends.
	Text []byte
	// Builds are the RUN lines that end in llc, and Pipelines those that run only opt.
	Builds, Pipelines []Build
	// Dropped are the flags that bear on code, in the runs of single passes, which judging fold by fold does not follow.
	Dropped []string
}

// ReadSource decodes a file, and reads its RUN lines.
func ReadSource(name string, data []byte) (*Source, error) {
	if err := checkSize(name, data); err != nil {
		return nil, err
	}
	text, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	s := &Source{Lang: Language(name, text), Text: text}
	for line, command := range commands(text) {
		b := Build{Line: line}
		for stage := range stages(command) {
			if !stage.mustFail {
				b.add(stage)
				s.Dropped = append(s.Dropped, stage.unfollowed()...)
			}
		}
		switch {
		case b.Codegen != "":
			s.Builds = append(s.Builds, b)
		case b.Pipeline != "":
			s.Pipelines = append(s.Pipelines, b)
		}
	}
	return s, nil
}

// A RUN line is the user's text, and some of llc's flags write files or load code. So only flags of known sorts, with
// plain values, are passed on.
var (
	passedOn = regexp.MustCompile(`^(amdgpu-[\w-]+|amdhsa-code-object-version|global-isel-abort|new-reg-bank-select|verify-[\w-]+|` +
		`(enable|disable|combiner|misched|structurizecfg)-[\w-]+|misched|(sgpr-|vgpr-|wwm-)?regalloc|stress-regalloc|frame-pointer|` +
		`relocation-model|fast-isel|tail-dup-size|opaque-pointers|denormal-fp-math(-f32)?|fp-contract|simplifycfg-[\w-]+)$`)
	namesAFile = regexp.MustCompile(`file|print|dump|dot|dir|path|output`)
	plainValue = regexp.MustCompile(`^[\w,+-]*$`)
	// outputFlags bear on how the output is written, and not on the code.
	outputFlags = strings.Fields("o S filetype show-mc-encoding asm-verbose simplify-mir stats debug debug-only")
)

// add takes in one run of opt or llc.
func (b *Build) add(s stage) {
	run, level, global := s.run(), "O2", false
	if s.tool == "opt" {
		b.Pipeline = run.Pass
	}
	b.CPU = cmp.Or(run.CPU, b.CPU)
	for name, value := range s.options() {
		flag := strings.TrimSuffix("-"+name+"="+value, "=")
		switch {
		case name == "mtriple":
			b.Triple = value
		case name == "march":
			b.Triple = cmp.Or(b.Triple, value+"--")
		case name == "mattr":
			b.Features = strings.TrimPrefix(b.Features+","+value, ",")
		case name == "mcpu" || slices.Contains(outputFlags, name):
		case s.tool == "opt":
			if CheckCodegen(name) == nil {
				b.Pipeline = "default<" + name + ">"
			} else if name != "passes" && name != "p" && name != run.Pass {
				b.Ignored = append(b.Ignored, flag)
			}
		case CheckCodegen(name+value) == nil:
			level = name + value
		case name == "global-isel":
			global = isOn(value)
		case passedOn.MatchString(name) && !namesAFile.MatchString(name) && plainValue.MatchString(value):
			b.Flags = append(b.Flags, flag)
		default:
			b.Ignored = append(b.Ignored, flag)
		}
	}
	if s.tool == "llc" {
		if b.Codegen = level; global {
			b.Codegen += "-gisel"
		}
	}
}

// WithRunLine returns a module's text under one RUN line, and without its own comments.
func WithRunLine(command string, text []byte) string {
	return "; RUN: " + command + "\n" + strings.TrimSpace(string(source.AppendWithoutComments(nil, text))) + "\n"
}
