package result

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWhichVerdictsFail(t *testing.T) {
	for strict, want := range map[bool]string{
		false: "miscompile invalid crash timeout",
		true:  "licensed disputed miscompile invalid crash timeout",
	} {
		var got []string
		for v := range NumVerdicts {
			if v.Fails(strict) {
				got = append(got, v.String())
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("strict=%v: got %v, want %s", strict, got, want)
		}
	}
}

func TestJSONKeepsItsPromisedShape(t *testing.T) {
	report := Report{
		Format: Format, Seed: 1<<64 - 1, Cases: 3,
		Subjects: []Subject{{Name: "llvm-22.1.8", Counts: Counts{Agrees: 2, Miscompile: 1}, ToolCPUSeconds: 6.1}},
		Findings: []Finding{{
			ID: "7c1e94a2", Subject: "llvm-22.1.8", Verdict: Miscompile, Hits: 1, Pass: "p", CPU: "gfx900", Before: "b", After: "a",
			Evidence: Evidence{Inputs: Inputs{{"$sgpr1", "0x1"}, {"$sgpr0", "0x0"}}, Want: "0xff", Got: "0x00"},
		}},
	}
	want := `{"format":1,"seed":"18446744073709551615","cases":3,` +
		`"subjects":[{"name":"llvm-22.1.8","counts":{"agrees":2,"miscompile":1},"tool_cpu_seconds":6.1}],` +
		`"findings":[{"id":"7c1e94a2","subject":"llvm-22.1.8","verdict":"miscompile","known":false,"hits":1,` +
		`"pass":"p","cpu":"gfx900","before":"b","after":"a","inputs":{"$sgpr1":"0x1","$sgpr0":"0x0"},` +
		`"want":"0xff","got":"0x00","case":0,"reduced":false}]}`
	if got := mustMarshal(t, report); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	var back Report
	if err := json.Unmarshal([]byte(want), &back); err != nil || !reflect.DeepEqual(back, report) {
		t.Errorf("read back %+v, %v", back, err)
	}
	if got := mustMarshal(t, Report{}); !strings.Contains(got, `"subjects":[],"findings":[]`) {
		t.Errorf("empty lists must not be null: %s", got)
	}
}

func TestMergeDoesNotDependOnOrderOrGrouping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var parts []*Report
		for index := range rapid.IntRange(1, 12).Draw(t, "cases") {
			parts = append(parts, oneCase(t, index))
		}
		var inOrder, left, right Report
		for _, part := range parts {
			inOrder.Merge(part)
		}
		for _, part := range rapid.Permutation(parts).Draw(t, "order") {
			rapid.SampledFrom([]*Report{&left, &right}).Draw(t, "shard").Merge(part)
		}
		left.Merge(&right)
		if got, want := mustMarshal(t, left), mustMarshal(t, inOrder); got != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
		hits := 0
		for _, f := range left.Findings {
			hits += f.Hits
			for _, part := range parts {
				if one := part.Findings[0]; one.ID == f.ID && !slices.Contains(f.FirstIDs(), one.FirstIDs()[0]) {
					t.Fatalf("%s has lost the first id of case %d: %v", f.ID, one.Case, f.Aliases)
				}
			}
			for _, part := range parts[:f.Case] {
				if part.Findings[0].ID == f.ID {
					t.Fatalf("case %d represents %s, but case %d has it too", f.Case, f.ID, part.Findings[0].Case)
				}
			}
		}
		if s := left.Subjects[0]; hits != len(parts) || left.Cases != hits || s.Counts.Total() != hits || s.Opcodes["op"].Seen != hits {
			t.Fatalf("%d cases merged into %+v", len(parts), left)
		}
	})
}

func oneCase(t *rapid.T, index int) *Report {
	word := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "word")
	var counts Counts
	counts[rapid.IntRange(0, int(NumVerdicts)-1).Draw(t, "verdict")]++
	finding := Finding{ID: word, Subject: "s", Hits: 1, Case: index}
	finding.SetFirstIDs([]string{rapid.SampledFrom([]string{word, "x", "y"}).Draw(t, "first id")})
	return &Report{
		Cases: 1, Warnings: []string{word},
		Subjects: []Subject{{
			Name: "s", Counts: counts, ToolCPUSeconds: rapid.Float64Range(0, 100).Draw(t, "seconds"),
			Rules: map[string]int{word: 1, "never": 0}, Families: map[string]Counts{word: counts},
			Opcodes:   map[string]Opcode{"op": {Seen: 1, Changes: map[string]int{word: 1}}},
			Reasons:   []Reason{{Unsupported, word, 1}},
			Functions: []Function{{Location: Location{File: word, Line: index}}},
		}},
		Findings: []Finding{finding},
	}
}

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Printable("a\tb\r\né\x1b[2J\r\u202e\u009b\xff"), "a\tb\né" + `\x1b[2J\r\u202e\u009b` + "\ufffd"},
		{CodeBlock("llvm", "x\n"), "```llvm\nx\n```\n"},
		{CodeBlock("", "````\n# out"), "`````\n````\n# out\n`````\n"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func mustMarshal(t interface{ Fatal(...any) }, r Report) string {
	text, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
