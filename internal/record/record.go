// Package record holds what is known of a bug: an assigned id, words for people, and patterns of the wrong rewrite.
//
// It knows no language. What the facts of a pattern mean is up to the code that asks whether a case fits.
package record

import (
	"slices"

	"github.com/difftest/difftest/internal/result"
)

// Record is one bug. One without patterns is a bare id, which covers any finding that hashes to it.
type Record struct {
	ID       string
	Title    string
	Releases Releases
	Link     string
	Reach    result.Reach
	// Formerly are the hashed ids that its findings had, beside ID.
	Formerly []string
	// Examples are files that show it, relative to the list.
	Examples []string
	Patterns []Pattern
	// Note is anything else for people, such as a related report upstream.
	Note string
	// Shipped is set if the record only names findings. The others are the user's, and make them known too.
	Shipped bool
}

// Answers reports whether id names the record.
func (r *Record) Answers(id string) bool { return r.ID == id || slices.Contains(r.Formerly, id) }

// Name makes a finding the record's row.
func (r *Record) Name(f *result.Finding) {
	f.ID, f.Title, f.Link, f.Reach, f.Patterns = r.ID, r.Title, r.Link, r.Reach, Strings(r.Patterns)
	f.Recorded = true
	f.SetFirstIDs(append([]string{r.ID}, r.Formerly...))
}

// Book is the records of a run.
type Book struct {
	// Listed are the user's, and Shipped only give names to what those leave unexplained.
	Listed, Shipped []Record
}

// HasBareID reports whether the user lists that id without patterns.
func (b Book) HasBareID(id string) bool {
	return slices.ContainsFunc(b.Listed, func(r Record) bool { return r.ID == id && len(r.Patterns) == 0 })
}

// A Shelf is the records that may explain the failures of one subject, in the order in which they are tried. A case goes
// on to a later tier only with what an earlier one left unexplained, so an unlisted bug is never booked under a listed one.
type Shelf [][]*Record

// For returns the records of a subject. A release that is newer than newest gets the names of that one.
func (b Book) For(subject string, release, newest int) Shelf {
	var listed, shipped, elsewhere []*Record
	hasBareIDs := slices.ContainsFunc(b.Listed, func(r Record) bool { return len(r.Patterns) == 0 })
	for i := range b.Listed {
		switch r := &b.Listed[i]; {
		case len(r.Patterns) == 0:
		case r.Releases.Covers(subject, release):
			listed = append(listed, r)
		case !hasBareIDs: // a bug that has come back gets its old name, and still fails the run
			elsewhere = append(elsewhere, r)
		}
	}
	for i := range b.Shipped {
		r := &b.Shipped[i]
		if len(r.Patterns) > 0 && r.Releases.Covers(subject, min(release, newest)) && !(Shelf{listed}).Has(r.ID) {
			shipped = append(shipped, r)
		}
	}
	return slices.DeleteFunc(Shelf{listed, shipped, elsewhere}, func(tier []*Record) bool { return len(tier) == 0 })
}

// Has reports whether id names one of the records.
func (s Shelf) Has(id string) bool {
	return slices.ContainsFunc(s, func(tier []*Record) bool {
		return slices.ContainsFunc(tier, func(r *Record) bool { return r.Answers(id) })
	})
}

// Apart returns the id for a finding that hashes to id and that no record explains. It is none of theirs, so that an id
// alone says whether a finding is a record's.
func (s Shelf) Apart(id string) string {
	for s.Has(id) {
		id = result.NextID(id)
	}
	return id
}
