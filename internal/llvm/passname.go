package llvm

import (
	"context"
	"regexp"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

var (
	dumpHeader = regexp.MustCompile(`IR Dump After (.*) \(([\w-]+)\) \*\*\*`)
	helpLine   = regexp.MustCompile(`(?m)^ +--([\w-]+) +- (.*)$`)
	// innermostPass finds the innermost pass in a stack dump, and verifiedPass that whose output the machine verifier refuses.
	innermostPass = regexp.MustCompile(`(?s).*Running pass '([^']+)' on function`)
	verifiedPass  = regexp.MustCompile(`(?m)^# After (.+)$`)
)

// CrashedPass returns how llc's log describes the pass that crashed, or "".
func CrashedPass(log string) string { return passNamed(innermostPass, log) }

// RefusedPass returns how llc's log describes the pass whose code the machine verifier refuses, or "".
func RefusedPass(log string) string { return passNamed(verifiedPass, log) }

func passNamed(naming *regexp.Regexp, log string) string {
	if match := naming.FindStringSubmatch(log); match != nil {
		return match[1]
	}
	return ""
}

// PassName returns the name for -stop-after of a pass that llc has described.
func (t *Toolchain) PassName(ctx context.Context, description string) (string, error) {
	names, err := t.passNames.get(func() (map[string]string, error) {
		names := map[string]string{}
		if t.Opt != "" { // Old releases do not name the passes in their dumps.
			out, err := t.start(ctx, t.Opt, []string{"--help-hidden"}, nil, t.buildLimits(nil), maxBuildOutput)
			if err != nil {
				return nil, err
			}
			for _, match := range helpLine.FindAllSubmatch(out.Stdout, -1) {
				names[strings.ToLower(string(match[2]))] = string(match[1])
			}
		}
		for _, level := range [...]string{"O3", "O3-gisel"} {
			b := syntax.Build{Codegen: level, CPU: prog.GFX1030.String(), Flags: []string{"-print-after-all"}}
			built, err := t.Compile(ctx, b, []byte(probeLoop))
			if err != nil {
				return nil, err
			}
			for _, match := range dumpHeader.FindAllStringSubmatch(built.Log, -1) {
				names[strings.ToLower(match[1])] = match[2]
			}
		}
		return names, nil
	})
	if name := names[strings.ToLower(description)]; name != "" {
		return name, err
	}
	return description, err
}

// probeLoop has a loop, so that the passes over loops run too.
const probeLoop = `define void @probe(i1 %again) {
entry:
  br label %loop
loop:
  br i1 %again, label %loop, label %done
done:
  ret void
}
`
