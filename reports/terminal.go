package reports

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/olekukonko/tablewriter"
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
	if err := (terminal{out, options}).explanation(explain(finding)); err != nil {
		return err
	}
	return out.Flush()
}

// terminal writes the Table format. Its writer must keep its first error, as a bufio.Writer does.
type terminal struct {
	w io.Writer
	Options
}

func (t terminal) report(r *result.Report) error {
	if !t.OmitSeed && !r.Check {
		fmt.Fprintf(t.w, "seed %d\n\n", r.Seed)
	}
	causes := causesOf(r)
	for _, s := range slices.Concat(tallySections(r), findingSections(r, causes)) {
		if err := t.section(s); err != nil {
			return err
		}
		fmt.Fprintln(t.w)
	}
	for _, c := range causes {
		// Whoever checks a file wants to see each difference in it; a campaign has too many that do not fail.
		// Of final code that is only licensed, there is no one difference to show.
		if c.standing == fresh || r.Check && c.standing == tolerated && (c.Codegen == "" || c.Verdict != result.Licensed) {
			if err := t.explanation(explain(c.Finding)); err != nil {
				return err
			}
			fmt.Fprintln(t.w)
		}
	}
	if len(causes) > 0 {
		t.line(notOnGPU)
	}
	text, good := outcome(r, causes)
	shade := color.FgRed
	if good {
		shade = color.FgGreen
	}
	t.line(strings.Join(runFacts(r), ", ")+": "+text, color.Bold, shade)
	return nil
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
		t.line(note)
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
	for _, line := range e.Diff {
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
	for _, row := range rows {
		if err := table.Append(mapCells(row, oneLine)); err != nil {
			return err
		}
	}
	return table.Render()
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
