package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

var dialectLine = regexp.MustCompile(`(?m)^# The modifiers are numbered as in LLVM (\d\d)\.`)

// DialectLine returns a comment that names the release, if another would read f's text as a different program. LLVM 21
// gave sext another bit. Otherwise it returns "".
func DialectLine(f *prog.Func, release int) string {
	hasSext := func(in prog.Inst) bool {
		return slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Mods&prog.Sext != 0 })
	}
	if f.Lang != prog.MIR || !slices.ContainsFunc(f.Insts, hasSext) {
		return ""
	}
	return fmt.Sprintf("# The modifiers are numbered as in LLVM %d.\n", source.Known(release))
}

// StatedDialect returns the release that a file's DialectLine names, or 0.
func StatedDialect(text []byte) int {
	match := dialectLine.FindSubmatch(text)
	if match == nil {
		return 0
	}
	release, _ := strconv.Atoi(string(match[1])) // It has two digits.
	return max(release, prog.OldestRelease)
}
