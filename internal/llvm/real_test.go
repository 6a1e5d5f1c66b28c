package llvm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
)

func installed(t *testing.T, major int) *Toolchain {
	t.Helper()
	testenv.LLVM(t, major)
	found, err := Find(t.Context(), strconv.Itoa(major))
	if err != nil {
		t.Fatal(err)
	}
	return found[0]
}

func TestPackedCasesFoldAsTheyDoAlone(t *testing.T) {
	releases := testenv.Releases(t)
	for _, major := range []int{releases[0], releases[len(releases)-1]} {
		tools := installed(t, major)
		g, err := gen.New(gen.Options{Seed: 1, Release: major})
		if err != nil {
			t.Fatal(err)
		}
		var arena prog.Arena
		cases := make([]*prog.Func, 64*gen.RunLength)
		for i := range cases {
			cases[i] = g.Case(uint64(i), &arena)
		}
		packed, packedErr := tools.RunPacked(t.Context(), cases, &arena)
		alone, aloneErr := tools.Run(t.Context(), cases)
		if err := errors.Join(packedErr, aloneErr); err != nil {
			t.Fatal(err)
		}
		var withNeighbours, rewritten [2]int
		for i, f := range cases {
			p, a := packed[i], alone[i]
			if p.Status != a.Status || p.Status == Done && observed(p.After) != observed(a.After) {
				t.Errorf("LLVM %d, case %d:\n%s\npacked: %s\nalone: %s", major, i, text(f), p.describe(), a.describe())
			}
			if p.Packed {
				withNeighbours[f.Lang]++
				if observed(p.After) != observed(f) {
					rewritten[f.Lang]++
				}
			}
		}
		if withNeighbours[prog.IR]+withNeighbours[prog.MIR] < len(cases)/2 || min(rewritten[prog.IR], rewritten[prog.MIR]) < 50 {
			t.Errorf("LLVM %d: too little was tested: %v packed and %v rewritten, of IR and MIR", major, withNeighbours, rewritten)
		}
	}
}

func text(f *prog.Func) string {
	named := *f
	named.Name = "f"
	return string(syntax.Print([]*prog.Func{&named}, f.Release))
}

func (r Result) describe() string {
	if r.After == nil {
		return fmt.Sprintf("status %d: %s", r.Status, r.Reason)
	}
	return text(r.After)
}

func mirCase(t *testing.T, release int, body string) *prog.Func {
	f := parse(t, "f.mir", "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $vgpr0\n    "+
		strings.ReplaceAll(body, "; ", "\n    ")+"\n...\n")
	f.Release = release
	return f
}

func TestRealFailuresAreIsolated(t *testing.T) {
	tools := installed(t, 14)
	good := mirCase(t, 14, "%0:vgpr_32 = COPY $vgpr0; S_ENDPGM 0, implicit %0")
	crash := mirCase(t, 14, "%0:vgpr_32 = V_MOV_B32_e32 65535, implicit $exec; "+
		"%1:vgpr_32 = V_AND_B32_e64 %0, $vgpr0, implicit $exec; S_ENDPGM 0, implicit %1")
	dropsSCC := mirCase(t, 14, "%0:sreg_32 = S_MOV_B32 12; %1:sreg_32 = S_MOV_B32 10; %2:sreg_32 = S_AND_B32 %0, %1, implicit-def $scc; "+
		"%3:sreg_32 = S_CSELECT_B32 1, 0, implicit $scc; S_ENDPGM 0, implicit %3")
	invalidInput := mirCase(t, 14, "%0:sreg_32 = S_CSELECT_B32 1, 0, implicit $scc; S_ENDPGM 0, implicit %0")
	status := map[*prog.Func]Status{good: Done, crash: Crashed, dropsSCC: Invalid, invalidInput: Rejected}

	cases := make([]*prog.Func, 300)
	for i := range cases {
		cases[i] = good
	}
	cases[3], cases[70], cases[71], cases[90], cases[200], cases[299] = dropsSCC, crash, dropsSCC, invalidInput, dropsSCC, crash
	results, err := tools.RunPacked(t.Context(), cases, new(prog.Arena))
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range results {
		if r.Status != status[cases[i]] || (r.After != nil) != (r.Status == Done || r.Status == Invalid) {
			t.Errorf("case %d: %s; want status %d", i, r.describe(), status[cases[i]])
		}
	}
	if results[70].Message != results[299].Message || !strings.Contains(results[70].Message, "SI Fold Operands") {
		t.Errorf("one crash should give one message:\n%s\n%s", results[70].Message, results[299].Message)
	}
	if tools.Runs() > 20 {
		t.Errorf("%d runs for six failures", tools.Runs())
	}
}

func TestProbe(t *testing.T) {
	releases := testenv.Releases(t)
	for _, major := range []int{releases[0], releases[len(releases)-1]} {
		tools := installed(t, major)
		swapped := &Toolchain{Opt: tools.LLC, LLC: tools.Opt, Major: major, Timeout: DefaultTimeout}
		for lang, pass := range map[prog.Lang]string{prog.IR: prog.InstCombine, prog.MIR: prog.Shrink} {
			s := prog.Setting{Lang: lang, Pass: pass, Target: prog.DefaultTarget(prog.GFX1030)}
			if err := tools.Probe(t.Context(), s); err != nil {
				t.Errorf("LLVM %d: %v", major, err)
			}
			if _, ok := errors.AsType[*ToolError](swapped.Probe(t.Context(), s)); !ok {
				t.Errorf("LLVM %d: one tool passes for the other in %v", major, lang)
			}
			unknown := s
			unknown.Pass = "no-such-pass"
			if err, ok := errors.AsType[*SettingError](tools.Probe(t.Context(), s, unknown)); !ok || !strings.Contains(err.Error(), "pass no-such-pass ") {
				t.Errorf("LLVM %d: an unknown pass gives %v", major, err)
			}
			s.Target = prog.DefaultTarget(prog.GFX1100)
			if err := tools.Probe(t.Context(), s); (err == nil) != (major >= prog.GFX1100.Since()) {
				t.Errorf("LLVM %d: gfx1100 gives %v", major, err)
			}
		}
	}
}
