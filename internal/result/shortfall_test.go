package result

import (
	"strings"
	"testing"
)

func TestShortfall(t *testing.T) {
	working := Counts{Unchanged: 600, Agrees: 400}
	for _, test := range []struct {
		llc  Counts
		only []string
		want string
	}{
		{Counts{Unchanged: 60, Agrees: 25, Crash: 5, Unsupported: 10}, nil, ""},
		{Counts{Unchanged: 60, Agrees: 29, Unsupported: 11}, nil, "only 89 of 100 cases were judged for si-fold-operands"},
		{Counts{Timeout: 3}, nil, "crashed or hung on 3 of its 3"},
		{Counts{Crash: 51, Agrees: 49}, []string{"mir"}, "crashed or hung on 51"},
		{Counts{Unchanged: 32}, nil, ""},
		{Counts{Unchanged: 64}, nil, "rewrote none"},
		{Counts{Unchanged: 64}, []string{"ldexp", "S_NOP"}, ""},
		{Counts{Unchanged: 500}, []string{"ir", "mir"}, "rewrote none"},
	} {
		s := Subject{Name: "llvm-22", Counts: working, Passes: map[string]Counts{"instcombine": working, "si-fold-operands": test.llc}}
		s.Counts.Add(test.llc)
		r := Report{MinJudged: 90, Only: test.only, Subjects: []Subject{s}}
		if got := r.Shortfall(); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%v gives %q, want %q", test.llc, got, test.want)
		}
		if r.MinJudged = 0; r.Shortfall() != "" {
			t.Errorf("%v falls short of -min-judged 0", test.llc)
		}
	}
}
