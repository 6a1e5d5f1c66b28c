package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
)

const (
	pastedIR = `declare void @use(i32)
define i32 @f(i32 %x) #0 {
Entry:
  %r = add i32 %x, 1
  call void @use(i32 %r)
  ret i32 %r
}
attributes #0 = {
  nounwind willreturn nofree
  "target-cpu"="gfx1030" }
`
	looseIR   = "%r = add i32 %x, 1\ncall void @use(i32 %r)\nret void\n"
	pastedMIR = `---
name: f
machineFunctionInfo:
  mode:
    ieee: false
body: |
  bb.0:
    liveins: $sgpr0
    %0:sreg_32 = COPY $sgpr0
    S_ENDPGM 0, implicit %0
`
	looseMIR = "renamable $sgpr1 = COPY $sgpr0\nKILL implicit undef $sgpr2\nS_NOP 0\nS_ENDPGM 0, implicit $sgpr1\n"
)

// summary returns all that was read from a text, or the error.
func summary(name, text string) string {
	file, err := Read(name, []byte(text), Options{})
	if err != nil {
		return err.Error()
	}
	var all strings.Builder
	for _, e := range file.Entries {
		if e.Func == nil {
			fmt.Fprintf(&all, "%s: %v\n", e.Name, e.Unsupported)
		}
	}
	for _, f := range file.Funcs() {
		all.Write(Print([]*prog.Func{f}, 0))
	}
	return all.String()
}

func TestCodeIsReadOutOfWhatSurroundsIt(t *testing.T) {
	const crash = "PLEASE submit a bug report to the tracker and include the crash backtrace.\nStack dump:\n0.\tProgram arguments: llc x\n" +
		"1.\tRunning pass 'X' on module 'x'.\n #0 0x00007f00 llvm::f(int) (/lib/x.so+0x1)\nSegmentation fault (core dumped)\n"
	for what, around := range map[string][2]string{
		"a fence":         {"```llvm\n", "```\n"},
		"tildes":          {"~~~\n", "~~~"},
		"half a fence":    {"", "```\n"},
		"an issue":        {"# Wrong fold\n\nHi all,\n\nThis folds %x to `0` = wrong:\n\n```\n", "```\n\n---\n\n- it happens at -O2 only\n**Expected:** no change\n\n```sh\n$ opt -S x.ll\n```\nThanks!\n"},
		"plain prose":     {"here is the function that fails\nReproducer:\n\n", "\nI think that it is the add.\nany ideas?\ncall me if so\n"},
		"a diagnostic":    {"opt-22: x.ll:3:12: error: use of undefined value '%y'\n  %r = add i32 %x, %y\n                   ^\n", "warning: unused\n1 warning generated.\n"},
		"a YAML key":      {"note: reduced by hand\n", "error: it is wrong\n"},
		"a crash":         {"LLVM ERROR: out of luck\n" + crash, crash},
		"the verifier":    {"", "\n*** Bad machine code: Using an undefined register ***\n- function:    f\n- instruction: %1:sreg_32 = COPY $scc\n- operand 1:   $scc\n"},
		"a command":       {"$ llc -run-pass=x a.mir\nllc-22 -mcpu=gfx900 a.mir\n", "https://example.org/1\n"},
		"folded Markdown": {"<details><summary>IR</summary>\n\n```\n", "```\n</details>\n"},
	} {
		for code, extension := range map[string]string{pastedIR: ".ll", looseIR: ".ll", pastedMIR: ".mir", pastedMIR + "...\n": ".mir", looseMIR: ".mir"} {
			want, text := summary("x"+extension, code), around[0]+code+around[1]
			if strings.HasPrefix(want, "x.") || want == "" {
				t.Fatal(want)
			}
			quoted := "> " + strings.ReplaceAll(text, "\n", "\n> ")
			for _, got := range []string{summary("x"+extension, text), summary("x.md", text), summary("x.txt", quoted)} {
				if got != want {
					t.Errorf("%s:\n%s\nis read as\n%s", what, text, got)
					break
				}
			}
		}
	}
}

func TestWhatIsInDoubtIsRefused(t *testing.T) {
	for _, test := range [][3]string{
		{"x.ll", looseIR + "It becomes:\n" + looseIR, "x.ll:1:1: these lines are in no function, and prose or a fence parts them from the code at line 5"},
		{"x.mir", "```\n" + looseMIR + "```\n```\n" + looseMIR + "```\n", "x.mir:2:1: these lines are in no function"},
		{"x.mir", strings.Replace(pastedMIR, "    S_END", "And so on.\n    S_END", 1), "x.mir:11:1: these lines are in no function"},
		{"x.mir", pastedMIR + "It becomes:\n" + pastedMIR, "a second function is named f"},
		{"x.ll", "```\n" + pastedIR + "```\n```\n" + pastedIR, "redefinition of @f"},
		{"x.ll", strings.Replace(pastedIR, "attributes", "atributes", 1), "x.ll:8:1: expected"},
		{"x.ll", strings.Replace(pastedIR, "  ret", "And so on.\n  ret", 1), "x.ll:6:"},
		{"x.mir", "--- before\n+++ after\n" + pastedMIR, "x.mir:2:1: this is a diff"},
		{"x.mir", "It does not work.\n", "only prose, and no MIR"},
		{"x.mir", "expected: nothing\n", "it has no body"},
		{"x.ll", strings.Repeat("; *** IR Dump After X on [module] ***\n"+pastedIR, 2), "several dumps of one module"},
	} {
		if got := summary(test[0], test[1]); !strings.Contains(got, test[2]) {
			t.Errorf("%s\ngives\n%s\nwant %s", test[1], got, test[2])
		}
	}
}

func TestADumpHasAFunctionForEachTimeItIsPrinted(t *testing.T) {
	machine := func(name, opcode string) string {
		return "# *** IR Dump After Folding (fold) ***:\n# Machine code for function " + name + ": IsSSA, TracksLiveness\n" +
			"Frame Objects:\n  fi#0: size=16, align=8, at location [SP]\nsave points are empty\nFunction Live Ins: $vgpr0 in %0\n\n" +
			"bb.0 (%ir-block.0):\n  liveins: $vgpr0\n  %0:vgpr_32 = " + opcode + " %stack.0.p, implicit $exec\n  $vgpr0 = COPY %0:vgpr_32\n" +
			"  SI_RETURN implicit $vgpr0\n\n# End machine code for function " + name + ".\n\n"
	}
	function := func(header, name string) string {
		return header + "*** IR Dump After X on " + name + " ***\ndefine i32 @" + name + "(i32 %x) #0 {\n  ret i32 %x\n}\n"
	}
	for text, want := range map[string]string{
		machine("f", "V_MOV_B32_e32") + machine("odd", "V_ODD") + machine("g", "V_MOV_B32_e32") + machine("f", "V_MOV_B32_e32"): "f g f.2",
		function("", "f") + function("; ", "g") + function("", "f"):                                                             "f g f.2",
	} {
		file, err := Read("-", []byte(text), Options{})
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, f := range file.Funcs() {
			if names = append(names, f.Name); len(f.Insts) > 3 || len(f.Insts) == 3 && (f.Stack[0].Size != 16 || f.Stack[0].Align != 8) {
				t.Errorf("%s is\n%s", f.Name, Print([]*prog.Func{f}, 0))
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestANewWordCostsOneFunction(t *testing.T) {
	const plainIR, plainMIR = "define void @g() {\n  ret void\n}\n", "---\nname: g\nbody: |\n  bb.0:\n    S_ENDPGM 0\n"
	for _, test := range [][4]string{
		{"x.ll", "add i32", "add novel i32", "f: line 4: the word novel"},
		{"x.ll", "(i32 %x)", "(i32 novel(1, 2) %x)", "f: line 2: the word novel(1, 2)"},
		{"x.ll", "define i32", "define novel i32", "f: line 2: the word novel"},
		{"x.ll", "call void @use(i32", "call novel void @use(i32 newer", "f: line 5: the word novel"},
		{"x.ll", "add i32", "novel i32", "f: line 4:"},
		{"x.ll", "@use(i32)", "@use(i32 novel) newer(3)", "define i32 @f"},
		{"x.mir", "COPY $", "COPY novel $", "f: line 9:"},
		{"x.mir", "COPY $", "novel COPY $", "f: line 9:"},
		{"x.mir", "%0:sreg_32", "novel %0:sreg_32", "f: line 9:"},
		{"x.mir", "sreg_32", "sreg_novel", "f: line 9:"},
		{"x.mir", "  mode:", "  novel: { a: [1] }\n  mode:", "ieee: false"},
	} {
		code, plain, kept := pastedIR, plainIR, "define void @g"
		if test[0] == "x.mir" {
			code, plain, kept = pastedMIR, plainMIR, "name: g"
		}
		if got := summary(test[0], strings.Replace(code, test[1], test[2], 1)+plain); !strings.Contains(got, test[3]) || !strings.Contains(got, kept) {
			t.Errorf("%s gives\n%s", test[2], got)
		}
	}
	if got := summary("x.ll", strings.Replace(pastedIR, "add i32", "add flaot", 1)); !strings.HasPrefix(got, "x.ll:4:12: ") {
		t.Errorf("a misspelt type gives %s", got)
	}
}
