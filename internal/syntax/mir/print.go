package mir

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Append appends a file that llc of that release reads. Functions that share a
// target are printed bare, and leave it to llc's command line; otherwise an IR
// module gives each its own. Immediates are printed as they are, so one that
// the release encodes in another way (an f64 literal) changes its meaning.
func Append(dst []byte, funcs []*prog.Func, release int) []byte {
	if slices.ContainsFunc(funcs, func(f *prog.Func) bool { return f.Target != funcs[0].Target }) {
		dst = AppendModule(dst, len(funcs), func(i int) (string, prog.Target) { return funcs[i].Name, funcs[i].Target })
	}
	for _, f := range funcs {
		dst = AppendFunc(dst, f, release)
	}
	return dst
}

// AppendModule appends the IR module that gives each of n functions its
// processor and wave size. It starts the file, and names all of its functions.
// A wave size on llc's command line would override it.
func AppendModule(dst []byte, n int, function func(i int) (name string, target prog.Target)) []byte {
	var targets []prog.Target
	dst = append(dst, "--- |\n"...)
	for i := range n {
		name, target := function(i)
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
		dst = appendIRName(append(dst, "  define void @"...), orUnnamed(name))
		dst = strconv.AppendInt(append(dst, "() #"...), int64(slices.Index(targets, target)), 10)
		dst = append(dst, " { unreachable }\n"...)
	}
	for i, t := range targets {
		dst = fmt.Appendf(dst, "  attributes #%d = { \"target-cpu\"=\"%s\" \"target-features\"=\"%s\" }\n", i, t.CPU, source.WaveFeatures(t.Wave))
	}
	return append(dst, "...\n"...)
}

// AppendFunc appends the YAML document of one function.
func AppendFunc(dst []byte, f *prog.Func, release int) []byte {
	p := newPrinter(dst, f, release)
	p.header(f.Name, []*prog.Func{f})
	p.blockStart(0, f.LiveIns)
	if f.Branches() {
		p.blocks()
	} else {
		for i := range f.Insts {
			p.line(&f.Insts[i])
		}
	}
	return append(p.b, "...\n"...)
}

// Spellable returns why the release has no way to write f, or nil.
func Spellable(f *prog.Func, release int) error {
	release = source.Known(release)
	if release < f.Target.CPU.Since() {
		return fmt.Errorf("LLVM %d does not know %s", release, f.Target.CPU)
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		if !in.Exists(release, f.Target.CPU) {
			return fmt.Errorf("LLVM %d has no such form of %s for %s", release, in.Op, f.Target.CPU)
		}
		if reason := in.CheckModifiers(release, f.Target.CPU); reason != "" {
			return errors.New(in.Op.String() + " in LLVM " + strconv.Itoa(release) + ": " + reason)
		}
	}
	return nil
}

// header writes all that comes before the first block. The blocks share a setting.
func (p *printer) header(name string, blocks []*prog.Func) {
	p.b = appendYAMLName(append(p.b, "---\nname: "...), orUnnamed(name))
	p.text("\ntracksRegLiveness: true\n")
	id := int64(0)
	for _, f := range blocks {
		for _, object := range f.Stack {
			if id == 0 {
				p.text("stack:\n")
			}
			p.text("  - { id: ")
			p.number(id)
			p.text(", size: ")
			p.number(int64(object.Size))
			p.text(", alignment: ")
			p.number(int64(max(object.Align, 1)))
			p.text(" }\n")
			id++
		}
	}
	p.functionInfo(&blocks[0].Setting)
	p.text("body: |\n")
}

// section writes the lines of body under a heading, unless there are none.
func (p *printer) section(heading string, body func()) {
	start := len(p.b)
	p.text(heading)
	if body(); len(p.b) == start+len(heading) {
		p.b = p.b[:start]
	}
}

func (p *printer) functionInfo(s *prog.Setting) {
	p.section("machineFunctionInfo:\n", func() {
		if s.Mode.Assume&prog.NSZ != 0 {
			p.text("  noSignedZerosFPMath: true\n")
		}
		p.registerKey("scratchRSrcReg", s.ScratchRsrc)
		p.registerKey("stackPtrOffsetReg", s.StackPtr)
		p.section("  mode:\n", func() {
			p.modeKey("ieee", s.Mode.IEEE)
			p.modeKey("dx10-clamp", s.Mode.DX10Clamp)
			p.modeKey("fp32-input-denormals", s.Mode.F32.Input == prog.Keep)
			p.modeKey("fp32-output-denormals", s.Mode.F32.Output == prog.Keep)
			p.modeKey("fp64-fp16-input-denormals", s.Mode.F16F64.Input == prog.Keep)
			p.modeKey("fp64-fp16-output-denormals", s.Mode.F16F64.Output == prog.Keep)
		})
	})
}

func (p *printer) registerKey(key string, r prog.Reg) {
	if r.Count != 0 {
		p.text("  " + key + ": '")
		p.b = append(r.Append(p.b), "'\n"...)
	}
}

// modeKey writes a key unless it has its default, which is true for all.
func (p *printer) modeKey(key string, on bool) {
	if !on {
		p.text("    " + key + ": false\n")
	}
}

func (p *printer) blockStart(number int, liveIns []prog.Reg) {
	p.text("  bb.")
	p.number(int64(number))
	p.text(":\n")
	if len(liveIns) == 0 {
		return
	}
	p.text("    liveins:")
	p.first = true
	for _, r := range liveIns {
		p.next()
		p.b = r.Append(p.b)
	}
	p.b = append(p.b, '\n')
}

func (p *printer) line(in *prog.Inst) {
	p.text("    ")
	p.inst(in)
	p.b = append(p.b, '\n')
}

func orUnnamed(name string) string {
	if name == "" {
		return "unnamed"
	}
	return name
}

func isPlainName(name string) bool {
	return !isDigit(name[0]) && !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || r != '.' && !isWord(byte(r)) }) &&
		name[0] != '-' && name[0] != '.'
}

func appendYAMLName(b []byte, name string) []byte {
	if isPlainName(name) {
		return append(b, name...)
	}
	return strconv.AppendQuote(b, name)
}

func appendIRName(b []byte, name string) []byte {
	if isPlainName(name) {
		return append(b, name...)
	}
	b = append(b, '"')
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			b = fmt.Appendf(b, "\\%02X", c)
		} else {
			b = append(b, c)
		}
	}
	return append(b, '"')
}
