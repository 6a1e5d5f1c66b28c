package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/difftest/difftest/internal/testenv"
)

// BenchmarkWholePrograms measures check on real code side by side with llc, in processor time. Run it once: -benchtime 1x.
func BenchmarkWholePrograms(b *testing.B) {
	_, llc := testenv.LLVM(b, 22)
	testenv.Tool(b, "clang-22")
	dir, binary := b.TempDir(), buildProgram(b, testenv.ModuleRoot(b))
	timed := func(b *testing.B, name string, args ...string) float64 {
		cmd := exec.CommandContext(b.Context(), name, args...)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	timed(b, testenv.Shared(b, "bin/real-code"), "write", dir)
	check := []string{"check", "-llvm", "22", "-codegen", "O2", "-format", "json"}
	againstLLC := func(pattern, cpu string) func(*testing.B) {
		return func(b *testing.B) {
			files, _ := filepath.Glob(filepath.Join(dir, pattern))
			var alone float64
			for _, file := range files {
				alone += timed(b, llc, "-O2", "-mcpu="+cpu, "-filetype=obj", "-o", os.DevNull, file)
			}
			u := measure(b, binary, slices.Concat(check, []string{"-mcpu", cpu}, files))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(u.total/alone, "times-llc")
			b.ReportMetric(u.peakMiB, "MiB")
		}
	}
	for _, cpu := range []string{"gfx900", "gfx942", "gfx1201"} {
		b.Run("Kernels/"+cpu, againstLLC("*."+cpu+".ll", cpu))
		b.Run("MathsLibrary/"+cpu, againstLLC("ocml.ll", cpu))
	}
	// check spends a fixed amount of work on fewer, longer runs. eval runs the launch once, so it shows what one costs.
	b.Run("TenfoldLaunch", func(b *testing.B) {
		kernel := filepath.Join(dir, "long.ll")
		if err := os.WriteFile(kernel, []byte(longKernel), 0o644); err != nil {
			b.Fatal(err)
		}
		groups := func(n string) float64 {
			return timed(b, binary, "eval", kernel, "-llvm", "22", "-codegen", "O2", "-mcpu", "gfx942", "-arg", "n=20000", "-groups", n)
		}
		usual := groups("3")
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(groups("30")/usual, "times")
	})
}

const longKernel = `define amdgpu_kernel void @long(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %id, %entry ], [ %mixed, %loop ]
  %index = and i32 %sum, 1023
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %index
  %x = load i32, ptr addrspace(1) %from
  %product = mul i32 %sum, 40503
  %mixed = xor i32 %product, %x
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  %to = getelementptr [64 x i32], ptr addrspace(1) %out, i32 %group, i32 %id
  store i32 %mixed, ptr addrspace(1) %to
  ret void
}
`
