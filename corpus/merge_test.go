package corpus

import (
	"fmt"
	"testing"

	"github.com/difftest/difftest/internal/result"
)

// fakeRun is a run of 30 cases in which every fourth hits one of three causes. Shard 0 of 0 is the whole of it.
func fakeRun(index, count int, releases ...int) *result.Report {
	r := &result.Report{Seed: 5, Requested: 30, Shard: result.Shard{Index: index, Count: count}}
	for i := range r.Requested {
		if count > 0 && i%count != index-1 {
			continue
		}
		one := result.Report{Cases: 1}
		for _, release := range append([]int{0}, releases...) {
			s := result.Subject{Name: fmt.Sprint("llvm-", release), Release: release, Counts: result.Counts{result.Agrees: 1}}
			if release == 0 {
				s.Name = result.EngineName
			}
			if i%4 == 0 {
				s.Counts = result.Counts{result.Miscompile: 1}
				one.Findings = append(one.Findings, result.Finding{
					ID: fmt.Sprintf("%08d", i%3), Subject: s.Name, Release: release, Verdict: result.Miscompile, Hits: 1, Case: i,
				})
			}
			one.Subjects = append(one.Subjects, s)
		}
		r.Merge(&one)
	}
	var known Known
	for _, id := range []string{"00000001", "deadbeef"} {
		if err := known.Add(result.KnownEntry{ID: id, Releases: "22"}); err != nil {
			panic(err)
		}
	}
	known.Apply(r)
	return r
}

func folders(t *testing.T, reports ...*result.Report) []string {
	var dirs []string
	for _, r := range reports {
		dir := t.TempDir()
		check(t, must(Create(dir)).Finish(r))
		dirs = append(dirs, dir)
	}
	return dirs
}

func TestMergedShardsEqualTheSingleRun(t *testing.T) {
	want := must(marshal(fakeRun(0, 0, 14, 22)))
	for name, dirs := range map[string][]string{
		"by shard":   folders(t, fakeRun(3, 3, 14, 22), fakeRun(1, 3, 14, 22), fakeRun(2, 3, 14, 22)),
		"by release": folders(t, fakeRun(0, 0, 22), fakeRun(0, 0, 14)),
		"by both":    folders(t, fakeRun(2, 2, 22), fakeRun(1, 2, 22), fakeRun(2, 2, 14), fakeRun(1, 2, 14)),
	} {
		if got := must(marshal(must(Merge(dirs)))); got != want {
			t.Errorf("%s: got %s\nwant %s", name, got, want)
		}
	}
}

func TestMergeNamesWhatIsWrong(t *testing.T) {
	with := func(r *result.Report, change func(*result.Report)) *result.Report {
		change(r)
		return r
	}
	one, two, three := fakeRun(1, 3, 22), fakeRun(2, 3, 22), fakeRun(3, 3, 22)
	for _, c := range []struct {
		want    string
		partial bool
		dirs    []string
	}{
		{"missing shard 2/3", true, folders(t, one, three)},
		{"missing shard 2/3 of llvm-14", true, folders(t, one, two, three, fakeRun(1, 3, 14), fakeRun(3, 3, 14))},
		{"has no report.json", true, append(folders(t, one, two, three), t.TempDir())},
		{"nowhere does not exist", true, append(folders(t, one, two, three), "nowhere")},
		{"nothing to merge", false, []string{t.TempDir()}},
		{"repeated shard 2/3", false, folders(t, one, two, three, two)},
		{"repeated shard 1/1", false, folders(t, fakeRun(0, 0), fakeRun(0, 0))},
		{"foreign shard 1/3", false, folders(t, with(fakeRun(1, 3, 22), func(r *result.Report) { r.Seed = 6 }), two, three)},
		{"its -n is 31", false, folders(t, one, two, with(fakeRun(3, 3, 22), func(r *result.Report) { r.Requested++ }))},
		{"its number of shards is 4", false, folders(t, one, two, fakeRun(3, 4, 22))},
		{"its -plant is x", false, folders(t, one, two, with(fakeRun(3, 3, 22), func(r *result.Report) { r.Settings = map[string]string{"plant": "x"} }))},
		{"its command is check", false, folders(t, one, two, with(fakeRun(0, 0, 22), func(r *result.Report) { r.Check = true }))},
	} {
		report, err := Merge(c.dirs)
		wantError(t, err, c.want)
		if (report != nil) != c.partial || c.partial && report.Stopped == "" {
			t.Errorf("%s: report is %+v", c.want, report)
		}
	}
}
