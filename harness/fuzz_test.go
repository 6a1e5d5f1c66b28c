package harness

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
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
