package reports

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strconv"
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
	Filters     []filter
	Passes      []passGroup
	Columns     []string // a label per subject
	Sections    []section
	Chart       *chart
	Heat        []heatRow
}

// A filter is a row of radio buttons. A finding has a class, such as reach2, for the choice that it belongs to.
type filter struct {
	Name    string
	Choices []choice
}

type choice struct {
	Label    string
	Findings int
	Checked  bool
}

// classOf counts a finding under a label, and returns its class.
func (f *filter) classOf(label string) string {
	at := slices.IndexFunc(f.Choices, func(c choice) bool { return c.Label == label })
	if at < 0 {
		at, f.Choices = len(f.Choices), append(f.Choices, choice{Label: label})
	}
	f.Choices[at].Findings++
	return f.Name + strconv.Itoa(at)
}

type passGroup struct {
	Pass     string
	Findings []pageFinding
}

type pageFinding struct {
	explanation
	Anchor, Classes, ID, Standing, Title, Verdict, Reach, CPU, Where, Link string
	Hits                                                                   int
	Open                                                                   bool
	Listed                                                                 *result.KnownEntry
	Sides                                                                  []sideBySide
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
		"shade":   func(l diffLine) string { return map[byte]string{'-': "removed", '+': "inserted"}[l.mark] },
		"isURL":   func(s string) bool { return strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "http://") },
	}
	t, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, pageOf(r))
}

// mostOpen is how many new findings the page shows unfolded.
const mostOpen = 5

func pageOf(r *result.Report) page {
	causes, columns := causesOf(r), columnsOf(r)
	p := page{
		Description: description(r), NotOnGPU: notOnGPU, Sections: pageSections(r, nonEmpty(goneSection(r))), Chart: chartOf(r), Heat: heatMap(r, columns),
		Filters: []filter{{Name: "standing"}, {Name: "reach"}, {Name: "processor"}},
	}
	p.Outcome, p.Good = outcome(r, causes)
	for _, c := range columns {
		p.Columns = append(p.Columns, c.label)
	}
	news := len(withStanding(causes, fresh))
	for _, c := range causes { // The pass with the most pressing finding comes first.
		f := pageFindingOf(r, c)
		f.Open = c.standing == fresh && news <= mostOpen
		for i, label := range []string{f.Standing, f.Reach, cmp.Or(f.CPU, "other")} {
			f.Classes += " " + p.Filters[i].classOf(label)
		}
		pass := cmp.Or(c.Pass, "any pass")
		at := slices.IndexFunc(p.Passes, func(g passGroup) bool { return g.Pass == pass })
		if at < 0 {
			at, p.Passes = len(p.Passes), append(p.Passes, passGroup{Pass: pass})
		}
		p.Passes[at].Findings = append(p.Passes[at].Findings, f)
	}
	if news > 0 {
		p.Filters[0].Choices[0].Checked = true
	}
	return p
}

func pageFindingOf(r *result.Report, c cause) pageFinding {
	f := pageFinding{
		explanation: explain(c.Finding), Anchor: c.standing.String() + "-" + c.ID, ID: c.ID, Standing: c.standing.String(), Title: c.title(),
		Verdict: c.Verdict.String(), Reach: string(c.reach()), CPU: c.CPU, Where: c.where(r), Link: c.Link, Hits: c.hits, Listed: c.Listed,
	}
	if c.Listed != nil {
		f.Link = cmp.Or(c.Listed.Link, f.Link)
	}
	f.Sides = pairLines(f.Diff)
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
