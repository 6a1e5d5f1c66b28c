// Package result holds what a run found: verdicts, findings and the report, with programs as text.
//
// Everything here merges exactly and in any order, so that workers, shards and one long run give the same report.
package result

import (
	"encoding/json"
	"fmt"
)

// Verdict is the judgement on one case under one subject.
type Verdict uint8

// The verdicts, in the order in which reports show them.
const (
	Unchanged   Verdict = iota // the subject changed nothing but dead code and names
	Agrees                     // rewritten; same bits on every input tried
	Licensed                   // other bits, under a named licence
	Disputed                   // other bits, and the sources disagree on the right ones
	Miscompile                 // other bits, no licence
	Invalid                    // the output fails the verifier
	Crash                      // the subject died on valid input
	Timeout                    // the subject did not finish on valid input
	Undecided                  // the oracle could not settle it
	Unsupported                // outside the model, or not valid for this subject

	// NumVerdicts is one past the last verdict: `for v := range NumVerdicts` visits them all.
	NumVerdicts
)

var verdictNames = [NumVerdicts]string{
	"unchanged", "agrees", "licensed", "disputed", "miscompile", "invalid", "crash", "timeout", "undecided", "unsupported",
}

func (v Verdict) String() string {
	if v >= NumVerdicts {
		return fmt.Sprintf("verdict(%d)", uint8(v))
	}
	return verdictNames[v]
}

// Fails reports whether the verdict fails a run, with or without -strict.
func (v Verdict) Fails(strict bool) bool {
	return Miscompile <= v && v <= Timeout || strict && (v == Licensed || v == Disputed)
}

// Rewritten reports whether the subject gave an output that differs from its input.
func (v Verdict) Rewritten() bool { return Agrees <= v && v <= Invalid || v == Undecided }

// Judged reports whether the case was settled, one way or the other.
func (v Verdict) Judged() bool { return v < Undecided }

// MarshalText returns the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's name.
func (v *Verdict) UnmarshalText(text []byte) error {
	for candidate := range NumVerdicts {
		if verdictNames[candidate] == string(text) {
			*v = candidate
			return nil
		}
	}
	return fmt.Errorf("unknown verdict %q", text)
}

// Counts is the number of cases with each verdict. In JSON it is an object without the zeros.
type Counts [NumVerdicts]int

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	for v, n := range other {
		c[v] += n
	}
}

// Total is the number of cases.
func (c Counts) Total() int { return c.sum(func(Verdict) bool { return true }) }

// Rewritten is the number of cases that the subject changed.
func (c Counts) Rewritten() int { return c.sum(Verdict.Rewritten) }

// Judged is the number of cases that are neither undecided nor unsupported.
func (c Counts) Judged() int { return c.sum(Verdict.Judged) }

// Failing is the number of cases whose verdict fails.
func (c Counts) Failing(strict bool) int {
	return c.sum(func(v Verdict) bool { return v.Fails(strict) })
}

func (c Counts) sum(wanted func(Verdict) bool) int {
	total := 0
	for v := range NumVerdicts {
		if wanted(v) {
			total += c[v]
		}
	}
	return total
}

// MarshalJSON writes the verdicts that occur, in their order.
func (c Counts) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for v := range NumVerdicts {
		if c[v] == 0 {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "%q:%d", v, c[v])
	}
	return append(out, '}'), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (c *Counts) UnmarshalJSON(data []byte) error {
	var byVerdict map[Verdict]int
	if err := json.Unmarshal(data, &byVerdict); err != nil {
		return err
	}
	*c = Counts{}
	for v, n := range byVerdict {
		c[v] = n
	}
	return nil
}
