// Package lit writes regression tests in the style of LLVM's own, with CHECK lines taken from a tool's output.
package lit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// Test returns a test of funcs for a release. output is what a good build prints for syntax.Print of them, and note is
// a few lines on what the test is for. The functions share a pass and a processor, and have been through Plain.
func Test(funcs []*prog.Func, release int, output, note string) (string, error) {
	lang := funcs[0].Lang
	bodies := bodiesOf(output, lang)
	if len(bodies) != len(funcs) {
		return "", fmt.Errorf("the tool printed %d functions for %d", len(bodies), len(funcs))
	}
	var test strings.Builder
	fmt.Fprintf(&test, "%s | FileCheck %%s\n\n%s\n\n", syntax.RunLine(funcs[0], release), Comment(lang, note))
	lines := strings.Split(strings.TrimRight(string(syntax.Print(funcs, release)), "\n"), "\n")
	next := 0
	for i, line := range lines {
		if i > 0 && startsCode(lines[i-1], line, lang) {
			test.WriteString(checks(funcs[next].Name, bodies[next], lang))
			next++
		}
		test.WriteString(line + "\n")
	}
	return test.String(), nil
}

// startsCode reports whether a function's checks go between these two lines.
func startsCode(previous, line string, lang prog.Lang) bool {
	if lang == prog.IR {
		return strings.HasPrefix(previous, "define ")
	}
	heading := func(line string) bool {
		return strings.HasPrefix(line, "  bb.") || strings.HasPrefix(line, "    liveins:")
	}
	return heading(previous) && !heading(line)
}

var oddCharacters = regexp.MustCompile(`[^\w.]+`)

// Plain returns copies of funcs with distinct names, and no name that lit or FileCheck could take for a directive.
func Plain(funcs []*prog.Func) []*prog.Func {
	var plain []*prog.Func
	for _, f := range funcs {
		f = f.Clone()
		f.Name = oddCharacters.ReplaceAllString(f.Name, "_")
		for f.Name == "" || slices.ContainsFunc(plain, func(other *prog.Func) bool { return other.Name == f.Name }) {
			f.Name += "_"
		}
		for i := range f.Values {
			if oddCharacters.MatchString(f.Values[i].Name) {
				f.Values[i].Name = ""
			}
		}
		for i := range f.Insts {
			if in := &f.Insts[i]; in.Info().Name == "sink" && oddCharacters.MatchString(in.Text) {
				in.Text = ""
			}
		}
		plain = append(plain, f)
	}
	return plain
}

// bodiesOf returns the lines of each function in a tool's output: the one that starts it, and then its code.
func bodiesOf(output string, lang prog.Lang) [][]string {
	start, end := "define ", "}"
	if lang == prog.MIR {
		start, end = "  bb.0", "..."
	}
	var bodies [][]string
	inside := false
	for line := range strings.SplitSeq(output, "\n") {
		switch {
		case strings.HasPrefix(line, start):
			bodies, inside = append(bodies, []string{line}), true
		case line == end:
			inside = false
		case inside:
			bodies[len(bodies)-1] = append(bodies[len(bodies)-1], strings.TrimSpace(line))
		}
	}
	return bodies
}

// checks returns the lines that match one function, and nothing else between its first instruction and its last.
func checks(name string, body []string, lang prog.Lang) string {
	start, body := body[0], body[1:]
	for len(body) > 0 && body[len(body)-1] == "" {
		body = body[:len(body)-1]
	}
	var out strings.Builder
	names := variables{lang: lang, bound: map[string]string{}, taken: map[string]bool{}}
	if lang == prog.IR {
		fmt.Fprintf(&out, "; CHECK-LABEL: @%s(\n", name)
		// Bound at its first use, a parameter's variable would match any other parameter too.
		if _, parameters, _ := strings.Cut(start, "@"+name+"("); strings.Contains(parameters, "%") {
			fmt.Fprintf(&out, "; CHECK-SAME: %s\n", names.pattern(parameters))
		}
		for _, line := range body {
			fmt.Fprintf(&out, "; CHECK-NEXT:    %s\n", names.pattern(line))
		}
		return out.String() + ";\n"
	}
	fmt.Fprintf(&out, "    ; CHECK-LABEL: name: %s\n", name)
	directive := "CHECK"
	for _, line := range body {
		if line == "" {
			line = "{{  $}}"
		} else {
			line = names.pattern(line)
		}
		fmt.Fprintf(&out, "    ; %s: %s\n", directive, line)
		directive = "CHECK-NEXT"
	}
	return out.String()
}

// variables turns the names in one function into FileCheck's variables, so that renumbering does not break a test.
type variables struct {
	lang  prog.Lang
	bound map[string]string
	taken map[string]bool
}

var (
	irValue     = regexp.MustCompile(`%[\w.]+`)
	mirRegister = regexp.MustCompile(`%\d+`)
	mirOpcode   = regexp.MustCompile(`= (?:[a-z-]+ )*([A-Z]\w*)`)
	numbered    = regexp.MustCompile(`([#!])\d+`) // attribute groups and metadata
	notAName    = regexp.MustCompile(`\W`)
)

func (v variables) pattern(line string) string {
	value, matches := irValue, "%.*"
	if v.lang == prog.MIR {
		value, matches = mirRegister, "%[0-9]+"
	}
	return value.ReplaceAllStringFunc(numbered.ReplaceAllString(line, "$1{{[0-9]+}}"), func(name string) string {
		if variable, ok := v.bound[name]; ok {
			return "[[" + variable + "]]"
		}
		v.bound[name] = v.fresh(name, line)
		return "[[" + v.bound[name] + ":" + matches + "]]"
	})
}

// fresh names an IR value after itself, and a MIR register after the opcode that defines it.
func (v variables) fresh(name, line string) string {
	stem := strings.ToUpper(notAName.ReplaceAllString(name[1:], "_"))
	if opcode := mirOpcode.FindStringSubmatch(line); v.lang == prog.MIR && opcode != nil {
		stem = opcode[1]
	}
	if isDigit(stem[0]) {
		stem = "TMP" + stem
	}
	if v.lang == prog.MIR && isDigit(stem[len(stem)-1]) {
		stem += "_"
	}
	variable := stem
	for n := 1; v.taken[variable]; n++ {
		variable = stem + strconv.Itoa(n)
	}
	v.taken[variable] = true
	return variable
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
