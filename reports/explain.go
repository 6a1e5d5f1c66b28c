package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/difftest/difftest/internal/result"
)

// Limits on one explanation, for a case that was not reduced or a tool that floods. The JSON report has everything.
const (
	wholeDiffLines  = 40 // a program up to this long is shown whole
	maxProgramLines = 200
	maxMessageLines = 20
	maxValues       = 100
	maxLineLength   = 400
)

const firstDifference = "<- first difference"

// An explanation is everything that is shown of one finding, in any format.
type explanation struct {
	Heading string
	Facts   []result.Fact
	Diff    []diffLine // or the input alone, when the subject gave no output
	Changed bool       // Diff has two sides
	// Of a whole program, Diff is the input. Guilt is what the guilty pass did to it, and Code the final code.
	Guilt   []diffLine
	Code    []diffLine
	Message string
	Values  section
	Rerun   []result.Fact
}

// A diffLine has the mark of a unified diff: '-', '+' or ' ', or '@' where lines are left out.
type diffLine struct {
	mark byte
	text string
}

func (l diffLine) String() string {
	if l.mark == '@' {
		return "@@ " + l.text
	}
	return string(l.mark) + l.text
}

func explain(f *result.Finding) explanation {
	e := explanation{
		Heading: strings.TrimSuffix(fmt.Sprintf("%s %s: %s", f.ID, f.Verdict, cause{Finding: f}.title()), ": "),
		Facts:   f.Facts(),
		Diff:    diffOf(f.Before, cmp.Or(f.After, f.Before)),
		Changed: f.After != "",
		Message: strings.Join(clipLines(f.Message, maxMessageLines), "\n"),
		Values:  valueSection(f.Values),
	}
	if f.Codegen != "" { // IR and machine code have no line in common
		e.Diff, e.Changed = diffOf(f.Before, f.Before), false
		if f.After != "" {
			e.Code = diffOf(f.After, f.After)
		}
	}
	for _, line := range clipLines(f.Change, maxProgramLines) {
		if line != "" && (line[0] == '-' || line[0] == '+') {
			e.Guilt = append(e.Guilt, diffLine{line[0], line[1:]})
		} else {
			e.Guilt = append(e.Guilt, diffLine{' ', line})
		}
	}
	if f.Rerun != "" {
		e.Rerun = append(e.Rerun, result.Fact{Label: "rerun", Text: f.Rerun})
	}
	if f.Command != "" {
		e.Rerun = append(e.Rerun, result.Fact{Label: "LLVM alone", Text: f.Command})
	}
	return e
}

// programs returns all the code of the explanation, one part after another.
func (e explanation) programs() []diffLine {
	lines := slices.Clone(e.Diff)
	if len(e.Guilt) > 0 {
		lines = append(append(lines, diffLine{'@', "the guilty change"}), e.Guilt...)
	}
	if len(e.Code) > 0 {
		lines = append(append(lines, diffLine{'@', "final code"}), e.Code...)
	}
	return lines
}

// brief leaves out what is long, and keeps the first difference.
func (e explanation) brief() explanation {
	const lines, values = 30, 10
	if len(e.Guilt) > 0 || len(e.Code) > lines {
		e.Code = nil
	}
	if more := len(e.Diff) - lines; more > 0 && !e.Changed {
		e.Diff = append(e.Diff[:lines], diffLine{'@', plural(more, "more line")})
	}
	if len(e.Values.Rows) > values {
		e.Values.Notes = nil
		e.Values.Rows = slices.DeleteFunc(e.Values.Rows, func(row []string) bool { return row[len(row)-1] != firstDifference })
	}
	return e
}

func diffOf(before, after string) []diffLine {
	before, after = normalized(before), normalized(after)
	context := udiff.DefaultContextLines
	if strings.Count(before, "\n") <= wholeDiffLines {
		context = wholeDiffLines
	}
	var lines []diffLine
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), context)
	if err != nil || len(diff.Hunks) == 0 {
		for _, text := range clipLines(before, maxProgramLines) {
			lines = append(lines, diffLine{' ', text})
		}
		return lines
	}
	marks := [...]byte{udiff.Delete: '-', udiff.Insert: '+', udiff.Equal: ' '}
	for _, hunk := range diff.Hunks {
		if hunk.FromLine > 1 {
			lines = append(lines, diffLine{'@', fmt.Sprintf("line %d", hunk.FromLine)})
		}
		for _, line := range hunk.Lines {
			lines = append(lines, diffLine{marks[line.Kind], oneLine(strings.TrimSuffix(line.Content, "\n"))})
		}
	}
	if more := len(lines) - maxProgramLines; more > 0 {
		lines = append(lines[:maxProgramLines], diffLine{'@', plural(more, "more line")})
	}
	return lines
}

func normalized(text string) string {
	return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
}

func valueSection(values []result.Value) section {
	s := section{Header: []string{"side", "value", "type", "bits", "float", "instruction", ""}}
	// A long list is cut around the first difference, which is what the reader came for.
	first := slices.IndexFunc(values, func(v result.Value) bool { return v.First })
	start := max(0, min(first-maxValues/2, len(values)-maxValues))
	for i, v := range values {
		if !v.First && (i < start || i >= start+maxValues) {
			continue
		}
		bits, mark := v.Hex, ""
		if v.Poison {
			bits = "poison"
		} else if v.Undefined && !strings.Contains(bits, "undef") {
			bits += " (undef)"
		}
		if v.First {
			mark = firstDifference
		}
		s.add(string(v.Side), v.Name, v.Type, bits, v.Float, strings.TrimSpace(v.Instruction), mark)
	}
	if more := len(values) - len(s.Rows); more > 0 {
		s.notef("The JSON report has %s.", plural(more, "more value"))
	}
	return s.withoutEmptyColumns()
}

func (s section) withoutEmptyColumns() section {
	for column := len(s.Header) - 1; column >= 0; column-- {
		if slices.ContainsFunc(s.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		s.Header = slices.Delete(s.Header, column, column+1)
		for i, row := range s.Rows {
			s.Rows[i] = slices.Delete(row, column, column+1)
		}
	}
	return s
}

// clipLines returns at most n printable lines of text, and a line that counts the rest.
func clipLines(text string, n int) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	lines := strings.SplitN(strings.TrimSuffix(normalized(text), "\n"), "\n", n+1)
	if len(lines) > n {
		lines[n] = "... " + plural(strings.Count(lines[n], "\n")+1, "more line")
	}
	for i, line := range lines {
		lines[i] = oneLine(line)
	}
	return lines
}

// oneLine is flat text of bounded length.
func oneLine(text string) string {
	if len(text) > maxLineLength {
		text = strings.ToValidUTF8(text[:maxLineLength], "") + "..."
	}
	return flat(text)
}

// flat is text that cannot start a line of its own, and so cannot pass for one of ours.
func flat(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(result.Printable(text), "\n", " "), "\t", "  ")
}
