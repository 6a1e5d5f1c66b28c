package harness

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/smt"
	"github.com/difftest/difftest/internal/testenv"
	"github.com/difftest/difftest/oracle"
)

func newFolder(t *testing.T, plant string) *fold.Engine {
	t.Helper()
	folder, err := fold.New(plant)
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// patient keeps a busy machine from turning a proof into a timeout.
func patient(plant string) Prove {
	return Prove{Config: Config{Plant: plant}, Solver: smt.Options{Timeout: 5 * time.Minute}}
}

// The sweep and three of the four omod rules take most of the time of `difftest prove`.
func TestProveRules(t *testing.T) {
	proveRules(t, slices.DeleteFunc(fold.Rules(), func(name string) bool { return strings.HasPrefix(name, "omod") && name != "omod-add-f16" }))
}

func TestExhaustiveProveAllRules(t *testing.T) {
	testenv.Exhaustive(t)
	proveRules(t, append(fold.Rules(), halfSweep))
}

func proveRules(t *testing.T, names []string) {
	testenv.Tool(t, "z3")
	proofs, err := patient("").Rules(t.Context(), names)
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]result.Proof{}
	for _, p := range proofs.Proofs {
		if rows[p.Rule] = p; p.Status != result.ProofProved && p.Status != result.ProofSampled {
			t.Errorf("%s is %s: %s %+v", p.Rule, p.Status, p.Reason, p.Refutation)
		}
	}
	for _, name := range names {
		if rows[name].Rewrites == 0 {
			t.Errorf("%s has no proved rewrite", name)
		}
	}
	for name, want := range map[string]string{
		"exp-disabled-source": "proved []", "constant-and": "sampled []", "omod-add-f16": "sampled [fast-math]",
	} {
		if got := fmt.Sprint(rows[name].Status, " ", rows[name].Licences); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	if licences := rows["ldexp-zero-exponent"].Licences; !slices.Contains(licences, "snan") {
		t.Errorf("ldexp(x, 0) = x was proved under %v, though it does not quiet x", licences)
	}
}

// firstSpoiledRule returns a rule that folds one of its instances differently under the plant.
func firstSpoiledRule(t *testing.T, plant string, instances map[string][]*prog.Func) string {
	sound, spoiled := newFolder(t, ""), newFolder(t, plant)
	for _, name := range fold.Rules() {
		sound.Only(name)
		spoiled.Only(name)
		for _, f := range instances[name] {
			right, wrong := f.Clone(), f.Clone()
			if sound.Fold(right) != spoiled.Fold(wrong) || !reflect.DeepEqual(right.Insts, wrong.Insts) {
				return name
			}
		}
	}
	t.Fatalf("%s changes no instance", plant)
	return ""
}

func TestProveRefutesEveryPlant(t *testing.T) {
	testenv.Tool(t, "z3")
	instances := map[string][]*prog.Func{}
	for _, name := range fold.Rules() {
		instances[name], _ = fold.Instances(name)
	}
	for _, plant := range fold.Plants() {
		rule := firstSpoiledRule(t, plant, instances)
		proofs, err := patient(plant).Rules(t.Context(), []string{rule})
		if err != nil {
			t.Fatal(err)
		}
		p := proofs.Proofs[0]
		if p.Status != result.ProofRefuted {
			t.Errorf("with %s, %s is %s", plant, rule, p.Status)
		} else if f := p.Refutation; f.Verdict == result.Miscompile && f.Want == f.Got || f.Before == f.After {
			t.Errorf("with %s, the refutation of %s shows no difference: %+v", plant, rule, f)
		}
	}
}

func TestSweepRefutesWrongArithmetic(t *testing.T) {
	for _, plant := range []string{"ldexp-always-flushes", "ldexp-short-exponent", "ldexp-zero-loses-sign"} {
		proofs, err := patient(plant).Rules(t.Context(), []string{halfSweep})
		if err != nil {
			t.Fatal(err)
		}
		if p := proofs.Proofs[0]; p.Status != result.ProofRefuted || p.Refutation.Want == p.Refutation.Got {
			t.Errorf("with %s, the sweep gave %+v", plant, p)
		}
	}
}

func TestExhaustiveF32Ldexp(t *testing.T) {
	testenv.Exhaustive(t)
	engine, err := (&Config{}).engine()
	if err != nil {
		t.Fatal(err)
	}
	for i, sweep := range fold.Sweeps(prog.Float) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			pr := prover{judge: oracle.NewJudge()}
			row, err := pr.sweep(t.Context(), engine, newFolder(t, ""), t.Name(), []*prog.Func{sweep})
			if err != nil || row.Status != result.ProofProved || row.Rewrites != 1<<32 {
				t.Errorf("%+v, %+v, %v", row, row.Refutation, err)
			}
		})
	}
}

// A hash takes one input in 2^32 to 12345, and that input is no constant of either program.
const (
	needleBefore = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n"
	needleAfter  = `define i32 @f(i32 %x) {
  %hash = mul i32 %x, -1640531535
  %hit = icmp eq i32 %hash, 12345
  %r = select i1 %hit, i32 0, i32 %x
  ret i32 %r
}
`
)

func needle() (before, after File) {
	return File{"before.ll", []byte(needleBefore)}, File{"after.ll", []byte(needleAfter)}
}

func TestProveFindsWhatTestingMisses(t *testing.T) {
	testenv.Tool(t, "z3")
	before, after := needle()
	report, err := Check{}.Compare(t.Context(), before, after)
	if err != nil || report.Subjects[0].Counts[result.Agrees] != 1 {
		t.Fatalf("check gave %+v, %v", report, err)
	}
	proofs, err := patient("").Compare(t.Context(), before, after)
	if err != nil || proofs.Proofs[0].Status != result.ProofRefuted {
		t.Fatalf("prove gave %+v, %v", proofs, err)
	}
	var x uint32
	inputs := proofs.Proofs[0].Refutation.Inputs
	if _, err := fmt.Sscanf(inputs[0].Value, "0x%x", &x); err != nil || x*0x9e3779b1 != 12345 {
		t.Errorf("the counterexample is %v (%v)", inputs, err)
	}
}

func TestProveWithoutASolver(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	before, after := needle()
	proofs, err := Prove{}.Compare(t.Context(), before, after)
	if err != nil || proofs.Solver || proofs.Proofs[0].Status != result.ProofUnknown || !strings.Contains(fmt.Sprint(proofs.Warnings), "z3") {
		t.Errorf("32 bits of input gave %+v, %v", proofs, err)
	}

	narrow := strings.NewReplacer("i32", "i16", "-1640531535", "31153")
	before.Data, after.Data = []byte(narrow.Replace(needleBefore)), []byte(narrow.Replace(needleAfter))
	proofs, err = Prove{}.Compare(t.Context(), before, after)
	if err != nil || proofs.Proofs[0].Status != result.ProofRefuted || len(proofs.Warnings) > 0 {
		t.Errorf("16 bits of input gave %+v, %v", proofs, err)
	}

	if _, err := (Prove{Solver: smt.Options{Path: filepath.Join(t.TempDir(), "z3")}}).Compare(t.Context(), before, after); err == nil {
		t.Error("a z3 that was named and is missing is no error")
	}
}

// plantsSurviving returns the plants that no case of the campaign shows.
func plantsSurviving(t *testing.T, seed uint64) []string {
	const cases, step = 100_000, 5_000
	return slices.DeleteFunc(fold.Plants(), func(plant string) bool {
		for first := 0; first < cases; first += step {
			report, err := Campaign{Config: Config{Plant: plant}, Seed: seed, First: first, Cases: step}.Run(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if len(report.NewFailures()) > 0 {
				return true
			}
		}
		return false
	})
}

func TestCampaignFindsEveryPlant(t *testing.T) {
	if missed := plantsSurviving(t, 1); len(missed) > 0 {
		t.Errorf("missed %v", missed)
	}
}

func TestExhaustivePlantsOnFiveSeeds(t *testing.T) {
	testenv.Exhaustive(t)
	for seed := range uint64(5) {
		if missed := plantsSurviving(t, 1+seed); len(missed) > 0 {
			t.Errorf("seed %d missed %v", 1+seed, missed)
		}
	}
}
