package record

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

// Pattern describes a wrong rewrite at one instruction:
//
//	PASS VERDICT ["message"] of TERM... [with TERM] [into OPERATION...]
type Pattern struct {
	Pass     string
	Verdicts []result.Verdict
	Message  string // a part of the verifier's complaint or of the signal's name
	Of       []Term // what was there, and what happened to it
	// Trigger is what the bug needs, and the rewrite does not. Without one, the trigger is the instruction itself.
	Trigger Term
	// Into are the only operations that the rewrite may bring in.
	Into []string
}

// Term is a fact, several with | between them of which one must hold, or the same behind ! of which none may.
type Term string

// Facts says what is true of one instruction.
type Facts func(fact string) bool

// Holds evaluates the term. The empty term holds.
func (t Term) Holds(facts Facts) bool {
	list, negated := strings.CutPrefix(string(t), "!")
	for fact := range strings.SplitSeq(list, "|") {
		if fact == "" || facts(fact) {
			return !negated
		}
	}
	return negated
}

// Symptom is how a case fails.
type Symptom struct {
	Pass    string
	Verdict result.Verdict
	Reason  string
}

// Shows reports whether the pattern is about such a failure.
func (p *Pattern) Shows(s Symptom) bool {
	return p.Pass == PassName(s.Pass) && slices.Contains(p.Verdicts, s.Verdict) && strings.Contains(s.Reason, p.Message)
}

// PassName is a pass without its options, which each release spells in its own way.
func PassName(pass string) string {
	name, _, _ := strings.Cut(pass, "<")
	return strings.Join(strings.Fields(name), "")
}

// Fits reports whether all terms hold of an instruction.
func (p *Pattern) Fits(facts Facts) bool {
	return !slices.ContainsFunc(p.Of, func(t Term) bool { return !t.Holds(facts) }) && p.Trigger.Holds(facts)
}

// Foreign counts the operations that the pattern does not let the rewrite bring in.
func (p *Pattern) Foreign(added []string) (count int) {
	for _, name := range added {
		if !slices.Contains(p.Into, name) {
			count++
		}
	}
	return count
}

// Narrower orders patterns: those with a trigger first, and then those with more terms.
func Narrower(a, b *Pattern) int {
	return cmp.Or(min(len(b.Trigger), 1)-min(len(a.Trigger), 1), len(b.Of)-len(a.Of))
}

func isSubset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(x T) bool { return !slices.Contains(whole, x) })
}

var patternSyntax = regexp.MustCompile(`^(\S+)\s+(\S+)(?:\s+("(?:[^"\\]|\\.)*"))?\s+of\s+(.+?)(?:\s+with\s+(\S+))?(?:\s+into\s+(.+))?$`)

// ParsePattern is the reverse of String.
func ParsePattern(text string) (Pattern, error) {
	bad := fmt.Errorf(`bad pattern %.80q: write PASS VERDICT ["message"] of FACT... [with FACT] [into OPERATION...]`, text)
	m := patternSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return Pattern{}, bad
	}
	p := Pattern{Pass: m[1], Trigger: Term(m[5]), Into: strings.Fields(m[6])}
	for name := range strings.SplitSeq(m[2], "|") {
		var v result.Verdict
		if err := v.UnmarshalText([]byte(name)); err != nil || !v.Fails(false) {
			return Pattern{}, fmt.Errorf("bad pattern %.80q: %.20q is no failing verdict", text, name)
		}
		p.Verdicts = append(p.Verdicts, v)
	}
	if m[3] != "" {
		var err error
		if p.Message, err = strconv.Unquote(m[3]); err != nil {
			return Pattern{}, bad
		}
	}
	for word := range strings.FieldsSeq(m[4]) {
		p.Of = append(p.Of, Term(word))
	}
	for _, term := range append([]Term{p.Trigger}, p.Of...) {
		// An empty fact would hold of everything.
		if term == "with" || term == "into" || term != "" && slices.Contains(strings.Split(strings.TrimPrefix(string(term), "!"), "|"), "") {
			return Pattern{}, bad
		}
	}
	return p, nil
}

func (p Pattern) String() string {
	verdicts := make([]string, len(p.Verdicts))
	for i, v := range p.Verdicts {
		verdicts[i] = v.String()
	}
	words := []string{p.Pass, strings.Join(verdicts, "|")}
	if p.Message != "" {
		words = append(words, strconv.Quote(p.Message))
	}
	words = append(words, "of")
	for _, t := range p.Of {
		words = append(words, string(t))
	}
	if p.Trigger != "" {
		words = append(words, "with", string(p.Trigger))
	}
	if len(p.Into) > 0 {
		words = append(append(words, "into"), p.Into...)
	}
	return strings.Join(words, " ")
}

// Strings spells patterns.
func Strings(patterns []Pattern) []string {
	var texts []string
	for _, p := range patterns {
		texts = append(texts, p.String())
	}
	return texts
}
