// Package syntax reads and prints LLVM IR and AMDGPU MIR. Every difference in
// spelling between releases ends here: to respell a file, read it and print it
// for the other release.
package syntax

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/mir"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Entry is one function of a file.
type Entry = source.Entry

// Problem is the reason why a function is unsupported.
type Problem = source.Problem //nolint:errname // the file is not in error

// Error is a syntax error.
type Error = source.Error

// Options say how to read a file. Each field that is set overrides the RUN lines.
type Options struct {
	// Release is the LLVM major version whose meaning the text has. Zero, or
	// one newer than we know, is the newest.
	Release int
	// Target is for functions that name no processor of their own. Its CPU may
	// be set without its Wave.
	Target    prog.Target
	Pass      string
	Denormals Denormals
	// RunFeatures takes the place of a RUN line's -mattr, and Features adds to it.
	RunFeatures, Features string
	// FromTool says that opt or llc printed the text, so that it has no prose.
	FromTool bool
	// Decoded says that the text is that of a Source or a File, and so needs no decoding.
	Decoded bool
	// Arena, if set, holds the functions that are read.
	Arena *prog.Arena
}

// File is a file that has been read.
type File struct {
	Name    string
	Lang    prog.Lang
	Release int
	Text    []byte // as UTF-8, with \n for line ends
	// Runs are the distinct runs of opt and llc in the RUN lines. Entries were
	// read for the first with a modelled processor; Run.Options reads for another.
	Runs    []Run
	Entries []Entry
}

// Funcs returns the functions that are inside the model.
func (file *File) Funcs() []*prog.Func {
	funcs := make([]*prog.Func, 0, len(file.Entries))
	for _, e := range file.Entries {
		if e.Func != nil {
			funcs = append(funcs, e.Func)
		}
	}
	return funcs
}

// ReadAll returns the bytes of r, and stops at once at the limit on a file's size.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, source.MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	return data, checkSize(name, data)
}

func checkSize(name string, data []byte) error {
	if len(data) > source.MaxBytes {
		return fmt.Errorf("%s: larger than the limit of %d MiB", name, source.MaxBytes>>20)
	}
	return nil
}

// Read reads a file of IR or MIR. The name's extension tells the language, or
// else the content does. A syntax error is an *Error. The functions are well
// formed, but only verify.Func says whether LLVM would accept them.
func Read(name string, data []byte, opts Options) (*File, error) {
	if err := checkSize(name, data); err != nil {
		return nil, err
	}
	text, err := data, error(nil)
	if !opts.FromTool && !opts.Decoded {
		text, err = decode(name, data)
	}
	if err != nil {
		return nil, err
	}
	file := &File{Name: name, Lang: Language(name, text), Release: source.Known(opts.Release), Text: text, Runs: readRuns(text)}
	run := file.mainRun()
	if run.CPU == "" {
		run.CPU, run.Line = moduleCPU(text, run.Line)
	}
	target, modelled := run.Target()
	if opts.Target.CPU != 0 {
		target, modelled = prog.Target{CPU: opts.Target.CPU, Wave: run.Wave}, true
	}
	target.Wave = cmp.Or(prog.FeatureWave(opts.Features), opts.Target.Wave, target.Wave)

	read := readIR
	if file.Lang == prog.MIR {
		read = mir.Read
	}
	denormals := opts.Denormals
	if run.passFor(file.Lang) != "" {
		denormals = cmp.Or(denormals, run.Denormals)
	}
	options := source.Options{Release: opts.Release, Target: target, Denormals: denormals.All, DenormalsF32: denormals.F32, FromTool: opts.FromTool, Arena: opts.Arena}
	file.Entries, err = read(name, text, options.WithDefaults())
	if err != nil {
		return nil, err
	}
	pass := cmp.Or(opts.Pass, run.passFor(file.Lang), defaultPass(file.Lang))
	features := source.JoinFeatures(cmp.Or(opts.RunFeatures, run.Features), opts.Features)
	for i := range file.Entries {
		switch e := &file.Entries[i]; {
		case !modelled && !e.OwnCPU:
			e.Func, e.Unsupported = nil, &Problem{Line: run.Line, Reason: "processor " + run.CPU + " is not modelled"}
		case e.Func != nil:
			if e.Func.Pass = pass; features != "" {
				e.Func.Features = source.JoinFeatures(e.Func.Features, features)
			}
		}
	}
	return file, nil
}

// moduleCPU returns the processor that the module's own triple names, if any,
// and the line of that triple or else the given one.
func moduleCPU(text []byte, line int) (string, int) {
	before, rest, _ := bytes.Cut(text, []byte(`target triple = "`))
	triple, _, _ := bytes.Cut(rest, []byte(`"`))
	if cpu := source.TripleCPU(string(triple)); cpu != "" {
		return cpu, 1 + bytes.Count(before, []byte{'\n'})
	}
	return "", line
}

func defaultPass(lang prog.Lang) string {
	if lang == prog.IR {
		return prog.InstCombine
	}
	return prog.FoldOperands
}

// decode returns the code in a file as UTF-8, on the lines where it stood.
func decode(name string, data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("BC\xc0\xde")) {
		return nil, fmt.Errorf("%s: this is bitcode; llvm-dis turns it into text", name)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return nil, source.ErrorAt(name, text, at, "NUL byte: not text, or UTF-16 without a byte order mark")
	}
	if at := bytes.Index(text, []byte("\x1b[")); at >= 0 {
		return nil, source.ErrorAt(name, text, at, "a terminal's colour code; save the output without colour")
	}
	// Text pasted from a web page is indented with no-break spaces.
	for _, r := range [...][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}} {
		if bytes.Contains(text, []byte(r[0])) {
			text = bytes.ReplaceAll(text, []byte(r[0]), []byte(r[1]))
		}
	}
	if IsAssembly(name, text) {
		return text, nil
	}
	return withoutProse(name, text, Language(name, text))
}

var assemblyLine = regexp.MustCompile(`(?m)^\s*(\.amdgcn_target|\.text|\.globl|s_endpgm|s_setpc_b64)(\s|$)`)

// IsAssembly reports whether a file is assembly, by its name or else by what it holds.
func IsAssembly(name string, text []byte) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".s", ".asm":
		return true
	case ".ll", ".mir":
		return false
	}
	return assemblyLine.Match(text)
}

// Language tells the language of decoded text, by its file's name or else by what it holds.
func Language(name string, text []byte) prog.Lang {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".ll":
		return prog.IR
	case ".mir":
		return prog.MIR
	}
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(withoutQuoteMark(line))
		// Markdown has # and --- too.
		if len(line) > 0 && line[0] != ';' && (line[0] != '#' || isDumpStart(line)) && string(line) != "---" && !isProse(line) {
			if lang, sure := lineLanguage(line); sure {
				return lang
			}
		}
	}
	if bytes.HasPrefix(text, []byte("#")) || bytes.HasPrefix(text, []byte("---")) {
		return prog.MIR
	}
	return prog.IR
}

// lineLanguage tells the language from one line that is not an IR comment.
func lineLanguage(line []byte) (lang prog.Lang, sure bool) {
	for _, start := range [...]string{"define ", "declare ", "target ", "source_filename", "call ", "ret ", "@"} {
		if bytes.HasPrefix(line, []byte(start)) {
			return prog.IR, true
		}
	}
	for _, start := range [...]string{"#", "---", "name:", "body:", "bb.", "liveins:", "$"} {
		if bytes.HasPrefix(line, []byte(start)) {
			return prog.MIR, true
		}
	}
	for _, mark := range [...]string{" S_", " V_", " COPY ", " IMPLICIT_DEF", " REG_SEQUENCE ", "implicit "} {
		if bytes.Contains(line, []byte(mark)) || bytes.HasPrefix(line, []byte(mark[1:])) {
			return prog.MIR, true
		}
	}
	return prog.IR, false
}

// ChooseFunction returns the error for a file of which one function is needed, and none was named or found.
func ChooseFunction(file string, names []string) error {
	const shown = 8
	if len(names) > shown {
		names = append(names[:shown:shown], "...")
	}
	if len(names) == 0 {
		return fmt.Errorf("%s has no function", file)
	}
	return fmt.Errorf("%s: choose one of its functions with -function: %s", file, strings.Join(names, ", "))
}
