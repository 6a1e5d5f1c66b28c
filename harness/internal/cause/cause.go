// Package cause computes the hashed id of a failure that no record explains. Users store these ids, so it is frozen:
// a better way to tell bugs apart belongs in the patterns of records.
//
// An id is a hash of the pass, the class of opcode that was folded, the kind of change and the features that the case
// has. Registers, constants, the processor and the release play no part.
package cause

import (
	"cmp"
	"slices"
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

// Of names the cause of a miscompile.
func Of(before, after *prog.Func) Cause { return of(compare(before, after)) }

// OfMinimal is Of for a case that needs all that it has, given whole and as a slice.
func OfMinimal(before, after, beforeSlice, afterSlice *prog.Func) Cause {
	d := compare(before, after)
	if !mergesAnew(d) { // a merge moves an instruction, and so can spoil a value whose slice shows nothing of it
		d = compare(beforeSlice, afterSlice)
	}
	d.minimal = true
	return of(d)
}

func of(d *diff) Cause {
	c, s := ForReason(d.before, result.Miscompile, ""), suspectsOf(d)
	c.Class, c.Change, c.Needs = first(s.classes), first(s.changes), first(s.needs)
	return c
}

// OfCrash names the cause of a crash by the last operation of a function that ends where the crash begins.
func OfCrash(f *prog.Func, reason string) Cause {
	c := ForReason(f, result.Crash, reason)
	for i := range f.Insts {
		switch in := &f.Insts[i]; {
		case in.Info().Meaning == prog.MeansObserve:
		case f.Lang == prog.IR:
			c.Class = irClass(in)
		default:
			c.Class = cmp.Or(mirClass(in), "move")
		}
	}
	return c
}

// OfMinimalCrash is OfCrash for a case that needs all that it has. If that is an undefined value, the crash is named
// where the value comes in, since any user would do.
func OfMinimalCrash(f *prog.Func, reason string) Cause {
	upToCulprit := *f
	if i := slices.IndexFunc(f.Insts, func(in prog.Inst) bool { return readsUndef(f, &in) }); i >= 0 && f.Lang == prog.MIR {
		upToCulprit.Insts = f.Insts[:i+1]
	}
	return OfCrash(&upToCulprit, reason)
}

// ForReason is the cause that all cases of a pass with one verdict and reason share.
func ForReason(before *prog.Func, verdict result.Verdict, reason string) Cause {
	if !verdict.Fails(false) {
		return Cause{Verdict: verdict, Reason: reason} // a licence is the same in every pass
	}
	pass, _, _ := strings.Cut(before.Pass, "<") // a pass's options are spelt by release
	return Cause{Pass: pass, Verdict: verdict, Reason: reason}
}

// ID returns eight hexadecimal digits.
func (c Cause) ID() string {
	return result.IDOf(c.Pass, c.Verdict.String(), c.Class, c.Change, c.Needs, c.Reason)
}

// Title says the same in words: "ldexp folded, with a wide exponent".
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

// suspects are all that a miscompile might be named by, the likeliest first. Reducing the case clears some of them.
type suspects struct {
	classes, changes, needs []string
	// certain is set if no reduction would change the first of any list.
	certain bool
}

func suspectsOf(d *diff) suspects {
	if d.before.Lang == prog.IR {
		return irSuspects(d)
	}
	if s, ok := laterSuspects(d); ok {
		return s
	}
	return mirSuspects(d)
}

// Bucket sorts miscompiles that have not been reduced: those with one key very likely have one cause. It holds all that
// Of might pick from, so a case that could be due to a rarer bug has a bucket of its own.
func Bucket(before, after *prog.Func) string {
	s := suspectsOf(compare(before, after))
	return strings.Join(slices.Concat(s.classes, s.changes, s.needs), ",")
}

// Certain reports whether a miscompile leaves Of no choice, so that it can be named without being reduced.
func Certain(before, after *prog.Func) bool { return suspectsOf(compare(before, after)).certain }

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

func first(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[0]
}
