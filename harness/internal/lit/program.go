package lit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

var (
	directive  = regexp.MustCompile(`\b(RUN|CHECK[\w-]*|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|REDEFINE|COM|ALLOW_RETRIES):|END\.`)
	definition = regexp.MustCompile(`^define [^@]*@([\w.$-]+)\(`)
	lastOfCode = regexp.MustCompile(`^(s_endpgm|s_setpc|s_branch|s_trap)`)
)

// ProgramTest returns a test of a whole module. command is its RUN line's, output is what that prints, as assembly or
// as IR, and note says in a few lines what the test is for. Without an output, there are no checks.
func ProgramTest(text, command, output, note string) (string, error) {
	if word := directive.FindString(text); word != "" {
		return "", fmt.Errorf("lit or FileCheck would take %q in the program for a directive; difftest reduce gives plain names", word)
	}
	var test strings.Builder
	if fmt.Fprintf(&test, "; RUN: %s", command); output != "" {
		test.WriteString(" | FileCheck %s")
	}
	fmt.Fprintf(&test, "\n\n%s\n\n", Comment(prog.IR, note))
	checked := output == ""
	for line := range strings.Lines(text) {
		test.WriteString(line)
		if name := definition.FindStringSubmatch(line); name != nil && strings.HasSuffix(line, "{\n") {
			lines := checksOf(name[1], output)
			checked = checked || lines != ""
			test.WriteString(lines)
		}
	}
	if !checked {
		return "", errors.New("no function of the program was found in the tool's output; each needs a plain name, and its header on one line")
	}
	return test.String(), nil
}

// Comment makes a comment of each line of a note.
func Comment(lang prog.Lang, note string) string {
	sign := syntax.Comment(lang) + " "
	return sign + strings.ReplaceAll(note, "\n", "\n"+sign)
}

// checksOf returns the lines that match all of one function in a tool's output, or "" if it is not there.
func checksOf(name, output string) string {
	for _, body := range bodiesOf(output, prog.IR) {
		if strings.Contains(body[0], "@"+name+"(") {
			return checks(name, body, prog.IR)
		}
	}
	_, code, found := strings.Cut(output, "\n"+name+":")
	code, _, _ = strings.Cut(code, "\n.Lfunc_end")
	lines := strings.Split(code, "\n")[1:]
	for len(lines) > 0 && !lastOfCode.MatchString(strings.TrimSpace(lines[len(lines)-1])) {
		lines = lines[:len(lines)-1]
	}
	if !found || len(lines) == 0 {
		return ""
	}
	// Labels that only some releases print may come before the first block.
	lines = lines[max(slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "; %bb.0") }), 0):]
	text, prefix := fmt.Sprintf("; CHECK-LABEL: %s:\n", name), "; CHECK:       "
	for _, line := range lines {
		switch words := strings.Join(strings.Fields(line), " "); {
		case words == "":
			text += "; CHECK-EMPTY:\n"
		case line[0] == '\t':
			text += prefix + "  " + words + "\n"
		default:
			text += prefix + words + "\n"
		}
		prefix = "; CHECK-NEXT:  "
	}
	return text
}
