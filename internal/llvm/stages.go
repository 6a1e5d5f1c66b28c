package llvm

import (
	"context"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// RunPasses has llc run machine passes on a file of MIR.
func (t *Toolchain) RunPasses(ctx context.Context, r syntax.MachineRun, text []byte) (Built, error) {
	return t.build(ctx, prog.MIR, append(r.Args(), "-x", "mir", "-simplify-mir"), text)
}
