package testenv

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

// LinkMaths links IR with AMD's maths library, from Debian's rocm-device-libs, and keeps the function named entry.
func LinkMaths(t testing.TB, text, entry string) []byte {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/*/amdgcn/bitcode/ocml.bc")
	if len(found) == 0 {
		missing(t, "rocm-device-libs is not installed")
		return nil
	}
	args := []string{"-", found[0]}
	for _, setting := range []string{"daz_opt_off", "finite_only_off", "unsafe_math_off", "correctly_rounded_sqrt_on", "isa_version_900"} {
		args = append(args, filepath.Join(filepath.Dir(found[0]), fmt.Sprintf("oclc_%s.bc", setting)))
	}
	filter := func(input []byte, tool string, args ...string) []byte {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), Tool(t, versioned(tool, NewestRelease)), args...)
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", tool, err, &stderr)
		}
		return out
	}
	return filter(filter([]byte(text), "llvm-link", args...), "opt", "-S", "-passes=internalize,default<O2>", "-internalize-public-api-list="+entry)
}
