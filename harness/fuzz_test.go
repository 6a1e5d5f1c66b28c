package harness

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/sift"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// FuzzEngine lets coverage steer the generator, through our engine and the oracle.
func FuzzEngine(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 64 {
		var data []byte
		for range 128 {
			data = binary.LittleEndian.AppendUint64(data, random.Uint64())
		}
		f.Add(data)
	}
	engine, err := fold.New("")
	if err != nil {
		f.Fatal(err)
	}
	judge := oracle.NewJudge()
	f.Fuzz(func(t *testing.T, data []byte) {
		before := gen.FromBytes(data, prog.NewestRelease)
		defer func() {
			if value := recover(); value != nil {
				crash := newPanicError(value, "this case", []*prog.Func{before})
				t.Fatalf("%v\n%s\n%s", crash, crash.Text, crash.Stack)
			}
		}()
		if err := verify.Func(before); err != nil {
			t.Fatalf("the generator made an invalid case: %v\n%s", err, asFile(before))
		}
		out, _ := subject.Fold(engine, before, new(prog.Arena))
		if outcome := subject.Judge(judge, before, out); outcome.Verdict.Fails(false) || outcome.Verdict == result.Unsupported {
			t.Fatalf("%v %s\n%s\nbecame\n%s", outcome.Verdict, outcome.Reason, asFile(before), asFile(out.After))
		}
	})
}

func asFile(f *prog.Func) []byte {
	return syntax.Append([]byte(syntax.RunLine(f, f.Release)+"\n"), []*prog.Func{f}, f.Release)
}

// FuzzBackEnd lets coverage steer the generator of whole programs, through llc, our readers and both machines.
func FuzzBackEnd(f *testing.F) {
	random := rand.NewChaCha8([32]byte{1})
	for range 4 {
		data := make([]byte, 2048)
		_, _ = random.Read(data) // It never fails.
		f.Add(data)
	}
	tools := toolchains(f, prog.NewestRelease)
	known, err := corpus.Shipped()
	if err != nil {
		f.Fatal(err)
	}
	config := Config{LLVM: tools, Workers: 1, Records: record.Book{Listed: known.Records()}}
	sifter := sift.New(tools[0], triage.Options{Records: config.recordsOf(config.builds()[0])})
	var judge oracle.ProgramJudge
	f.Fuzz(func(t *testing.T, data []byte) {
		k := gen.KernelFromBytes(data, prog.NewestRelease)
		cases := []sift.Case{{Family: k.Family, Setting: settingOf(k), Text: k.Text}}
		runner := batch.Runner{Tools: tools[0], Judge: &judge, MayFallBack: true}
		if err := compileAlike(t.Context(), runner, sifter, cases, false); err != nil {
			t.Fatal(err)
		}
		if !cases[0].Outcome.Verdict.Fails(false) {
			return
		}
		found, err := sifter.Group(t.Context(), &judge, cases)
		if err != nil || !found[0].Recorded {
			t.Fatalf("%v: %v %s\n%s", err, cases[0].Outcome.Verdict, cases[0].Build.Command("opt", "llc"), k.Text)
		}
	})
}
