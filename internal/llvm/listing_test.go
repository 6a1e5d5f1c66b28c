package llvm

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
)

func objectAdding(t *testing.T, tools *Toolchain, constant int) []byte {
	t.Helper()
	text := fmt.Appendf(nil, "define i32 @f(i32 %%a) {\n  %%b = add i32 %%a, %d\n  ret i32 %%b\n}\n", constant)
	built, err := tools.Compile(t.Context(), syntax.Build{Codegen: "O2", CPU: "gfx900"}, text)
	if err != nil || built.Status != Done {
		t.Fatal(err, built.Reason)
	}
	return built.Output
}

func instructionsOf(listing []byte) []string {
	_, code, _ := bytes.Cut(listing, []byte("Disassembly of section .text:"))
	return slices.DeleteFunc(strings.Split(string(code), "\n"), func(line string) bool { return !strings.Contains(line, "//") })
}

func TestOneDisassemblerListsManyObjectsAsEachAlone(t *testing.T) {
	releases := testenv.Releases(t)
	compiler := installed(t, releases[0])
	objects := [][]byte{objectAdding(t, compiler, 0x1111), objectAdding(t, compiler, 0x2222), objectAdding(t, compiler, 0x3333)}
	args := []string{"-d", "-z", "--mcpu=gfx900"}
	for _, major := range releases {
		path, err := installed(t, major).Sibling("llvm-objdump")
		if err != nil {
			t.Fatal(err)
		}
		var want [][]string
		alone, tools := Utilities(), Utilities()
		alone.listers.unfit.Store(true)
		for _, object := range objects {
			listing, err := alone.list(t.Context(), path, args, object)
			if want = append(want, instructionsOf(listing)); err != nil || len(instructionsOf(listing)) < 2 {
				t.Fatalf("%s: %v in %s", path, err, listing)
			}
		}
		for n := range objectsPerLister + 1 {
			listing, err := tools.list(t.Context(), path, args, objects[n%len(objects)])
			if err != nil || !slices.Equal(instructionsOf(listing), want[n%len(objects)]) {
				t.Fatalf("%s, object %d: %v in %s", path, n, err, listing)
			}
		}
		if tools.Runs() != 2 {
			t.Errorf("%s was started %d times", path, tools.Runs())
		}
	}
}

func TestAnObjectThatCannotBeListedCostsNoOther(t *testing.T) {
	path, tools, args := testenv.LLVMTool(t, "llvm-objdump"), Utilities(), []string{"-d", "--mcpu=gfx900"}
	object := objectAdding(t, installed(t, testenv.Releases(t)[0]), 0x1111)
	if _, err := tools.list(t.Context(), path, args, object[:100]); err == nil || !strings.Contains(err.Error(), "cannot read the object") {
		t.Errorf("a cut object gives %v", err)
	}
	before := tools.Runs()
	for range 3 {
		if listing, err := tools.list(t.Context(), path, args, object); err != nil || !bytes.Contains(listing, []byte("0x1111")) {
			t.Fatalf("%v in %s", err, listing)
		}
	}
	if tools.Runs() != before+1 {
		t.Errorf("%d starts for three objects", tools.Runs()-before)
	}
}

func TestADisassemblerThatTakesOnlyStandardInputIsUsedSo(t *testing.T) {
	body := fmt.Sprintf("case \"$*\" in */dev/fd/*) exit 1;; esac\nexec '%s' \"$@\"", testenv.LLVMTool(t, "llvm-objdump"))
	path, tools := script(t, filepath.Join(t.TempDir(), "llvm-objdump"), "22.1.0", body), Utilities()
	object := objectAdding(t, installed(t, testenv.Releases(t)[0]), 0x1111)
	for range 3 {
		if listing, err := tools.list(t.Context(), path, []string{"-d", "--mcpu=gfx900"}, object); err != nil || !bytes.Contains(listing, []byte("0x1111")) {
			t.Fatalf("%v in %s", err, listing)
		}
	}
	if tools.Runs() != 4 {
		t.Errorf("%d starts for three objects", tools.Runs())
	}
}

func TestEachOfManyCallersGetsItsOwnListing(t *testing.T) {
	path, tools, compiler := testenv.LLVMTool(t, "llvm-objdump"), Utilities(), installed(t, testenv.Releases(t)[0])
	text := "define i32 @f(i32 %a) section \"" + endSection + "\" {\n  %b = add i32 %a, 13107\n  ret i32 %b\n}\n"
	marked, err := compiler.Compile(t.Context(), syntax.Build{Codegen: "O2", CPU: "gfx900"}, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	objects := map[string][]byte{"0x1111": objectAdding(t, compiler, 0x1111), "0x2222": objectAdding(t, compiler, 0x2222), "0x3333": marked.Output}
	var callers errgroup.Group
	for caller := range mostIdleListers + 2 {
		callers.Go(func() error {
			args := slices.Concat([]string{"-d", "--mcpu=gfx900"}, slices.Repeat([]string{"--mattr=+xnack"}, caller))
			for constant, object := range objects {
				listing, err := tools.list(t.Context(), path, args, object)
				if err != nil || !bytes.Contains(listing, []byte(constant)) {
					return fmt.Errorf("%s is not in %s: %w", constant, listing, err)
				}
			}
			return nil
		})
	}
	if err := callers.Wait(); err != nil {
		t.Fatal(err)
	}
	tools.listers.mu.Lock()
	defer tools.listers.mu.Unlock()
	if idle := len(tools.listers.idle); idle > mostIdleListers || tools.listers.unfit.Load() {
		t.Errorf("%d are idle, and unfit is %v", idle, tools.listers.unfit.Load())
	}
}
