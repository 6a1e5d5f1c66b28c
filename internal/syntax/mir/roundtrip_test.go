package mir_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/neighbour"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax/mir"
	"github.com/difftest/difftest/internal/syntax/source"
)

func generate(t testing.TB, release, n int) []*prog.Func {
	t.Helper()
	g, err := gen.New(gen.Options{Seed: uint64(release), Release: release, Only: []string{"mir"}})
	if err != nil {
		t.Fatal(err)
	}
	arena, funcs := new(prog.Arena), make([]*prog.Func, n)
	for i := range funcs {
		funcs[i] = g.Case(uint64(i), arena)
		funcs[i].Name = fmt.Sprint("f", i)
	}
	return funcs
}

func packBySetting(funcs []*prog.Func) []mir.Pack {
	var packs []mir.Pack
	for _, f := range funcs {
		if n := len(packs); n == 0 || packs[n-1].Cases[0].Setting != f.Setting {
			packs = append(packs, mir.Pack{Name: f.Name})
		}
		last := &packs[len(packs)-1]
		last.Cases = append(last.Cases, f)
	}
	return packs
}

func TestPrintingAndReadingRoundTripInEveryDialect(t *testing.T) {
	for release := prog.OldestRelease; release <= prog.NewestRelease; release++ {
		funcs := generate(t, release, 1000)
		entries, err := mir.Read("printed.mir", mir.Append(nil, funcs, release), source.Options{Release: release})
		if err != nil || len(entries) != len(funcs) {
			t.Fatal(release, len(entries), err)
		}
		for i, want := range funcs {
			got := entries[i].Func
			if got == nil || !sameCode(want, got) || got.Name != want.Name || got.Target != want.Target || got.Mode != want.Mode ||
				got.ScratchRsrc != want.ScratchRsrc || got.StackPtr != want.StackPtr ||
				!slices.Equal(got.LiveIns, want.LiveIns) || !slices.Equal(got.Stack, want.Stack) {
				t.Fatalf("LLVM %d: %v: this reads back differently:\n%s", release, entries[i].Unsupported, entries[i].Text)
			}
		}
	}
}

func TestLLCAcceptsGeneratedPacksAndTheyReadBack(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		funcs := slices.DeleteFunc(generate(t, release, 500), neighbour.NeedsOwnFunction)
		packs := packBySetting(funcs)
		out, stderr := runLLC(t, release, mir.AppendPacks(nil, packs, release), "-run-pass=none", "-simplify-mir")
		blocks, err := mir.ReadPacks(nil, out, packs, nil)
		if _, complaint, _ := strings.Cut(stderr, "*** Bad"); stderr != "" || err != nil {
			t.Fatalf("%v\n%.300s\n%.600s", err, stderr, complaint)
		}
		for i, before := range funcs {
			if after := blocks[i].Func; after == nil || !sameCode(before, after) || !slices.Equal(before.LiveIns, after.LiveIns) {
				t.Fatalf("read back as %+v:\n%s", blocks[i], body(before, release))
			}
		}
	})
}

func TestABlockThatUsesAnotherIsMarked(t *testing.T) {
	f := readOne(t, tidy, source.Options{}).Func
	packs := []mir.Pack{{Name: "p", Cases: []*prog.Func{f, f, f}}}
	text := mir.AppendPacks(nil, packs, 22)
	for _, edit := range [][2]string{{"%stack.1, %3", "%stack.1, %0"}, {"%stack.1", "%stack.2"}} {
		blocks, err := mir.ReadPacks(nil, bytes.Replace(text, []byte(edit[0]), []byte(edit[1]), 1), packs, nil)
		if err != nil || !blocks[1].Leaked || !sameCode(f, blocks[0].Func) || !sameCode(f, blocks[2].Func) {
			t.Errorf("with %s: got %+v, %v", edit[1], blocks, err)
		}
	}
	if _, err := mir.ReadPacks(nil, text[:len(text)/2], packs, nil); err == nil {
		t.Error("half of the output is taken for all of it")
	}
}

func BenchmarkPacks(b *testing.B) {
	funcs := generate(b, 22, 2000)
	packs, instructions := packBySetting(funcs), 0
	for _, f := range funcs {
		instructions += len(f.Insts)
	}
	text := mir.AppendPacks(nil, packs, 22)
	run := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			start := cpuNanoseconds()
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(cpuNanoseconds()-start)/float64(b.N*instructions), "cpu-ns/instruction")
		})
	}
	var arena prog.Arena
	var blocks []mir.Block
	run("print", func() { text = mir.AppendPacks(text[:0], packs, 22) })
	run("read", func() {
		arena.Reset()
		blocks, _ = mir.ReadPacks(blocks[:0], text, packs, &arena)
	})
	run("validate", func() {
		for _, f := range funcs {
			_ = verify.Func(f)
		}
	})
}

func cpuNanoseconds() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return usage.Utime.Nano() + usage.Stime.Nano()
}
