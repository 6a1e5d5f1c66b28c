package ir_test

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/syntax/source"
)

func mustRead(t testing.TB, text string, release int) []*prog.Func {
	t.Helper()
	entries, err := ir.Read("t.ll", []byte(text), source.Options{Release: release})
	if err != nil {
		t.Fatalf("%v\n%.3000s", err, text)
	}
	funcs := make([]*prog.Func, len(entries))
	for i, e := range entries {
		if funcs[i] = e.Func; e.Func == nil {
			t.Fatalf("%v\n%s", e.Unsupported, e.Text)
		}
	}
	return funcs
}

func featureText(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/features.ll")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func featureSamples(t testing.TB, release int) []*prog.Func {
	t.Helper()
	funcs := mustRead(t, featureText(t), release)
	for i, f := range funcs {
		funcs[i] = ir.Respell(f, release)
		if err := verify.Func(funcs[i]); err != nil {
			t.Fatalf("@%s: %v", f.Name, err)
		}
	}
	return funcs
}

// body returns a function's instructions, joined by semicolons.
func body(f *prog.Func) string {
	lines := make([]string, len(f.Insts))
	for i := range f.Insts {
		lines[i] = string(ir.AppendInst(nil, f, i, f.Release))
	}
	return strings.Join(lines, "; ")
}

func TestRoundTripInEveryDialect(t *testing.T) {
	for release := prog.OldestRelease; release <= prog.NewestRelease; release++ {
		funcs := append(featureSamples(t, release), rowSamples(release)...)
		for i, back := range mustRead(t, string(ir.Append(nil, funcs, release)), release) {
			if want, got := withoutLines(funcs[i]), withoutLines(back); !reflect.DeepEqual(got, want) {
				t.Errorf("LLVM %d: %s\n got %+v\nwant %+v", release, body(want), got, want)
			}
		}
	}
}

func withoutLines(f *prog.Func) *prog.Func {
	f = f.Clone()
	for i := range f.Insts {
		f.Insts[i].Line = 0
	}
	return f
}

func TestEveryRowHasASample(t *testing.T) {
	seen := map[prog.Op]bool{}
	for _, f := range append(featureSamples(t, prog.NewestRelease), rowSamples(prog.NewestRelease)...) {
		for _, in := range f.Insts {
			seen[in.Op] = true
		}
	}
	for info := range prog.Ops() {
		if info.Lang() == prog.IR && !seen[info.Op] {
			t.Errorf("nothing valid is made of %s", info.Name)
		}
	}
}

func TestSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"ret float 0x7FF0001000000000":  "ret float 0x7FF0001000000000",
		"ret float 0x36A0000000000000":  "ret float 0x36A0000000000000",
		"ret double 0xB43DD63F5F2F8BD":  "ret double 0xB43DD63F5F2F8BD",
		"ret double 0.1":                "ret double 1.000000e-01",
		"ret float 1234567.0":           "ret float 0x4132D68700000000",
		"ret half 0x3E70000000000000":   "ret half 0xH0001",
		"ret half -65504.0":             "ret half 0xHFBFF",
		"ret float -inf":                "ret float 0xFFF0000000000000",
		"ret float 0.1":                 "ret float 0x3FB99999A0000000",
		"ret half 1.275630e-01":         "ret half 0xH3015",
		"ret half 65520.0":              "ret half 0xH7C00",
		"ret float +snan(0x1)":          "ret float 0x7FF0000020000000",
		"ret half -nan(0x3)":            "ret half 0xHFE03",
		"ret double +qnan":              "ret double 0x7FF8000000000000",
		"ret i8 /* immarg */ 1":         "ret i8 1",
		"ret i8 255":                    "ret i8 -1",
		"ret i32 u0x10":                 "ret i32 16",
		"ret <2 x i1> <i1 1, i1 true>":  "ret <2 x i1> splat (i1 true)",
		"ret <2 x i8> <i8 0, i8 0>":     "ret <2 x i8> zeroinitializer",
		"store volatile i8 1, i8* null": "store volatile i8 1, ptr null, align 1; ret void",

		"%b = add nsw nuw i8 %a, 1\n%c = mul i8 %b, %d":                      "%b = add nuw nsw i8 %a, 1; %c = mul i8 %b, %d; call void @sink.i8(i8 %c); ret void",
		"%7 = tail call i32 @llvm.amdgcn.readlane(i32 %5, i32 noundef 1) #9": "%2 = call i32 @llvm.amdgcn.readlane.i32(i32 %0, i32 noundef 1); call void @sink.i32(i32 %2); ret void",

		"define i8 @f() {\n store i1 true, ptr poison, align 1\n call void @g()\n ret i8 poison\n}": "unreachable",
		"define i8 @f(i8 %x) !dbg !1 {\nentry:\n #dbg_value(i8 %x, !2, !DIExpression(), !3)\n" +
			" call void @llvm.dbg.value(metadata i8 %x, metadata !2, metadata !DIExpression()), !dbg !3\n" +
			" %r = call i8 @llvm.ctpop.i8(i8 %x), !dbg !3, !range !4\n ret i8 %r\n}\n!4 = !{i8 0, i8 9}": "%r = call range(i8 0, 9) i8 @llvm.ctpop.i8(i8 %x); ret i8 %r",
		"source_filename = \"a;b\"\n%T = type { i8,\n i8 }\n$c = comdat any\n@g = global [2 x i8] c\"a\\00\",\n align 1\n" +
			"define internal fastcc void @f() unnamed_addr comdat($c) { ret void }\n!1 = distinct !DIFile(flags: A | B)": "ret void",
	} {
		if got := body(mustRead(t, text, 0)[0]); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestModes(t *testing.T) {
	flush, flushOutput := prog.FormatMode{Input: prog.Flush, Output: prog.Flush}, prog.FormatMode{Output: prog.Flush}
	for header, want := range map[string]prog.Mode{
		`void @f()`:               prog.DefaultMode(),
		`amdgpu_kernel void @f()`: prog.DefaultMode(),
		`amdgpu_gfx void @f()`:    prog.DefaultMode(),
		`amdgpu_ps void @f()`:     {DX10Clamp: true},
		`void @f() #0`:            {Assume: prog.NSZ},

		`amdgpu_cs void @f() "denormal-fp-math"="preserve-sign"`:                     {DX10Clamp: true, F32: flush, F16F64: flush},
		`amdgpu_cs void @f() "denormal-fp-math-f32"="preserve-sign,ieee"`:            {DX10Clamp: true, F32: flushOutput},
		`amdgpu_cs void @f() denormal_fpenv(preservesign, float: preservesign|ieee)`: {DX10Clamp: true, F32: flushOutput, F16F64: flush},
	} {
		const group = `attributes #0 = { nounwind "amdgpu-ieee"="false" "amdgpu-dx10-clamp"="false" "no-signed-zeros-fp-math"="true" "no-nans-fp-math"="false" }`
		if got := mustRead(t, "define "+header+" { ret void }\n"+group, 0)[0].Mode; got != want {
			t.Errorf("%s: got %+v, want %+v", header, got, want)
		}
	}
}

func TestUnsupportedCostsOneFunction(t *testing.T) {
	for line, reason := range map[string]string{
		"br label %next\nnext:":                                      "control flow",
		"%v = load i32, ptr %p":                                      "memory",
		"store i32 1, ptr %p":                                        "not volatile",
		"%v = frobnicate i32 1":                                      "frobnicate",
		"%v = add i128 1, 2":                                         "i128",
		"%v = fneg bfloat 0xR3F80":                                   "bfloat",
		"%v = add i64 1, ptrtoint (ptr @g to i64)":                   "constant expression",
		"%v = call i32 @other()":                                     "@other",
		"%v = call float @llvm.amdgcn.rcp.legacy(float 1.0)":         "rcp.legacy",
		"%v = call float @llvm.amdgcn.rcp.f32()":                     "signature",
		"%v = fdiv float 1.0, 3.0, !fpmath !0":                       "fpmath",
		"%v = call i32 @llvm.read_register.i32(metadata !{!\"m0\"})": "register",
		"call void @use() [ \"deopt\"() ]":                           "bundle",
		"call void @use(ptr %p)":                                     "pointer",
		"call void @good()":                                          "defines",
		"call void @pure()":                                          "no effect",
		"call void asm \"\", \"\"()":                                 "assembly",
	} {
		text := "define void @bad(ptr %p) {\n" + line + "\nret void\n}\ndefine void @good() { ret void }\ndeclare void @pure() memory(none)"
		entries, err := ir.Read("t.ll", []byte(text), source.Options{})
		if err != nil || len(entries) != 2 || entries[1].Func == nil {
			t.Fatalf("%s: %v, %+v", line, err, entries)
		}
		if e := entries[0]; e.Name != "bad" || e.Func != nil || e.Unsupported.Line != 2 || !strings.Contains(e.Unsupported.Reason, reason) {
			t.Errorf("%s: @%s: %v", line, e.Name, e.Unsupported)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	const define = "define i32 @f(i32 %x) {\n"
	for text, want := range map[string]string{
		"hello":                                   "1:1: expected a definition",
		define + "  ret i32 %y\n}":                "2:11: use of undefined value %y",
		define + "  ret i64 %x\n}":                "2:11: %x has type i32, not i64",
		define + "  ret void\n}":                  "2:7: the function returns i32",
		define + "  %x = add i32 1, 2\n}":         "2:3: %x is defined twice",
		define + "  %y = add i32 1 2\n}":          "2:18: expected ','",
		define + "  %y = add i32 1,\n ret i32 0}": "3:2: expected a value of type i32",
		define + "  %y = add %x, 1\n}":            "2:12: expected a type",
		define + "  %y = fneg flaot 1.0\n}":       "2:13: expected a type",
		define + "  %y = fneg float 0x1\n}":       "2:19: 0x1 as a double is not exactly a float",
		define + "  %y = fneg float 1\n}":         "2:19: expected a value of type float",
		define + "  call void @g(i32 1\n}":        "3:1: expected ')'",
		define + "}":                              "2:1: expected an instruction",
		define + "  ret i32 0\n":                  "3:1: expected '}'",
		define + "  br label %b\n":                "3:1: expected '}'",
		define + "  ret i32 “1”\n}":               "2:11: unexpected character '“'",
		"@g = constant i8 c\"a\n":                 "1:19: the string does not end",
		"!0 = " + strings.Repeat("!{", 257):       "1:519: nested deeper than the limit of 256",

		strings.Repeat(define+"ret i32 0 }\n", 2): "3:1: redefinition of @f",
	} {
		_, err := ir.Read("t.ll", []byte(text), source.Options{})
		if _, ok := errors.AsType[*source.Error](err); !ok || !strings.HasPrefix(err.Error(), "t.ll:"+want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
	mustRead(t, "!0 = "+strings.Repeat("!{", 256)+strings.Repeat("}", 256), 0)
}

func TestValidate(t *testing.T) {
	for _, c := range []struct {
		release    int
		text, want string
	}{
		{22, "call void @llvm.amdgcn.exp.i32(i32 0, i32 %en, i32 0, i32 0, i32 0, i32 0, i1 true, i1 true)", "immarg"},
		{16, "%r = call float @llvm.ldexp.f32.i32(float %x, i32 1)", "not in LLVM 16"},
		{18, "%r = call float @llvm.amdgcn.readfirstlane.f32(float %x)", "for float in LLVM 18"},
		{17, "%r = or disjoint i8 %x, 1", "flags"},
		{22, "%r = and nsw i8 %x, 1", "flags"},
		{11, "ret <2 x i8> <i8 1, i8 poison>", "poison"},
		{22, "%r = zext i32 %x to i8", "i32 and i8"},
		{22, "%r = bitcast <3 x i8> %x to i32", "<3 x i8> and i32"},
		{22, "%r = add float %x, %x", "for float"},
		{22, "%r = call i8 @llvm.umin.i8(i8 %x, i16 1)", "needs"},
		{22, "%r = shufflevector <2 x i8> %x, <2 x i8> %x, <1 x i32> <i32 4>", "operands"},
	} {
		if err := verify.Func(mustRead(t, c.text, c.release)[0]); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestEqualNamesArePrintedApart(t *testing.T) {
	f := mustRead(t, "%b = add i8 %a, 1\nret i8 %b", 0)[0]
	f.Values[1].Name = "a"
	if got, want := body(f), "%1 = add i8 %a, 1; ret i8 %1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzRead holds that no text panics, and that what is read prints as text that reads the same.
func FuzzRead(f *testing.F) {
	f.Add(featureText(f), uint8(22))
	for i, sample := range rowSamples(prog.NewestRelease) {
		if i%40 == 0 {
			f.Add(string(ir.Append(nil, []*prog.Func{sample}, prog.NewestRelease)), uint8(i))
			f.Add(string(ir.AppendInst(nil, sample, 0, prog.NewestRelease)), uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, text string, dialect uint8) {
		release := source.Known(int(dialect))
		entries, err := ir.Read("t.ll", []byte(text), source.Options{Release: release})
		if err != nil {
			return
		}
		ir.Reprint([]byte(text), entries, release)
		for _, e := range entries {
			if e.Func == nil || verify.Func(e.Func) != nil {
				continue
			}
			once := ir.Append(nil, []*prog.Func{e.Func}, release)
			if twice := ir.Append(nil, mustRead(t, string(once), release), release); !bytes.Equal(once, twice) {
				t.Errorf("printed\n%s\nthen\n%s", once, twice)
			}
		}
	})
}
