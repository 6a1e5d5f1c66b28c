package rewrite

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

// Title says in plain words what went wrong in a reduced case, whose pattern is p.
func (r *Rewrite) Title(p record.Pattern) string {
	at := r.culprit()
	what, when := r.noun(at), condition(p)
	switch p.Verdicts[0] {
	case result.Crash:
		return "the pass crashes on " + what + when + ": " + p.Message
	case result.Timeout:
		return "the pass does not finish on " + what
	case result.Invalid:
		return "invalid code is made of " + what + when + ": " + p.Message
	}
	return r.fate(at) + when
}

// moves are what a neighbour can gain from an instruction that goes, in words: %1 is the one, and %2 the neighbour.
var moves = []struct{ fact, words string }{
	{"+clamp", "clamp of %1 is moved onto %2"},
	{"+omod", "scaling by %1 is moved onto %2"},
	{"+preserve", "%1 is merged into %2, which then preserves the other bits"},
	{"+dst-sel", "%1 is merged into the result selection of %2"},
	{"+sel", "%1 is merged into a source selection of %2"},
	{"+flags", "flags of %1 are moved onto %2"},
}

// edits are what can happen to an instruction that stays.
var edits = []struct{ fact, words string }{
	{"-clamp", "%1 loses its clamp"}, {"-omod", "%1 loses its scaling"}, {"+flags", "%1 gains flags"},
	{"+const", "a constant is folded into %1"}, {"+sdwa", "%1 is converted to SDWA"}, {"+sel", "%1 reads other bits of a source"},
}

// fate says what the pass did to instruction i.
func (r *Rewrite) fate(i int) string {
	say := func(words string, other int) string {
		return strings.NewReplacer("%1", r.noun(i), "%2", r.noun(other)).Replace(words)
	}
	for _, move := range moves {
		for _, k := range slices.Concat(r.neighbours(i, r.sources), r.neighbours(i, r.usersOf)) {
			if r.has(i, "gone") && r.has(k, move.fact) {
				return say(move.words, k)
			}
		}
	}
	if added := r.Added(func(*prog.Inst) bool { return true }); len(added) > 0 {
		return r.noun(i) + " is replaced by " + strings.Join(added, " and ")
	}
	for _, edit := range edits {
		if r.has(i, edit.fact) {
			return say(edit.words, i)
		}
	}
	for _, k := range r.neighbours(i, r.usersOf) {
		if user := &r.before.Insts[k]; !carries(user) && !user.Info().Is(prog.Observes) && (r.has(k, "gone") || r.has(k, "edited")) {
			return say("%2 of %1 is folded wrongly", k)
		}
	}
	switch {
	case r.has(i, "gone") && r.has(i, "constant"):
		return r.noun(i) + " of constants is folded wrongly"
	case r.has(i, "gone"):
		return r.noun(i) + " is folded away"
	case r.has(i, "edited"):
		return r.noun(i) + " gets other operands"
	}
	return r.noun(i) + " computes another value"
}

var spokenNames = map[string]string{
	"fadd": "add", "fsub": "subtract", "sub": "subtract", "fmul": "multiply", "mul": "multiply", "fmax": "max", "fmin": "min",
	"shl": "left shift", "lshr": "right shift", "ashr": "arithmetic shift", "cmp": "compare", "cndmask": "select", "mov": "move",
	"and": "AND", "or": "OR", "xor": "XOR", "not": "NOT", "bfe": "bit-field extract", "fmad": "mad",
}

// noun names an instruction: an IR operation by itself, and a machine one as in "an f16 max".
func (r *Rewrite) noun(i int) string {
	in := &r.before.Insts[i]
	name, info := operationName(in), in.Info()
	if r.before.Lang == prog.IR {
		return strings.TrimPrefix(name, "amdgcn.")
	}
	name = cmp.Or(spokenNames[strings.TrimSuffix(name, "rev")], name)
	slot := slotAt(info.Sources, 0)
	switch {
	case info.Unit == prog.SALU:
		name = "scalar " + name
	case slot.IsFloat():
		name = "f" + strconv.Itoa(int(slot.Bits)) + " " + name
	case slot.Bits != 0 && slot.Bits != 32:
		name = strconv.Itoa(int(slot.Bits)) + "-bit " + name
	}
	if info.Unit == prog.Packed {
		name = "packed " + name
	}
	if strings.ContainsRune("aeiAOX", rune(name[0])) || strings.HasPrefix(name, "f1") || strings.HasPrefix(name, "f3") || strings.HasPrefix(name, "f6") {
		return "an " + name
	}
	return "a " + name
}

var conditions = map[string]string{
	"scc-read": ", although its SCC is read", "exec-written": ", across a write to EXEC",
	"flush": ", with denormals flushed", "no-ieee": ", with IEEE mode off", "gives=vector": ", on vectors",
	"dst=physical": ", with a physical result", "dst=subreg": ", with a subregister as its result", "dst=sel": ", with a result selection",
	"dst=sext": ", with a sign-extended result", "dst=preserve": ", with a preserving write",
}

var operandWords = map[string]string{
	"undef": "an undef operand", "poison": "a poison operand", "frame": "a frame index", "physical": "a physical source",
	"vcc": "VCC as a source", "killed": "a kill flag", "subreg": "a subregister", "wide": "an operand of over 32 bits",
	"narrow": "an operand of under 32 bits", "snan": "a signalling NaN", "nan": "a NaN", "inf": "an infinity", "denormal": "a denormal",
	"least-normal": "the least normal number", "huge": "a huge constant", "sel": "a source selection", "mods": "source modifiers",
	"retyped": "a source of another type", "repeated": "one source twice", "zero": "a zero", "literal": "a literal", "negative": "a negative constant",
}

// condition says what the bug needs, as far as the pattern has it.
func condition(p record.Pattern) string {
	fact := strings.TrimPrefix(strings.TrimPrefix(string(p.Trigger), "from."), "to.")
	key, value, _ := strings.Cut(fact, "=")
	switch {
	case fact == "":
		return ""
	case conditions[fact] != "":
		return conditions[fact]
	case strings.HasPrefix(key, "arg"):
		return ", with " + cmp.Or(operandWords[value], value+" as an operand")
	}
	return ", with " + fact
}
