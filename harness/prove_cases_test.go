package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

// The prover forgets shared float operations and tries plain witnesses. Neither may hide a difference on one input.
func TestShortcutsHideNoDifference(t *testing.T) {
	testenv.Tool(t, "z3")
	const function = `define half @f(half %%a, half %%b) "denormal-fp-math"=%q {
  %%shared = fadd half %%a, %%b
  %s
  ret half %%r
}`
	// The hash of the shared sum is 12345 for the one value that is given.
	spoiled := func(bits uint16) string {
		return fmt.Sprintf(`%%bits = bitcast half %%shared to i16
  %%hash = mul i16 %%bits, 31153
  %%hit = icmp eq i16 %%hash, %d
  %%r = select i1 %%hit, half 0xH4500, half %%shared`, int16(bits*31153))
	}
	const passed, scaled = "%r = select i1 true, half %shared, half %a", "%r = call half @llvm.ldexp.f16.i32(half %shared, i32 0)"
	for _, c := range []struct {
		name, mode, before, after string
		want                      result.ProofStatus
	}{
		{"a normal sum", "preserve-sign,ieee", passed, spoiled(0x5a37), result.ProofRefuted},
		{"a denormal sum", "ieee,ieee", passed, spoiled(0x0137), result.ProofRefuted},
		{"a denormal sum that is always flushed", "preserve-sign,ieee", passed, spoiled(0x0137), result.ProofProved},
		{"beside a licence", "ieee,preserve-sign", scaled, spoiled(0x5a37), result.ProofRefuted},
	} {
		file := func(body string) File { return File{"case.ll", fmt.Appendf(nil, function, c.mode, body)} }
		proofs, err := patient("").Compare(t.Context(), file(c.before), file(c.after))
		if err != nil {
			t.Fatal(err)
		}
		if p := proofs.Proofs[0]; p.Status != c.want {
			t.Errorf("%s: %s (%s), want %s", c.name, p.Status, p.Reason, c.want)
		}
	}
}

// Each case is proved on the last release that earns its verdict.
func TestProveOnLabelledCases(t *testing.T) {
	testenv.Tool(t, "z3")
	installed := testenv.Releases(t)
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "cases"), "*.[lm][li]*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			release := installed[len(installed)-1]
			if in := testenv.Label(source, "in"); in != "" {
				release, _ = strconv.Atoi(in[strings.LastIndexAny(in, "- ")+1:]) // 0 is not installed
			}
			if !slices.Contains(installed, release) {
				t.Skipf("LLVM %d is not installed", release)
			}
			p := patient("")
			if p.LLVM, err = llvm.Find(t.Context(), strconv.Itoa(release)); err != nil {
				t.Fatal(err)
			}
			proofs, err := p.Files(t.Context(), []File{{path, source}})
			if err != nil {
				t.Fatal(err)
			}
			want := result.ProofRefuted
			switch testenv.Label(source, "expect") {
			case "", "licensed":
				want = result.ProofProved
			case "disputed":
				want = result.ProofUnknown
			}
			if got := proofs.Proofs[0]; got.Status != want || (len(got.Licences) == 0 && testenv.Label(source, "expect") == "licensed") {
				t.Errorf("on LLVM %d: %s %v (%s), want %s", release, got.Status, got.Licences, got.Reason, want)
			}
		})
	}
}
