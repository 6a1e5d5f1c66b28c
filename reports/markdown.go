package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

const (
	// GitHub drops a job summary of more than 1 MiB whole. The margin is for the closing note.
	markdownBudget = 1<<20 - 1<<10
	// No table may crowd out the rest of the report.
	markdownTableBudget = 96 << 10
)

// writeMarkdown puts the findings first, and ends with as many explanations as fit.
func writeMarkdown(w io.Writer, r *result.Report) {
	causes := causesOf(r)
	text, _ := outcome(r, causes)
	blocks := []string{fmt.Sprintf("# difftest: %s\n\n%s. %s\n\n", escapeMarkdown(text), escapeMarkdown(description(r)), notOnGPU)}
	for _, s := range pageSections(r, findingSections(r, causes)) {
		blocks = append(blocks, markdownSection(s))
	}
	for _, c := range withStanding(causes, fresh) {
		blocks = append(blocks, markdownExplanation(explain(c.Finding)))
	}
	size, leftOut := 0, 0
	for _, block := range blocks {
		if size+len(block) > markdownBudget {
			leftOut++
			continue
		}
		size += len(block)
		fmt.Fprint(w, block)
	}
	if leftOut > 0 {
		fmt.Fprintf(w, "**Left out to stay under 1 MiB: %s.** The JSON and HTML reports have them.\n", plural(leftOut, "section"))
	}
}

// pageSections is for the formats that are read later, without the standard error that had the warnings.
func pageSections(r *result.Report, findings []section) []section {
	return append(append(findings, nonEmpty(section{Title: "Warnings", Notes: r.Warnings})...), tallySections(r)...)
}

func markdownSection(s section) string {
	var out strings.Builder
	if s.Title != "" {
		fmt.Fprintf(&out, "## %s\n\n", escapeMarkdown(s.Title))
	}
	if len(s.Rows) > 0 {
		writeRow := func(cells []string) {
			fmt.Fprintf(&out, "| %s |\n", strings.Join(mapCells(cells, escapeMarkdown), " | "))
		}
		writeRow(s.Header)
		for _, numeric := range numericColumns(len(s.Header), s.Rows) {
			out.WriteString("|---")
			if numeric {
				out.WriteString(":")
			}
		}
		out.WriteString("|\n")
		for i, row := range s.Rows {
			if out.Len() > markdownTableBudget {
				fmt.Fprintf(&out, "\nThe JSON report has %s.\n", plural(len(s.Rows)-i, "more row"))
				break
			}
			writeRow(row)
		}
		out.WriteString("\n")
	}
	for _, note := range s.Notes {
		// Leading blanks would make the note a code block.
		fmt.Fprintf(&out, "%s\n\n", escapeMarkdown(strings.TrimSpace(note)))
	}
	return out.String()
}

func markdownExplanation(e explanation) string {
	var diff, facts strings.Builder
	for _, line := range e.programs() {
		fmt.Fprintln(&diff, line)
	}
	plain := terminal{w: &facts}
	plain.facts(e.Facts)
	plain.facts(e.Rerun)
	text := fmt.Sprintf("## %s\n\n%s\n%s\n", escapeMarkdown(e.Heading),
		result.CodeBlock("diff", diff.String()), result.CodeBlock("text", facts.String()))
	if e.Message != "" {
		text += result.CodeBlock("text", e.Message) + "\n"
	}
	if len(e.Values.Rows) > 0 {
		text += "<details><summary>Every value</summary>\n\n" + markdownSection(e.Values) + "</details>\n\n"
	}
	return text
}

// escapeMarkdown returns one line that renders as the text itself.
func escapeMarkdown(text string) string {
	var out strings.Builder
	for i, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#!$@:", r) || i == 0 && strings.ContainsRune("-+=", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
