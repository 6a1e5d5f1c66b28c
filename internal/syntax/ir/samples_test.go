package ir_test

import (
	"fmt"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
)

// rowSamples returns a function for every IR row with a fixed signature, in each
// of its overloads, with every flag that it can take. The validator picks those
// that the release should have.
func rowSamples(release int) []*prog.Func {
	var funcs []*prog.Func
	for info := range prog.Ops() {
		if info.Lang() != prog.IR || info.Is(prog.Variadic) || info.Name == "unreachable" {
			continue
		}
		for _, lanes := range []uint8{0, 2} {
			for _, t := range typesOf(info.T, lanes) {
				for _, u := range typesOf(info.U, lanes) {
					f := sample(info, t, u, release)
					if (lanes == 0 || info.Vectors) && verify.Func(f) == nil {
						f.Name = fmt.Sprintf("%s.%d", "row", len(funcs))
						funcs = append(funcs, f)
					}
				}
			}
		}
	}
	return funcs
}

func typesOf(elems []prog.Scalar, lanes uint8) []prog.Type {
	types := make([]prog.Type, max(len(elems), 1))
	for i, elem := range elems {
		types[i] = prog.Type{Elem: elem, Lanes: lanes}
	}
	return types
}

func sample(info *prog.Info, t, u prog.Type, release int) *prog.Func {
	cpu := info.CPUs & -info.CPUs
	f := &prog.Func{Setting: prog.Setting{Target: prog.DefaultTarget(cpu), Mode: prog.DefaultMode(), Release: release, Pass: prog.InstCombine}}
	in := prog.Inst{Op: info.Op}
	switch info.Name {
	case "icmp":
		in.Pred = prog.SLT
	case "llvm.read_register":
		in.Text = "exec"
	case "llvm.experimental.constrained.ldexp":
		in.Text, f.Strict = "round.tonearest,fpexcept.ignore", true
	}
	for _, slot := range info.Sources {
		if typ := slot.TypeOf(t, u); slot.Role == prog.Constant {
			in.Args = append(in.Args, prog.Const(typ, 1))
		} else {
			in.Args = append(in.Args, f.NewValue(prog.Value{Type: typ}))
		}
	}
	f.Params = len(f.Values)
	ret := prog.Inst{Op: prog.MustOp("ret")}
	if len(info.Results) > 0 {
		f.Return.Type = info.Results[0].TypeOf(t, u)
		in.Defs[0] = f.NewValue(f.Return)
		ret.Args = []prog.Operand{in.Defs[0]}
	}
	in.Flags = in.AllowedFlags(release)
	f.Insts = []prog.Inst{in, ret}
	return f
}
