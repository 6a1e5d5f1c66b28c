package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

const (
	knownHeader = "# Bugs that do not fail a run: id, releases, link (or -), title. The lines below each say which rewrites are meant."
	noLink      = "-"
)

var (
	lineEndPattern  = regexp.MustCompile(`\r\n?|\n`)
	detailPattern   = regexp.MustCompile(`^([a-z]+):\s*(.*)$`)
	errMissingField = errors.New("an entry has an id, releases, a link (or -) and a reason")
)

// parseKnown reads the text of a list. name is for messages.
func parseKnown(name, text string) (*Known, error) {
	k := &Known{}
	var comments []string
	var last *knownEntry
	for i, line := range lineEndPattern.Split(text, -1) {
		line = strings.TrimSpace(line)
		var err error
		switch detail := detailPattern.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "#"):
			comments = append(comments, line)
		case detail != nil:
			if err = last.readDetail(detail[1], detail[2]); err == nil {
				last.comments, comments = append(last.comments, comments...), nil
			}
		case line != "":
			if last, err = k.readEntry(line); err == nil {
				last.comments, comments = comments, nil
			}
		case len(k.entries) == 0: // a blank line parts the header from the first entry's own comments
			k.header, comments = append(k.header, comments...), nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	if len(k.entries) == 0 {
		k.header, comments = append(k.header, comments...), nil
	}
	k.footer = comments
	return k, nil
}

func (k *Known) readEntry(line string) (*knownEntry, error) {
	fields := strings.Fields(line)
	for len(fields) > 2 && strings.HasSuffix(fields[1], ",") { // "11-17, 22"
		fields = slices.Replace(fields, 1, 3, fields[1]+fields[2])
	}
	if len(fields) < 3 {
		return nil, errMissingField
	}
	id := strings.ToLower(fields[0])
	if k.entries[id] != nil {
		return nil, fmt.Errorf("%s is listed twice: keep one line, with the releases of both", id)
	}
	err := k.add(result.KnownEntry{ID: id, Releases: fields[1], Link: fields[2], Reason: strings.Join(fields[3:], " ")})
	return k.entries[id], err
}

// readDetail reads a line such as "reach: ir" below an entry.
func (e *knownEntry) readDetail(key, value string) error {
	if e == nil {
		return fmt.Errorf("%q belongs below an entry", key+":")
	}
	switch key {
	case "rewrite":
		pattern, err := record.ParsePattern(value)
		e.Patterns = append(e.Patterns, pattern)
		return err
	case "reach":
		if e.Reach = result.Reach(value); !slices.Contains([]result.Reach{result.FromIR, result.FromMIR, result.Contrived}, e.Reach) {
			return fmt.Errorf("bad reach %.20q: it is ir, mir or contrived", value)
		}
	case "formerly":
		for id := range strings.FieldsSeq(strings.ToLower(value)) {
			if err := checkID(id); err != nil {
				return err
			}
			e.Formerly = append(e.Formerly, id)
		}
	case "example":
		e.Examples = append(e.Examples, value)
	case "note":
		e.Note = strings.TrimSpace(e.Note + " " + value)
	default:
		return fmt.Errorf("unknown line %.20q: below an entry stand rewrite:, reach:, example:, note: and formerly: lines", key+":")
	}
	return nil
}

// text is the reverse of parseKnown.
func (k *Known) text() string {
	lines := slices.Clone(k.header)
	if len(lines) == 0 {
		lines = append(lines, knownHeader)
	}
	lines = append(lines, "")
	detail := func(key string, values ...string) {
		for _, value := range values {
			if value != "" {
				lines = append(lines, "    "+key+": "+value)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(k.entries)) {
		e := k.entries[id]
		// Fixed widths, so that a new entry never changes its neighbours' lines.
		line := fmt.Sprintf("%s  %-8s  %s  %s", id, &e.Releases, cmp.Or(e.Link, noLink), e.Title)
		lines = append(append(lines, e.comments...), strings.TrimSpace(line))
		detail("rewrite", record.Strings(e.Patterns)...)
		detail("reach", string(e.Reach))
		detail("example", e.Examples...)
		detail("note", e.Note)
		detail("formerly", strings.Join(e.Formerly, " "))
	}
	return strings.Join(append(lines, k.footer...), "\n") + "\n"
}
