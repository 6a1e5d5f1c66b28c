package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/testenv"
)

// codeBlocks returns the text of a page's code blocks in one language.
func codeBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// The commands of docs/triage.md run in their order, and give what the page says.
func TestTheTriageManual(t *testing.T) {
	t.Parallel()
	testenv.LLVM(t, 17)
	testenv.LLVM(t, 22)
	fileCheck, dir := testenv.LLVMTool(t, "FileCheck"), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/cases")); err != nil {
		t.Fatal(err)
	}
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	sh := func(command string, want int) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if exitCode(err) != want {
			t.Fatalf("%s: %v, want exit code %d\n%s", command, err, want, out)
		}
		return string(out)
	}
	has := func(text string, patterns ...string) {
		t.Helper()
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).MatchString(text) {
				t.Errorf("no match for %s in\n%s", pattern, text)
			}
		}
	}

	steps := strings.Split(strings.TrimSpace(strings.Join(codeBlocks(read(filepath.Join(testenv.ModuleRoot(t), "docs", "triage.md")), "sh"), "")), "\n")
	if len(steps) != 6 {
		t.Fatalf("the page has these commands: %q", steps)
	}
	has(sh(steps[0], 1), `si-fold-operands`, `\+ .*V_MOV_B32`, `want: `)
	has(sh("ls found/findings/*", 0), `original.ll`, `reduced.ll`, `disassembly.txt`, `pass.mir`, `bug-report.md`, `interesting.sh`)
	sh(steps[1], 0)
	if small := read(filepath.Join(dir, "small.ll")); strings.Count(small, "\n  ") > 6 || strings.Contains(small, "ptr") {
		t.Errorf("it is not reduced to a few instructions of arithmetic:\n%s", small)
	}
	has(sh(steps[2], 1), `17 agrees`)
	sh(steps[3], 0)
	report := read(filepath.Join(dir, "bug.md"))
	has(report, "`si-fold-operands`", `; %bb.0:`, `inputs: +%`, `want: +0x`, `got: +0x`, `miscompile: 22\.`, `right: +17\.`, `not run on a GPU`)
	has(sh("difftest report found", 0), `got: +0x`, `\[AMDGPU\] si-fold-operands miscompile`)

	// The report's own file and command give the code that it shows, and that code is wrong.
	if err := os.WriteFile(filepath.Join(dir, "reduced.ll"), []byte(codeBlocks(report, "llvm")[0]), 0o666); err != nil {
		t.Fatal(err)
	}
	llc := strings.TrimSpace(codeBlocks(report, "sh")[0])
	assembly := strings.Join(strings.Fields(sh(llc, 0)), " ")
	for _, code := range codeBlocks(report, "asm") {
		has(assembly, regexp.QuoteMeta(strings.Join(strings.Fields(code), " ")))
	}
	sh(llc+" > wrong.s; difftest check -before reduced.ll -after wrong.s -llvm 22", 1)

	sh(steps[4], 0)
	sh(steps[5], 0)
	has(read(filepath.Join(dir, "before-fix.ll")), `FIXME`, `should be 0x`)
	for _, run := range []struct {
		test, release string
		want          int
	}{{"before-fix.ll", "22", 0}, {"before-fix.ll", "17", 1}, {"after-fix.ll", "17", 0}, {"after-fix.ll", "22", 1}} {
		line, _, _ := strings.Cut(read(filepath.Join(dir, run.test)), "\n")
		sh(strings.NewReplacer("; RUN: llc", "llc-"+run.release, "%s", run.test, "FileCheck", fileCheck).Replace(line), run.want)
	}
}
