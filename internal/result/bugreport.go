package result

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// CaseFile is the name of the file that holds Before.
func (f *Finding) CaseFile() string {
	if f.Reduced {
		return "reduced" + f.Extension()
	}
	return "original" + f.Extension()
}

// PassExtension is Extension for PassInput.
func (f *Finding) PassExtension() string {
	if languageOf(f.PassInput) == "yaml" {
		return ".mir"
	}
	return ".ll"
}

// markdown is a page in which all text that is not ours stands in code blocks, or is cut down to plain words.
type markdown struct{ strings.Builder }

func (m *markdown) paragraph(format string, args ...any) { fmt.Fprintf(m, format+"\n\n", args...) }

func (m *markdown) block(lead, language, text string) {
	if strings.TrimSpace(text) != "" {
		m.paragraph("%s\n\n%s", lead, strings.TrimSuffix(CodeBlock(language, text), "\n"))
	}
}

// toolFolder matches the folder of a command's program, which is nothing to upstream.
var toolFolder = regexp.MustCompile(`^[^\s']*/`)

var notPlain = regexp.MustCompile(`[^\w.+-]+`)

func plain(text string) string { return strings.TrimSpace(notPlain.ReplaceAllString(text, " ")) }

// BugReport returns Markdown for LLVM's tracker.
func (f *Finding) BugReport() string {
	var m markdown
	pass := f.Pass
	if pass == "unknown" {
		pass = ""
	}
	m.block("Title:", "text", strings.TrimSuffix(fmt.Sprintf("[AMDGPU] %s: %s", strings.TrimSpace(pass+" "+f.Verdict.String()), strings.TrimSuffix(f.Title, ".")), ": "))
	m.paragraph("%s", f.summary(pass))
	m.block("It is known upstream:", "text", f.Link)

	language := languageOf(f.Before)
	m.paragraph("### To reproduce")
	m.block("Save this as `"+f.CaseFile()+"`:", language, f.Before)
	m.block("Run:", "sh", strings.ReplaceAll(toolFolder.ReplaceAllString(f.Command, ""), "%s", f.CaseFile()))
	if f.Codegen != "" {
		language = "asm"
	}
	m.block("It becomes:", language, cmp.Or(f.Assembly, f.After))
	m.block("The tool says:", "text", f.Message)

	var facts strings.Builder
	for _, fact := range f.Facts() {
		if fact.Label != "subject" && (fact.Label != "source" || !f.Reduced) { // The lines of the user's file are gone.
			fmt.Fprintf(&facts, "%-12s%s\n", fact.Label+":", fact.Text)
		}
	}
	m.paragraph("### What goes wrong")
	if f.Want != "" {
		m.block("The result should be `want`, and is `got`:", "text", facts.String())
	} else {
		m.block("Details:", "text", facts.String())
	}
	if f.Exposer != "" {
		m.paragraph("The result is first wrong after `%s`, which only exposes the fault.", plain(f.Exposer))
	}
	m.block("The guilty pass makes this change:", "diff", f.Change)
	if f.PassInput != "" {
		m.block("<details><summary>A file on which that pass alone shows it</summary>", languageOf(f.PassInput), f.PassInput)
		m.paragraph("</details>")
	}
	if releases := f.releases(); releases != "" {
		m.paragraph("### Releases")
		m.block("The same file under each LLVM:", "text", releases)
	}
	m.WriteString("Found by difftest and judged by its model of the hardware; not run on a GPU.\n")
	return m.String()
}

func languageOf(file string) string {
	if strings.HasPrefix(file, "#") || strings.Contains(file, "\nbody:") {
		return "yaml"
	}
	return "llvm"
}

func (f *Finding) summary(pass string) string {
	does := map[Verdict]string{Miscompile: "miscompiles", Crash: "crashes on", Invalid: "makes invalid code of", Timeout: "does not finish on"}
	text := fmt.Sprintf("%s %s the code below", strings.Replace(plain(f.Subject), "llvm-", "LLVM ", 1), cmp.Or(does[f.Verdict], "changes the results of"))
	if f.CPU != "" {
		text += " for " + plain(f.CPU)
	}
	if level, isGlobal := strings.CutSuffix(f.Codegen, "-gisel"); strings.HasPrefix(level, "O") {
		if text += " at -" + plain(level); isGlobal {
			text += " with GlobalISel"
		}
	}
	if name, _, _ := strings.Cut(pass, "<"); name != "" {
		text += ", in `" + plain(name) + "`"
	}
	return text + "."
}

var releaseNumber = regexp.MustCompile(`\d+`)

// releases has a line for each verdict, with the subjects that give it, the oldest first.
func (f *Finding) releases() string {
	major := func(subject string) int {
		n, _ := strconv.Atoi(releaseNumber.FindString(subject)) // One without a number comes first.
		return n
	}
	words := map[string][]string{}
	for _, subject := range slices.SortedFunc(maps.Keys(f.BySubject), func(a, b string) int { return cmp.Or(major(a)-major(b), cmp.Compare(a, b)) }) {
		word := "right"
		switch v := f.BySubject[subject]; {
		case v == Unsupported:
			word = "cannot read or compile this file"
		case v == f.Verdict || !v.Judged():
			word = v.String()
		case v.Fails(false):
			word = "another failure (" + v.String() + ")"
		}
		words[word] = append(words[word], strings.TrimPrefix(subject, "llvm-"))
	}
	var text strings.Builder
	for _, word := range slices.Sorted(maps.Keys(words)) {
		fmt.Fprintf(&text, "%s: %s\n", word, strings.Join(words[word], ", "))
	}
	return text.String()
}
