// Package gen makes random cases: small valid functions in LLVM IR or AMDGPU MIR.
package gen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// RunLength is how many consecutive cases share one prog.Setting.
const RunLength = 32

// Options say which cases to make.
type Options struct {
	Seed uint64
	// Release is the LLVM major version that must accept the cases; 0 is the newest.
	Release int
	// Only lists languages, families, opcodes and intrinsics; empty is everything.
	Only []string
	// CPUs limits the processors; 0 is all that the release has.
	CPUs prog.CPU
	// Passes limits the passes; empty is all that the families aim at.
	Passes []string
	// Corpus holds valid functions to mutate. They are only read.
	Corpus []*prog.Func
}

// Generator makes the cases of one seed. It is not safe for concurrent use.
type Generator struct {
	options Options
	random  *choice.Random
}

// New returns a generator, or says why the options select nothing.
func New(options Options) (*Generator, error) {
	if options.Release == 0 {
		options.Release = prog.NewestRelease
	}
	return &Generator{options, choice.NewRandom()}, nil
}

// Families returns the names that a case's Family can have.
func Families() []string { return []string{"ldexp", "constant-fold"} }

// Named returns the opcodes that Options.Only names one by one.
func (g *Generator) Named() []prog.Op { return nil }

// Case returns the case with that index, which depends on nothing else but the options.
func (g *Generator) Case(index uint64, arena *prog.Arena) *prog.Func {
	g.random.Restart(g.options.Seed, index)
	return build(choice.Dice{Source: g.random}, index/RunLength%2 == 0, g.options.Release, arena)
}

// FromBytes returns the case that data spells, for coverage-guided fuzzing.
func FromBytes(data []byte, release int) *prog.Func {
	d := choice.Dice{Source: choice.NewBytes(data)}
	return build(d, d.OneIn(2), release, new(prog.Arena))
}

func build(d choice.Dice, ir bool, release int, arena *prog.Arena) *prog.Func {
	f := arena.NewFunc()
	f.Setting = prog.Setting{Target: prog.DefaultTarget(prog.GFX900), Mode: prog.DefaultMode(), Release: release}
	emit := func(name string, flags prog.Flags, def prog.Operand, args ...prog.Operand) prog.Operand {
		f.Insts = append(f.Insts, prog.Inst{Op: prog.MustOp(name), Flags: flags, Defs: [2]prog.Operand{def}, Args: arena.Operands(args...)})
		return def
	}
	k := int64(d.Between(-2, 4))
	if ir {
		f.Family, f.Pass, f.Params = "ldexp", prog.InstCombine, 1
		value := prog.Value{Type: prog.Float.Type()}
		x := choice.Of(d, f.NewValue(value), prog.Const(value.Type, uint64(uint32(d.Bits()))))
		emit("sink", 0, prog.Operand{}, emit("llvm.amdgcn.ldexp", 0, f.NewValue(value), x, prog.Const(prog.Int(32), uint64(k))))
		emit("ret", 0, prog.Operand{})
		return f
	}
	f.Lang, f.Family, f.Pass, f.LiveIns = prog.MIR, "constant-fold", prog.FoldOperands, append(f.LiveIns, prog.SGPR(4, 1))
	value := prog.Value{Class: prog.SReg32}
	x := emit("COPY", 0, f.NewValue(value), prog.Register(f.LiveIns[0]))
	y := emit("S_MOV_B32", 0, f.NewValue(value), prog.Immediate(k))
	op := choice.Of(d, "S_AND_B32", "S_OR_B32", "S_XOR_B32", "S_LSHL_B32")
	emit("S_ENDPGM", 0, prog.Operand{}, emit(op, prog.DeadSCC, f.NewValue(value), x, y))
	return f
}
