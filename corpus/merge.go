package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

// A part is one folder of a merge.
type part struct {
	dir string
	*result.Report
}

// Merge joins the -out folders of one run's shards into the report that a single run would have given. The folders
// may also split the run by LLVM release; our engine, which then ran in each, is counted once.
//
// A foreign or repeated shard is an error. So is a missing one, or one that was stopped before it had judged
// anything, but then the report on the others is returned with the error, because their findings are still real.
func Merge(dirs []string) (*result.Report, error) {
	parts, unfinished, err := readParts(dirs)
	if err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		return nil, fmt.Errorf("nothing to merge: %s", cmp.Or(strings.Join(unfinished, "; "), "no folder is named"))
	}
	if err := cmp.Or(findForeign(parts), findRepeated(parts)); err != nil {
		return nil, err
	}
	merged := join(parts)
	if missing := append(findMissing(parts, merged), unfinished...); len(missing) > 0 {
		merged.Stopped = strings.Join(missing, "; ")
		return merged, errors.New(merged.Stopped)
	}
	return merged, nil
}

// readParts sorts the parts, so that the order of the folders cannot matter.
func readParts(dirs []string) (parts []part, unfinished []string, err error) {
	for _, dir := range dirs {
		path := dir
		if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			unfinished = append(unfinished, dir+" does not exist")
			continue
		} else if err == nil && info.IsDir() {
			path = filepath.Join(dir, reportFile)
		}
		p := part{dir, &result.Report{}}
		switch err := readVersioned(path, p.Report); {
		case errors.Is(err, fs.ErrNotExist):
			unfinished = append(unfinished, fmt.Sprintf("%s has no %s: its run did not finish, or it is no -out folder", dir, reportFile))
			continue
		case err != nil:
			return nil, nil, err
		case p.Shard == result.Shard{}:
			p.Shard = result.Shard{Index: 1, Count: 1}
		}
		if len(p.Subjects) == 0 || p.Shard.Index < 1 || p.Shard.Index > p.Shard.Count {
			return nil, nil, fmt.Errorf("%s is not the report of a run", path)
		}
		if p.Cases == 0 && p.Stopped != "" {
			unfinished = append(unfinished, fmt.Sprintf("shard %s in %s judged nothing: %s", p.Shard, dir, p.Stopped))
		}
		parts = append(parts, p)
	}
	slices.SortStableFunc(parts, func(a, b part) int {
		lastA, lastB := a.Subjects[len(a.Subjects)-1], b.Subjects[len(b.Subjects)-1]
		return cmp.Or(cmp.Compare(a.Shard.Index, b.Shard.Index), cmp.Compare(lastA.Release, lastB.Release), cmp.Compare(lastA.Name, lastB.Name))
	})
	return parts, unfinished, nil
}

// identity is what the shards of one run have in common.
func (p part) identity() map[string]string {
	id := map[string]string{
		"command": "a campaign", "version": p.Version, "-only": strings.Join(p.Only, ","), "-strict": strconv.FormatBool(p.Strict),
	}
	if p.Check {
		id["command"] = "check"
		return id
	}
	id["-seed"], id["-n"] = strconv.FormatUint(p.Seed, 10), strconv.Itoa(p.Requested)
	id["number of shards"] = strconv.Itoa(p.Shard.Count)
	for flag, value := range p.Settings {
		id["-"+flag] = value
	}
	return id
}

// findForeign takes the largest group of like parts for the run, and names the first part outside it.
func findForeign(parts []part) error {
	votes := map[string]int{}
	for _, p := range parts {
		votes[fmt.Sprint(p.identity())]++
	}
	usual := slices.MaxFunc(parts, func(a, b part) int {
		return cmp.Compare(votes[fmt.Sprint(a.identity())], votes[fmt.Sprint(b.identity())])
	})
	want := usual.identity()
	for _, p := range parts {
		got := p.identity()
		for _, key := range slices.Concat([]string{"command"}, slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
			if got[key] != want[key] {
				return fmt.Errorf("foreign shard %s in %s: its %s is %s, and that of %s is %s",
					p.Shard, p.dir, key, cmp.Or(got[key], "not set"), usual.dir, cmp.Or(want[key], "not set"))
			}
		}
	}
	return nil
}

func findRepeated(parts []part) error {
	for i, a := range parts {
		for _, b := range parts[:i] {
			if a.Shard == b.Shard && a.overlaps(b) {
				return fmt.Errorf("repeated shard %s: in %s and in %s", a.Shard, b.dir, a.dir)
			}
		}
	}
	return nil
}

// overlaps reports whether two parts of one shard did the same work.
func (p part) overlaps(other part) bool {
	return slices.ContainsFunc(p.Subjects, func(s result.Subject) bool {
		twin := other.Subject(s.Name)
		if twin == nil {
			return false
		}
		if p.Check {
			return reflect.DeepEqual(s.Functions, twin.Functions)
		}
		return s.Name != result.EngineName || len(p.Subjects) == 1 && len(other.Subjects) == 1
	})
}

func findMissing(parts []part, merged *result.Report) []string {
	const maxNamed = 20
	var missing []string
	count := parts[0].Shard.Count
	for index := 1; index <= count && !merged.Check; index++ {
		if len(missing) == maxNamed {
			return append(missing, "and perhaps more")
		}
		shard := result.Shard{Index: index, Count: count}
		var lacking []string
		for _, s := range merged.Subjects {
			if !slices.ContainsFunc(parts, func(p part) bool { return p.Shard == shard && p.Subject(s.Name) != nil }) {
				lacking = append(lacking, s.Name)
			}
		}
		if len(lacking) == len(merged.Subjects) {
			missing = append(missing, "missing shard "+shard.String())
		} else if len(lacking) > 0 {
			missing = append(missing, fmt.Sprintf("missing shard %s of %s", shard, strings.Join(lacking, ", ")))
		}
	}
	return missing
}

func join(parts []part) *result.Report {
	first := parts[0]
	merged := &result.Report{
		Format: result.Format, Seed: first.Seed, Check: first.Check, Version: first.Version,
		Requested: first.Requested, Only: first.Only, Strict: first.Strict, Settings: first.Settings,
	}
	for _, s := range first.Subjects {
		merged.Subjects = append(merged.Subjects, result.Subject{Name: s.Name, Release: s.Release})
	}
	// Of the parts of one shard, the one that got furthest stands for its cases and for our engine.
	furthest := map[result.Shard]part{}
	for _, p := range parts {
		if best, ok := furthest[p.Shard]; !ok || p.Cases > best.Cases {
			furthest[p.Shard] = p
		}
	}
	for _, p := range parts {
		if !p.Check && furthest[p.Shard] != p {
			p.Cases = 0
			p.Subjects = slices.DeleteFunc(p.Subjects, func(s result.Subject) bool { return s.Name == result.EngineName })
			p.Findings = slices.DeleteFunc(p.Findings, func(f result.Finding) bool { return f.Subject == result.EngineName })
		}
		merged.Merge(p.Report)
		merged.Gone = append(merged.Gone, p.Gone...)
	}
	slices.SortFunc(merged.Gone, func(a, b result.KnownEntry) int { return cmp.Compare(a.ID, b.ID) })
	merged.Gone = slices.DeleteFunc(slices.Compact(merged.Gone), func(entry result.KnownEntry) bool {
		return slices.ContainsFunc(merged.Findings, func(f result.Finding) bool { return f.Known && f.Answers(entry.ID) })
	})
	return merged
}
