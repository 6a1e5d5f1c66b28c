package draft

import (
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
)

// IsArithmetic reports whether the module is one function that computes its result from its parameters, in one block.
func (m *Module) IsArithmetic() bool {
	f := m.Entry()
	return len(m.Funcs) == 1 && len(f.Blocks) == 1 && !f.IsKernel() &&
		f.Find(func(in *Inst) bool { return !in.IsArithmetic() && !in.Is("ret") }) == nil
}

// Isolate leaves of the module a function that returns an instruction's result. What is not arithmetic becomes a
// parameter, which is the same in all lanes if uniform is set or it was so before. It reports whether it could.
func (m *Module) Isolate(f *Func, root *Inst, uniform bool) bool {
	if !root.IsArithmetic() {
		return false
	}
	var params []Param
	block, seen := &Block{Name: f.Blocks[0].Name}, map[string]bool{}
	var visit func(v Value)
	visit = func(v Value) {
		if !v.IsLocal() || seen[v.Text] {
			return
		}
		seen[v.Text] = true
		if def := f.Def(v); def != nil && def.IsArithmetic() {
			for _, arg := range def.Args() {
				visit(arg)
			}
			block.Insts = append(block.Insts, def)
			return
		}
		p := Param{Value: v}
		if at := slices.IndexFunc(f.Params, func(p Param) bool { return p.Text == v.Text }); at >= 0 {
			p = f.Params[at]
		}
		if (uniform || f.IsUniform(v)) && !p.IsInReg() {
			p.Options = append(slices.Clip(p.Options), inReg(v.Type)...)
		}
		params = append(params, p)
	}
	visit(root.Result())
	f.Append(block, Return(root.Result()))
	f.Options = slices.DeleteFunc(f.Options, func(option string) bool { return option[0] == '!' })
	f.Linkage, f.Result, f.Params, f.Blocks = nil, Param{Value: Value{Type: root.Type}}, params, []*Block{block}
	m.Funcs = []*Func{f}
	return true
}

// inReg returns the attribute that passes a type in scalar registers. A truth value is not passed there.
func inReg(t Type) []string {
	if !t.IsNumeric() || t.Scalar().Bits == 1 {
		return nil
	}
	return []string{"inreg"}
}

// IsInReg reports whether the parameter is passed in scalar registers.
func (p Param) IsInReg() bool { return slices.Contains(p.Options, "inreg") }

// IsUniform reports whether a value is plainly the same in all lanes: it comes of constants and uniform parameters alone.
func (f *Func) IsUniform(v Value) bool {
	seen := map[string]bool{}
	var varies func(v Value) bool
	varies = func(v Value) bool {
		if !v.IsLocal() || seen[v.Text] {
			return false
		}
		seen[v.Text] = true
		switch def := f.Def(v); {
		case def == nil:
			return !f.IsKernel() && !slices.ContainsFunc(f.Params, func(p Param) bool { return p.Text == v.Text && p.IsInReg() })
		case def.Is("llvm.amdgcn.readfirstlane", "llvm.amdgcn.readlane", "llvm.amdgcn.ballot"):
			return false
		default:
			name := def.Op.String()
			return def.HasEffect() || def.Is("alloca") || def.Op.Info().Is(prog.CrossLane) || strings.Contains(name, "workitem") ||
				strings.Contains(name, "mbcnt") || slices.ContainsFunc(def.Args(), varies)
		}
	}
	return !varies(v)
}

// KeepLanes cuts the longest vectors of a module of arithmetic down to count lanes from first on. It reports whether it could.
func (m *Module) KeepLanes(first, count int) bool {
	f, lanes := m.Entry(), 1
	for in := range f.Insts() {
		for _, arg := range append(in.Args(), in.Result()) {
			if arg.Type.Known() {
				lanes = max(lanes, arg.Type.Lanes())
			}
		}
	}
	isLong := func(t Type) bool { return t.Known() && t.Kind == module.Vector && t.Len == lanes }
	mixesLanes := func(in *Inst) bool {
		args := in.Args()
		switch {
		case in.HasResult() && !in.Type.IsNumeric() || slices.ContainsFunc(args, func(v Value) bool { return !v.Type.IsNumeric() }):
			return true
		case in.Is("ret", "select") || len(args) == 0:
			return false
		case in.Is("extractelement", "insertelement"):
			return count > 1 && isLong(args[0].Type)
		}
		isOpaque := func(v Value) bool { return isLong(v.Type) && !v.IsLocal() && v.Lanes() == nil }
		return isLong(in.Type) != isLong(args[0].Type) || slices.ContainsFunc(args, isOpaque) ||
			isLong(in.Type) && (in.Is("shufflevector") || strings.Contains(in.Op.String(), "amdgcn"))
	}
	if first+count > lanes || count == lanes || !m.IsArithmetic() || f.Find(mixesLanes) != nil {
		return false
	}
	cut := func(t Type) Type {
		switch {
		case !isLong(t):
			return t
		case count == 1:
			return TypeOf(t.Elem)
		}
		return TypeOf(m.Types.Vector(count, t.Elem))
	}
	for _, in := range slices.Collect(f.Insts()) {
		b, i := f.Locate(in)
		switch in, args := b.Insts[i], b.Insts[i].Args(); {
		case !in.Is("extractelement", "insertelement") || !isLong(args[0].Type):
		case in.Is("insertelement") && args[2].Text == strconv.Itoa(first):
			f.Replace(in, args[1])
		case args[0].IsLocal() || in.Is("insertelement") || len(args[0].Lanes()) == 0:
			f.Replace(in, args[0])
		default:
			f.Replace(in, Value{Text: args[0].Lanes()[first]})
		}
	}
	f.Rewrite(func(in *Inst) *Inst {
		short := new(*in.Map(func(w Word) Word {
			switch {
			case w.Role == Callee:
				w.Text = strings.ReplaceAll(w.Text, ".v"+strconv.Itoa(lanes), strings.TrimSuffix(".v"+strconv.Itoa(count), "v1"))
			case w.Role == TypeName && isLong(w.Type):
				w.Value = Value{cut(w.Type).Text, cut(w.Type)}
			case w.Role == Operand && isLong(w.Type) && (w.Text[0] == '<' || w.Text == "zeroinitializer"):
				w.Value = Vector(cut(w.Type), w.Lanes()[first:first+count])
			default:
				w.Type = cut(w.Type)
			}
			return w
		}))
		if short.Type = cut(in.Type); short.Callee() != "" {
			m.Declare(short)
		}
		return short
	})
	f.Result.Type = cut(f.Result.Type)
	for i := range f.Params {
		f.Params[i].Type = cut(f.Params[i].Type)
	}
	return true
}
