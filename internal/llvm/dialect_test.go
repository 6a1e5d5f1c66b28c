package llvm

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
)

// altered returns LLVM 22 behind a shell command, in which $tool is the real tool.
func altered(t *testing.T, command string) *Toolchain {
	known, dir := installed(t, 22), t.TempDir()
	wrap := func(name, path string) string {
		return script(t, filepath.Join(dir, name), "23.0.0git", "tool="+path+"\n"+command)
	}
	return &Toolchain{Opt: wrap("opt", known.Opt), LLC: wrap("llc", known.LLC), Major: 23, Timeout: DefaultTimeout}
}

func TestAnUnknownWordCostsTheCasesThatNeedItAndFewRuns(t *testing.T) {
	before := func(sed string) string { return "sed '" + sed + `' | $tool "$@"` }
	after := func(sed string) string { return `$tool "$@" | sed '` + sed + "'" }
	for _, test := range []struct {
		name, family, command string
		lost                  string // what the cases have that are lost, or "" for none
	}{
		{"a key that permits", "output-modifier", before("s/noSignedZerosFPMath/&_/"), ""},
		{"a key of the mode", "output-modifier", before("s/dx10-clamp/&2/"), "dx10-clamp"},
		{"a key of the stack", "output-modifier", before("s/stackPtrOffsetReg/&_/"), "stack:"},
		{"a flag", "output-modifier", before("s/ nofpexcept / nofpexcept2 /"), ""},
		{"an opcode", "output-modifier", before("s/V_MUL_F32_e64/&2/"), "V_MUL_F32_e64"},
		{"a further operand", "output-modifier", before("s/V_MUL_F32_e64 0,/V_MUL_F32_e64/"), "V_MUL_F32_e64"},
		{"an option", "output-modifier", `case $* in *simplify*) echo "llc: Unknown command line argument '-simplify-mir'." >&2; exit 1;; esac; $tool "$@"`, ""},
		{"a word in the output", "output-modifier", after("s/V_MUL_F32_e64 0/& +/"), "V_MUL_F32_e64"},
		{"an attribute", "float-intrinsic", before("s/nofpclass/&2/"), ""},
		{"an intrinsic", "float-intrinsic", before("s/amdgcn.rcp.f32(float/amdgcn.rcp.f32(i1 inreg 0, float/; s/\\(declare.*(i1\\) inreg 0/\\1/"), "amdgcn.rcp.f32"},
		{"an IR flag in the output", "float-intrinsic", after("s/= fmul /&novel /"), "call "},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			tools := altered(t, test.command)
			g, err := gen.New(gen.Options{Seed: 1, Only: []string{test.family}, CPUs: prog.GFX900})
			if err != nil {
				t.Fatal(err)
			}
			var arena prog.Arena
			cases := make([]*prog.Func, 12*gen.RunLength)
			for i := range cases {
				cases[i] = g.Case(uint64(i), &arena)
			}
			if err := tools.Probe(t.Context(), cases[0].Setting); err != nil {
				t.Fatal(err)
			}
			results, err := tools.RunPacked(t.Context(), cases, &arena)
			if err != nil {
				t.Fatal(err)
			}
			lost := 0
			for i, r := range results {
				if r.Status == Done {
					continue
				}
				if lost++; r.Status.fails() || test.lost == "" || !strings.Contains(text(cases[i]), test.lost) {
					t.Fatalf("%s for\n%s", r.describe(), text(cases[i]))
				}
			}
			if (lost > 0) != (test.lost != "") || lost == len(cases) || tools.Runs() > 6 {
				t.Errorf("%d of %d cases are lost, in %d runs", lost, len(cases), tools.Runs())
			}
			if test.lost == "" && len(tools.LeftOut()) != 1 {
				t.Errorf("it has left out %v", tools.LeftOut())
			}
		})
	}
}

func TestDenormalsAreToldAsTheToolTakesThem(t *testing.T) {
	f := parse(t, "f.ll", `define float @f() "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @llvm.canonicalize.f32(float 0x36A0000000000000)
  ret float %r
}`)
	newer := altered(t, `sed 's/"denormal-fp-math/"ignored/g; s/denormal_fpenv(.*float: \([a-z]*\)|\([a-z]*\))/"denormal-fp-math-f32"="\1,\2"/; s/preservesign/preserve-sign/g' | $tool "$@"`)
	for _, tools := range []*Toolchain{installed(t, 22), newer} {
		results, err := tools.Run(t.Context(), []*prog.Func{f})
		if err != nil || !strings.Contains(results[0].describe(), "ret float 0.0") {
			t.Fatalf("LLVM %d does not flush: %v, %s", tools.Major, err, results[0].describe())
		}
		spelt := tools.Spell(text(f))
		if strings.Contains(spelt, "denormal_fpenv") != (tools == newer) || parse(t, "f.ll", spelt).Mode != f.Mode {
			t.Errorf("for LLVM %d it is\n%s", tools.Major, spelt)
		}
	}
}

func TestATimeoutIsConfirmed(t *testing.T) {
	t.Parallel()
	tools := fakeOpt(t, `[ -e "$0.slept" ] || { touch "$0.slept"; sleep 60; }; echo "$in"`)
	tools.Timeout = time.Second
	if results, err := tools.Run(t.Context(), adders(t, 1, 0)); err != nil || results[0].Status != Done {
		t.Errorf("one slow run gives %+v, %v", results, err)
	}
}
