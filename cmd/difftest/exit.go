package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/result"
)

// outcome is how a command ended. An action returns one as its error to set the exit code without a message.
type outcome uint8

const (
	passed        outcome = iota // judged, and nothing new fails
	failed                       // a new failing finding: the -match one, if given
	otherFindings                // only other findings than -match
	nothingJudged
	toolMissing
	faulted // bad flags, an unreadable file, or a fault of ours
	outcomes
)

func (o outcome) Error() string { return fmt.Sprintf("outcome %d", uint8(o)) }

// exitMode is the value of -exit.
type exitMode string

var exitCodes = map[exitMode][outcomes]int{
	"default": {passed: 0, failed: 1, otherFindings: 1, nothingJudged: 3, toolMissing: 2, faulted: 2},
	"bisect":  {passed: 0, failed: 1, otherFindings: 125, nothingJudged: 125, toolMissing: 125, faulted: 128},
	"reduce":  {passed: 1, failed: 0, otherFindings: 1, nothingJudged: 1, toolMissing: 2, faulted: 2},
}

func (m exitMode) code(o outcome) int { return exitCodes[m][o] }

func checkExitMode(name string) error {
	if _, known := exitCodes[exitMode(name)]; !known {
		return errors.New("the modes are default, bisect and reduce")
	}
	return nil
}

// exitModeOf finds -exit by itself, since it also decides the code for a command line that does not parse.
func exitModeOf(args []string) exitMode {
	mode := exitMode("default")
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if (name == "-exit" || name == "--exit") && checkExitMode(value) == nil {
			mode = exitMode(value)
		}
	}
	return mode
}

func outcomeOf(err error) outcome {
	if o, ok := errors.AsType[outcome](err); ok {
		return o
	}
	if _, ok := errors.AsType[*llvm.ToolError](err); ok {
		return toolMissing
	}
	if err != nil {
		return faulted
	}
	return passed
}

// decide returns a report's outcome, and for nothingJudged the reason.
func decide(report *result.Report, match string) (outcome, string) {
	failures := report.NewFailures()
	switch {
	case len(failures) > 0 && (match == "" || slices.ContainsFunc(failures, func(f result.Finding) bool { return f.Answers(match) })):
		return failed, ""
	case len(failures) > 0:
		return otherFindings, ""
	case report.Cases == 0 && report.Shard.Count > 1 && report.Stopped == "":
		return nothingJudged, fmt.Sprintf("nothing could be judged: shards take whole chunks of cases, and -n %d leaves none for shard %s; use fewer shards",
			report.Requested, report.Shard)
	case report.Judged() == 0:
		return nothingJudged, "nothing could be judged"
	case len(report.Idle()) > 0:
		return nothingJudged, "nothing could be judged for " + strings.Join(report.Idle(), ", ")
	case report.Check && report.Stopped != "":
		return nothingJudged, "not every function was checked"
	case report.Shortfall() != "":
		return nothingJudged, report.Shortfall()
	case len(report.Only) > 0 && !rewroteNamed(report):
		return nothingJudged, "nothing named by -only was ever rewritten"
	}
	return passed, ""
}

// rewroteNamed reports whether anything in -only was rewritten: by an LLVM if there is one, for that is what is under
// review, or else by our engine.
func rewroteNamed(report *result.Report) bool {
	subjects := report.Subjects
	if len(subjects) > 1 {
		subjects = slices.DeleteFunc(slices.Clone(subjects), func(s result.Subject) bool {
			return s.Name == result.EngineName || strings.HasPrefix(s.Name, result.BaselinePrefix)
		})
	}
	for _, s := range subjects {
		g, err := gen.New(gen.Options{Only: report.Only, Release: s.Release})
		if (err != nil || len(g.Named()) == 0) && s.Counts.Rewritten() > 0 {
			return true
		}
		if err != nil {
			continue
		}
		for _, op := range g.Named() {
			if s.Opcodes[op.String()].Rewritten > 0 {
				return true
			}
		}
		if slices.ContainsFunc(report.Only, func(family string) bool { return s.Families[family].Rewritten() > 0 }) {
			return true
		}
	}
	return false
}
