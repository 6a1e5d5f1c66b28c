package syntax_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
)

const (
	irText  = "define i32 @f(i32 %x) {\n  %r = add i32 %x, 1\n  ret i32 %r\n}\n"
	mirText = "---\nname: f\nbody: |\n  bb.0:\n    %0:sreg_32 = S_MOV_B32 1\n    S_ENDPGM 0, implicit %0\n...\n"
)

func mustRead(t testing.TB, name, text string, opts syntax.Options) *syntax.File {
	t.Helper()
	file, err := syntax.Read(name, []byte(text), opts)
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, text)
	}
	return file
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, clean := range []string{"; RUN: opt -mcpu=gfx1030\n" + irText, "# RUN: llc -mcpu=gfx1030\n" + mirText} {
		wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+clean)))
		want := mustRead(t, "-", clean, syntax.Options{}).Funcs()
		if len(want) != 1 || want[0].Target.CPU != prog.GFX1030 {
			t.Fatalf("read %+v", want)
		}
		for how, text := range map[string]string{
			"BOM":             "\ufeff" + clean,
			"UTF-16":          string(wide),
			"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
			"tabs":            strings.ReplaceAll(clean, "  ", "\t"),
			"no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"),
			"no last newline": strings.TrimSpace(clean),
		} {
			if got := mustRead(t, "-", text, syntax.Options{}).Funcs(); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got\n%s", how, syntax.Print(got, 0))
			}
		}
	}
}

func TestLanguageByContent(t *testing.T) {
	for text, want := range map[string]prog.Lang{
		irText:                              prog.IR,
		"; S_MOV_B32\n%r = add i32 %x, 1\n": prog.IR,
		mirText:                             prog.MIR,
		"%1:sreg_32 = S_MOV_B32 1\n":        prog.MIR,
		"--- |\n  define void @f() { ret void }\n...\n" + mirText: prog.MIR,
	} {
		if got := mustRead(t, "paste.txt", text, syntax.Options{}); got.Lang != want || len(got.Funcs()) != 1 {
			t.Errorf("%q: %v, %+v", text, got.Lang, got.Entries)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, data := range map[string][]byte{
		"limit of 64 MiB": make([]byte, 64<<20+1),
		"colour code":     []byte("\x1b[1mdefine"),
		"bitcode":         []byte("BC\xc0\xde\x35\x14"),
		"t.ll:1:2: NUL":   []byte("d\x00e\x00"),
	} {
		if _, err := syntax.Read("t.ll", data, syntax.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRunLines(t *testing.T) {
	for text, want := range map[string][]syntax.Run{
		"; RUN: opt < %s -instcombine -S | FileCheck %s":                 {{Line: 1, Tool: "opt", Pass: "instcombine"}},
		"; RUN: opt -passes='function(instcombine<no-verify-fixpoint>)'": {{Line: 1, Tool: "opt", Pass: "instcombine"}},
		"; RUN: opt -mtriple=amdgpu10.30-amd-amdhsa -p instsimplify":     {{Line: 1, Tool: "opt", CPU: "gfx1030", Pass: "instsimplify"}},
		"; RUN: rm -rf %t && FileCheck -mcpu=gfx900":                     nil,
		"; a RUN: opt line in prose":                                     nil,
		"\n# RUN: not bin/llc-22 -mcpu gfx1010 \\\n# RUN: -mattr=-wavefrontsize32,+wavefrontsize64 -run-pass a --run-pass=b": {
			{Line: 2, Tool: "llc", CPU: "gfx1010", Wave: 64, Pass: "a,b"},
		},
		"; RUN: opt -mcpu=gfx1200\n; RUN: opt -mcpu=gfx900\n; RUN: opt -S -mcpu=gfx900": {
			{Line: 1, Tool: "opt", CPU: "gfx1200"}, {Line: 2, Tool: "opt", CPU: "gfx900"},
		},
	} {
		name := "t.ll"
		if strings.Contains(text, "#") {
			name = "t.mir"
		}
		if got := mustRead(t, name, text+"\n", syntax.Options{}).Runs; !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestWhoNamesTheProcessor(t *testing.T) {
	flag := syntax.Options{Target: prog.Target{CPU: prog.GFX1100}}
	for _, c := range []struct {
		header, attributes string
		opts               syntax.Options
		want               prog.Target // zero if unsupported
	}{
		{want: prog.Target{CPU: prog.GFX900, Wave: 64}},
		{header: "; RUN: opt -mcpu=gfx803"},
		{header: "; RUN: opt -mcpu=gfx803\n; RUN: opt -mcpu=gfx1010", want: prog.Target{CPU: prog.GFX1010, Wave: 32}},
		{header: "; RUN: opt -mcpu=gfx803", opts: flag, want: prog.Target{CPU: prog.GFX1100, Wave: 32}},
		{header: "; RUN: opt -mcpu=gfx803", attributes: `"target-cpu"="gfx1030"`, want: prog.Target{CPU: prog.GFX1030, Wave: 32}},
		{header: "; RUN: opt -mcpu=gfx1010 -mattr=+wavefrontsize64", opts: flag, want: prog.Target{CPU: prog.GFX1100, Wave: 64}},
		{header: `target triple = "amdgpu10.10--"`, want: prog.Target{CPU: prog.GFX1010, Wave: 32}},
		{attributes: `"target-cpu"="gfx700"`, opts: flag},
	} {
		var got prog.Target
		if f := mustRead(t, "t.ll", c.header+"\ndefine void @f() "+c.attributes+" { ret void }", c.opts).Entries[0].Func; f != nil {
			got = f.Target
		}
		if got != c.want {
			t.Errorf("%s %s: got %v, want %v", c.header, c.attributes, got, c.want)
		}
	}
}

func TestRunLineReadsBack(t *testing.T) {
	for _, text := range []string{irText, mirText} {
		opts := syntax.Options{Target: prog.Target{CPU: prog.GFX1030, Wave: 64}}
		f := mustRead(t, "-", text, opts).Funcs()[0]
		back := mustRead(t, "-", syntax.RunLine(f, 0)+"\n"+string(syntax.Print([]*prog.Func{f}, 0)), syntax.Options{})
		if got := back.Funcs()[0].Setting; got != f.Setting || len(back.Runs) != 1 {
			t.Errorf("got %+v, want %+v", got, f.Setting)
		}
	}
}

func TestReprintKeepsUnsupportedFunctions(t *testing.T) {
	const loop = "define void @loop() #1 {\n  br label %l\nl:\n  store i8 0, i8* @\"a;b\"\n  br label %l\n}\n"
	const rest = "@\"a;b\" = global i8 0\nattributes #1 = { nounwind }\n"
	file := mustRead(t, "t.ll", "; CHECK: loop\n"+strings.Replace(loop, "l:", "l: ; preds", 1)+irText+rest, syntax.Options{})
	file.Entries[1].Func.Insts[0].Op = prog.MustOp("llvm.umin")
	want := loop + "define i32 @f(i32 %x) \"target-cpu\"=\"gfx900\" {\n  %r = call i32 @llvm.umin.i32(i32 %x, i32 1)\n  ret i32 %r\n}\n" +
		rest + "\ndeclare i32 @llvm.umin.i32(i32, i32)\n"
	if got := string(file.Reprint()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestReprintOfMIR(t *testing.T) {
	const module = "--- |\n  define void @f() \"target-cpu\"=\"gfx1030\" { ret void }\n  define void @g() { ret void }\n...\n"
	const unknown = "---\nname: g\nbody: |\n  bb.0:\n    S_FROBNICATE\n...\n"
	commented := strings.Replace(unknown, "body: |\n  bb.0:", "# CHECK\nbody: |\n  bb.0: ; CHECK", 1)
	got := string(mustRead(t, "t.mir", module+mirText+commented, syntax.Options{}).Reprint())
	if funcs := mustRead(t, "t.mir", got, syntax.Options{}).Funcs(); !strings.HasSuffix(got, unknown) || funcs[0].Target.CPU != prog.GFX1030 {
		t.Errorf("got\n%s", got)
	}
}

func TestRespell(t *testing.T) {
	f := mustRead(t, "t.ll", "%r = or disjoint i8 %x, poison", syntax.Options{}).Funcs()[0]
	for release, want := range map[int]string{11: "%r = or i8 %x, undef", 17: "%r = or i8 %x, poison", 30: "%r = or disjoint i8 %x, poison"} {
		if g, err := syntax.Respell(f, release); err != nil || syntax.Inst(g, 0) != want {
			t.Errorf("LLVM %d: got %s, %v", release, syntax.Inst(g, 0), err)
		}
	}
	f.Target = prog.DefaultTarget(prog.GFX1100)
	if _, err := syntax.Respell(f, 14); err == nil || !strings.Contains(err.Error(), "gfx1100") {
		t.Errorf("got %v", err)
	}
}

// rewrite runs a release's tool on functions that share a pass.
func rewrite(t *testing.T, funcs []*prog.Func, release int) *syntax.File {
	t.Helper()
	opt, _ := testenv.LLVM(t, release)
	cmd := exec.CommandContext(t.Context(), opt, syntax.RunArgs(funcs[0].Setting, release)...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(syntax.Print(funcs, release)), &stderr
	output, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("LLVM %d: %v\n%.2000s", release, err, stderr.Bytes())
	}
	return mustRead(t, "output.ll", string(output), syntax.Options{Release: release})
}

func TestWhatInstCombineMakesOfReferenceFilesIsRead(t *testing.T) {
	names, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "."), "*", "*.ll"))
	for _, release := range testenv.Releases(t) {
		var funcs []*prog.Func
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range mustRead(t, name, string(text), syntax.Options{}).Entries {
				if e.Func == nil {
					t.Fatalf("%s: %v", name, e.Unsupported)
				}
				if f, err := syntax.Respell(e.Func, release); err == nil {
					f.Name = filepath.Base(name) + f.Name
					funcs = append(funcs, f)
				}
			}
		}
		mustBeValid(t, rewrite(t, funcs, release), len(funcs))
	}
}

func mustBeValid(t *testing.T, file *syntax.File, count int) {
	t.Helper()
	if len(file.Entries) != count {
		t.Errorf("LLVM %d: %d functions, want %d", file.Release, len(file.Entries), count)
	}
	for _, e := range file.Entries {
		if e.Func == nil {
			t.Errorf("LLVM %d: %v\n%s", file.Release, e.Unsupported, e.Text)
		} else if err := verify.Func(e.Func); err != nil {
			t.Errorf("LLVM %d: %v\n%s", file.Release, err, e.Text)
		}
	}
}
