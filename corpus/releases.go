package corpus

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

const maxRelease = 99

// releases is the set of subjects that an entry of the known list covers.
type releases struct {
	all    bool // every subject, even one without a release number
	engine bool
	llvm   [maxRelease + 1]bool
}

// parseReleases reads a list such as "11-17,22", "18-" (and later), "engine" or "all".
func parseReleases(text string) (releases, error) {
	var r releases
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

func (r *releases) covers(subject string, release int) bool {
	return r.all || r.engine && subject == result.EngineName || 0 < release && release <= maxRelease && r.llvm[release]
}

func (r *releases) add(other releases) {
	r.all, r.engine = r.all || other.all, r.engine || other.engine
	for release, listed := range other.llvm {
		r.llvm[release] = r.llvm[release] || listed
	}
}

// String is the shortest text that parseReleases reads as r.
func (r *releases) String() string {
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
