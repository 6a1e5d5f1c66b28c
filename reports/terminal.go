package reports

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwarp"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/difftest/difftest/internal/result"
)

// WriteTable writes rows in the style of every other table. Columns of numbers are aligned on the right.
func WriteTable(w io.Writer, header []string, rows [][]string) error {
	out := bufio.NewWriter(w)
	if err := (terminal{w: out}).table(header, rows); err != nil {
		return err
	}
	return out.Flush()
}

// Explain writes one finding as the Table format does: the diff, the inputs, every value and the command to rerun.
func Explain(w io.Writer, finding *result.Finding, options Options) error {
	out := bufio.NewWriter(w)
	if err := (terminal{w: out, Options: options}).explanation(explain(finding)); err != nil {
		return err
	}
	return out.Flush()
}

// terminal writes the Table format. Its writer must keep its first error, as a bufio.Writer does.
type terminal struct {
	w io.Writer
	Options
	width int // to which tables and notes are wrapped; 0 for none
}

func (t terminal) report(r *result.Report) error {
	if !t.OmitSeed && !r.Check {
		fmt.Fprintf(t.w, "seed %d\n", r.Seed)
	}
	if t.Brief {
		return t.brief(r)
	}
	causes := causesOf(r)
	for _, s := range slices.Concat(tallySections(r), findingSections(r, causes)) {
		if err := t.section(s); err != nil {
			return err
		}
		fmt.Fprintln(t.w)
	}
	for _, c := range causes {
		if c.isWorthExplaining(r) {
			if err := t.explanation(explain(c.Finding)); err != nil {
				return err
			}
			fmt.Fprintln(t.w)
		}
	}
	if len(causes) > 0 {
		t.line(notOnGPU)
	}
	t.verdict(r, causes)
	return nil
}

// verdict is the run in one line.
func (t terminal) verdict(r *result.Report, causes []cause) {
	text, good := outcome(r, causes)
	shade := color.FgRed
	if good {
		shade = color.FgGreen
	}
	t.line(strings.Join(runFacts(r), ", ")+": "+text, color.Bold, shade)
}

func (t terminal) section(s section) error {
	if s.Title != "" {
		t.line(s.Title, color.Bold)
	}
	if len(s.Rows) > 0 {
		if err := t.table(s.Header, s.Rows); err != nil {
			return err
		}
	}
	for _, note := range s.Notes {
		for _, line := range wrapped(flat(note), t.width) {
			t.line(line)
		}
	}
	return nil
}

func (t terminal) explanation(e explanation) error {
	t.line("== "+e.Heading, color.Bold)
	if e.Changed {
		t.line("--- before", color.FgRed)
		t.line("+++ after", color.FgGreen)
	}
	shades := map[byte][]color.Attribute{'-': {color.FgRed}, '+': {color.FgGreen}, '@': {color.FgCyan}}
	for _, line := range e.programs() {
		t.line(line.String(), shades[line.mark]...)
	}
	fmt.Fprintln(t.w)
	t.facts(e.Facts)
	for line := range strings.Lines(e.Message) {
		t.line("  | " + strings.TrimSuffix(line, "\n"))
	}
	if err := t.section(e.Values); err != nil {
		return err
	}
	t.facts(e.Rerun)
	return nil
}

func (t terminal) facts(facts []result.Fact) {
	for _, fact := range facts {
		t.line(fmt.Sprintf("%-12s%s", fact.Label+":", fact.Text))
	}
}

// line is the only way, besides table, for text to reach the terminal.
func (t terminal) line(text string, attributes ...color.Attribute) {
	text = flat(text)
	if t.Color && len(attributes) > 0 {
		paint := color.New(attributes...)
		paint.EnableColor()
		text = paint.Sprint(text)
	}
	fmt.Fprintln(t.w, text)
}

func (t terminal) table(header []string, rows [][]string) error {
	alignment := tw.CellAlignment{Global: tw.AlignLeft}
	for _, numeric := range numericColumns(len(header), rows) {
		align := tw.AlignLeft
		if numeric {
			align = tw.AlignRight
		}
		alignment.PerColumn = append(alignment.PerColumn, align)
	}
	table := tablewriter.NewTable(t.w,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{Symbols: tw.NewSymbols(tw.StyleASCII)})),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(alignment),
		tablewriter.WithRowAlignmentConfig(alignment),
	)
	table.Header(mapCells(header, oneLine))
	room := t.roomForLastColumn(header, rows)
	for _, row := range rows {
		cells := mapCells(row, oneLine)
		cells[len(cells)-1] = strings.Join(wrapped(cells[len(cells)-1], room), "\n")
		if err := table.Append(cells); err != nil {
			return err
		}
	}
	return table.Render()
}

// roomForLastColumn returns the width that the other columns leave, or 0 if there is no limit.
func (t terminal) roomForLastColumn(header []string, rows [][]string) int {
	const border, least = len("| "), 40
	if t.width == 0 {
		return 0
	}
	room := t.width - 2*border
	for i, name := range header[:len(header)-1] {
		widest := twwidth.Width(name)
		for _, row := range rows {
			widest = max(widest, twwidth.Width(oneLine(row[i])))
		}
		room -= widest + len(" | ")
	}
	return max(room, least)
}

func wrapped(text string, width int) []string {
	if width == 0 || twwidth.Width(text) <= width {
		return []string{text}
	}
	lines, _ := twwarp.WrapString(text, width)
	return lines
}

func mapCells(row []string, f func(string) string) []string {
	mapped := make([]string, len(row))
	for i, cell := range row {
		mapped[i] = f(cell)
	}
	return mapped
}

// numericColumns tells which columns hold only counts and percentages.
func numericColumns(n int, rows [][]string) []bool {
	numeric := make([]bool, n)
	for i := 1; i < n; i++ { // the first column names the row, even when an id happens to be all digits
		numeric[i] = !slices.ContainsFunc(rows, func(row []string) bool {
			return i < len(row) && strings.Trim(strings.TrimSuffix(row[i], "%"), "0123456789.") != "" && row[i] != "-"
		})
	}
	return numeric
}
