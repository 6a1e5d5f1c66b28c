package trial

import (
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
)

// Pass is a function of MIR before and after some machine passes.
type Pass struct {
	Name          string
	Before, After *code.Object
	// Func is the IR that it was made from. Without one, its live-ins and all memory hold arbitrary values.
	Func    *module.Func
	Release int
	Waits   Waits
	// Fragment says that the text is not a whole function, so that whatever it leaves unread is a result.
	Fragment bool
	// Work, if set, is how many instructions to run in all, and Inputs how many inputs to try.
	Work, Inputs int
	// MostWork, if set, ends the trial whatever Inputs says.
	MostWork int
}

// Waits says when the code after a pass must wait for its loads.
type Waits uint8

// The rules.
const (
	NoWaits   Waits = iota
	KeptWaits       // if the code before it does
	NewWaits        // always
)
