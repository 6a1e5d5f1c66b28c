package reduce

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// spoiler is a pass that takes the instructions for which wrong holds for ANDs.
type spoiler struct {
	subject.Subject
	wrong func(*prog.Func, *prog.Inst) bool
}

func (s spoiler) Rewrite(_ context.Context, cases []*prog.Func) ([]subject.Output, error) {
	outputs := make([]subject.Output, len(cases))
	for n, f := range cases {
		outputs[n].After = f.Clone()
		for i := range f.Insts {
			if in := &f.Insts[i]; in.Info().Meaning == "or" && s.wrong(f, in) {
				outputs[n].After.Insts[i].Op = prog.MustOp("V_AND_B32")
			}
		}
	}
	return outputs, nil
}

func read(t *testing.T, cpu, body string) *prog.Func {
	t.Helper()
	file, err := syntax.Read("f.mir", []byte("# RUN: llc -mcpu="+cpu+" -run-pass=si-shrink-instructions\n"+body), syntax.Options{})
	if err != nil || len(file.Funcs()) != 1 || !isValid(file.Funcs()[0]) {
		t.Fatalf("%v %+v", err, file)
	}
	return file.Funcs()[0]
}

// opcodes leaves out the copies of inputs.
func opcodes(f *prog.Func) string {
	var names []string
	for i := range f.Insts {
		if in := &f.Insts[i]; !isInput(f, in) {
			if names = append(names, in.Op.String()); in.DPP.On {
				names = append(names, "(dpp)")
			}
		}
	}
	return strings.Join(names, " ")
}

const (
	crowded = `
%0:vgpr_32 = V_MUL_U32_U24_e64 $vgpr0, $vgpr1, 1, implicit $exec
%1:agpr_32 = COPY %0
%2:vgpr_32 = COPY %1
%3:vgpr_32 = V_OR_B32_dpp %0, %2, $vgpr2, 273, 3, 7, 0, implicit $exec
%4:vgpr_32 = V_ADD_U32_e32 5, %3, implicit $exec
%5:vgpr_32 = V_NOT_B32_e32 $vgpr3, implicit $exec
S_ENDPGM 0, implicit %4, implicit %5
`
	branching = `bb.0:
S_CMP_EQ_U32 $sgpr0, 0, implicit-def $scc
S_CBRANCH_SCC1 %bb.2, implicit $scc
bb.1:
$vgpr0 = V_OR_B32_e32 $vgpr0, $vgpr1, implicit $exec
$vgpr2 = V_NOT_B32_e32 $vgpr2, implicit $exec
bb.2:
S_ENDPGM 0, implicit $vgpr0, implicit $vgpr2
`
)

func TestACaseKeepsWhatTheFaultNeedsAndNoMore(t *testing.T) {
	for name, c := range map[string]struct {
		body      string
		wrong     func(*prog.Func, *prog.Inst) bool
		want, cpu string
	}{
		"any OR":         {crowded, func(*prog.Func, *prog.Inst) bool { return true }, "V_OR_B32 S_ENDPGM", "gfx900"},
		"with DPP":       {crowded, func(_ *prog.Func, in *prog.Inst) bool { return in.DPP.On }, "V_OR_B32 (dpp) S_ENDPGM", "gfx900"},
		"on CDNA":        {crowded, func(f *prog.Func, _ *prog.Inst) bool { return f.Target.Has(prog.HasAGPRs) }, "V_OR_B32 S_ENDPGM", "gfx90a"},
		"skipped or not": {branching, func(*prog.Func, *prog.Inst) bool { return true }, "V_OR_B32 S_ENDPGM", "gfx900"},
	} {
		r := Reducer{Subject: spoiler{subject.Given(prog.NewestRelease), c.wrong}, Judge: oracle.NewJudge(), Cautious: true}
		f := read(t, "gfx90a", c.body)
		original := string(syntax.Print([]*prog.Func{f}, f.Release))
		trials, err := r.Confirm(t.Context(), []*prog.Func{f})
		if err != nil || trials[0].Outcome.Verdict != result.Miscompile {
			t.Fatalf("%s: %v, %+v", name, err, trials)
		}
		canonical, err := r.Canonicalize(t.Context(), trials, func(int, Trial) bool { return true })
		if err != nil || canonical[0] == nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := canonical[0]
		if opcodes(got.Before) != c.want || got.Before.Target.CPU.String() != c.cpu || got.Outcome.Verdict != result.Miscompile || !isValid(got.Before) {
			t.Errorf("%s: %v on %v of\n%s", name, got.Outcome.Verdict, got.Before.Target, syntax.Print([]*prog.Func{got.Before}, f.Release))
		}
		if string(syntax.Print([]*prog.Func{f}, f.Release)) != original {
			t.Errorf("%s: the caller's function has changed", name)
		}
	}
}

func TestCutLeavesWhatFedTheInstructionObserved(t *testing.T) {
	f := read(t, "gfx90a", crowded)
	at := slices.IndexFunc(f.Insts, func(in prog.Inst) bool { return in.DPP.On })
	if got, want := opcodes(Cut(f, at)), "V_MUL_U32_U24 COPY COPY S_NOP V_ADD_U32 V_NOT_B32 S_ENDPGM"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestVaryMakesTheLeastChangeThatIsAccepted(t *testing.T) {
	f := read(t, "gfx90a", crowded)
	lacksClamp := func(f *prog.Func) bool {
		return !slices.ContainsFunc(f.Insts, func(in prog.Inst) bool { return in.Has(prog.Clamp) })
	}
	if varied := Vary(f, []int{0}, lacksClamp); varied == nil || opcodes(varied) != opcodes(f) || !lacksClamp(varied) {
		t.Errorf("got %+v", varied)
	}
	if varied := Vary(f, []int{3}, func(*prog.Func) bool { return false }); varied != nil {
		t.Errorf("got %+v, which nobody accepted", varied)
	}
}

// A search combines edits freely, and hands the subject whatever is valid.
func TestEditsOfGeneratedCasesGiveFunctionsThatCanBeJudged(t *testing.T) {
	g, err := gen.New(gen.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	judge := oracle.NewJudge()
	made, valid := 0, 0
	for i := range uint64(300) {
		b := newBase(g.Case(i*gen.RunLength, new(prog.Arena)))
		edits := slices.Concat(canonicalEdits(b, findConstants(judge, b)), Simplifications(b, nil), substitutions(b))
		for n, e := range edits {
			pair := []edit{e}
			if other := edits[(7*n+3)%len(edits)]; n%2 == 0 && other.site != e.site {
				pair = append(pair, other)
			}
			f := b.apply(pair...)
			if made++; !isValid(f) {
				continue
			}
			valid++
			if _, err := judge.Eval(f, nil); err != nil {
				t.Fatalf("case %d, %+v: %v\n%s", i, e.site, err, syntax.Print([]*prog.Func{f}, f.Release))
			}
		}
	}
	if valid < made*3/4 {
		t.Errorf("only %d of %d edits are valid", valid, made)
	}
}
