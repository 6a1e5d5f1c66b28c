package ir_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/syntax/source"
)

// packedModule returns functions like a campaign's, and how many instructions they hold.
func packedModule(b *testing.B) (funcs []*prog.Func, insts int) {
	one := mustRead(b, "define void @f(float %0, i32 %1) {\n"+strings.Repeat(`
		and i32 %1, 255
		fmul nsz float %0, 2.5
		call float @llvm.amdgcn.fmed3.f32(float %0, float 0x7FF8000000000000, float %0)
		call void @sink.f32(float %0)`, 32)+"\nret void }", 0)[0]
	for i := range 160 {
		f := one.Clone()
		f.Name = "f" + strconv.Itoa(i)
		funcs, insts = append(funcs, f), insts+len(f.Insts)
	}
	return funcs, insts
}

func BenchmarkAppend(b *testing.B) {
	funcs, insts := packedModule(b)
	var text []byte
	for b.Loop() {
		text = ir.Append(text[:0], funcs, 0)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*insts), "ns/inst")
}

func BenchmarkRead(b *testing.B) {
	funcs, insts := packedModule(b)
	text, arena := ir.Append(nil, funcs, 0), new(prog.Arena)
	for b.Loop() {
		arena.Reset()
		if _, err := ir.Read("", text, source.Options{Arena: arena}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*insts), "ns/inst")
}
