package triage

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
	"github.com/difftest/difftest/oracle"
)

func read(t *testing.T, name, text string, release int) *prog.Func {
	t.Helper()
	file, err := syntax.Read(name, []byte(text), syntax.Options{Release: release})
	if err != nil || len(file.Funcs()) != 1 {
		t.Fatalf("%v in\n%s", err, text)
	}
	f := file.Funcs()[0]
	if err := verify.Func(f); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return f
}

// failing runs the functions, all of which must fail.
func failing(t *testing.T, s subject.Subject, funcs ...*prog.Func) []Case {
	t.Helper()
	outputs, err := s.Rewrite(t.Context(), funcs)
	if err != nil {
		t.Fatal(err)
	}
	judge := oracle.NewJudge()
	var cases []Case
	for i, f := range funcs {
		c := Case{Index: i, Before: f, Output: outputs[i], Outcome: subject.Judge(judge, f, outputs[i])}
		if !c.Outcome.Verdict.Fails(false) {
			t.Fatalf("%+v for\n%.2000s", c.Outcome, syntax.Print(funcs[i:i+1], f.Release))
		}
		cases = append(cases, c)
	}
	return cases
}

func grouped(t *testing.T, s subject.Subject, options Options, cases []Case) []Finding {
	t.Helper()
	findings, err := New(s, options).Group(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func build(t *testing.T, major int) *subject.Build {
	t.Helper()
	tools, err := llvm.Find(t.Context(), strconv.Itoa(major))
	if err != nil {
		t.Fatal(err)
	}
	return subject.LLVM(tools[0])
}

// badReleases returns the installed releases among those of the file's "in" line.
func badReleases(t *testing.T, text []byte) []int {
	bad := slices.DeleteFunc(testenv.Releases(t), func(major int) bool { return !testenv.Among(testenv.Label(text, "in"), major) })
	if len(bad) == 0 {
		t.Skip("no release with this bug is installed")
	}
	return bad
}

// bury adds n instructions that have nothing to do with f: so many behind its code, one after each of its own
// instructions, and the rest in front. Some are dead, and some are observed beside f's results.
func bury(f *prog.Func, n, behind int, random *rand.Rand) *prog.Func {

	f = f.Clone()
	own := f.Insts
	f.Insts = nil
	ops := []string{"add", "xor", "mul", "sub"}
	values := []prog.Operand{prog.Const(prog.Int(32), 0)}
	if f.Lang == prog.MIR {
		ops = []string{"V_ADD_U32", "V_XOR_B32", "V_MIN_U32", "V_SUB_U32"}
		values[0] = prog.Register(prog.VGPR(40, 1))
		f.LiveIns = append(f.LiveIns, values[0].Reg)
	}
	noise := func(count int) {
		for range count {
			pick := func() prog.Operand { return values[len(values)-1-random.IntN(min(len(values), 4))] }
			in := prog.Inst{Op: prog.MustOp(ops[random.IntN(len(ops))]), Args: []prog.Operand{pick(), pick()}}
			switch {
			case f.Lang == prog.IR && len(values) == 1: // a value that cannot be folded
				in.Op, in.Args = prog.MustOp("llvm.amdgcn.mbcnt.lo"), []prog.Operand{prog.Const(prog.Int(32), 0x55555555), values[0]}
				fallthrough
			case f.Lang == prog.IR:
				in.Defs[0] = f.NewValue(prog.Value{Type: prog.Int(32)})
			case f.Allocated:
				in.Enc, in.Defs[0] = prog.E32, prog.Register(prog.VGPR(41+len(values)%50, 1))
			default:
				in.Enc, in.Defs[0] = prog.E32, f.NewValue(prog.Value{Class: prog.VGPR32})
			}
			f.Insts, values = append(f.Insts, in), append(values, in.Defs[0])
		}
	}
	code, last := own[:len(own)-1], own[len(own)-1]
	noise(n - behind - len(code))
	for _, in := range code {
		f.Insts = append(f.Insts, in)
		noise(1)
	}
	noise(behind)
	observed := []prog.Operand{values[len(values)-1], values[len(values)-9]}
	if f.Lang == prog.IR {
		f.Insts = append(f.Insts, prog.Inst{Op: prog.MustOp("sink"), Args: observed})
	} else {
		last.Args = append(observed, last.Args...)
	}
	f.Insts = append(f.Insts, last)
	return f
}

func TestBuriedCasesReduce(t *testing.T) {
	const unrelated, slack, maxRuns = 200, 2, 30
	paths, err := filepath.Glob("testdata/*.*")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			bad := badReleases(t, text)
			s := build(t, bad[len(bad)-1])
			plain := read(t, path, string(text), s.Release())
			behind := unrelated / 2
			if strings.Contains(string(text), "V_ADD_CO_U32") {
				behind = 8 // LLVM gives up on whether VCC is live unless the block ends soon
			}
			buried := bury(plain, unrelated, behind, rand.New(rand.NewPCG(1, 2)))
			start := s.Tools.Runs()
			found := grouped(t, s, Options{Reduce: true, Each: true}, failing(t, s, buried))[0]
			runs := s.Tools.Runs() - start
			t.Logf("%d instructions for %d, in %d runs", len(found.Func.Insts), len(plain.Insts), runs)
			if !found.Reduced || len(found.Func.Insts) > len(plain.Insts)+slack || runs > maxRuns {
				t.Errorf("not reduced well enough:\n%s", found.Before)
			}
			// The id is the plain case's, and the printed file has it too, on the oldest bad release as well.
			old := build(t, bad[0])
			for _, again := range []struct {
				s subject.Subject
				f *prog.Func
			}{{s, read(t, path, found.Before, s.Release())}, {old, read(t, path, string(text), old.Release())}} {
				other := grouped(t, again.s, Options{Reduce: true, Each: true}, failing(t, again.s, again.f))[0]
				if other.Verdict == found.Verdict && other.Reason == found.Reason && other.ID != found.ID {
					t.Errorf("%s: %q, but under %s: %q", s.Name(), found.Title, again.s.Name(), other.Title)
				}
			}
		})
	}
}
