package harness

import (
	"fmt"
	"runtime/debug"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// PanicError is a bug in difftest itself, with the cases that were in hand.
type PanicError struct {
	Value any
	Stack []byte
	Where string // "case 12 of seed 1", or a file's name
	// Text is a file with the cases, and Extension that of its language. They are empty if there was no case to print.
	Text      []byte
	Extension string
}

func (e *PanicError) Error() string { return fmt.Sprintf("internal error at %s: %v", e.Where, e.Value) }

// newPanicError is called by the deferred function that recovered value.
func newPanicError(value any, where string, cases []*prog.Func) *PanicError {
	e := &PanicError{Value: value, Stack: debug.Stack(), Where: where}
	if len(cases) > 0 {
		e.Text, e.Extension = printDespitePanic(cases), [...]string{prog.IR: ".ll", prog.MIR: ".mir"}[cases[0].Lang]
	}
	return e
}

func printDespitePanic(cases []*prog.Func) (text []byte) {
	defer func() {
		if recover() != nil { // the printer may be what panicked
			text = fmt.Appendf(nil, "%+v\n", *cases[0])
		}
	}()
	named := make([]*prog.Func, len(cases))
	for i, f := range cases {
		named[i] = f.Clone()
		named[i].Name = "case" + strconv.Itoa(i)
	}
	first := cases[0]
	return syntax.Append([]byte(syntax.RunLine(first, first.Release)+"\n"), named, first.Release)
}
