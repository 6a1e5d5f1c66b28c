package fold

import "github.com/difftest/difftest/internal/prog"

// An export takes a target, the enable mask, its sources, and two switches.
const (
	exportMask        = 1
	exportFirstSource = 2
)

func exportRules() []rule {
	return []rule{
		{
			name: "exp-disabled-source", on: named("llvm.amdgcn.exp"),
			guard:     []condition{maskIsConstant},
			rewrite:   dropDisabled(func(source int) uint64 { return 0b1 << source }),
			instances: exportInstances, complete: true,
		},
		{
			name: "exp-compr-disabled-source", on: named("llvm.amdgcn.exp.compr"),
			guard:     []condition{maskIsConstant},
			rewrite:   dropDisabled(func(source int) uint64 { return 0b11 << (2 * source) }),
			instances: exportInstances, complete: true,
		},
	}
}

func maskIsConstant(s *site) bool { return s.in.Args[exportMask].Kind == prog.Imm }

// dropDisabled makes undef each source that has none of its enable bits set.
func dropDisabled(enableBits func(source int) uint64) func(*site) bool {
	return func(s *site) bool {
		changed := false
		for i, o := range s.in.Args[exportFirstSource : len(s.in.Args)-2] {
			if s.in.Args[exportMask].Imm&enableBits(i) == 0 && !isUndef(o) {
				s.in.Args[exportFirstSource+i], changed = prog.Operand{Kind: prog.Undef, Type: o.Type}, true
			}
		}
		return changed
	}
}

func isUndef(o prog.Operand) bool { return o.Kind == prog.Undef || o.Kind == prog.Poison }

func exportInstances(su *suite, r *rule) {
	for _, info := range rows(r.on) {
		for _, elem := range info.T {
			t := elem.Type()
			if info.Vectors {
				t.Lanes = 2
			}
			for mask := range uint64(16) {
				d := newIR(prog.DefaultMode())
				args := []prog.Operand{prog.Const(prog.Int(32), 0), prog.Const(prog.Int(32), mask)}
				for range len(info.Sources) - 4 {
					args = append(args, d.param(t))
				}
				args = append(args, prog.Const(prog.Int(1), 1), prog.Const(prog.Int(1), 0))
				d.Insts = append(d.Insts, prog.Inst{Op: info.Op, Args: args})
				su.add(d.ret())
			}
		}
	}
}
