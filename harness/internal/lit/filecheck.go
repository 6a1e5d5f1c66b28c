package lit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/difftest/difftest/internal/proc"
)

const (
	fileCheckTimeout = time.Minute
	fileCheckOutput  = 16 << 20
)

// Passes runs the FileCheck at path, and reports whether output satisfies the test's CHECK lines.
func Passes(ctx context.Context, path, test string, output []byte) (bool, error) {
	file, err := os.CreateTemp("", "difftest-lit-*")
	if err != nil {
		return false, err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it is among the temporary files
	_, err = file.WriteString(test)
	if err = errors.Join(err, file.Close()); err != nil {
		return false, err
	}
	// A tool that crashed has printed nothing, and that is a failed test.
	out, err := proc.Run(ctx, proc.Command{
		Path: path, Args: []string{"--allow-empty", file.Name()}, Stdin: output, Timeout: fileCheckTimeout, MaxOutput: fileCheckOutput,
	})
	if err != nil {
		return false, err
	}
	if out.TimedOut || out.Signal != 0 || out.ExitCode != 0 && out.ExitCode != 1 {
		complaint, _, _ := strings.Cut(string(out.Stderr), "\n")
		return false, fmt.Errorf("%s gave no answer: %s", path, complaint)
	}
	return out.ExitCode == 0, nil
}
