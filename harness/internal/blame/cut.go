package blame

import (
	"slices"

	"github.com/difftest/difftest/internal/result"
)

// MostLines bounds a change as it is shown.
const MostLines = 40

// mostCuts bounds the tries to leave out a part of a change.
const mostCuts = 48

// Cut returns as few of a pass's edits as still make the function fail.
func Cut[Edit any](edits []Edit, fails func([]Edit) (bool, error)) ([]Edit, error) {
	tries := 0
	for size := (len(edits) + 1) / 2; size > 0; size /= 2 {
		for start := 0; start < len(edits) && size < len(edits) && tries < mostCuts; tries++ {
			fewer := slices.Concat(edits[:start], edits[min(start+size, len(edits)):])
			still, err := fails(fewer)
			if err != nil {
				return nil, err
			}
			if still {
				edits = fewer
			} else {
				start += size
			}
		}
	}
	return edits, nil
}

// FailAlike reports whether two rulings show one wrong result on one input. Half of a change is often wrong in some other way.
func FailAlike(a, b result.Ruling) bool {
	return a.Verdict == b.Verdict && a.Fault == b.Fault && a.Tried == b.Tried && a.Want == b.Want && a.Got == b.Got
}
