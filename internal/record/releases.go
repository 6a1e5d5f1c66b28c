package record

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

const maxRelease = 99

// Releases is the set of subjects that a record covers.
type Releases struct {
	all    bool // every subject, even one without a release number
	engine bool
	llvm   [maxRelease + 1]bool
}

// ParseReleases reads a list such as "11-17,22", "18-" (and later), "engine" or "all".
func ParseReleases(text string) (Releases, error) {
	var r Releases
	for item := range strings.SplitSeq(strings.ToLower(text), ",") {
		switch item = strings.TrimSpace(item); item {
		case "all":
			r.all = true
		case result.EngineName:
			r.engine = true
		default:
			from, to, isRange := strings.Cut(item, "-")
			if !isRange {
				to = from
			} else if to == "" {
				to = strconv.Itoa(maxRelease)
			}
			first, firstErr := strconv.Atoi(from)
			last, lastErr := strconv.Atoi(to)
			if firstErr != nil || lastErr != nil || first < 1 || first > last || last > maxRelease {
				return r, fmt.Errorf("bad releases %q: write them like 22, 11-17,22 or 18- (and later), or engine or all", text)
			}
			for release := first; release <= last; release++ {
				r.llvm[release] = true
			}
		}
	}
	return r, nil
}

// Covers reports whether the subject with that name and LLVM major version is in the set.
func (r *Releases) Covers(subject string, release int) bool {
	return r.all || r.engine && subject == result.EngineName || 0 < release && release <= maxRelease && r.llvm[release]
}

// Add widens the set.
func (r *Releases) Add(other Releases) {
	r.all, r.engine = r.all || other.all, r.engine || other.engine
	for release, listed := range other.llvm {
		r.llvm[release] = r.llvm[release] || listed
	}
}

// String is the shortest text that ParseReleases reads as r.
func (r *Releases) String() string {
	if r.all {
		return "all"
	}
	var items []string
	for release := 1; release <= maxRelease; release++ {
		if !r.llvm[release] {
			continue
		}
		first := release
		for release < maxRelease && r.llvm[release+1] {
			release++
		}
		switch release {
		case maxRelease:
			items = append(items, fmt.Sprintf("%d-", first))
		case first:
			items = append(items, strconv.Itoa(first))
		default:
			items = append(items, fmt.Sprintf("%d-%d", first, release))
		}
	}
	if r.engine {
		items = append(items, result.EngineName)
	}
	return strings.Join(items, ",")
}
