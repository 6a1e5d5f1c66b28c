package blame

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/isa"
	"github.com/difftest/difftest/internal/testenv"
	"github.com/difftest/difftest/oracle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// caseOf compiles and judges a labelled program as its RUN line says.
func caseOf(t *testing.T, name string) Case {
	t.Helper()
	return caseIn(t, filepath.Join("..", "..", "testdata", "programs", name+".ll"))
}

func caseIn(t *testing.T, name string) Case {
	t.Helper()
	testenv.LLVM(t, 22)
	testenv.LLVMTool(t, "llvm-objdump")
	ctx, c := t.Context(), Case{Judge: new(oracle.ProgramJudge)}
	c.Tools = must(llvm.Find(ctx, "22"))[0]
	source := must(syntax.ReadSource(name, must(os.ReadFile(name))))
	c.Build, c.Text = source.Builds[0], source.Text
	cpu, _ := prog.AllCPUs.Named(c.Build.CPU)
	c.Trial = trial.Trial{Func: must(c.Build.ReadModule(name, c.Text)).Entries()[0], Target: prog.DefaultTarget(cpu), Release: 22, Inputs: 40}
	object := must(c.Tools.Compile(ctx, c.Build, c.Text)).Output
	c.Trial.Object = must(c.Tools.Disassemble(ctx, must(isa.Load(object)), object, c.Trial.Target))
	c.Ruling = must(c.Judge.Judge(ctx, &c.Trial))
	return c
}

func TestFindNamesThePassAndShowsItsWork(t *testing.T) {
	for name, want := range map[string]struct{ pass, exposer, changed, runLine string }{
		"structurizer_hoisted_value_overwritten":    {"structurizecfg", "", "phi", "; RUN: opt"},
		"ubfe_dropped_on_sign_bits":                 {"amdgpu-isel", "", "ubfe", "; RUN: llc"},
		"scalar_load_after_store_of_last_iteration": {"amdgpu-annotate-uniform", "amdgpu-isel", "load", "; RUN: llc"},
		"gisel_fneg_into_fmed3_nan":                 {GlobalISel, "", "MED3", "; RUN: llc"},
		"sdwa_ashr_i16_then_zext":                   {"si-peephole-sdwa", "", "_sdwa", "# RUN: llc"},
		"frame_index_add_clobbers_scc":              {"prologepilog", "", "$scc", "# RUN: llc"},
	} {
		t.Run(name, func(t *testing.T) {
			var f result.Finding
			if err := must(Find(t.Context(), caseOf(t, name))).Explain(&f); err != nil {
				t.Fatal(err)
			}
			if f.Pass != want.pass || f.Exposer != want.exposer || !strings.Contains(f.Change, want.changed) || !strings.HasPrefix(f.PassInput, want.runLine) {
				t.Errorf("pass %q, exposer %q, change\n%sinput %.80q; want %+v", f.Pass, f.Exposer, f.Change, f.PassInput, want)
			}
		})
	}
}

func TestSuspectIsTriedFirstAndNotTrusted(t *testing.T) {
	c := caseOf(t, "sdwa_ashr_i16_then_zext")
	for suspect, quick := range map[string]bool{"si-peephole-sdwa": true, "si-shrink-instructions": false} {
		c.Likely = []string{suspect}
		if g := must(Find(t.Context(), c)); g.Pass != "si-peephole-sdwa" || quick != (len(g.search.stages) == 2) {
			t.Errorf("suspecting %s gives %s after %d stages", suspect, g.Pass, len(g.search.stages))
		}
	}
}

func TestRightProgramIsRightAtEveryStage(t *testing.T) {
	for _, name := range []string{"trap_call_in_divergent_branch", "trap_i1_phi_as_lane_mask"} {
		s := &search{Case: caseOf(t, name), ctx: t.Context(), stages: map[int]*stage{}}
		if err := s.listStops(); err != nil {
			t.Fatal(err)
		}
		s.Trial.Inputs = 6
		for stop := s.selected; stop < len(s.stops); stop += 9 {
			if at := must(s.stage(stop)); at.answer != Right {
				t.Errorf("%s after %s is %v: %+v", name, s.stops[stop].Pass, at.ruling.Verdict, at.ruling.Evidence)
			}
		}
	}
}

func TestPassThatIsGivenInvalidMIROnlyExposesTheFault(t *testing.T) {
	c := caseOf(t, "sdwa_ashr_i16_then_zext")
	llc := filepath.Join(t.TempDir(), "llc")
	script := "#!/bin/sh\ncase \"$*\" in *-verify-machineinstrs*) printf '# After SI Fold Operands\\n*** Bad machine code: made up ***\\n' >&2; exit 1;; esac\n" +
		"exec " + c.Tools.LLC + " \"$@\"\n"
	if err := os.WriteFile(llc, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	c.Tools, c.Likely = must(llvm.FromTools(t.Context(), nil, []string{llc}))[0], []string{"si-peephole-sdwa"}
	if g := must(Find(t.Context(), c)); g.Pass != "si-fold-operands" || g.Exposer != "si-peephole-sdwa" {
		t.Errorf("it blames %q, exposed by %q", g.Pass, g.Exposer)
	}
}

func TestFalseAliasScopeIsBlamedOnThePassThatMadeIt(t *testing.T) {
	c := caseIn(t, filepath.Join(testenv.ModuleRoot(t), "corpus", "cases", "lds_call_marked_noalias.ll"))
	var f result.Finding
	if err := must(Find(t.Context(), c)).Explain(&f); err != nil || f.Pass != "amdgpu-lower-module-lds" || f.Exposer != "" || !strings.Contains(f.Change, "!noalias") {
		t.Errorf("%v: it blames %q, exposed by %q, for\n%s", err, f.Pass, f.Exposer, f.Change)
	}

	// A fault that stays without scopes is not theirs.
	llc := filepath.Join(t.TempDir(), "llc")
	script := "#!/bin/sh\nfor arg; do shift; [ \"$arg\" = -enable-scoped-noalias=false ] || set -- \"$@\" \"$arg\"; done\nexec " + c.Tools.LLC + " \"$@\"\n"
	if err := os.WriteFile(llc, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	c.Tools = must(llvm.FromTools(t.Context(), nil, []string{llc}))[0]
	if g := must(Find(t.Context(), c)); g.Pass != Unknown {
		t.Errorf("it blames %q", g.Pass)
	}
}
