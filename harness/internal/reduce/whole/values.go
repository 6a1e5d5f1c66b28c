package whole

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/draft"
)

// plainOps stand in for any operation whose kind does not matter.
var plainOps = []string{"add", "fmul", "fadd"}

// plainOpsFor returns those that take a type.
func plainOpsFor(t draft.Type) []string {
	if t.Scalar().IsFloat() {
		return plainOps[1:]
	}
	return plainOps[:1]
}

// smallProgram is the size up to which every edit is worth trying.
const smallProgram = 16

// returnValue makes a function of nothing but the arithmetic that leads to a value. That is the way out of a kernel.
func (s *search) returnValue(p place) (edits []edit) {
	if len(s.Keep) > 0 || !p.in.IsArithmetic() || !p.in.Type.IsNumeric() {
		return nil
	}
	// Until it is clear that arithmetic is at fault, only the whole of it is tried.
	usesIt := func(user *draft.Inst) bool {
		return !user.IsArithmetic() && slices.Contains(user.Args(), p.in.Result())
	}
	if !p.m.IsArithmetic() && p.m.Size() > smallProgram && p.f.Find(usesIt) == nil {
		return nil
	}
	edits = append(edits, p.edit("return", 0, func(m *draft.Module, f *draft.Func, in *draft.Inst) bool { return m.Isolate(f, in, false) }))
	if !p.m.IsArithmetic() {
		edits = append(edits, p.edit("return", 1, func(m *draft.Module, f *draft.Func, in *draft.Inst) bool { return m.Isolate(f, in, true) }))
	}
	for i := range edits {
		edits[i].exclusive = true
	}
	return edits
}

// plainUser returns a value through one plain operation, for a bug that needs some user but not this one.
func (s *search) plainUser(p place) (edits []edit) {
	if len(s.Keep) > 0 || p.m.Size() > smallProgram || !p.in.IsArithmetic() || !p.in.Type.IsNumeric() {
		return nil
	}
	for variant, op := range plainOpsFor(p.in.Type) {
		e := p.edit("use", variant, func(m *draft.Module, f *draft.Func, in *draft.Inst) bool {
			if !m.Isolate(f, in, false) {
				return false
			}
			ret, user := f.Blocks[0].Last(), draft.Binary(f.NewName(), op, in.Result(), f.NewParam(in.Type, false))
			f.InsertBefore(ret, user)
			f.Set(ret, draft.Return(user.Result()))
			return true
		})
		e.exclusive = true
		edits = append(edits, e)
	}
	return edits
}

// toParameter replaces an instruction of the entry by a new parameter, which is the same in all lanes or is not.
func toParameter(p place) (edits []edit) {
	if p.f != p.m.Entry() || !p.in.HasResult() || !p.in.Type.IsNumeric() {
		return nil
	}
	for variant, uniform := range []bool{false, true} {
		if uniform && (p.f.IsKernel() || !p.f.IsUniform(p.in.Result())) {
			break
		}
		edits = append(edits, p.edit("parameter", variant, func(m *draft.Module, f *draft.Func, in *draft.Inst) bool {
			if f != m.Entry() || !in.Type.IsNumeric() {
				return false
			}
			f.Replace(in, f.NewParam(in.Type, uniform))
			return true
		}))
	}
	return edits
}

// replacement is the edit that gives an instruction's users the value that choose picks, if there is one.
func (p place) replacement(kind string, variant int, choose func(*draft.Func, *draft.Inst) []draft.Value) edit {
	return p.edit(kind, variant, func(_ *draft.Module, f *draft.Func, in *draft.Inst) bool {
		if !in.HasResult() {
			return false
		}
		values := choose(f, in)
		if variant >= len(values) {
			return false
		}
		f.Replace(in, values[variant])
		return true
	})
}

func operandsLikeResult(f *draft.Func, in *draft.Inst) []draft.Value {
	return slices.DeleteFunc(in.Args(), func(v draft.Value) bool {
		if !v.IsLocal() {
			return v.Type != in.Type || !in.Is("phi", "select", "getelementptr") || v.Text == "undef" || v.Text == "poison"
		}
		return v.Type != in.Type || in.IsPhi() && !slices.Contains(f.Available(in, in.Type), v)
	})
}

func toOperand(p place) (edits []edit) {
	for i := range min(len(p.in.Args()), 3) {
		edits = append(edits, p.replacement("operand", i, operandsLikeResult))
	}
	return edits
}

// toEarlierValue tries what was last stored where a load reads, the nearest value, and the work-item's id.
func toEarlierValue(p place) (edits []edit) {
	if p.m.IsArithmetic() {
		return nil
	}
	choose := func(f *draft.Func, in *draft.Inst) (values []draft.Value) {
		available := f.Available(in, in.Type)
		for other := range f.Insts() {
			switch {
			case in.Is("load") && other.Is("store") && other.Args()[1] == in.Args()[0]:
				if v := other.Args()[0]; v.Type == in.Type && (!v.IsLocal() || slices.Contains(available, v)) {
					values = []draft.Value{v}
				}
			case other.Is("llvm.amdgcn.workitem.id.x") && slices.Contains(available, other.Result()):
				available = append([]draft.Value{other.Result()}, available...)
			}
		}
		return append(values, available...)
	}
	return []edit{p.replacement("earlier", 0, choose), p.replacement("earlier", 1, choose)}
}

func toConstant(p place) (edits []edit) {
	if !p.in.HasResult() || !p.in.Type.IsNumeric() {
		return nil
	}
	choose := func(_ *draft.Func, in *draft.Inst) []draft.Value {
		if !in.Type.IsNumeric() {
			return nil
		}
		return []draft.Value{draft.Zero(in.Type), draft.One(in.Type), draft.Number(in.Type, ^uint64(0))}
	}
	for variant := range 3 {
		e := p.replacement("constant", variant, choose)
		// One is for conditions and for a PHI whose other value is zero, and all ones for masks.
		if e.guess = p.m.IsArithmetic(); variant == 0 || variant == 1 && !e.guess || variant == 2 && e.guess && !p.in.Type.Scalar().IsFloat() {
			edits = append(edits, e)
		}
	}
	return edits
}

// observeOperand stores or returns an operand of what is stored or returned now, though it has another type.
func observeOperand(p place) (edits []edit) {
	if !p.in.Is("store", "ret") || len(p.in.Args()) == 0 || p.m.TypedPointers || p.m.IsArithmetic() {
		return nil
	}
	for variant := range 2 {
		edits = append(edits, p.edit("observe", variant, func(m *draft.Module, f *draft.Func, in *draft.Inst) bool {
			def := f.Def(in.Args()[0])
			if def == nil || !def.IsArithmetic() || variant >= len(def.Args()) {
				return false
			}
			v := def.Args()[variant]
			if !v.IsLocal() || !v.Type.IsNumeric() {
				return false
			}
			if in.Is("ret") {
				if f != m.Entry() || f.Find(func(other *draft.Inst) bool { return other.Is("ret") && other != in }) != nil {
					return false
				}
				f.Result = draft.Param{Value: draft.Value{Type: v.Type}}
			}
			f.Set(in, in.WithTypedArg(0, v))
			return true
		}))
	}
	return edits
}

// plainOp keeps an instruction's operands, and does something plainer with them.
func plainOp(p place) (edits []edit) {
	if !p.in.IsArithmetic() || !p.in.Type.IsNumeric() || p.in.Is(plainOps...) {
		return nil
	}
	for variant, op := range plainOpsFor(p.in.Type) {
		edits = append(edits, p.edit("plain", variant, func(m *draft.Module, f *draft.Func, in *draft.Inst) bool {
			args := slices.DeleteFunc(in.Args(), func(v draft.Value) bool { return v.Type != in.Type || !v.IsLocal() })
			if len(args) < 2 && f != m.Entry() || in.Type != p.in.Type {
				return false
			}
			for len(args) < 2 {
				args = append(args, f.NewParam(in.Type, false))
			}
			f.Set(in, draft.Binary(in.Name, op, args[0], args[1]))
			return true
		}))
	}
	return edits
}

// plainOperands makes a parameter of a constant or of one use of a value. In a kernel, only of undef.
func plainOperands(p place) (edits []edit) {
	for i, arg := range p.in.Args() {
		if p.f != p.m.Entry() || p.in.IsFixed(i) || !arg.Type.IsNumeric() || !p.m.IsArithmetic() && !strings.Contains(arg.Text, "undef") ||
			p.in.Is("insertelement") && i != 1 && !arg.IsLocal() || p.in.Is("extractelement", "shufflevector") && !arg.IsLocal() {
			continue
		}
		edits = append(edits, p.edit("argument", i, func(m *draft.Module, f *draft.Func, in *draft.Inst) bool {
			if args := in.Args(); f != m.Entry() || i >= len(args) || args[i] != arg {
				return false
			}
			f.Set(in, in.WithArg(i, f.NewParam(arg.Type, arg.IsLocal() && f.IsUniform(arg))))
			return true
		}))
	}
	return edits
}

// fewerLanes keeps one lane of the vectors of a function, or two.
func fewerLanes(m *draft.Module) (edits []edit) {
	f, lanes := m.Entry(), 1
	for in := range f.Insts() {
		for _, arg := range in.Args() {
			if arg.Type.Known() {
				lanes = max(lanes, arg.Type.Lanes())
			}
		}
	}
	for count := 1; count <= 2 && count < lanes && m.IsArithmetic(); count++ {
		for first := 0; first+count <= min(lanes, 4); first += count {
			edits = append(edits, edit{site: site{kind: "lanes", function: f.Name, variant: 4*count + first}, exclusive: true,
				change: func(m *draft.Module, _ *draft.Func, _ *draft.Inst) bool { return m.KeepLanes(first, count) }})
		}
	}
	return edits
}
