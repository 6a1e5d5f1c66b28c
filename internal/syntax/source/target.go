package source

import (
	"strconv"
	"strings"
)

// TripleCPU returns the processor that a triple such as amdgpu9.00-amd-amdhsa
// names, or "" if it names none.
func TripleCPU(triple string) string {
	arch, _, _ := strings.Cut(triple, "-")
	version, named := strings.CutPrefix(arch, "amdgpu")
	if major, minor, dotted := strings.Cut(version, "."); named && dotted && len(minor) == 2 {
		return "gfx" + major + minor
	}
	return ""
}

// WaveFeatures returns the target features that select a wave size on every release.
func WaveFeatures(wave uint8) string {
	return "+wavefrontsize" + strconv.Itoa(int(wave)) + ",-wavefrontsize" + strconv.Itoa(32+64-int(wave))
}
