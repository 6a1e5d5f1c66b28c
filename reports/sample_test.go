package reports

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/result"
)

const sampleCase = `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=si-fold-operands -o - %s
---
name: f
body: |
  bb.0:
    liveins: $sgpr0
    %0:sreg_32 = COPY $sgpr0
    %1:sreg_32 = S_MOV_B32 -1
    %2:sreg_32 = S_OR_B32 %0, %1, implicit-def dead $scc
    S_ENDPGM 0, implicit %2
...
`

// sample is a made-up campaign over our engine and three releases, with one finding of every standing.
func sample() *result.Report {
	r := &result.Report{Seed: 7, Cases: 1000, Version: "v1", Only: []string{"S_OR_B32"}}
	for i, release := range []int{0, 17, 18, 22} {
		mir, ir := result.Counts{result.Unchanged: 300 - 10*i, result.Agrees: 300, result.Miscompile: 10 * i}, result.Counts{result.Unchanged: 390, result.Licensed: 8, result.Unsupported: 2}
		s := result.Subject{
			Name: fmt.Sprintf("llvm-%d.1.0", release), Release: release, Counts: mir, ToolCPUSeconds: float64(i),
			Families: map[string]result.Counts{"salu": mir, "ldexp": ir},
			Reasons:  []result.Reason{{Verdict: result.Unsupported, Text: "no such processor", Count: 2}},
			Opcodes: map[string]result.Opcode{
				"S_OR_B32":   {Seen: 100, Rewritten: 25 * i, Failing: 3 * i, SubjectOnly: 5 * i, Changes: map[string]int{"replaced": 25 * i}},
				"S_XNOR_B32": {Seen: 50, EngineOnly: 4 * i},
			},
		}
		if release == 0 {
			s.Name, s.Rules = result.EngineName, map[string]int{"or-all-ones": 12, "never-fired": 0}
		}
		s.Counts.Add(ir)
		r.Subjects = append(r.Subjects, s)
	}
	lane := 3
	base := result.Finding{
		ID: "7c1e94a2", Verdict: result.Miscompile, Hits: 10, Pass: "si-fold-operands", CPU: "gfx900", Title: "or becomes a copy",
		Language: "mir", Family: "salu", Case: 41, Reduced: true, Before: sampleCase,
		After: strings.Replace(sampleCase, "S_OR_B32 %0, %1, implicit-def dead $scc", "COPY %0", 1),
		Rerun: "difftest -seed 7 -llvm 22", Command: "llc -run-pass=si-fold-operands %s",
		Evidence: result.Evidence{
			Inputs: result.Inputs{{Name: "$sgpr0", Value: "0x00000000"}}, Want: "0xffffffff", Got: "0x00000000",
			Observation: "S_ENDPGM operand 1", Lane: &lane, Mode: "ieee",
			Values: []result.Value{
				{Side: result.Before, Name: "%2", Type: "b32", Hex: "0xffffffff", Float: "nan", Instruction: "S_OR_B32 %0, %1"},
				{Side: result.After, Name: "%2", Type: "b32", Hex: "0x00000000", Float: "0", Instruction: "COPY %0", First: true},
			},
		},
		BySubject: map[string]result.Verdict{"engine": result.Agrees, "llvm-17.1.0": result.Unchanged},
	}
	add := func(f result.Finding, subjects ...int) {
		for _, i := range subjects {
			f.Subject, f.Release = r.Subjects[i].Name, r.Subjects[i].Release
			r.Findings = append(r.Findings, f)
		}
	}
	add(base, 2, 3)
	add(result.Finding{
		ID: "00c0ffee", Verdict: result.Crash, Hits: 1, Pass: "peephole-opt", Title: "crash in a copy", Language: "mir", Family: "salu", Case: 700,
		Before: sampleCase, Message: "Stack dump:\n0. Running pass",
	}, 3)
	listed := base
	listed.ID, listed.Title, listed.Case, listed.Known = "5ca1ab1e", "live SCC dropped", 3, true
	listed.Listed = &result.KnownEntry{ID: listed.ID, Releases: "11-18", Link: "https://example.org/1", Reason: "drops SCC"}
	listed.BySubject = map[string]result.Verdict{"llvm-22.1.0": result.Unchanged}
	add(listed, 1, 2)
	add(result.Finding{
		ID: "11111111", Verdict: result.Licensed, Hits: 8, Family: "ldexp", Before: "a\n", After: "b\n",
		Evidence: result.Evidence{Licences: []string{"snan"}},
	}, 1, 2, 3)
	r.Gone = []result.KnownEntry{{ID: "deadbeef", Releases: "22", Reason: "fixed upstream"}}
	return r
}

const hostileText = "</td></pre></title></svg>\"'><script>document.title='hit'</script><img src=x id=injected>]]>&amp;\x1b[2J\x07\x00\u202e" +
	"\n```\n# injected\n| x | *a* [l](javascript:1) ![i](x) `c`"

// hostile returns the sample with hostileText added to every string in it.
func hostile(check bool) *result.Report {
	r := sample()
	r.Check, r.Warnings = check, []string{"w"}
	r.Subjects[0].Functions = []result.Function{{Verdict: result.Unsupported}}
	taint(reflect.ValueOf(r).Elem())
	r.Findings[3].Listed.Link = "javascript:alert(1)"
	return r
}

func taint(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(strings.TrimSuffix(v.String(), hostileText) + hostileText)
	case reflect.Pointer:
		taint(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			taint(v.Field(i))
		}
	case reflect.Slice:
		for i := range v.Len() {
			taint(v.Index(i))
		}
	case reflect.Map:
		tainted := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			tainted.SetMapIndex(reflect.ValueOf(key.String()+hostileText), value)
		}
		v.Set(tainted)
	}
}

func render(t *testing.T, format Format, r *result.Report) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, r, Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// wantInOrder checks that text has each of the parts, in that order. Runs of blanks count as one.
func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := strings.Join(strings.Fields(text), " ")
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no %q, or not in its place, in:\n%s", part, text)
		}
	}
}
