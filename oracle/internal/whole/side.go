package whole

import (
	"context"

	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
	"github.com/difftest/difftest/oracle/internal/simt"
	"github.com/difftest/difftest/oracle/internal/wave"
)

// outputs is what the compiled side of a trial did on one input.
type outputs struct {
	result func(part, lane int) memory.Word
	// unextended holds the lanes whose result has wrong bits above it, and registers shows those.
	unextended uint64
	register   func(lane int) uint64
	buffers    []*memory.Region
	// variable returns where one of the module's variables lies, or nil.
	variable func(name string) (*memory.Buffer, int)

	fault        *wave.Fault
	doubted      uint64
	doubt, stale string
	work         int
}

// compiled runs the compiled side of a trial. ir is what the IR did on the same input.
type compiled func(ctx context.Context, launch *abi.Launch, ir *simt.Result, hardware meaning.Hardware) *outputs

// stepLimit returns how long compiled code may run. Expansions, spills and loops over lanes are all far below it.
func stepLimit(ir *simt.Result) int { return 200_000 + 100*ir.Steps }

func finalCode(p *wave.Program, o *code.Object) compiled {
	return func(ctx context.Context, launch *abi.Launch, ir *simt.Result, hardware meaning.Hardware) *outputs {
		r := p.Run(ctx, launch, wave.Options{
			Hardware: hardware, MaxSteps: stepLimit(ir), Reference: ir.Buffers, GrewStack: ir.GrewStack, WeakFences: ir.WeakFences,
			// A lost barrier may show in one order only. Where atomics meet, the order must be the IR's.
			LastFirst: launch.Seed&1 != 0 && !ir.Contended,
		})
		return &outputs{
			result:     func(part, lane int) memory.Word { return memory.Word{Bits: r.Return[part][lane]} },
			unextended: r.Unextended, register: func(lane int) uint64 { return r.Registers[lane] },
			buffers: r.Buffers, fault: r.Fault, doubted: r.Doubted, doubt: r.Doubt, stale: r.Stale, work: r.Work,
			variable: func(name string) (*memory.Buffer, int) {
				symbol := o.Symbols[name]
				for _, section := range r.Sections {
					if symbol.Defined && section.Holds(symbol.Address, 1) {
						return section.Buffer, section.Offset(symbol.Address, 0)
					}
				}
				return nil, 0
			},
		}
	}
}

// faults holds what it means if rewritten IR is given up on an input on which the original was not.
var faults = map[simt.StopKind]wave.FaultKind{simt.Undefined: "undefined behaviour", simt.Endless: wave.Endless, simt.Unmodelled: wave.Unmodelled}

func rewrittenIR(p *simt.Program, f *module.Func) compiled {
	return func(ctx context.Context, launch *abi.Launch, ir *simt.Result, hardware meaning.Hardware) *outputs {
		return outputsOf(p.Run(ctx, launch, simt.Options{Hardware: hardware, MaxSteps: stepLimit(ir), Accused: true}), f)
	}
}

func outputsOf(r *simt.Result, f *module.Func) *outputs {
	out := &outputs{
		result: func(part, lane int) memory.Word { return r.Word(f, part, lane) }, buffers: r.Buffers, work: r.Work,
		variable: func(name string) (*memory.Buffer, int) {
			for g, region := range r.Globals {
				if g.Name == name {
					return region.Buffer, 0
				}
			}
			return nil, 0
		},
	}
	if r.Stop != nil {
		out.fault = &wave.Fault{Kind: faults[r.Stop.Kind], Text: "in the output, " + r.Stop.String(), Lane: -1}
	}
	return out
}
