package gen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
)

func holds(f *prog.Func, ops ...prog.Op) bool {
	return slices.ContainsFunc(f.Insts, func(in prog.Inst) bool { return slices.Contains(ops, in.Op) })
}

func TestNamesAsUsersWriteThem(t *testing.T) {
	for name, want := range map[string]string{
		"S_XNOR_B32":             "S_XNOR_B32",
		"s_xnor_b32":             "S_XNOR_B32",
		"V_ADD_F32_e32":          "V_ADD_F32",
		"V_BFE_U32_e64":          "V_BFE_U32",
		"fmed3":                  "llvm.amdgcn.fmed3",
		"amdgcn.ldexp":           "llvm.amdgcn.ldexp",
		"@llvm.amdgcn.class.f32": "llvm.amdgcn.class",
		"llvm.ldexp.v2f16.i32":   "llvm.ldexp",
		"amdgcn.cvt.pk.i16":      "llvm.amdgcn.cvt.pk.i16",
		"sqrt":                   "llvm.sqrt llvm.amdgcn.sqrt",
		"mir":                    "",
		"ldexp":                  "",
	} {
		var got []string
		for _, op := range generator(t, gen.Options{Only: []string{name}}).Named() {
			got = append(got, op.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("-only %s names %v, want %q", name, got, want)
		}
	}
}

func TestANamedOpcodeIsInEveryCaseAmongOthers(t *testing.T) {
	for op := range prog.Ops() {
		if !isGenerated(op) && op.Name != "insertvalue" || isRareCompare(op) {
			continue
		}
		g := generator(t, gen.Options{Seed: uint64(op.Op), Only: []string{op.Name}})
		var arena prog.Arena
		others := map[prog.Op]bool{}
		for i := range uint64(40) {
			f := g.Case(i*gen.RunLength, &arena)
			mustBeValid(t, f)
			if !holds(f, g.Named()...) {
				t.Fatalf("-only %s:\n%s", op.Name, text(f))
			}
			for _, in := range f.Insts {
				others[in.Op] = true
			}
		}
		if len(others) < 5 {
			t.Errorf("-only %s has only %d opcodes around it", op.Name, len(others))
		}
	}
}

func TestLimits(t *testing.T) {
	for name, test := range map[string]struct {
		options gen.Options
		allows  func(f *prog.Func) bool
	}{
		"language": {gen.Options{Only: []string{"ir"}}, func(f *prog.Func) bool { return f.Lang == prog.IR }},
		"families": {
			gen.Options{Only: []string{"exp", "sdwa"}},
			func(f *prog.Func) bool { return f.Family == "exp" || f.Family == "sdwa" },
		},
		"family and opcode": {
			gen.Options{Only: []string{"allocated", "S_AND_B32"}},
			func(f *prog.Func) bool { return f.Allocated && holds(f, prog.MustOp("S_AND_B32")) },
		},
		"encoding": {gen.Options{Only: []string{"V_XOR_B32_sdwa"}}, func(f *prog.Func) bool {
			return slices.ContainsFunc(f.Insts, func(in prog.Inst) bool { return in.Op.String() == "V_XOR_B32" && in.Enc == prog.SDWA })
		}},
		"processor":      {gen.Options{CPUs: prog.GFX1030}, func(f *prog.Func) bool { return f.Target.CPU == prog.GFX1030 }},
		"pass":           {gen.Options{Passes: []string{prog.Shrink}}, func(f *prog.Func) bool { return f.Pass == prog.Shrink }},
		"other MIR pass": {gen.Options{Passes: []string{"machine-cse"}}, func(f *prog.Func) bool { return f.Pass == "machine-cse" && f.Lang == prog.MIR }},
		"other IR pass":  {gen.Options{Passes: []string{"instsimplify"}}, func(f *prog.Func) bool { return f.Pass == "instsimplify" && f.Lang == prog.IR }},
	} {
		each(generator(t, test.options), 2000, func(f *prog.Func) {
			if !test.allows(f) {
				t.Fatalf("%s: family %s, %+v:\n%s", name, f.Family, f.Setting, text(f))
			}
		})
	}
}

func TestEmptySelectionsAreRefused(t *testing.T) {
	for want, options := range map[string]gen.Options{
		`"V_NOPE" is not`:               {Only: []string{"V_NOPE"}},
		`"S_AND_B32_e64" is not`:        {Only: []string{"S_AND_B32_e64"}},
		"-only ir and -pass si-shrink":  {Only: []string{"ir"}, Passes: []string{prog.Shrink}},
		"LLVM 14 fits -only llvm.ldexp": {Only: []string{"llvm.ldexp"}, Release: 14},
		"-only sdwa and the chosen":     {Only: []string{"sdwa"}, CPUs: prog.GFX1100},
		"none of the chosen processors": {CPUs: prog.GFX1100, Release: 14},
		"needs functions from -corpus":  {Only: []string{"corpus"}},
		"too old":                       {Release: 9},
	} {
		if _, err := gen.New(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", options, err, want)
		}
	}
}
