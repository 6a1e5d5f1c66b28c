package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/testenv"
)

var (
	exampleLine  = regexp.MustCompile(`(?m)^ *(difftest .*)$`)
	namedRelease = regexp.MustCompile(`(?:-llvm |llc-|opt-)(\d+)`)
)

func helpOf(t *testing.T, command string) string {
	var out bytes.Buffer
	if code := run(strings.Fields("difftest "+command+" -h"), nil, &out, &out); code != 0 {
		t.Fatalf("%s -h exits %d: %s", command, code, &out)
	}
	return out.String()
}

// runExamples runs each command in the text, beside the files of testdata/cases. It may find something, but not fail.
func runExamples(t *testing.T, text string) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/cases")); err != nil {
		t.Fatal(err)
	}
	examples := exampleLine.FindAllStringSubmatch(text, -1)
	if len(examples) == 0 {
		t.Error("there is no example")
	}
	for _, example := range examples {
		t.Run(example[1], func(t *testing.T) {
			for _, release := range namedRelease.FindAllStringSubmatch(example[1], -1) {
				major, _ := strconv.Atoi(release[1])
				testenv.LLVM(t, major)
			}
			cmd := exec.CommandContext(t.Context(), "sh", "-c", example[1])
			cmd.Dir = dir
			if out, err := cmd.CombinedOutput(); exitCode(err) != 0 && exitCode(err) != 1 {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range new(app).commands() {
		if _, examples, _ := strings.Cut(helpOf(t, cmd.Name), "Example"); !strings.Contains(examples, "difftest "+cmd.Name) {
			t.Errorf("%s -h has no example", cmd.Name)
		}
	}
}

func TestHelpExamplesRun(t *testing.T) {
	for _, command := range []string{"", "check", "fold", "eval", "gen", "ops"} {
		_, examples, _ := strings.Cut(helpOf(t, command), "Example")
		runExamples(t, examples)
	}
}

func TestTheManual(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(t), "docs", "commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	a := new(app)
	for _, cmd := range append(a.commands(), a.campaignCommand()) {
		if cmd.Name != "difftest" && !bytes.Contains(page, []byte("`difftest "+cmd.Name)) {
			t.Errorf("it lacks the command %s", cmd.Name)
		}
	}
	for _, flag := range a.campaignCommand().Flags {
		if !regexp.MustCompile("`-" + flag.Names()[0] + "[ =`]").Match(page) {
			t.Errorf("it lacks the flag -%s", flag.Names()[0])
		}
	}
	runExamples(t, string(page))
	if page, err = os.ReadFile(filepath.Join(testenv.ModuleRoot(t), "docs", "kernels.md")); err != nil {
		t.Fatal(err)
	}
	runExamples(t, string(page))
}
