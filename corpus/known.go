package corpus

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

var (
	idPattern   = regexp.MustCompile(`^[0-9a-f]{8}$`)
	linkPattern = regexp.MustCompile(`^[a-zA-Z]+://\S+$`)
)

//go:embed known.txt
var shippedList string

// Known is the list of bugs that do not fail a run. The zero Known is an empty list.
//
// Its file has an entry per bug, sorted by ID: a line with the ID, the releases, a link or "-", and a title, and then
// lines such as "rewrite: PATTERN". A line that starts with # is a comment, and stays with the entry below it.
type Known struct {
	header, footer []string // comments above the first entry, and below the last
	entries        map[string]*knownEntry
}

type knownEntry struct {
	record.Record
	comments []string
}

// ReadKnown reads a known list.
func ReadKnown(path string) (*Known, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the known list %s: %w", path, withoutPath(err))
	}
	return parseKnown(path, string(text))
}

// Shipped returns the list of LLVM's bugs that comes with difftest.
func Shipped() (*Known, error) {
	k, err := parseKnown("corpus/known.txt", shippedList)
	if err != nil {
		return nil, err
	}
	for _, e := range k.entries {
		e.Shipped = true
	}
	return k, nil
}

// Records returns the entries, sorted by ID.
func (k *Known) Records() []record.Record {
	var records []record.Record
	for _, id := range slices.Sorted(maps.Keys(k.entries)) {
		records = append(records, k.entries[id].Record)
	}
	return records
}

// find returns the entry that has an id, or had it.
func (k *Known) find(id string) *knownEntry {
	found := k.entries[id]
	for _, e := range k.entries {
		if e.Answers(id) && (found == nil || found.ID != id && e.ID < found.ID) {
			found = e
		}
	}
	return found
}

// Add lists a bug. If it is listed already, the releases add up, and a link or a reason replaces the old one.
func (k *Known) Add(entry result.KnownEntry) error {
	if e := k.find(strings.ToLower(entry.ID)); e != nil {
		entry.ID = e.ID
	}
	return k.add(entry)
}

func checkID(id string) error {
	if !idPattern.MatchString(id) {
		return fmt.Errorf("bad id %.40q: a finding's id is 8 hex digits, and blanks part it from the releases", id)
	}
	return nil
}

func (k *Known) add(entry result.KnownEntry) error {
	id := strings.ToLower(entry.ID)
	if err := checkID(id); err != nil {
		return err
	}
	covered, err := record.ParseReleases(entry.Releases)
	if err != nil {
		return err
	}
	if entry.Link == noLink {
		entry.Link = ""
	}
	if entry.Link != "" && !linkPattern.MatchString(entry.Link) {
		return fmt.Errorf("bad link %.80q: give a URL, or - for none", entry.Link)
	}
	if k.entries == nil {
		k.entries = map[string]*knownEntry{}
	}
	e := cmp.Or(k.entries[id], &knownEntry{Record: record.Record{ID: id}})
	e.Releases.Add(covered)
	e.Link = cmp.Or(entry.Link, e.Link)
	e.Title = cmp.Or(strings.Join(strings.Fields(entry.Reason), " "), e.Title)
	k.entries[id] = e
	return nil
}

// Learn has the entry with that id, which must be listed, explain the rewrites of a finding too.
func (k *Known) Learn(id string, f *result.Finding) error {
	e := k.find(id)
	if e == nil {
		return fmt.Errorf("%s is not listed", id)
	}
	var fresh []record.Pattern
	for _, text := range f.Patterns {
		p, err := record.ParsePattern(text)
		if err != nil {
			return fmt.Errorf("finding %s: %w", f.ID, err)
		}
		if !slices.Contains(record.Strings(e.Patterns), text) {
			fresh = append(fresh, p)
		}
	}
	if e.Patterns = append(e.Patterns, fresh...); !f.Recorded && len(fresh) > 0 {
		e.Patterns = record.Merge(e.Patterns)
	}
	e.Link, e.Reach = cmp.Or(e.Link, f.Link), cmp.Or(e.Reach, f.Reach)
	if !e.Answers(f.ID) {
		e.Formerly = append(e.Formerly, f.ID)
	}
	return nil
}

// Entry returns the first line of the entry for an ID, or nil.
func (k *Known) Entry(id string) *result.KnownEntry {
	e := k.find(id)
	if e == nil {
		return nil
	}
	return &result.KnownEntry{ID: e.ID, Releases: e.Releases.String(), Link: e.Link, Reason: e.Title}
}

// Write replaces the file at path with the sorted list, comments included.
func (k *Known) Write(path string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := renameio.WriteFile(path, []byte(k.text()), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("cannot write the known list %s: %w", path, withoutPath(err))
	}
	return nil
}

// Mark sets the finding's Known and Listed, by its ID: a run gives a record's ID only to what the record explains. A hit
// outside the listed releases is not known. A finding whose ID is not known is so all the same if each of its aliases
// is, for a list may have been written before it got that ID.
func (k *Known) Mark(f *result.Finding) {
	if f.Baseline != "" {
		return
	}
	isNew := func(id string) bool {
		e := k.find(id)
		return e == nil || !e.Releases.Covers(f.Subject, f.Release)
	}
	f.Listed, f.Known = k.Entry(f.ID), !isNew(f.ID)
	if ids := f.FirstIDs(); !f.Known && !slices.ContainsFunc(ids, isNew) {
		f.Listed, f.Known = k.Entry(ids[0]), true
	}
}

// Adopt makes a stored finding's ID known if the list has it by its aliases alone. Its reduced file, when it is replayed,
// no longer leads to those.
func (k *Known) Adopt(stored *result.Finding) {
	f := *stored
	if k.Mark(&f); f.Baseline == "" && f.Known && k.find(f.ID) == nil {
		e := k.find(f.Listed.ID)
		e.Formerly = append(e.Formerly, f.ID)
	}
}

// Apply marks every finding and, for a campaign, lists the entries for its subjects that it did not hit.
func (k *Known) Apply(report *result.Report) {
	hit := map[*knownEntry]bool{}
	for i := range report.Findings {
		f := &report.Findings[i]
		k.Mark(f)
		for _, id := range append([]string{f.ID}, f.Aliases...) {
			e := k.find(id)
			hit[e] = hit[e] || f.Known
		}
	}
	report.Gone = nil
	if report.Check {
		return // a few files say nothing about the rest of the list
	}
	for _, id := range slices.Sorted(maps.Keys(k.entries)) {
		covered := func(s result.Subject) bool {
			return s.Counts.Judged() > 0 && k.entries[id].Releases.Covers(s.Name, s.Release)
		}
		if !hit[k.entries[id]] && slices.ContainsFunc(report.Subjects, covered) {
			report.Gone = append(report.Gone, *k.Entry(id))
		}
	}
}
