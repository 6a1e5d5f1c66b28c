package corpus

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/difftest/difftest/internal/result"
)

const knownText = `# Our list.

00c0ffee  18-       -  a crash, née assertion
# Fixed by the rewrite.
7c1e94a2  11-17,22  https://example.org/1#c  x | -1 becomes x # really
aaaaaaaa  engine    -
# The end.
`

func knownFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "known.txt")
	check(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestKnownListAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"clean":     knownText,
		"CRLF, BOM": "\ufeff" + strings.ReplaceAll(knownText, "\n", "\r\n"),
		"UTF-16":    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(knownText)),
		"tabs":      strings.TrimSpace(strings.ReplaceAll(knownText, "  ", "\t")),
		"typed":     strings.NewReplacer("7c1e94a2", " 7C1E94A2", "11-17,22", "22, 11-16, 17").Replace(knownText),
	} {
		path := knownFile(t, text)
		check(t, must(ReadKnown(path)).Write(path))
		if got := read(path); got != knownText {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestKnownListErrorsNameTheLine(t *testing.T) {
	for line, want := range map[string]string{
		"7c1e94a2 22":             "an entry has",
		"<<<<<<< HEAD":            "an entry has",
		"7c1e94a 22 - short":      `bad id "7c1e94a"`,
		"7c1e94a2 17-11 - x":      `bad releases "17-11"`,
		"7c1e94a2 22.1.8 - x":     `bad releases "22.1.8"`,
		"7c1e94a2 22 forgot link": `bad link "forgot"`,
		"00c0ffee 22 - again":     "00c0ffee is listed twice",
	} {
		_, err := ReadKnown(knownFile(t, "# c\r\n00c0ffee 14 - x\r\n"+line))
		wantError(t, err, "known.txt:3: "+want)
	}
}

func TestAddSortsAndWidens(t *testing.T) {
	path := knownFile(t, knownText)
	known := must(ReadKnown(path))
	check(t,
		known.Add(result.KnownEntry{ID: "7c1e94a2", Releases: "18-21"}),
		known.Add(result.KnownEntry{ID: "12345678", Releases: "all", Reason: "two\nlines"}),
		known.Write(path))
	want := strings.NewReplacer("11-17,22", "11-22   ", "# Fixed", "12345678  all       -  two lines\n# Fixed").Replace(knownText)
	if got := read(path); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestApply(t *testing.T) {
	known := must(ReadKnown(knownFile(t, knownText)))
	for _, c := range []struct {
		id, subject string
		release     int
		known       bool
		gone        []string
	}{
		{"7c1e94a2", "llvm-14", 14, true, nil},
		{"7c1e94a2", "llvm-22", 22, true, []string{"00c0ffee"}},
		{"7c1e94a2", "llvm-19", 19, false, []string{"00c0ffee"}},
		{"7c1e94a2", "engine", 0, false, []string{"aaaaaaaa"}},
		{"aaaaaaaa", "engine", 0, true, nil},
		{"00c0ffee", "llvm-25", 25, true, nil},
		{"99999999", "llvm-14", 14, false, []string{"7c1e94a2"}},
	} {
		r := result.Report{
			Subjects: []result.Subject{{Name: c.subject, Release: c.release, Counts: result.Counts{result.Agrees: 1}}},
			Findings: []result.Finding{{ID: c.id, Subject: c.subject, Release: c.release, Known: !c.known}},
		}
		known.Apply(&r)
		var gone []string
		for _, entry := range r.Gone {
			gone = append(gone, entry.ID)
		}
		if r.Findings[0].Known != c.known || !reflect.DeepEqual(gone, c.gone) {
			t.Errorf("%+v: known is %v and gone is %v", c, r.Findings[0].Known, gone)
		}
	}
}

func TestAListThatKnowsEveryAliasKnowsTheFinding(t *testing.T) {
	known := must(ReadKnown(knownFile(t, knownText)))
	for _, c := range []struct {
		id      string
		aliases []string
		release int
		listed  string // the entry that makes it known, if any
		gone    int
	}{
		{"99999999", []string{"7c1e94a2"}, 22, "7c1e94a2", 1},
		{"99999999", []string{"00c0ffee", "7c1e94a2"}, 22, "00c0ffee", 0},
		{"7c1e94a2", []string{"88888888"}, 22, "7c1e94a2", 1},
		{"99999999", []string{"7c1e94a2"}, 19, "", 1},
		{"99999999", []string{"7c1e94a2", "88888888"}, 22, "", 2},
		{"99999999", []string{"7c1e94a2", "99999999"}, 22, "", 2},
	} {
		r := result.Report{
			Subjects: []result.Subject{{Name: "llvm", Release: c.release, Counts: result.Counts{result.Agrees: 1}}},
			Findings: []result.Finding{{ID: c.id, Aliases: c.aliases, Subject: "llvm", Release: c.release}},
		}
		known.Apply(&r)
		if f := r.Findings[0]; f.Known != (c.listed != "") || f.Known && f.Listed.ID != c.listed || len(r.Gone) != c.gone {
			t.Errorf("%+v: known is %v, by %+v, and gone is %v", c, f.Known, f.Listed, r.Gone)
		}
	}
}

func TestNothingIsGoneFromASubjectThatJudgedNothing(t *testing.T) {
	r := result.Report{Subjects: []result.Subject{{Name: "llvm", Release: 22, Counts: result.Counts{result.Unsupported: 5}}}}
	if must(ReadKnown(knownFile(t, knownText))).Apply(&r); len(r.Gone) != 0 {
		t.Errorf("gone: %v", r.Gone)
	}
}

func TestAReplayedFindingIsKnownIfItsAliasesWere(t *testing.T) {
	for alias, want := range map[string]bool{"7c1e94a2": true, "88888888": false} {
		known := must(ReadKnown(knownFile(t, knownText)))
		known.Adopt(&result.Finding{ID: "99999999", Aliases: []string{alias}, Release: 22})
		replayed := result.Finding{ID: "99999999", Release: 22}
		if known.Mark(&replayed); replayed.Known != want {
			t.Errorf("stored with the alias %s, known is %v", alias, replayed.Known)
		}
	}
}
