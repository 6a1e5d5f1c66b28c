// Runtests is `make test`: it runs `go test` with its own arguments, then says what was skipped and why, and ends
// with the line "N passed, N failed, N skipped".
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		if _, said := errors.AsType[*exec.ExitError](err); !said {
			fmt.Fprintln(os.Stderr, "runtests:", err)
		}
		os.Exit(1)
	}
}

func run(args []string) error {
	cmd := exec.Command("go", append([]string{"test", "-json"}, args...)...)
	cmd.Stderr = os.Stderr
	events, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	err = summarize(os.Stdout, events)
	_ = events.Close() // after a read error, this is what lets `go test` end
	return errors.Join(err, cmd.Wait())
}

// An event is a line of `go test -json`.
type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
}

type testName struct{ pkg, test string }

type summary struct {
	w                       io.Writer
	passed, failed, skipped int
	output                  map[testName][]string // of the tests that are still running
	failedIn                map[string]bool       // packages with a failed test
	skips                   map[string][]string   // tests, by reason
}

func summarize(w io.Writer, events io.Reader) error {
	s := summary{w: w, output: map[testName][]string{}, failedIn: map[string]bool{}, skips: map[string][]string{}}
	for decoder := json.NewDecoder(events); ; {
		var e event
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		s.add(e)
	}
	const maxNamed = 4
	for _, reason := range slices.Sorted(maps.Keys(s.skips)) {
		tests := s.skips[reason]
		slices.Sort(tests)
		if len(tests) > maxNamed {
			tests = append(tests[:maxNamed], fmt.Sprintf("and %d more", len(tests)-maxNamed))
		}
		fmt.Fprintf(w, "skipped: %s\n\t%s\n", reason, strings.Join(tests, ", "))
	}
	fmt.Fprintf(w, "%d passed, %d failed, %d skipped\n", s.passed, s.failed, s.skipped)
	return nil
}

func (s *summary) add(e event) {
	name := testName{e.Package, e.Test}
	switch e.Action {
	case "build-output":
		fmt.Fprint(s.w, e.Output)
	case "output":
		if !strings.HasPrefix(e.Output, "=== ") {
			s.output[name] = append(s.output[name], e.Output)
		}
	case "pass", "fail", "skip":
		if e.Test == "" {
			s.endPackage(e)
		} else {
			s.endTest(e, s.output[name])
		}
		delete(s.output, name)
	}
}

func (s *summary) endTest(e event, output []string) {
	switch e.Action {
	case "pass":
		s.passed++
	case "fail":
		s.failed++
		s.failedIn[e.Package] = true
		fmt.Fprint(s.w, strings.Join(output, ""))
	case "skip":
		s.skipped++
		reason := skipReason(output)
		s.skips[reason] = append(s.skips[reason], path.Base(e.Package)+"."+e.Test)
	}
}

func (s *summary) endPackage(e event) {
	switch e.Action {
	case "pass":
		fmt.Fprintf(s.w, "ok  \t%s\t%.1fs\n", e.Package, e.Elapsed)
	case "fail":
		// After a timeout or a crash, the story is in the output of tests that never ended.
		for name, output := range s.output {
			if name.pkg == e.Package && name.test != "" {
				fmt.Fprint(s.w, strings.Join(output, ""))
			}
		}
		fmt.Fprint(s.w, strings.Join(s.output[testName{pkg: e.Package}], ""))
		if !s.failedIn[e.Package] {
			s.failed++
		}
	}
}

var logPrefix = regexp.MustCompile(`^\s+\S+\.go:\d+: `)

// skipReason is the last thing that the test logged.
func skipReason(output []string) string {
	for _, line := range slices.Backward(output) {
		if prefix := logPrefix.FindString(line); prefix != "" && strings.TrimSpace(line[len(prefix):]) != "" {
			return strings.TrimSpace(line[len(prefix):])
		}
	}
	return "no reason given"
}
