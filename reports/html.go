package reports

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

//go:embed page.html
var pageTemplate string

// page is what page.html shows. The page has no script and loads nothing.
type page struct {
	Outcome     string
	Good        bool
	Description string
	NotOnGPU    string
	Columns     []string // a label per subject
	Groups      []pageGroup
	Sections    []section
	Chart       *chart
	Heat        []heatRow
	Findings    []pageFinding
}

// A pageGroup is a table of finding by release or, for the findings that are gone, a plain section.
type pageGroup struct {
	section
	Findings []pageFinding
}

type pageFinding struct {
	explanation
	Anchor, ID, Standing, Title, Pass string
	Hits                              int
	Listed                            *result.KnownEntry
	Spans                             []verdictSpan
	Sides                             []sideBySide
}

// A verdictSpan is one cell over neighbouring subjects with the same verdict.
type verdictSpan struct {
	Verdict string
	Width   int
}

type sideBySide struct {
	Before, After     string
	Removed, Inserted bool
}

type heatRow struct {
	Opcode string
	Cells  []heatCell
}

type heatCell struct {
	result.Opcode
	Level int // 0 for never rewritten, then 1 to 5 by the share of cases
	Share string
	Hint  string
}

func writeHTML(w io.Writer, r *result.Report) error {
	functions := template.FuncMap{
		"text":    result.Printable,
		"numeric": func(s section) []bool { return numericColumns(len(s.Header), s.Rows) },
		"isURL":   func(s string) bool { return strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "http://") },
	}
	t, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, pageOf(r))
}

func pageOf(r *result.Report) page {
	causes, columns := causesOf(r), columnsOf(r)
	p := page{Description: description(r), NotOnGPU: notOnGPU, Sections: pageSections(r, nil), Chart: chartOf(r), Heat: heatMap(r, columns)}
	p.Outcome, p.Good = outcome(r, causes)
	for _, c := range columns {
		p.Columns = append(p.Columns, c.label)
	}
	addGroup := func(s section, of standing) {
		group := pageGroup{section: section{Title: s.Title, Notes: s.Notes}}
		for _, c := range withStanding(causes, of) {
			group.Findings = append(group.Findings, pageFindingOf(c, columns))
		}
		if len(group.Findings) > 0 {
			p.Groups, p.Findings = append(p.Groups, group), append(p.Findings, group.Findings...)
		}
	}
	addGroup(newSection(r, causes), fresh)
	addGroup(knownSection(r, causes), known)
	addGroup(fixedSection(causes), fixed)
	if len(r.Gone) > 0 {
		p.Groups = append(p.Groups, pageGroup{section: goneSection(r)})
	}
	addGroup(toleratedSection(r, causes), tolerated)
	return p
}

// Section lets the template reach the embedded section.
func (g pageGroup) Section() section { return g.section }

func pageFindingOf(c cause, columns []column) pageFinding {
	f := pageFinding{
		explanation: explain(c.Finding), Anchor: c.standing.String() + "-" + c.ID, ID: c.ID, Standing: c.standing.String(),
		Title: c.title(), Pass: c.Pass, Hits: c.hits, Listed: c.Listed,
	}
	f.Sides = pairLines(f.Diff)
	for _, column := range columns {
		verdict := c.verdictUnder(column.Subject)
		if last := len(f.Spans) - 1; last >= 0 && f.Spans[last].Verdict == verdict {
			f.Spans[last].Width++
		} else {
			f.Spans = append(f.Spans, verdictSpan{verdict, 1})
		}
	}
	return f
}

// pairLines sets each run of inserted lines beside the removed lines before it.
func pairLines(diff []diffLine) []sideBySide {
	var rows []sideBySide
	free := 0 // the first row whose right side is still open
	for _, line := range diff {
		switch line.mark {
		case '-':
			rows = append(rows, sideBySide{Before: line.text, Removed: true})
		case '+':
			if free == len(rows) {
				rows = append(rows, sideBySide{})
			}
			rows[free].After, rows[free].Inserted = line.text, true
			free++
		default:
			text := line.text
			if line.mark == '@' {
				text = line.String()
			}
			rows = append(rows, sideBySide{Before: text, After: text})
			free = len(rows)
		}
	}
	return rows
}

func heatMap(r *result.Report, columns []column) []heatRow {
	var rows []heatRow
	for _, name := range opcodesOf(r) {
		row := heatRow{Opcode: name}
		for _, column := range columns {
			opcode := column.Opcodes[name]
			cell := heatCell{Opcode: opcode, Share: percent(opcode.Rewritten, opcode.Seen)}
			if opcode.Rewritten > 0 && opcode.Seen > 0 {
				cell.Level = min(5, 1+5*opcode.Rewritten/opcode.Seen)
			}
			cell.Hint = fmt.Sprintf("%s: %d of %d rewritten", column.Name, opcode.Rewritten, opcode.Seen)
			for _, kind := range slices.Sorted(maps.Keys(opcode.Changes)) {
				cell.Hint += fmt.Sprintf("\n%s: %d", kind, opcode.Changes[kind])
			}
			if opcode.EngineOnly+opcode.SubjectOnly > 0 {
				cell.Hint += fmt.Sprintf("\nfolded by our engine only: %d; by this subject only: %d", opcode.EngineOnly, opcode.SubjectOnly)
			}
			row.Cells = append(row.Cells, cell)
		}
		rows = append(rows, row)
	}
	return rows
}
