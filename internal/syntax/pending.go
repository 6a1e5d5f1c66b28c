package syntax

import (
	"errors"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// mir stands in for the package of that name until it exists.
var mir pendingMIR

type pendingMIR struct{}

func (pendingMIR) Read(string, []byte, source.Options) ([]Entry, error) {
	return nil, errors.New("no MIR reader yet")
}
func (pendingMIR) Append(dst []byte, _ []*prog.Func, _ int) []byte      { return dst }
func (pendingMIR) AppendInst(dst []byte, _ *prog.Func, _, _ int) []byte { return dst }
