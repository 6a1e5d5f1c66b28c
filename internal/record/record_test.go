package record

import (
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/result"
)

func parsed(t *testing.T, texts ...string) (patterns []Pattern) {
	t.Helper()
	for _, text := range texts {
		p, err := ParsePattern(text)
		if err != nil {
			t.Fatal(err)
		}
		patterns = append(patterns, p)
	}
	return patterns
}

func TestPatternsReadAsTheyAreWritten(t *testing.T) {
	for _, text := range []string{
		"instcombine miscompile of op=fneg",
		`peephole-opt crash|invalid "of a \"kind\" with into" of op=fma|op=fmad !gone with arg=undef into fadd fmul`,
	} {
		if got := parsed(t, text)[0].String(); got != text {
			t.Errorf("%q comes back as %q", text, got)
		}
	}
	// Each of these would otherwise cover more than its writer meant.
	for _, text := range []string{"", "p miscompile", "p miscompile of", "p agrees of gone", "p wrong of gone", "p crash of gone|", "p crash of !", "p crash of gone with"} {
		if p, err := ParsePattern(text); err == nil {
			t.Errorf("%q is read as %q", text, p)
		}
	}
}

func TestAPatternAsksForAllItsTerms(t *testing.T) {
	p := parsed(t, `instcombine miscompile|invalid "type" of op=a|op=b !flush with nsz into fmul`)[0]
	for facts, want := range map[string]bool{"op=a nsz": true, "op=b nsz gone": true, "op=a": false, "op=c nsz": false, "op=a nsz flush": false} {
		if got := p.Fits(func(fact string) bool { return slices.Contains(strings.Fields(facts), fact) }); got != want {
			t.Errorf("%s: %v", facts, got)
		}
	}
	for symptom, want := range map[Symptom]bool{
		{"instcombine<no-verify-fixpoint>", result.Invalid, "a bad type"}: true,
		{"instcombine", result.Invalid, "another complaint"}:              false,
		{"instcombine", result.Crash, "type"}:                             false,
		{"gvn", result.Invalid, "type"}:                                   false,
	} {
		if p.Shows(symptom) != want {
			t.Errorf("%v: want %v", symptom, want)
		}
	}
	if p.Foreign([]string{"fmul"}) != 0 || p.Foreign([]string{"fmul", "fadd"}) != 1 {
		t.Error("only fmul may come in")
	}
}

func TestMergeJoinsOperationsAndKeepsTriggersApart(t *testing.T) {
	patterns := parsed(t, "p crash of op=b gone with x", "p crash of op=a gone with x", "p crash of op=a gone with y", "p crash of op=a gone flush with y")
	want := []string{"p crash of op=a|op=b gone with x", "p crash of op=a gone with y"}
	for range 2 {
		if got := Strings(Merge(patterns)); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
		slices.Reverse(patterns)
	}
}

func TestRecordsAreTriedInTiers(t *testing.T) {
	entry := func(id, releases string) Record {
		covered, err := ParseReleases(releases)
		if err != nil {
			t.Fatal(err)
		}
		return Record{ID: id, Releases: covered, Patterns: parsed(t, "p crash of gone")}
	}
	book := Book{Listed: []Record{entry("listed", "22-"), entry("fixed", "11-17")}, Shipped: []Record{entry("listed", "22"), entry("ours", "22"), entry("old", "14")}}
	ids := func() (text string) {
		for _, tier := range book.For("llvm-23", 23, 22) {
			for _, r := range tier {
				text += r.ID + " "
			}
			text += "/ "
		}
		return text
	}
	if got := ids(); got != "listed / ours / fixed / " {
		t.Errorf("got %q", got)
	}
	if shelf := book.For("llvm-22", 22, 22); shelf.Apart("listed") == "listed" || shelf.Apart("other") != "other" {
		t.Error("only the id of a record is refused to a finding that it does not explain")
	}
	book.Listed = append(book.Listed, Record{ID: "bare"})
	if got := ids(); strings.Contains(got, "fixed") {
		t.Errorf("a record of other releases could take a case from a bare id: %q", got)
	}
}
