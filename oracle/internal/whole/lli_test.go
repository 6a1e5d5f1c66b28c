package whole

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/testenv"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
	"github.com/difftest/difftest/oracle/internal/simt"
)

var lliFunctions = flag.Int("functions", 300, "how many functions to compare with lli; 8000 make over a million calls")

// server is the main function for lli. It reads a function's number and its arguments, and writes the result.
func server(functions int) string {
	var table, loads, args []string
	for i := range functions {
		table = append(table, fmt.Sprintf("ptr @f%d", i))
	}
	for i, t := range parameters {
		loads = append(loads, fmt.Sprintf("%%at%d = getelementptr i64, ptr %%record, i32 %d\n%%p%[1]d = load %[3]s, ptr %%at%[1]d", i, i+1, t))
		args = append(args, fmt.Sprintf("%s %%p%d", t, i))
	}
	return fmt.Sprintf(`@functions = constant [%d x ptr] [%s]
declare i64 @read(i32, ptr, i64)
declare i64 @write(i32, ptr, i64)
define i32 @main() {
  %%record = alloca [16 x i64]
  br label %%next
next:
  %%size = call i64 @read(i32 0, ptr %%record, i64 128)
  %%whole = icmp eq i64 %%size, 128
  br i1 %%whole, label %%serve, label %%end
serve:
  %%number = load i64, ptr %%record
  %%row = getelementptr ptr, ptr @functions, i64 %%number
  %%f = load ptr, ptr %%row
  %s
  %%result = call i64 %%f(%s)
  store i64 %%result, ptr %%record
  call i64 @write(i32 1, ptr %%record, i64 8)
  br label %%next
end:
  ret i32 0
}`, functions, strings.Join(table, ", "), strings.Join(loads, "\n"), strings.Join(args, ", "))
}

// startLLI returns the side of a trial that calls function n in lli.
func startLLI(t *testing.T, functions []string) func(n int) compiled {
	path := filepath.Join(t.TempDir(), "calls.ll")
	if err := os.WriteFile(path, []byte(strings.Join(functions, "")+server(len(functions))), 0o644); err != nil {
		t.Fatal(err)
	}
	lli := exec.CommandContext(t.Context(), testenv.Tool(t, fmt.Sprint("lli-", testenv.NewestRelease)), path)
	requests, _ := lli.StdinPipe()
	answers, _ := lli.StdoutPipe()
	lli.Stderr = os.Stderr
	if err := lli.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = lli.Wait() })
	return func(n int) compiled {
		return func(_ context.Context, launch *abi.Launch, _ *simt.Result, _ meaning.Hardware) *outputs {
			var results term.Column
			for lane := range results {
				if launch.Exec>>lane&1 == 0 {
					continue
				}
				record := [16]uint64{uint64(n)}
				for i, arg := range launch.Args {
					record[i+1] = arg[0][lane]
				}
				if err := binary.Write(requests, binary.NativeEndian, &record); err != nil {
					t.Fatal(err)
				}
				if err := binary.Read(answers, binary.NativeEndian, &results[lane]); err != nil {
					t.Fatalf("lli ended in\n%s%v", functions[n], err)
				}
			}
			return &outputs{result: func(_, lane int) memory.Word { return memory.Word{Bits: results[lane]} }}
		}
	}
}

// The host's code generator is a second reading of the language reference, and shares nothing with ours.
func TestIRMachineAgreesWithLLI(t *testing.T) {
	functions := make([]string, *lliFunctions)
	for i := range functions {
		functions[i] = randomFunction(rand.New(rand.NewPCG(1, uint64(i))), fmt.Sprint("f", i))
	}
	inLLI := startLLI(t, functions)
	cpu, _ := prog.AllCPUs.Named("gfx900")
	var forms meaning.Forms
	var calls [wrong + 1]int
	toldApart := 0
	for n, text := range functions {
		m, err := ir.ReadModule("f.ll", []byte(text), nil)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		f := m.Globals[0].Func
		j, err := newJudge(t.Context(), &trial.Trial{Func: f, Rewritten: f, Target: prog.DefaultTarget(cpu)}, &forms)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		j.compiled = inLLI(n)
		for i, style := range []aim.Style{aim.Small, aim.Aimed, aim.Aimed, aim.Constants, aim.Noise} {
			a := j.try(j.launches.Input(i, style), meaning.Hardware{})
			if a.outcome == wrong || a.stop != nil && a.stop.Kind == simt.Unmodelled {
				if a.outcome == wrong {
					t.Errorf("%s%+v", text, a.ruling(result.Miscompile).Evidence)
				} else {
					t.Errorf("%s%s", text, a.stop)
				}
				break
			}
			for lane := range term.Lanes {
				if a.outcome != dropped && a.launch.Exec>>lane&1 != 0 && !a.ir.Word(f, 0, lane).Poison {
					calls[a.outcome]++
				}
			}
		}
		// A wrong bit in lli's answer must not pass.
		j.compiled = func(ctx context.Context, launch *abi.Launch, ir *simt.Result, hardware meaning.Hardware) *outputs {
			out := inLLI(n)(ctx, launch, ir, hardware)
			return &outputs{result: func(_, lane int) memory.Word { return memory.Word{Bits: out.result(0, lane).Bits ^ 1} }}
		}
		if j.try(j.launches.Input(0, aim.Small), meaning.Hardware{}).outcome == wrong {
			toldApart++
		}
	}
	t.Logf("calls that are not poison: %d match, %d are among the IR's choices, %d are open; a wrong bit shows in %d of %d functions",
		calls[matched], calls[allowed], calls[inconclusive]+calls[blank], toldApart, len(functions))
	if calls[matched] < 100*len(functions) || toldApart < len(functions)*3/4 {
		t.Error("too little was compared")
	}
}
