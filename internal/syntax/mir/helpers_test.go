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

// processors yields those of campaigns, less two that have the opcodes of others.
func processors() iter.Seq[prog.CPU] {
	gfx950, _ := prog.AllCPUs.Named("gfx950")
	gfx1201, _ := prog.AllCPUs.Named("gfx1201")
	return (prog.CampaignCPUs() &^ gfx950 &^ gfx1201).Each()
}

// targets lists those that the release has, at each of their wave sizes.
func targets(release int) []prog.Target {
	var all []prog.Target
	for cpu := range processors() {
		if release >= cpu.Since() {
			all = append(all, prog.Target{CPU: cpu, Wave: 64})
			if cpu.Has(prog.Wave32) {
				all = append(all, prog.Target{CPU: cpu, Wave: 32})
			}
		}
	}
	return all
}

// encodings yields each machine opcode in each form that it has there, without operands.
func encodings(release int, cpu prog.CPU) iter.Seq[prog.Inst] {
	return func(yield func(prog.Inst) bool) {
		// Hundreds of compares are alike, so the first processor of a generation stands for the others, and for DPP one condition for all.
		generation := prog.Generations()[cpu.Generation()] & prog.CampaignCPUs()
		for info := range prog.Ops() {
			isRare := info.IsCompare() && info.Pred != prog.EQ && info.Pred != prog.Less && info.Pred != 0
			if isRare && cpu != generation&-generation {
				continue
			}
			for _, enc := range []prog.Enc{0, prog.E32, prog.E64, prog.SDWA} {
				for _, dpp := range []prog.DPP{{}, {On: true, RowMask: 9, BankMask: 6, ZeroIfNone: true, Control: 0x151}} {
					in := prog.Inst{Op: info.Op, Enc: enc, DPP: dpp}
					if dpp.On && !in.DPPControlExists(cpu) {
						in.DPP.Control = 0x101
					}
					if info.Lang() == prog.MIR && info.Unit != prog.Pseudo && in.Exists(release, cpu) && (!isRare || !dpp.On) && !yield(in) {
						return
					}
				}
			}
		}
	}
}

func newFunc(name string, release int, target prog.Target) *prog.Func {
	return &prog.Func{Name: name, Setting: prog.Setting{Lang: prog.MIR, Target: target, Mode: prog.DefaultMode(), Release: release}}
}

// sample returns a legal instruction on physical registers that tell the operands apart.
func sample(in prog.Inst, target prog.Target) prog.Inst {
	info, enc := in.Info(), in.Enc
	register := func(slot prog.Slot, n int) prog.Operand {
		switch mask := slot.Number == prog.LaneMask; {
		case mask && enc != prog.E64:
			return prog.Register(target.VCC())
		case mask || info.Unit == prog.SALU || slot.Role == prog.ScalarOnly:
			return prog.Register(prog.SGPR(4*n, slot.Dwords(target)))
		case slot.Role == prog.Accumulator:
			return prog.Register(prog.AGPR(4*n, slot.Dwords(target)))
		case info.TakesHalf(slot):
			return prog.Operand{Kind: prog.Physical, Reg: prog.VGPR(4*n, 1), Sub: prog.SubReg{Half: prog.LowHalf}}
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
	if in.HasOld() {
		in.Args = append(in.Args, in.Defs[0])
	}
	return in
}

// withModifiers switches on all that the form allows, each with its own value.
func withModifiers(in prog.Inst, release int, cpu prog.CPU) prog.Inst {
	form := in.Form(release, cpu)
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
			x.DstUnused == y.DstUnused && x.Index == y.Index && x.DPP == y.DPP && slices.EqualFunc(x.Defs[:], y.Defs[:], same) &&
			slices.EqualFunc(x.Args, y.Args, same) && slices.EqualFunc(x.Extra, y.Extra, same)
	})
}
