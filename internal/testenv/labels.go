package testenv

import (
	"regexp"
	"slices"
	"strconv"
)

// Label returns the value of a header of a labelled case, such as "# in: 11-17, 22", or "" if it has none.
func Label(source []byte, key string) string {
	if m := regexp.MustCompile(`(?m)^[;#] ` + key + `: (.*)$`).FindSubmatch(source); m != nil {
		return string(m[1])
	}
	return ""
}

// Among reports whether a list such as "11-17, 22" has the release.
func Among(list string, release int) bool {
	return slices.ContainsFunc(regexp.MustCompile(`(\d+)(?:-(\d+))?`).FindAllStringSubmatch(list, -1), func(span []string) bool {
		low, _ := strconv.Atoi(span[1])
		high, _ := strconv.Atoi(span[2]) // 0 for a single release
		return low <= release && release <= max(low, high)
	})
}
