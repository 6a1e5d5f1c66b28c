package syntax

import (
	"bytes"
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Run is what a RUN line says about one run of opt or llc. It is never executed.
type Run struct {
	Line int
	Tool string // "opt" or "llc"
	CPU  string // as written; empty if it names none
	Wave uint8  // 0 if it names none
	Pass string // empty if it names none; several are joined by commas
	// Features is the value of -mattr, less the wave size.
	Features string

	Denormals
}

// Denormals holds the values of -denormal-fp-math and -denormal-fp-math-f32.
type Denormals struct{ All, F32 string }

// Target returns the run's processor and whether it is modelled. If it names
// none, that is the oldest with its wave size.
func (r Run) Target() (prog.Target, bool) {
	cpu, modelled := prog.AllCPUs.Named(r.CPU)
	if r.CPU == "" && r.Wave == 32 {
		cpu = prog.GFX1010
	}
	opts := source.Options{Target: prog.Target{CPU: cpu, Wave: r.Wave}}
	return opts.WithDefaults().Target, modelled || r.CPU == "" || r.CPU == "generic"
}

// Options returns opts with what they leave open taken from this run, whose
// processor should be a modelled one.
func (r Run) Options(opts Options) Options {
	if opts.Target.CPU == 0 {
		opts.Target, _ = r.Target()
	}
	if opts.Pass == "" {
		opts.Pass = r.Pass
	}
	// Its own, even if it names none.
	opts.RunFeatures = r.Features + ","
	opts.Denormals = Denormals{cmp.Or(r.All, "ieee"), r.F32}
	return opts
}

// passFor returns the run's pass, unless it is a pass for the other language.
func (r Run) passFor(lang prog.Lang) string {
	if r.Tool != Tool(lang) {
		return ""
	}
	return r.Pass
}

// mainRun picks the first run with a modelled processor, preferring one with a pass.
func (file *File) mainRun() Run {
	best, bestScore := Run{}, -1
	for _, r := range file.Runs {
		score := 0
		if _, modelled := r.Target(); modelled {
			score += 2
		}
		if r.passFor(file.Lang) != "" {
			score++
		}
		if score > bestScore {
			best, bestScore = r, score
		}
	}
	return best
}

func readRuns(text []byte) []Run {
	var runs []Run
	seen := map[Run]bool{}
	for line, command := range commands(text) {
		for s := range stages(command) {
			if r := s.run(); !seen[r] {
				seen[r], r.Line = true, line
				runs = append(runs, r)
			}
		}
	}
	return runs
}

// commands yields the RUN lines, joined where they continue, each with its first line's number.
func commands(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if !bytes.Contains(text, []byte("RUN:")) {
			return
		}
		var command []byte
		var number, first int
		for line := range bytes.Lines(text) {
			number++
			rest, isRun := bytes.CutPrefix(bytes.TrimLeft(line, ";# \t"), []byte("RUN:"))
			if !isRun {
				continue
			}
			if len(command) == 0 {
				first = number
			}
			rest, continued := bytes.CutSuffix(bytes.TrimSpace(rest), []byte(`\`))
			if command = append(append(command, rest...), ' '); continued {
				continue
			}
			if !yield(first, string(command)) {
				return
			}
			command = command[:0]
		}
	}
}

// stage is one run of opt or llc in a shell pipeline.
type stage struct {
	tool     string
	words    []string // those after the tool
	mustFail bool     // it stands after lit's `not`
}

// stages finds the runs in a command. No value that matters holds a blank, so quotes are only dropped.
func stages(command string) iter.Seq[stage] {
	return func(yield func(stage) bool) {
		unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(command)
		for part := range strings.FieldsFuncSeq(unquoted, func(r rune) bool { return r == '|' || r == '&' }) {
			words := strings.Fields(part)
			at := slices.IndexFunc(words, func(w string) bool { return toolNamed(w) != "" })
			if at >= 0 && !yield(stage{toolNamed(words[at]), words[at+1:], slices.Contains(words[:at], "not")}) {
				return
			}
		}
	}
}

// takeValues are the options whose value may be the next word.
var takeValues = strings.Fields("mcpu mtriple march mattr run-pass passes p o O filetype stop-after stop-before start-after start-before " +
	"denormal-fp-math denormal-fp-math-f32 fp-contract global-isel-abort amdhsa-code-object-version")

// options yields each option's name and value.
func (s stage) options() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i := 0; i < len(s.words); i++ {
			if s.words[i][0] != '-' || s.words[i] == "-" {
				continue
			}
			name, value, joined := strings.Cut(strings.TrimLeft(s.words[i], "-"), "=")
			if !joined && i+1 < len(s.words) && slices.Contains(takeValues, name) {
				i++
				value = s.words[i]
			}
			if !yield(name, value) {
				return
			}
		}
	}
}

func (s stage) run() Run {
	r := Run{Tool: s.tool}
	for name, value := range s.options() {
		r.option(name, value)
	}
	return r
}

// unfollowed returns the flags that bear on code, and that judging a single pass fold by fold does not follow.
func (s stage) unfollowed() (flags []string) {
	if s.run().Pass == "" { // it is judged as a whole program
		return nil
	}
	followed := strings.Fields("mcpu mtriple march mattr run-pass passes p x denormal-fp-math denormal-fp-math-f32")
	for name, value := range s.options() {
		alone := Run{Tool: s.tool}
		alone.option(name, value)
		switch {
		case (name == "mtriple" || name == "march") && !strings.HasPrefix(value, "amdg"),
			name == "mattr" && !plainValue.MatchString(value),
			alone.Pass == "" && !slices.Contains(followed, name) && !slices.Contains(outputFlags, name) && !strings.HasPrefix(name, "verify-"):
			flags = append(flags, strings.TrimSuffix("-"+name+"="+value, "="))
		}
	}
	return flags
}

// TargetFlags returns the -mcpu and the -mattr of a file's first run of opt or llc. Each is empty if it has none.
func TargetFlags(text string) (cpu, features string) {
	for _, command := range commands([]byte(text)) {
		for s := range stages(command) {
			var b Build
			b.add(s)
			return b.CPU, b.Features
		}
	}
	return "", ""
}

// toolNamed returns "opt" for opt, opt-22 or bin/opt, and the same for llc.
func toolNamed(word string) string {
	if name := strings.TrimRight(path.Base(word), "-.0123456789"); word[0] != '-' && (name == "opt" || name == "llc") {
		return name
	}
	return ""
}

// passFlags are passes over straight-line code that opt took as flags up to LLVM 15.
var passFlags = strings.Fields("instcombine instsimplify aggressive-instcombine early-cse gvn newgvn sccp reassociate dce adce bdce vector-combine")

// maxPassList bounds what repeated options can add up to.
const maxPassList = 4096

func (r *Run) option(name, value string) {
	switch name {
	case "mcpu":
		r.CPU = value
	case "mtriple":
		if r.CPU == "" {
			r.CPU = source.TripleCPU(value)
		}
	case "mattr":
		if wave := prog.FeatureWave(value); wave != 0 {
			r.Wave = wave
		}
		r.Features = source.JoinFeatures(r.Features, value)
	case "denormal-fp-math":
		r.All = value
	case "denormal-fp-math-f32":
		r.F32 = value
	case "O0", "O1", "O2", "O3", "Os", "Oz":
		if r.Tool == "opt" {
			r.option("passes", "default<"+name+">")
		}
	case "run-pass", "passes", "p":
		if inner, wrapped := strings.CutPrefix(value, "function("); wrapped && strings.Count(inner, ")") == 1 && strings.HasSuffix(inner, ")") {
			value = strings.TrimSuffix(inner, ")")
		}
		// Whether the fixpoint is checked is spelt anew for each release.
		value = strings.ReplaceAll(value, "<no-verify-fixpoint>", "")
		if r.Pass == "" {
			r.Pass = value
		} else if len(r.Pass) < maxPassList {
			r.Pass += "," + value
		}
	default:
		if r.Tool == "opt" && slices.Contains(passFlags, name) {
			r.option("passes", name)
		}
	}
}

// Tool returns the LLVM tool that rewrites a language: "opt" or "llc".
func Tool(lang prog.Lang) string {
	if lang == prog.IR {
		return "opt"
	}
	return "llc"
}

// halvesSince is the first release that has the feature real-true16.
const halvesSince = 18

// RunArgs returns the arguments with which Tool of that release rewrites a file
// of such functions to standard output. They do not name the input.
func RunArgs(s prog.Setting, release int) []string {
	args := []string{"-mtriple=amdgcn--", "-mcpu=" + s.Target.CPU.String()}
	var features []string
	// Printed IR names its own wave size, and -mattr would override every function's.
	if s.Lang == prog.MIR && s.Target != prog.DefaultTarget(s.Target.CPU) {
		features = append(features, source.WaveFeatures(s.Target.Wave))
	}
	for feature := range strings.SplitSeq(s.Features, ",") {
		// A case that has moved to an older processor or release has no halves to switch off.
		if feature != "" && (feature != prog.NoHalves || s.Target.Has(prog.True16) && source.Known(release) >= halvesSince) {
			features = append(features, feature)
		}
	}
	if len(features) > 0 {
		args = append(args, "-mattr="+strings.Join(features, ","))
	}
	pass := s.Pass
	if pass == "" {
		pass = defaultPass(s.Lang)
	}
	if s.Lang == prog.MIR {
		return append(args, "-run-pass="+pass, "-verify-machineinstrs", "-o", "-")
	}
	passes := strings.Split(pass, ",")
	for i, p := range passes {
		if p == prog.InstCombine && source.Known(release) >= 18 {
			passes[i] += "<no-verify-fixpoint>"
		}
	}
	return append(args, "-passes="+strings.Join(passes, ","), "-S")
}

// RunLine returns the RUN comment, without a line end, that rewrites f with LLVM alone.
func RunLine(f *prog.Func, release int) string {
	return Comment(f.Lang) + " RUN: " + Tool(f.Lang) + " " + shellescape.QuoteCommand(RunArgs(f.Setting, release)) + " %s"
}

// Comment returns what starts a comment at the top level of a file.
func Comment(lang prog.Lang) string {
	if lang == prog.IR {
		return ";"
	}
	return "#"
}
