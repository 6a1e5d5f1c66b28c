package ir_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/testenv"
)

func runOpt(t *testing.T, release int, pass string, input []byte) []byte {
	t.Helper()
	opt, _ := testenv.LLVM(t, release)
	cmd := exec.CommandContext(t.Context(), opt, "-S", "-passes="+pass)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("opt: %v\n%.2000s", err, stderr.Bytes())
	}
	return output
}

func eachRelease(t *testing.T, test func(t *testing.T, release int)) {
	for _, release := range testenv.Releases(t) {
		t.Run(strconv.Itoa(release), func(t *testing.T) { test(t, release) })
	}
}

// upgraded returns a text as LLVM gives it back.
func upgraded(text string, release int) string {
	if release < 18 {
		return text
	}
	return regexp.MustCompile(`amdgcn\.(ldexp\.f\d+)`).ReplaceAllString(text, "$1.i32")
}

func TestLLVMTakesEveryRow(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		funcs := rowSamples(release)
		input := ir.Append(nil, funcs, release)
		output := runOpt(t, release, "verify", input)
		known := map[string]bool{}
		for _, m := range regexp.MustCompile(`(?m)^declare .*(@llvm\S*\().*#\d+$`).FindAllSubmatch(output, -1) {
			known[string(m[1])] = true
		}
		for i, back := range mustRead(t, string(output), release) {
			if got, want := ir.AppendInst(nil, back, 0, release), string(ir.AppendInst(nil, funcs[i], 0, release)); string(got) != want {
				// The upgrade keeps neither flags nor attributes.
				if !strings.Contains(want, "amdgcn.ldexp") || back.Insts[0].Op != prog.MustOp("llvm.ldexp") {
					t.Errorf("gave %s, got back %s", want, got)
				}
			}
		}
		// LLVM takes an unknown name for a plain function, but gives attributes only to an intrinsic.
		for _, m := range regexp.MustCompile(`(?m)^declare .*(@llvm\S*\()`).FindAllStringSubmatch(upgraded(string(input), release), -1) {
			if !known[m[1]] {
				t.Errorf("LLVM does not know %s", m[0])
			}
		}
	})
}

func TestLLVMTakesEveryFeature(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		funcs := featureSamples(t, release)
		input := ir.Append(nil, funcs, release)
		back := mustRead(t, string(runOpt(t, release, "verify", input)), release)
		if got := ir.Append(nil, back, release); !bytes.Equal(got, input) {
			t.Errorf("gave\n%s\ngot back\n%s", input, got)
		}
	})
}

func TestWaveSizeReachesLLVM(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		if release < 17 {
			t.Skip("InstCombine does not look at the wave size")
		}
		f := mustRead(t, "%r = call i32 @llvm.amdgcn.mbcnt.hi(i32 %mask, i32 %x)", release)[0]
		for _, wave := range []uint8{32, 64} {
			f.Target = prog.Target{CPU: prog.GFX1030, Wave: wave}
			output := runOpt(t, release, "instcombine", ir.Append(nil, []*prog.Func{f}, release))
			if folded := !bytes.Contains(output, []byte("call i32")); folded != (wave == 32) {
				t.Errorf("wave%d:\n%s", wave, output)
			}
		}
	})
}

func TestFloatsAreSpeltAsByLLVM(t *testing.T) {
	releases := testenv.Releases(t)
	release := releases[len(releases)-1]
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range 1000 {
		bits := random.Uint64()
		fmt.Fprintf(&text, "call void @use(half 0xH%04X, float f0x%08X, float %d.0, double 0x%016X, double %d.%de%d)\n",
			uint16(bits), uint32(bits)&(0xff800000<<random.IntN(2)>>random.IntN(9)), random.IntN(1<<random.IntN(24)),
			bits>>random.IntN(64), random.IntN(100)-50, random.IntN(100000), random.IntN(630)-325)
	}
	input := ir.Append(nil, mustRead(t, text.String(), release), release)
	output := string(runOpt(t, release, "verify", input))
	for line := range strings.Lines(string(input)) {
		if strings.HasPrefix(line, "  call") && !strings.Contains(output, line) {
			t.Errorf("LLVM spells this otherwise: %s", line)
		}
	}
}
