package whole

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/simt"
)

// The limit on the steps of one wave of IR starts low, so that an input which makes a loop long costs little.
const (
	firstStepLimit = 1 << 14
	MaxSteps       = 1 << 20
)

// The effort of a trial. Work is counted in instructions that a wave runs, so that a verdict can be repeated.
const (
	fullWork, leastWork     = 400_000, 24_000
	leastInputs, mostInputs = 8, 4000
	// tryHarder multiplies the work while blocks are unreached, or no input has been of use.
	tryHarder = 2
)

// tally counts what the inputs have shown.
type tally struct {
	inputs   int
	outcomes [wrong + 1]int
	examples [wrong + 1]*attempt
	// stops counts the inputs on which lanes were given up, and keeps the first reason, by its kind.
	stops [simt.Open + 1]struct {
		count int
		first *simt.Stop
	}
	// kept and lost count by style the inputs on which the IR ran to its end, and the others.
	kept, lost [aim.Styles]int
}

func (t *tally) add(a *attempt, style aim.Style) {
	t.inputs++
	t.outcomes[a.outcome]++
	if t.examples[a.outcome] = cmp.Or(t.examples[a.outcome], a); a.outcome == dropped {
		t.lost[style]++
	} else {
		t.kept[style]++
	}
	if a.stop != nil {
		s := &t.stops[a.stop.Kind]
		s.count, s.first = s.count+1, cmp.Or(s.first, a.stop)
	}
}

// style takes the styles in turn, and passes over one that has mostly been of no use. That depends on the IR alone.
func (t *tally) style(n int) aim.Style {
	turns := [...]aim.Style{aim.Small, aim.Aimed, aim.Sizes, aim.Aimed, aim.Constants, aim.Aimed, aim.Sizes, aim.Noise, aim.Aimed}
	for skip := range turns {
		if style := turns[(n+skip)%len(turns)]; t.lost[style] <= 2+2*t.kept[style]+n/16 {
			return style
		}
	}
	return turns[n%len(turns)]
}

func (t *tally) agreeing() int { return t.outcomes[matched] + t.outcomes[allowed] }

func (j *judge) goesOn(t *tally) bool {
	if j.trial.Inputs > 0 {
		return t.inputs < j.trial.Inputs
	}
	if work := j.trial.Work; work > 0 {
		return t.inputs < mostInputs && (j.work < work || t.inputs < 2 || j.work < 3*work && (t.inputs < leastInputs/2 || t.agreeing() == 0))
	}
	work := max(fullWork/max(j.trial.Sharing, 1), leastWork)
	switch {
	case t.inputs >= mostInputs:
		return false
	case j.work < work:
		return true
	case t.agreeing() == 0 && t.outcomes[dropped] == t.inputs && j.work > 2*MaxSteps:
		return false
	case t.inputs-t.outcomes[dropped] < leastInputs && t.inputs < 2*leastInputs:
		return true
	}
	return j.work < tryHarder*work && (t.agreeing() == 0 || len(j.ir.Unreached()) > 0)
}

// conclude gives the verdict on a trial in which nothing was wrong.
func (j *judge) conclude(t *tally) result.Ruling {
	var r result.Ruling
	switch unsure := t.examples[inconclusive]; {
	case t.examples[doubtful] != nil:
		r = j.narrow(t.examples[doubtful]).ruling(result.Disputed)
	case unsure != nil && (unsure.ir.Opaque || t.outcomes[inconclusive] > t.agreeing()):
		r.Verdict, r.Reason = result.Undecided, unsure.doubt()
	case t.agreeing() == 0:
		r.Verdict, r.Reason = t.whyNone()
	case t.examples[allowed] != nil && t.examples[allowed].ir.Licences != 0:
		r.Verdict, r.Licences = result.Licensed, []string{t.examples[allowed].ir.Licences.Boldest()}
	default:
		r.Verdict = result.Agrees
	}
	if r.Tried = t.inputs; r.Verdict.Judged() {
		r.Notes = j.notes(t)
	}
	return r
}

// doubt says why an input is inconclusive.
func (a *attempt) doubt() string {
	switch {
	case a.ir.Opaque:
		return "the sides differ in what passes through matrix arithmetic, which is not modelled"
	case a.ir.Stop != nil:
		return "the sides differ, and the IR's choices cannot be followed past " + a.ir.Stop.String()
	}
	return "the sides differ, but only in results that have more than one right answer"
}

func (t *tally) whyNone() (result.Verdict, string) {
	switch {
	case t.examples[unmodelled] != nil:
		return result.Unsupported, t.examples[unmodelled].out.fault.Text
	case t.stops[simt.Unmodelled].first != nil:
		return result.Unsupported, t.stops[simt.Unmodelled].first.String()
	}
	if stop := cmp.Or(t.stops[simt.Undefined].first, t.stops[simt.Endless].first); stop != nil && t.outcomes[dropped] > t.outcomes[blank] {
		return result.Undecided, "no input is left on which the IR itself is right: " + stop.String()
	}
	return result.Undecided, result.NothingKnown
}

// notes says what a verdict does not cover.
func (j *judge) notes(t *tally) (notes []string) {
	add := func(count int, what string) {
		notes = append(notes, fmt.Sprintf("on %d of %d inputs, %s", count, t.inputs, what))
	}
	for kind, lead := range [...]string{simt.Undefined: "the IR is undefined at ", simt.Endless: "the IR was given up at ", simt.Unmodelled: "the IR was given up at "} {
		if s := t.stops[kind]; s.count > 0 {
			add(s.count, lead+s.first.String())
		}
	}
	if a := t.examples[unmodelled]; a != nil {
		add(t.outcomes[unmodelled], "the code was given up at "+a.out.fault.Text)
	}
	if a := t.examples[inconclusive]; a != nil {
		add(t.outcomes[inconclusive], a.doubt())
	}
	const shown = 8
	var names []string
	blocks := j.ir.Unreached()
	for _, b := range blocks[:min(len(blocks), shown)] {
		names = append(names, fmt.Sprintf("%%%s (line %d)", b.Name, b.Line))
	}
	if len(blocks) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(blocks)-shown))
	}
	if len(names) > 0 {
		notes = append(notes, "no input reached "+strings.Join(names, ", "))
	}
	return notes
}
