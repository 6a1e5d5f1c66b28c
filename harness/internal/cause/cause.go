// Package cause names what went wrong in a rewrite, so that the cases of one bug share an id.
//
// A name is made of the pass, the class of opcode that was folded, the kind of change and the features that the case
// has. It says the most about a reduced case, which has only the features that it needs. Registers, constants, the
// processor and the release play no part.
package cause

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// Cause is the name of a bug. Its words are hashed into the id: rewording them invalidates users' known lists.
type Cause struct {
	Pass    string
	Verdict result.Verdict
	Class   string // of the opcode that was folded; empty where any will do
	Change  string // what became of it
	Needs   string // the features of the case, joined by commas
	Reason  string // the verifier's complaint, the signal, the licence or the disputed fact
}

// Of names the cause of a failure. after is nil if the subject gave no output.
func Of(before, after *prog.Func, verdict result.Verdict, reason string) Cause {
	c := ForReason(before, verdict, reason)
	d := compare(before, after)
	if before.Lang == prog.IR {
		c.describeIR(d)
	} else {
		c.describeMIR(d)
	}
	return c
}

// ForReason is the cause that all cases of a pass with one verdict and reason share.
func ForReason(before *prog.Func, verdict result.Verdict, reason string) Cause {
	pass, _, _ := strings.Cut(before.Pass, "<") // a pass's options are spelt by release
	return Cause{Pass: pass, Verdict: verdict, Reason: reason}
}

// ID returns eight hexadecimal digits.
func (c Cause) ID() string {
	sum := sha256.Sum256([]byte(strings.Join([]string{c.Pass, c.Verdict.String(), c.Class, c.Change, c.Needs, c.Reason}, "\x00")))
	return hex.EncodeToString(sum[:4])
}

// Title says the same in words: "add becomes e32, with clamp".
func (c Cause) Title() string {
	title := strings.TrimSpace(c.Class + " " + c.Change)
	if c.Needs != "" {
		title = join(title, ", ", "with "+c.Needs)
	}
	return join(title, ": ", c.Reason)
}

func join(a, separator, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + separator + b
}

// Bucket sorts failures that have not been reduced: those with one key very likely have one cause. It holds all that
// Of might pick from, so a case that could be due to a rarer bug has a bucket of its own.
func Bucket(before, after *prog.Func) string {
	d := compare(before, after)
	if before.Lang == prog.IR {
		return bucketIR(d)
	}
	return bucketMIR(d)
}

// A trait is something that can be said of a rewrite.
type trait struct {
	name  string
	holds func(*diff) bool
}

// holding returns the names of the traits that hold, in their order.
func holding(traits []trait, d *diff) []string {
	var names []string
	for _, t := range traits {
		if t.holds(d) {
			names = append(names, t.name)
		}
	}
	return names
}

func first(names []string, n int) string { return strings.Join(names[:min(n, len(names))], ", ") }
