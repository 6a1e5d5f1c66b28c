// Package blame goes from a wrong program to the guilty pass.
package blame

import (
	"context"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/syntax"
)

// Unknown is the pass of a finding for which none was found.
const Unknown = "unknown"

// Answer is what a judge says of a tool's output.
type Answer uint8

// The answers.
const (
	Right Answer = iota
	Wrong
	NoAnswer
)

// tries is how many neighbouring limits are tried in place of one whose output cannot be judged.
const tries = 4

// Bisect names the first optional pass with which a build's last stage goes wrong, as it does with all of them. That
// pass may only expose the fault of another. If the mandatory passes suffice, the pass is Unknown.
func Bisect(ctx context.Context, tools *llvm.Toolchain, b syntax.Build, text []byte, judge func(llvm.Built) (Answer, error)) (string, error) {
	_, passes, err := tools.Limited(ctx, b, text, -1)
	if err != nil {
		return Unknown, err
	}
	var last string // the pass at the lowest limit that is known to be wrong
	at := func(limit int) (Answer, error) {
		built, ran, err := tools.Limited(ctx, b, text, limit)
		if err != nil {
			return NoAnswer, err
		}
		answer, err := judge(built)
		if answer == Wrong && len(ran) > 0 {
			last = ran[len(ran)-1]
		}
		return answer, err
	}
	if answer, err := at(0); answer != Right || len(passes) == 0 {
		return Unknown, err
	}
	last = passes[len(passes)-1]
	for right, wrong := 0, len(passes); wrong-right > 1; {
		limit, answer := (right+wrong)/2-1, NoAnswer
		for range tries {
			if limit+1 == wrong || answer != NoAnswer {
				break
			}
			limit++
			if answer, err = at(limit); err != nil {
				return Unknown, err
			}
		}
		switch answer {
		case Right:
			right = limit
		case Wrong:
			wrong = limit
		default:
			return Unknown, nil
		}
	}
	if b.Codegen == "" {
		return last, nil
	}
	return tools.PassName(ctx, last)
}
