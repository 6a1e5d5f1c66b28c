package main

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/testenv"
)

// mathsFunctions gives each function's bound in units in the last place, from the OpenCL specification that AMD's
// library is written to, and a range of inputs with finite results.
var mathsFunctions = []struct {
	name      string
	reference func(float64) float64
	ulps      float64
	low, high float64
}{
	{"exp", math.Exp, 3, -80, 80}, {"log", math.Log, 3, 0, 1e6}, {"sin", math.Sin, 4, -1e5, 1e5},
	{"atan", math.Atan, 5, -50, 50}, {"cbrt", math.Cbrt, 2, -1e9, 1e9}, {"erf", math.Erf, 16, -5, 5},
}

// mathsKernel applies each function to a row of %in, as doubles into %wide and as floats into %narrow.
func mathsKernel() string {
	text := `define amdgpu_kernel void @all(ptr addrspace(1) %in, ptr addrspace(1) %wide, ptr addrspace(1) %narrow) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
`
	declarations := ""
	for row, f := range mathsFunctions {
		names := strings.NewReplacer("ROW", strconv.Itoa(row), "NAME", f.name)
		text += names.Replace(`  %fromROW = getelementptr [64 x double], ptr addrspace(1) %in, i32 ROW, i32 %id
  %wideROW = getelementptr [64 x double], ptr addrspace(1) %wide, i32 ROW, i32 %id
  %narrowROW = getelementptr [64 x float], ptr addrspace(1) %narrow, i32 ROW, i32 %id
  %xROW = load double, ptr addrspace(1) %fromROW
  %yROW = call double @__ocml_NAME_f64(double %xROW)
  store double %yROW, ptr addrspace(1) %wideROW
  %uROW = fptrunc double %xROW to float
  %vROW = call float @__ocml_NAME_f32(float %uROW)
  store float %vROW, ptr addrspace(1) %narrowROW
`)
		declarations += names.Replace("declare double @__ocml_NAME_f64(double)\ndeclare float @__ocml_NAME_f32(float)\n")
	}
	return text + "  ret void\n}\n" + declarations
}

// written returns the bytes that eval shows for a buffer, from its start.
func written(t *testing.T, side map[string]string, buffer string) (data []byte) {
	for {
		digits, shown := side[fmt.Sprintf("%s+%d", buffer, len(data))]
		if !shown {
			return data
		}
		value, err := hex.DecodeString(strings.TrimPrefix(digits, "0x"))
		if err != nil {
			t.Fatal(err)
		}
		slices.Reverse(value)
		data = append(data, value...)
	}
}

// Go's math shares nothing with either machine, so this holds both to the truth and not only to each other.
func TestCompiledMathsLibraryMatchesGo(t *testing.T) {
	dir := t.TempDir()
	kernel, buffer := filepath.Join(dir, "all.ll"), filepath.Join(dir, "in.bin")
	dice := rand.New(rand.NewPCG(1, 2))
	var inputs []float64
	for _, f := range mathsFunctions {
		for lane := range 64 {
			inputs = append(inputs, math.Ldexp(f.low+dice.Float64()*(f.high-f.low), -lane/3))
		}
	}
	data, _ := binary.Append(nil, binary.LittleEndian, inputs)
	for path, content := range map[string][]byte{kernel: testenv.LinkMaths(t, mathsKernel(), "all"), buffer: data} {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, cpu := range []string{"gfx900", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"} {
		var stdout, stderr bytes.Buffer
		args := []string{"difftest", "eval", kernel, "-function", "all", "-llvm", "22", "-codegen", "O2", "-mcpu", cpu, "-arg", "in=@" + buffer, "-format", "json"}
		code := run(args, nil, &stdout, &stderr)
		var sides map[string]map[string]string
		if err := json.Unmarshal(stdout.Bytes(), &sides); err != nil || code != 0 {
			t.Fatalf("%s: exit %d, %v\n%s", cpu, code, err, &stderr)
		}
		for _, side := range []string{"ir", "machine"} {
			wide, narrow := written(t, sides[side], "%wide"), written(t, sides[side], "%narrow")
			for i, x := range inputs {
				f := mathsFunctions[i/64]
				hold := func(x, got float64, precision int) {
					want := f.reference(x)
					// Go's own result may be one unit off.
					if off := math.Abs(got-want) / math.Ldexp(1, math.Ilogb(want)+1-precision); !(off <= f.ulps+1) {
						t.Errorf("%s, %s: %s(%g) with %d bits is %g, and %g in Go", cpu, side, f.name, x, precision, got, want)
					}
				}
				hold(x, math.Float64frombits(binary.LittleEndian.Uint64(wide[8*i:])), 53)
				hold(float64(float32(x)), float64(math.Float32frombits(binary.LittleEndian.Uint32(narrow[4*i:]))), 24)
			}
		}
	}
}
