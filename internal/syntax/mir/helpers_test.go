package mir_test

import (
	"bytes"
	"iter"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/mir"
	"github.com/difftest/difftest/internal/syntax/source"
	"github.com/difftest/difftest/internal/testenv"
)

// targets lists every processor that the release has, at each of its wave sizes.
func targets(release int) []prog.Target {
	var all []prog.Target
	for _, cpu := range prog.CPUs() {
		if release >= cpu.Since() {
			all = append(all, prog.Target{CPU: cpu, Wave: 64})
			if cpu != prog.GFX900 {
				all = append(all, prog.Target{CPU: cpu, Wave: 32})
			}
		}
	}
	return all
}

// encodings yields each machine opcode with each encoding that it has there.
func encodings(release int, cpu prog.CPU) iter.Seq2[*prog.Info, prog.Enc] {
	return func(yield func(*prog.Info, prog.Enc) bool) {
		for info := range prog.Ops() {
			for _, enc := range []prog.Enc{0, prog.E32, prog.E64, prog.SDWA} {
				if info.Lang() == prog.MIR && info.Unit != prog.Pseudo && info.HasEnc(enc, release, cpu) && !yield(info, enc) {
					return
				}
			}
		}
	}
}

func newFunc(name string, release int, target prog.Target) *prog.Func {
	return &prog.Func{Name: name, Setting: prog.Setting{Lang: prog.MIR, Target: target, Mode: prog.DefaultMode(), Release: release}}
}

// sample returns a legal instruction on physical registers that tell the operands apart.
func sample(info *prog.Info, enc prog.Enc, target prog.Target) prog.Inst {
	in := prog.Inst{Op: info.Op, Enc: enc}
	register := func(slot prog.Slot, n int) prog.Operand {
		switch mask := slot.Number == prog.LaneMask; {
		case mask && enc != prog.E64:
			return prog.Register(target.VCC())
		case mask || info.Unit == prog.SALU || slot.Role == prog.ScalarOnly:
			return prog.Register(prog.SGPR(4*n, slot.Dwords(target)))
		}
		return prog.Register(prog.VGPR(4*n, slot.Dwords(target)))
	}
	for i, slot := range info.Results {
		in.Defs[i] = register(slot, i+1)
	}
	for i, slot := range info.Sources {
		o := register(slot, i+3)
		switch {
		case slot.Role == prog.Constant:
			o = prog.Immediate(0)
		case slot.Role == prog.Tied:
			o = in.Defs[0]
		case info.Meaning == prog.MeansSwap:
			o = in.Defs[1-i]
		case info.Meaning == prog.MeansWriteLane && i == 1:
			o = prog.Immediate(5)
		}
		in.Args = append(in.Args, o)
	}
	return in
}

// withModifiers switches on all that the form allows, each with its own value.
func withModifiers(in prog.Inst, release int, cpu prog.CPU) prog.Inst {
	form := in.Info().Form(in.Enc, release, cpu)
	if form.Clamp {
		in.Flags |= prog.Clamp
	}
	if form.Omod {
		in.Omod = prog.Mul4
	}
	if form.DstSel {
		in.DstSel, in.DstUnused = prog.Byte2, prog.SignExtend
	}
	if form.DstHigh {
		in.DstSel = prog.Word1
	}
	for i := range min(len(in.Args), len(form.Mods)) {
		if in.Args[i].Mods = form.Mods[i]; form.Sel[i] {
			in.Args[i].Sel = prog.Word0 + prog.Sel(i)
		}
	}
	return in
}

// alone makes a function of one instruction, with what it reads as live-ins.
func alone(f *prog.Func, in prog.Inst) *prog.Func {
	for _, o := range in.Args {
		if o.Kind == prog.Physical {
			f.LiveIns = append(f.LiveIns, o.Reg)
		}
	}
	if in.Info().Is(prog.ReadsSCC) {
		f.Insts = append(f.Insts, prog.Inst{Op: prog.MustOp("S_CMP_EQ_U32"), Args: []prog.Operand{prog.Immediate(0), prog.Immediate(1)}})
	}
	f.Insts = append(f.Insts, in, prog.Inst{Op: prog.MustOp("S_ENDPGM")})
	return f
}

// runLLC runs llc on MIR whose functions name their own targets.
func runLLC(t *testing.T, release int, input []byte, args ...string) (stdout []byte, stderr string) {
	t.Helper()
	return runTool(t, release, input, append(args, "-mcpu=gfx900", "-x", "mir")...)
}

func runTool(t *testing.T, release int, input []byte, args ...string) (stdout []byte, stderr string) {
	t.Helper()
	_, llc := testenv.LLVM(t, release)
	cmd := exec.CommandContext(t.Context(), llc, append([]string{"-mtriple=amdgcn--", "-o", "-"}, args...)...)
	cmd.Env = append(cmd.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	var messages strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &messages
	stdout, err := cmd.Output()
	if err != nil {
		messages.WriteString(err.Error())
	}
	return stdout, messages.String()
}

func eachRelease(t *testing.T, test func(t *testing.T, release int)) {
	t.Helper()
	for _, release := range testenv.Releases(t) {
		t.Run(strconv.Itoa(release), func(t *testing.T) { test(t, release) })
	}
}

func readOne(t *testing.T, text string, opts source.Options) source.Entry {
	t.Helper()
	entries, err := mir.Read("test.mir", []byte(text), opts)
	if err != nil || len(entries) != 1 {
		t.Fatalf("got %d functions and error %v from\n%s", len(entries), err, text)
	}
	return entries[0]
}

// body prints the instructions of f, one a line.
func body(f *prog.Func, release int) string {
	var b []byte
	for i := range f.Insts {
		b = append(mir.AppendInst(b, f, i, release), '\n')
	}
	return string(b)
}

// sameCode reports whether two functions differ at most in their registers' numbers.
func sameCode(a, b *prog.Func) bool {
	numbers := map[int32]int32{}
	same := func(x, y prog.Operand) bool {
		if x.Kind == prog.Virtual && y.Kind == prog.Virtual {
			if _, seen := numbers[x.ID]; !seen && a.Values[x.ID].Class == b.Values[y.ID].Class {
				numbers[x.ID] = y.ID + 1
			}
			x.ID = numbers[x.ID] - 1
		}
		x.Marks, y.Marks = x.Marks&^prog.MarkEarlyClobber, y.Marks&^prog.MarkEarlyClobber // llc adds it
		return x == y
	}
	return slices.EqualFunc(a.Insts, b.Insts, func(x, y prog.Inst) bool {
		return x.Op == y.Op && x.Enc == y.Enc && x.Flags == y.Flags && x.Omod == y.Omod && x.DstSel == y.DstSel &&
			x.DstUnused == y.DstUnused && x.Index == y.Index && slices.EqualFunc(x.Defs[:], y.Defs[:], same) &&
			slices.EqualFunc(x.Args, y.Args, same) && slices.EqualFunc(x.Extra, y.Extra, same)
	})
}
