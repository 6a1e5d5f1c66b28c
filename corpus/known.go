package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/difftest/difftest/internal/result"
)

const (
	knownHeader = "# Findings that do not fail a run: id, releases, link (or -), reason."
	noLink      = "-"
)

var (
	idPattern       = regexp.MustCompile(`^[0-9a-f]{8}$`)
	linkPattern     = regexp.MustCompile(`^[a-zA-Z]+://\S+$`)
	lineEndPattern  = regexp.MustCompile(`\r\n?|\n`)
	errMissingField = errors.New("an entry has an id, releases, a link (or -) and a reason")
)

// Known is the list of findings that do not fail a run. The zero Known is an empty list.
//
// Its file has a line per finding, sorted by ID: the ID, the releases, a link or "-", and a reason, with blanks
// between them. A line that starts with # is a comment, and stays with the entry below it.
type Known struct {
	header, footer []string // comments above the first entry, and below the last
	entries        map[string]*knownEntry
}

type knownEntry struct {
	releases     releases
	link, reason string
	comments     []string
}

// ReadKnown reads a known list.
func ReadKnown(path string) (*Known, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the known list %s: %w", path, withoutPath(err))
	}
	k := &Known{}
	var comments []string
	for i, line := range lineEndPattern.Split(string(text), -1) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "#"):
			comments = append(comments, line)
		case line != "":
			if err := k.readEntry(line, comments); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
			comments = nil
		case len(k.entries) == 0: // a blank line parts the header from the first entry's own comments
			k.header, comments = append(k.header, comments...), nil
		}
	}
	if len(k.entries) == 0 {
		k.header, comments = append(k.header, comments...), nil
	}
	k.footer = comments
	return k, nil
}

func (k *Known) readEntry(line string, comments []string) error {
	fields := strings.Fields(line)
	for len(fields) > 2 && strings.HasSuffix(fields[1], ",") { // "11-17, 22"
		fields = slices.Replace(fields, 1, 3, fields[1]+fields[2])
	}
	if len(fields) < 3 {
		return errMissingField
	}
	id := strings.ToLower(fields[0])
	if k.entries[id] != nil {
		return fmt.Errorf("%s is listed twice: keep one line, with the releases of both", id)
	}
	if err := k.Add(result.KnownEntry{ID: id, Releases: fields[1], Link: fields[2], Reason: strings.Join(fields[3:], " ")}); err != nil {
		return err
	}
	k.entries[id].comments = comments
	return nil
}

// Add lists a finding. If it is listed already, the releases add up, and a link or a reason replaces the old one.
func (k *Known) Add(entry result.KnownEntry) error {
	id := strings.ToLower(entry.ID)
	if !idPattern.MatchString(id) {
		return fmt.Errorf("bad id %.40q: a finding's id is 8 hex digits, and blanks part it from the releases", entry.ID)
	}
	covered, err := parseReleases(entry.Releases)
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
	e := cmp.Or(k.entries[id], &knownEntry{})
	e.releases.add(covered)
	e.link = cmp.Or(entry.Link, e.link)
	e.reason = cmp.Or(strings.Join(strings.Fields(entry.Reason), " "), e.reason)
	k.entries[id] = e
	return nil
}

// Entry returns the line for an ID, or nil.
func (k *Known) Entry(id string) *result.KnownEntry {
	e := k.entries[id]
	if e == nil {
		return nil
	}
	return &result.KnownEntry{ID: id, Releases: e.releases.String(), Link: e.link, Reason: e.reason}
}

// Write replaces the file at path with the sorted list, comments included.
func (k *Known) Write(path string) error {
	lines := slices.Clone(k.header)
	if len(lines) == 0 {
		lines = append(lines, knownHeader)
	}
	lines = append(lines, "")
	for _, id := range slices.Sorted(maps.Keys(k.entries)) {
		e := k.entries[id]
		// Fixed widths, so that a new entry never changes its neighbours' lines.
		line := fmt.Sprintf("%s  %-8s  %s  %s", id, &e.releases, cmp.Or(e.link, noLink), e.reason)
		lines = append(append(lines, e.comments...), strings.TrimSpace(line))
	}
	text := strings.Join(append(lines, k.footer...), "\n") + "\n"
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := renameio.WriteFile(path, []byte(text), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("cannot write the known list %s: %w", path, withoutPath(err))
	}
	return nil
}

// Mark sets the finding's Known and Listed. A hit outside the listed releases is not known. A finding whose ID is not
// known is so all the same if each of its aliases is, for a list may have been written before it got that ID.
func (k *Known) Mark(f *result.Finding) {
	if f.Baseline != "" {
		return
	}
	isNew := func(id string) bool {
		return k.entries[id] == nil || !k.entries[id].releases.covers(f.Subject, f.Release)
	}
	f.Listed, f.Known = k.Entry(f.ID), !isNew(f.ID)
	if ids := f.FirstIDs(); !f.Known && !slices.ContainsFunc(ids, isNew) {
		f.Listed, f.Known = k.Entry(ids[0]), true
	}
}

// Apply marks every finding and, for a campaign, lists the entries for its subjects that it did not hit.
func (k *Known) Apply(report *result.Report) {
	hit := map[string]bool{}
	for i := range report.Findings {
		f := &report.Findings[i]
		k.Mark(f)
		for _, id := range append([]string{f.ID}, f.Aliases...) {
			hit[id] = hit[id] || f.Known
		}
	}
	report.Gone = nil
	if report.Check {
		return // a few files say nothing about the rest of the list
	}
	for _, id := range slices.Sorted(maps.Keys(k.entries)) {
		covered := func(s result.Subject) bool {
			return s.Counts.Judged() > 0 && k.entries[id].releases.covers(s.Name, s.Release)
		}
		if !hit[id] && slices.ContainsFunc(report.Subjects, covered) {
			report.Gone = append(report.Gone, *k.Entry(id))
		}
	}
}
