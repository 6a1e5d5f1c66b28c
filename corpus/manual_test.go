package corpus_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

var update = flag.Bool("update", false, "rewrite docs/findings.md from the records")

const (
	findingsPage = "../docs/findings.md"
	generated    = "<!-- `make findings` writes the rest of this page from corpus/known.txt. -->\n"
)

var reachHeadings = []struct {
	reach   result.Reach
	heading string
}{{result.FromIR, "Reached from plain IR"}, {result.FromMIR, "Shown by ordinary MIR"}, {result.Contrived, "Contrived"}}

func countRecords(records []record.Record, holds func(*record.Record) bool) (n int) {
	for i := range records {
		if holds(&records[i]) {
			n++
		}
	}
	return n
}

func issueLink(url string) string { return fmt.Sprintf("[#%s](%s)", path.Base(url), url) }

// upstream is a record's cell in that column.
func upstream(r *record.Record) string {
	switch related, isRelated := strings.CutPrefix(r.Note, "Related: "); {
	case r.Link != "":
		return issueLink(r.Link)
	case isRelated:
		return "related: " + issueLink(strings.Fields(related)[0])
	case strings.HasPrefix(r.Note, "Not searched"):
		return "not searched"
	}
	return "not found"
}

func findingsTables(records []record.Record) string {
	slices.SortStableFunc(records, func(a, b record.Record) int { return cmp.Compare(a.Patterns[0].Pass, b.Patterns[0].Pass) })
	summary := "\n| Reach | Bugs | In LLVM 22 | Of those: known upstream | only a related report | not found there | not searched |\n|---|--:|--:|--:|--:|--:|--:|\n"
	var tables string
	for _, group := range reachHeadings {
		members := slices.DeleteFunc(slices.Clone(records), func(r record.Record) bool { return r.Reach != group.reach })
		in22 := func(status string) int {
			return countRecords(members, func(r *record.Record) bool {
				return r.Releases.Covers("", 22) && strings.HasPrefix(upstream(r), status)
			})
		}
		summary += fmt.Sprintf("| %s | %d | %d | %d | %d | %d | %d |\n", group.heading, len(members), in22(""), in22("["), in22("related"), in22("not found"), in22("not searched"))
		tables += "\n## " + group.heading + "\n\n| Id | Pass | What goes wrong | Releases | Upstream | Files |\n|---|---|---|---|---|---|\n"
		for _, r := range members {
			var files []string
			for _, example := range r.Examples {
				files = append(files, fmt.Sprintf("[%s](../corpus/%s)", path.Ext(example)[1:], example))
			}
			tables += fmt.Sprintf("| %s | %s | %s | %s | %s | %s |\n", r.ID, r.Patterns[0].Pass, strings.ReplaceAll(r.Title, "|", `\|`),
				&r.Releases, upstream(&r), strings.Join(files, " "))
		}
	}
	return summary + tables
}

func TestTheManualListsTheRecords(t *testing.T) {
	page, err := os.ReadFile(findingsPage)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(page), generated)
	want := introduction + generated + findingsTables(list(t, "known.txt").Records())
	if *update {
		if err := os.WriteFile(findingsPage, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != want {
		t.Error("docs/findings.md is not what the records say: run `make findings`")
	}
}
