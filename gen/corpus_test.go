package gen_test

import (
	"strings"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

const (
	userIR = `define float @scaled(float %x, i32 %n) {
  %e = add i32 %n, 77
  %s = call float @llvm.amdgcn.ldexp.f32(float %x, i32 %e)
  %r = fmul float %s, 3.0
  ret float %r
}
define i32 @divides(i32 %x, i32 %y) {
  %r = udiv i32 %x, %y
  ret i32 %r
}
declare float @llvm.amdgcn.ldexp.f32(float, i32)
`
	userMIR = `---
name: masked
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0, $vgpr1
    %x:vgpr_32 = COPY $vgpr0
    %y:vgpr_32 = COPY $vgpr1
    %k:sreg_32 = S_MOV_B32 4242
    %m:vgpr_32 = V_AND_B32_e64 %k, %x, implicit $exec
    %r:vgpr_32 = V_ADD_F32_e64 0, %m, 0, %y, 0, 0, implicit $mode, implicit $exec
    S_ENDPGM 0, implicit %r
...
`
)

func corpusOf(t testing.TB) (funcs []*prog.Func) {
	t.Helper()
	for _, file := range [][2]string{{"user.ll", userIR}, {"user.mir", userMIR}} {
		read, err := syntax.Read(file[0], []byte(file[1]), syntax.Options{})
		if err != nil {
			t.Fatal(err)
		}
		funcs = append(funcs, read.Funcs()...)
	}
	return funcs
}

func TestMutantsAreValidVariedAndLikeTheirParents(t *testing.T) {
	corpus := corpusOf(t)
	before := text(corpus[0]) + text(corpus[2])
	const n = 8000
	mutants, distinct, alike := 0, map[string]bool{}, 0
	each(generator(t, gen.Options{Seed: 1, Corpus: corpus}), n, func(f *prog.Func) {
		if f.Family != "corpus" {
			return
		}
		mustBeValid(t, f)
		printed := text(f)
		mutants++
		distinct[printed] = true
		if strings.Contains(printed, ", 77") || strings.Contains(printed, " 4242") {
			alike++
		}
		for _, in := range f.Insts {
			if in.Op.String() == "udiv" && in.Args[1].IsReg() {
				t.Fatalf("a mutant may divide by zero:\n%s", printed)
			}
		}
	})
	if mutants < n*2/5 || mutants > n*3/5 || len(distinct) < mutants/2 || alike < mutants/3 {
		t.Errorf("%d of %d cases are mutants, %d distinct, %d keep their parent's constant", mutants, n, len(distinct), alike)
	}
	if after := text(corpus[0]) + text(corpus[2]); after != before {
		t.Errorf("the corpus was changed:\n%s", after)
	}
}

// Generated cases make a corpus with every kind of instruction in it.
func TestMutatingAnyCaseIsSafe(t *testing.T) {
	for _, release := range []int{prog.OldestRelease, prog.NewestRelease} {
		var corpus []*prog.Func
		g := generator(t, gen.Options{Seed: 9})
		for i := range uint64(3000) {
			corpus = append(corpus, g.Case(i*8, new(prog.Arena)))
		}
		options := gen.Options{Release: release, Corpus: corpus, Only: []string{"corpus"}}
		each(generator(t, options), 20_000, func(f *prog.Func) { mustBeValid(t, f) })
	}
}

func TestOnlyNarrowsTheCorpus(t *testing.T) {
	g := generator(t, gen.Options{Corpus: corpusOf(t), Only: []string{"corpus", "V_AND_B32"}})
	each(g, 500, func(f *prog.Func) {
		if f.Family != "corpus" || !holds(f, g.Named()...) {
			t.Fatalf("family %s:\n%s", f.Family, text(f))
		}
	})
}
