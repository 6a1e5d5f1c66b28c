package batch

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog/module"
)

// In a joined module, the globals of case 7 begin with "case7.".
var (
	prefix   = regexp.MustCompile(`\bcase(\d+)\.`)
	fallback = regexp.MustCompile(`(?m)^warning: .*fallback path for (\S+)\n`)
	aside    = regexp.MustCompile(`(?m)^(warning|remark): .*\n`)
	// A node of SelectionDAG is printed with its address and its operands.
	nodeName   = regexp.MustCompile(`(0x[0-9a-f]+|\bt\d+): `)
	nodeDetail = regexp.MustCompile(` (0x[0-9a-f]+|t\d+)\b.*|<unknown>:0:0: in function .*?\): `)
)

// CanJoin reports whether all that a module defines has a name that can be given a prefix.
func CanJoin(text string) bool {
	for line := range strings.Lines(text) {
		if strings.ContainsRune("!%$", rune(line[0])) || strings.HasPrefix(line, "attributes ") || strings.HasPrefix(line, "target ") ||
			strings.HasPrefix(line, "source_filename") || strings.HasPrefix(line, "module ") || strings.HasPrefix(line, "@llvm.") {
			return false
		}
	}
	return !strings.Contains(text, `@"`)
}

// Join returns one module with the globals of many, each under its number. One that is alone stays as it is.
func Join(texts map[int]string) []byte {
	return joinInOrder(slices.Sorted(maps.Keys(texts)), func(i int) string { return texts[i] })
}

func joinInOrder(members []int, textOf func(member int) string) []byte {
	if len(members) == 1 {
		return []byte(textOf(members[0]))
	}
	var text []byte
	declared := map[string]bool{}
	for _, i := range members {
		for line := range strings.Lines(withPrefix(textOf(i), i)) {
			if strings.HasPrefix(line, "declare ") {
				_, name, _ := strings.Cut(line, "@")
				if name, _, _ = strings.Cut(name, "("); declared[name] {
					continue
				}
				declared[name] = true
			}
			text = append(text, line...)
		}
		text = append(text, '\n')
	}
	return text
}

func withPrefix(text string, i int) string {
	own := "@case" + strconv.Itoa(i) + "."
	return strings.ReplaceAll(strings.ReplaceAll(text, "@", own), own+"llvm.", "@llvm.")
}

func withoutPrefixes(text string) string {
	if !strings.Contains(text, "case") {
		return text
	}
	return prefix.ReplaceAllString(text, "")
}

// named returns the first case that a name or llc's complaint mentions, or -1.
func named(text string) int {
	match := prefix.FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	i, _ := strconv.Atoi(match[1]) // Too many digits give no member.
	return i
}

// owner returns the member that a global of their joined module belongs to.
func owner(name string, members []int) int {
	if len(members) == 1 {
		return members[0]
	}
	return named(name)
}

// entriesOf returns the first entry of each member.
func entriesOf(joined *module.Module, members []int) map[int]*module.Func {
	entries := map[int]*module.Func{}
	for _, f := range slices.Backward(joined.Entries()) {
		entries[owner(f.Name, members)] = f
	}
	return entries
}

// fallenBack returns the members of which GlobalISel has left a function to SelectionDAG.
func fallenBack(log string, members []int) map[int]bool {
	fellBack := map[int]bool{}
	for _, match := range fallback.FindAllStringSubmatch(log, -1) {
		fellBack[owner(match[1], members)] = true
	}
	return fellBack
}

// lastLaidOut returns the case of llc's last remark, or -1. Remarks after an error do not count: llc goes on past some.
func lastLaidOut(log string) int {
	log, _, _ = strings.Cut(log, "\nerror: ")
	line, _, _ := strings.Cut(log[max(strings.LastIndex(log, "remark: "), 0):], "\n")
	return named(line)
}

// steadyReason leaves out of a complaint what differs from case to case.
func steadyReason(reason string) string {
	return nodeDetail.ReplaceAllString(nodeName.ReplaceAllString(withoutPrefixes(reason), ""), "")
}

var particulars = regexp.MustCompile(`[%@][\w.]+|\b(0x[0-9a-f]+|\d+)\b|\b[vsa](\d+|\[\d+:\d+\])`)

// GeneralReason leaves names and numbers out of why a case was not judged, so that a campaign has few reasons.
func GeneralReason(reason string) string {
	const longest = 160
	reason = particulars.ReplaceAllString(reason, "_")
	return strings.ToValidUTF8(reason[:min(len(reason), longest)], "")
}
