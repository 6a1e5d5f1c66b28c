package result

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Location is a function in a user's file. It is empty for a generated case.
type Location struct {
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Function string `json:"function,omitempty"`
}

// Where returns "file:line: function", less the parts that are not known.
func (l Location) Where() string {
	where := l.File
	if l.Line > 0 {
		where += fmt.Sprintf(":%d", l.Line)
	}
	if where != "" && l.Function != "" {
		where += ": "
	}
	return where + l.Function
}

func (l Location) compare(other Location) int {
	return cmp.Or(cmp.Compare(l.File, other.File), cmp.Compare(l.Line, other.Line), cmp.Compare(l.Function, other.Function))
}

// Finding is one cause under one subject, shown by its earliest case. One ID may occur under several subjects.
type Finding struct {
	ID      string  `json:"id"`
	Subject string  `json:"subject"`
	Verdict Verdict `json:"verdict"`
	Known   bool    `json:"known"`
	Hits    int     `json:"hits"`
	Pass    string  `json:"pass"`
	CPU     string  `json:"cpu"`
	Before  string  `json:"before"` // a whole file: the reduced case if Reduced, else the case as it came
	After   string  `json:"after"`  // a whole file: what the subject made of Before; empty if it gave nothing
	Evidence

	// Aliases are the ids that its cases had until triage took a second look, sorted. They are left out if all had ID.
	Aliases []string `json:"aliases,omitempty"`

	// Codegen is set for a finding of the whole back end: its level, such as "O2", or "given" for code from elsewhere.
	Codegen string `json:"codegen,omitempty"`

	// Assembly is, for a reduced finding of the whole back end, the functions as llc prints them.
	Assembly string `json:"assembly,omitempty"`

	// Change is what the guilty pass did, cut down to the lines that matter: each starts with "- " or "+ ".
	Change string `json:"change,omitempty"`
	// PassInput is a whole file with a RUN line, .mir or .ll by its comment sign, on which that pass alone goes wrong.
	PassInput string `json:"pass_input,omitempty"`
	// Exposer is the pass after which the program is first wrong, if that only exposes the fault of Pass.
	Exposer string `json:"exposer,omitempty"`

	// Recorded is set if a bug record explains its cases, and so gave it its id and title.
	Recorded bool   `json:"recorded,omitempty"`
	Link     string `json:"link,omitempty"` // the record's upstream report or fix
	Reach    Reach  `json:"reach,omitempty"`
	// Patterns describe the wrong rewrites, sorted unless they are a record's. `known add` makes a record of them.
	Patterns []string `json:"patterns,omitempty"`

	Title    string `json:"title,omitempty"`    // the cause, in a few words
	Language string `json:"language,omitempty"` // "ir" or "mir"
	Family   string `json:"family,omitempty"`
	Release  int    `json:"release,omitempty"` // the subject's LLVM major version; 0 for our engine
	Case     int    `json:"case"`              // the lowest index of a case that shows it
	Location

	Reduced  bool   `json:"reduced"`
	Original string `json:"original,omitempty"` // a whole file: the case before it was reduced
	Message  string `json:"message,omitempty"`  // what the tool said when it crashed or its verifier refused

	// Rerun is a difftest command line, quoted for the shell, that shows the finding again.
	Rerun string `json:"rerun,omitempty"`
	// Command reproduces After with LLVM alone, in the style of a RUN line: %s stands for the file.
	Command string `json:"command,omitempty"`
	// SubjectArgs are the flags that select the subject in `difftest check`: {"-llvm", "22"} or {"-plant", "live-scc"}.
	SubjectArgs []string `json:"subject_args,omitempty"`

	// BuildArgs are, for a whole program, the flags that compile and launch it in the same way without its RUN line.
	BuildArgs []string `json:"build_args,omitempty"`

	// BySubject is the verdict on Before under each subject that it was tried on, by Subject.Name.
	BySubject map[string]Verdict `json:"by_subject,omitempty"`

	// Baseline says how a finding that is Known for that reason stands to the baseline.
	Baseline Relation `json:"baseline,omitempty"`

	// Listed is the known list's entry for this ID, if it has one. Known is false when the entry is for other releases.
	Listed *KnownEntry `json:"listed,omitempty"`
}

// IDOf returns the id of a finding that these parts identify. Users store ids, so it must not change.
func IDOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:4])
}

// NextID is what a finding is called when a record that does not explain it has its id.
func NextID(id string) string { return IDOf(id, "unexplained") }

// maxNextIDs bounds how often one id is taken to have been passed on.
const maxNextIDs = 8

// follows reports whether id is first, or came of it by NextID.
func follows(id, first string) bool {
	for range maxNextIDs {
		if id == first {
			return true
		}
		first = NextID(first)
	}
	return false
}

// Reach says what input it takes to set a bug off.
type Reach string

// The reaches, from the most to the least pressing.
const (
	FromIR    Reach = "ir"        // plain IR
	FromMIR   Reach = "mir"       // ordinary MIR
	Contrived Reach = "contrived" // what no compiler emits
)

// Relation is how a finding stands to the baseline.
type Relation string

// The relations.
const (
	Inherited Relation = "inherited" // its cases fail in the same way there
	Fixed     Relation = "fixed"     // it is the baseline's, and its cases pass under the other LLVMs
)

// KnownEntry is a line of the known list.
type KnownEntry struct {
	ID       string `json:"id"`
	Releases string `json:"releases"`
	Link     string `json:"link,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// Extension is the file name extension of the finding's language, with its dot.
func (f *Finding) Extension() string {
	if f.Language == "mir" {
		return ".mir"
	}
	return ".ll"
}

// FolderName is ID-SUBJECT, its name in an -out folder.
// A subject's name may hold a path or anything else, so an odd one is tamed and hashed.
func (f *Finding) FolderName() string {
	const maxLength = 80
	name := f.ID + "-" + f.Subject
	tame := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name)
	tame = strings.TrimLeft(tame[:min(len(tame), maxLength)], ".-")
	if tame == name {
		return name
	}
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s_%x", tame, hash[:4])
}

// FirstIDs returns the ids that the finding's cases had until triage took a second look.
func (f *Finding) FirstIDs() []string {
	if len(f.Aliases) == 0 {
		return []string{f.ID}
	}
	return f.Aliases
}

// SetFirstIDs is the reverse of FirstIDs. The ids may repeat, and come in any order.
func (f *Finding) SetFirstIDs(ids []string) {
	if f.Aliases = slices.Compact(slices.Sorted(slices.Values(ids))); slices.Equal(f.Aliases, []string{f.ID}) {
		f.Aliases = nil
	}
}

// Answers reports whether id names the finding: as its ID or as an alias, with or without records in the way.
func (f *Finding) Answers(id string) bool {
	return slices.ContainsFunc(append([]string{f.ID}, f.Aliases...), func(own string) bool {
		return own == id || !f.Recorded && (follows(own, id) || follows(id, own))
	})
}

// AddPatterns joins the patterns of another sighting to f's.
func (f *Finding) AddPatterns(patterns []string) {
	if !f.Recorded {
		f.Patterns = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Patterns, patterns))))
	}
}

// Merge folds in another sighting of the same subject and ID. Hits add up, and the lowest case represents both.
// Aliases can make one sighting known and not the other, and then the whole is new.
func (f *Finding) Merge(other Finding) {
	hits, ids := f.Hits+other.Hits, slices.Concat(f.FirstIDs(), other.FirstIDs())
	known, listed, patterns := f.Known, f.Listed, slices.Concat(f.Patterns, other.Patterns)
	if known && (!other.Known || other.Represents(f)) {
		known, listed = other.Known, other.Listed
	}
	if other.Represents(f) {
		*f = other
		f.BySubject = maps.Clone(other.BySubject)
	}
	f.Hits, f.Known, f.Listed = hits, known, listed
	f.SetFirstIDs(ids)
	f.AddPatterns(patterns)
}

// Represents reports whether f is a better example than other. The order is total, so merges may come in any order.
func (f *Finding) Represents(other *Finding) bool {
	return cmp.Or(
		cmp.Compare(f.Case, other.Case),
		f.compare(other.Location),
		cmp.Compare(len(f.Before), len(other.Before)),
		cmp.Compare(f.Before, other.Before),
	) < 0
}

// MergeFindings returns one finding per subject and ID, sorted by ID and then by subject. It reuses the slice.
func MergeFindings(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Release, b.Release), cmp.Compare(a.Subject, b.Subject))
	})
	merged := findings[:0]
	for _, f := range findings {
		if last := len(merged) - 1; last >= 0 && merged[last].ID == f.ID && merged[last].Subject == f.Subject {
			merged[last].Merge(f)
		} else {
			merged = append(merged, f)
		}
	}
	return merged
}
