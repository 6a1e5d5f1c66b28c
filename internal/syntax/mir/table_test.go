package mir_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax/mir"
)

// everyForm returns a case for each row and encoding, with all of its modifiers on, unless its generation has had one.
func everyForm(release int, target prog.Target, seen map[string]bool) []*prog.Func {
	var cases []*prog.Func
	for form := range encodings(release, target.CPU) {
		key := fmt.Sprint(target.CPU.Generation(), target.Wave, form.Op, form.Enc, form.DPP.On)
		if seen[key] {
			continue
		}
		seen[key] = true
		in := withModifiers(sample(form, target), release, target.CPU)
		cases = append(cases, alone(newFunc(form.Op.String(), release, target), in))
	}
	return cases
}

func packsOf(cases []*prog.Func, packs []mir.Pack) []mir.Pack {
	for chunk := range slices.Chunk(cases, 100) {
		packs = append(packs, mir.Pack{Name: fmt.Sprint("p", len(packs)), Cases: chunk})
	}
	return packs
}

func TestLLCReadsAndReprintsEveryForm(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		var cases []*prog.Func
		var packs []mir.Pack
		seen := map[string]bool{}
		for _, target := range targets(release) {
			// The processors of a generation are spelt alike, so each stands for one wave size.
			if inWave64 := target.CPU == prog.GFX1030 || target.CPU == prog.GFX1100; target.Has(prog.Wave32) && inWave64 != (target.Wave == 64) {
				continue
			}
			all := everyForm(release, target, seen)
			cases, packs = append(cases, all...), packsOf(all, packs)
		}
		out, stderr := runLLC(t, release, mir.AppendPacks(nil, packs, release), "-run-pass=none", "-verify-machineinstrs", "-simplify-mir")
		if stderr != "" {
			_, complaint, _ := strings.Cut(stderr, "*** Bad")
			t.Fatalf("%.600s\n%.2000s", stderr, complaint)
		}
		blocks, err := mir.ReadPacks(nil, out, packs, nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, before := range cases {
			if err := verify.Func(before); err != nil {
				t.Errorf("%v: %v:\n%s", before.Target, err, body(before, release))
			}
			if after := blocks[i]; after.Func == nil || !sameCode(before, after.Func) {
				t.Errorf("%v: read back as %+v:\n%s", before.Target, after, body(before, release))
			}
		}
	})
}

// llc's verifier does not notice an opcode that the processor lacks, nor a
// modifier in the wrong operand. Its assembly shows both.
func TestEveryFormBecomesTheMachineCodeItMeans(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		var funcs []*prog.Func
		for cpu := range processors() {
			f := newFunc(cpu.String(), release, prog.DefaultTarget(cpu))
			for form := range encodings(release, cpu) {
				if emittable(form.Info(), release, cpu) {
					f.Insts = append(f.Insts, withModifiers(sample(form, f.Target), release, cpu))
				}
			}
			if len(f.Insts) > 0 {
				funcs = append(funcs, f)
			}
		}
		lines, ok := assemble(t, release, funcs)
		for _, f := range funcs {
			if !ok {
				findUnencodable(t, f)
				continue
			}
			for i := range f.Insts {
				if missing := missingFromAssembly(&f.Insts[i], lines[0]); missing != "" {
					t.Errorf("%v: %s\nbecomes %s\nwhich lacks %s", f.Target.CPU, mir.AppendInst(nil, f, i, release), lines[0], missing)
				}
				lines = lines[1:]
			}
		}
		if !ok {
			t.Fail()
		}
	})
}

// emittable leaves out what is expanded earlier, and a gap in LLVM: gfx900 has
// the opcodes named _gfx9, but most are not mapped to their machine code.
func emittable(info *prog.Info, release int, cpu prog.CPU) bool {
	name, _, _ := info.Spell(release, cpu)
	return !strings.HasSuffix(name, "_PSEUDO") && (cpu.Has(prog.Wave32) || !strings.HasSuffix(name, "_gfx9"))
}

// assemble returns a line of assembly for each instruction.
func assemble(t *testing.T, release int, funcs []*prog.Func) (lines []string, ok bool) {
	t.Helper()
	text := mir.AppendModule(nil, len(funcs), func(i int) (string, prog.Target) { return funcs[i].Name, funcs[i].Target })
	count := 0
	for _, f := range funcs {
		text, count = mir.AppendFunc(text, f, release), count+len(f.Insts)
	}
	text = []byte(strings.ReplaceAll(string(text), "tracksRegLiveness: true\n", "")) // the samples have no live-ins
	out, stderr := runLLC(t, release, text, "-start-after=livedebugvalues", "-show-mc-encoding")
	for line := range strings.Lines(string(out)) {
		if code, _, found := strings.Cut(line, "; encoding:"); found {
			lines = append(lines, strings.TrimSpace(code))
		}
	}
	return lines, stderr == "" && len(lines) == count
}

func findUnencodable(t *testing.T, f *prog.Func) {
	t.Helper()
	if _, ok := assemble(t, f.Release, []*prog.Func{f}); ok {
		return
	}
	if len(f.Insts) == 1 {
		t.Errorf("%v has no machine code for %s", f.Target.CPU, body(f, f.Release))
		return
	}
	for half := range slices.Chunk(f.Insts, (len(f.Insts)+1)/2) {
		part := *f
		part.Insts = half
		findUnencodable(t, &part)
	}
}

var registerInAssembly = regexp.MustCompile(`\b([asv])\[?(\d+)(?::\d+\]|\.l)?`)

// missingFromAssembly returns a part of the instruction that its assembly does not show.
func missingFromAssembly(in *prog.Inst, line string) string {
	info := in.Info()
	line = strings.Replace(line, ", vcc_lo|", "|", 1) // on gfx12, a select's mask is printed inside the bars
	line = registerInAssembly.ReplaceAllString(line, "$1$2") + " "
	rest := line
	for i, o := range slices.Concat(in.Defs[:len(info.Results)], in.Args) {
		source := i - len(info.Results)
		hidden := source == len(info.Sources) || source >= 0 && (info.Sources[source].Role == prog.Tied || info.Meaning == prog.MeansSwap || strings.HasPrefix(info.Name, "EXP"))
		if o.Kind != prog.Physical || o.Reg.First == prog.UnitVCC || hidden {
			continue
		}
		want := inAssembly(in, o)
		if info.Space == prog.GlobalSpace { // assembly has the scalar base last
			rest = line
		}
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			return want
		}
	}
	ones := func(n int) string { return "[" + strings.Repeat("1,", n-1) + "1]" }
	sources := min(len(info.Sources), 3)
	for want, needed := range map[string]bool{
		" clamp ":                               in.Has(prog.Clamp),
		" mul:4 ":                               in.Omod != 0 && info.Results[0].IsFloat(), // on an integer, old releases do not print it
		"dst_sel:BYTE_2 dst_unused:UNUSED_SEXT": in.DstSel == prog.Byte2,
		"row_mask:0x9 bank_mask:0x6 bound_ctrl": in.DPP.On,
		"src0_sel:WORD_0":                       in.Enc == prog.SDWA,
		"src1_sel:WORD_1":                       in.Enc == prog.SDWA && sources > 1,
		"op_sel:" + ones(sources+1):             in.DstSel == prog.Word1,
		"op_sel:" + ones(max(sources, 1)):       info.Unit == prog.Packed,
		"neg_hi:" + ones(max(sources, 1)):       info.Unit == prog.Packed && info.Sources[0].Packed && info.Sources[0].IsFloat(),
	} {
		if needed && !strings.Contains(line, want) {
			return want
		}
	}
	return ""
}

func inAssembly(in *prog.Inst, o prog.Operand) string {
	name := fmt.Sprint("s", o.Reg.First)
	if o.Reg.First >= prog.UnitAGPR {
		name = fmt.Sprint("a", o.Reg.First-prog.UnitAGPR)
	} else if o.Reg.IsVector() {
		name = fmt.Sprint("v", o.Reg.First-prog.UnitVGPR)
	}
	switch {
	case o.Mods&prog.Sext != 0:
		return "sext(" + name + ")"
	case o.Mods&prog.Neg != 0 && !in.Info().Sources[0].Packed:
		return "-|" + name + "|"
	}
	return name
}
