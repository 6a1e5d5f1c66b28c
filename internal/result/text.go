package result

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable spells out what a terminal or a browser would act on instead of showing: control characters, changes of
// direction and bytes that are not UTF-8. Line breaks and tabs stay.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		quoted := strconv.QuoteRuneToASCII(r)
		out.WriteString(quoted[1 : len(quoted)-1])
	}
	return out.String()
}

// CodeBlock returns text as a Markdown code block, with a fence that the text cannot close.
func CodeBlock(language, text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimRight(Printable(text), "\n") + "\n" + fence + "\n"
}

// Fact is one labelled line of an explanation.
type Fact struct{ Label, Text string }

// Facts lists what there is to say about a finding besides its programs, its values and its commands.
func (f *Finding) Facts() []Fact {
	inputs := make([]string, len(f.Inputs))
	for i, input := range f.Inputs {
		inputs[i] = input.Name + "=" + input.Value
	}
	lane := ""
	if f.Lane != nil {
		lane = strconv.Itoa(*f.Lane)
	}
	var facts []Fact
	for _, fact := range []Fact{
		{"subject", f.Subject}, {"pass", f.Pass}, {"exposed by", f.Exposer}, {"processor", f.CPU}, {"codegen", f.Codegen}, {"source", f.Where()},
		{"inputs", strings.Join(inputs, " ")}, {"mode", f.Mode}, {"lane", lane},
		{"differs in", f.Observation}, {"want", f.Want}, {"got", f.Got},
		{"licence", strings.Join(f.Licences, ", ")}, {"reason", f.Reason}, {"upstream", f.Link},
	} {
		if fact.Text != "" {
			facts = append(facts, fact)
		}
	}
	return facts
}
