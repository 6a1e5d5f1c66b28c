package source

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// TripleCPU returns the processor that a triple such as amdgpu9.00-amd-amdhsa
// names, or "" if it names none.
func TripleCPU(triple string) string {
	arch, _, _ := strings.Cut(triple, "-")
	version, named := strings.CutPrefix(arch, "amdgpu")
	major, minor, _ := strings.Cut(version, ".")
	switch {
	case !named || version == "":
		return ""
	case len(minor) == 2:
		return "gfx" + major + minor
	case version == "9.4":
		return "gfx942"
	}
	// A family, such as amdgpu11 or amdgpu10.3, stands for its first member.
	return "gfx" + major + cmp.Or(minor, "0") + "0"
}

// WaveFeatures returns the target features that select a wave size on every release.
func WaveFeatures(wave uint8) string {
	return "+wavefrontsize" + strconv.Itoa(int(wave)) + ",-wavefrontsize" + strconv.Itoa(32+64-int(wave))
}

var plainFeature = regexp.MustCompile(`^[+-]?\w[\w-]{0,63}$`)

// maxFeatures is more than LLVM has.
const maxFeatures = 512

// JoinFeatures returns one list that says what the lists say in turn, less the wave size and whatever is no name.
func JoinFeatures(lists ...string) string {
	var joined []string
	for feature := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if !plainFeature.MatchString(feature) || strings.Contains(feature, "wavefrontsize") || len(joined) == maxFeatures {
			continue
		}
		if feature[0] != '-' && feature[0] != '+' {
			feature = "+" + feature
		}
		joined = append(slices.DeleteFunc(joined, func(earlier string) bool { return earlier[1:] == feature[1:] }), feature)
	}
	return strings.Join(joined, ",")
}
