package kernelgen

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
)

// Parent is a program of the user's, with the places where it can be changed.
type Parent struct {
	Func  *module.Func
	lines []string
	sites []site
}

// site is an instruction whose result is only data: no address, branch or divisor depends on it, except through memory.
type site struct {
	value
	// line and next are its own and the next instruction's, from 0.
	line, next int
	// earlier are the values before it in its block.
	earlier []value
}

// NewParent prepares the first entry of a module.
func NewParent(m *module.Module) *Parent {
	p := &Parent{Func: m.Entries()[0], lines: strings.Split(string(m.Text), "\n")}
	steering := steeringValues(p.Func)
	for _, block := range p.Func.Blocks {
		var earlier []value
		for i, in := range block.Insts[:len(block.Insts)-1] {
			t, ok := typeOfResult(in)
			name, _, _ := strings.Cut(strings.TrimSpace(p.lines[in.Line-1]), " = ")
			if !ok || block.Insts[i+1].Line == in.Line || !strings.HasPrefix(name, "%") {
				continue
			}
			v := value{t, name, divergent}
			if isPHI := len(in.Blocks) > 0; !isPHI && !steering[in] {
				p.sites = append(p.sites, site{v, in.Line - 1, block.Insts[i+1].Line - 1, earlier})
			}
			earlier = append(slices.Clip(earlier), v)
		}
	}
	return p
}

func typeOfResult(in *module.Inst) (typ, bool) {
	if in.Result == nil {
		return typ{}, false
	}
	whole := in.Result.Type
	element := whole.Scalar()
	t := typ{kind: element.Kind, bits: element.Bits}
	if whole.Kind == module.Vector {
		t.n = whole.Len
	}
	return t, (t.isInt() || element.IsFloat()) && t.bits <= 64 && t.width() <= 256
}

func steeringValues(f *module.Func) map[*module.Inst]bool {
	steering := map[*module.Inst]bool{}
	var mark func(args []*module.Value)
	mark = func(args []*module.Value) {
		for _, arg := range args {
			if def := arg.Def; def != nil && !steering[def] {
				steering[def] = true
				mark(def.Args)
			}
		}
	}
	for _, block := range f.Blocks {
		for _, in := range block.Insts {
			switch {
			case in.Result == nil && len(in.Blocks) > 0, in.Result != nil && in.Result.Type.Scalar().Kind == module.Pointer:
				mark(in.Args)
			case in.Problem == "" && in.Info().Does(prog.Divides):
				mark(in.Args[1:])
			}
		}
	}
	return steering
}

// Mutant returns the parent's module with a few of its results passed through new instructions, or with other opcodes.
func (g *Generator) Mutant(s Setting, p *Parent) string {
	u := g.newUnit(s)
	u.features &= oddWidths | vectors | modifiers | nearMisses | targetIntrinsics
	b := u.newBuilder(p.Func.Name)
	b.prefix = "%mutant."
	for slices.ContainsFunc(p.lines, func(line string) bool { return strings.Contains(line, b.prefix) }) {
		b.prefix += "x."
	}
	lines, chosen := slices.Clone(p.lines), b.permutation(len(p.sites))
	for _, i := range chosen[:min(len(chosen), g.Between(1, 3))] {
		at := p.sites[i]
		if swapped, ok := b.withOtherOpcode(lines[at.line]); ok && g.OneIn(3) {
			lines[at.line] = swapped
			continue
		}
		old := value{at.typ, b.newName(), divergent}
		lines[at.line] = strings.Replace(lines[at.line], at.text, old.text, 1)
		lines[at.next-1] += "\n" + b.replacement(at, old)
	}
	for _, line := range u.declarations {
		_, name, _ := strings.Cut(line, "@")
		name, _, _ = strings.Cut(name, "(")
		declares := func(own string) bool {
			return strings.HasPrefix(own, "declare ") && strings.Contains(own, "@"+name+"(")
		}
		if !slices.ContainsFunc(p.lines, declares) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// replacement returns the lines that define a site's name anew, from its old value.
func (b *builder) replacement(at site, old value) string {
	b.lines, b.pool, b.borrowed, b.budget = nil, append(slices.Clone(at.earlier), old), old, choice.Of(b.Dice, 2, 4, 6)
	v := b.expression(at.typ, b.Between(1, 2))
	if v.isFloat() && b.OneIn(2) {
		v = b.floatOp(choice.Of(b.Dice, floatOps...), old, v)
	} else if b.OneIn(2) && v.isInt() {
		v = b.op(b.word("add sub xor"), old, v)
	}
	b.line("%s = bitcast %s to %s", at.text, v, at.typ)
	return strings.Join(b.lines, "\n")
}

// fromBorrowed stands for an input in a function whose parameters are not ours to add to.
func (b *builder) fromBorrowed(t typ) value {
	if v, ok := b.earlier(t); ok {
		return v
	}
	x := b.borrowed
	switch {
	case !b.allows(divergent):
		return b.emit(t, 0, "freeze %s", b.constant(t))
	case x.n > 0:
		x = b.element(x, b.Below(x.n))
	}
	switch element := t.scalar(); {
	case x.isInt() && element.isInt():
		x = b.resize("zext", x, element)
	case x.isInt():
		x = b.cast("sitofp", x, element)
	case element.isFloat():
		x = b.convert(x, element)
	default:
		x = b.resize("zext", b.cast("bitcast", x, x.asInt()), element)
	}
	if t.n > 0 {
		return b.insert(b.constant(t), x, number(i32, b.Below(t.n)))
	}
	return x
}

// withOtherOpcode returns a line with another operation or predicate of the same kind, and without its flags.
func (b *builder) withOtherOpcode(line string) (string, bool) {
	name, rest, _ := strings.Cut(line, " = ")
	words := slices.DeleteFunc(strings.Fields(rest), func(word string) bool {
		return slices.Contains([]string{"nuw", "nsw", "exact", "disjoint", "nneg", "samesign"}, word)
	})
	kinds := [][]string{slices.Concat(arithmeticOps, logicOps), shiftOps, floatOps, extensions}
	if len(words) < 2 {
		return line, false
	}
	switch words[0] {
	case "icmp":
		kinds = [][]string{intPredicates}
	case "fcmp":
		kinds = [][]string{floatPredicates}
	}
	for i, word := range words[:2] {
		for _, kind := range kinds {
			if slices.Contains(kind, word) {
				words[i] = choice.Of(b.Dice, kind...)
				return name + " = " + strings.Join(words, " "), true
			}
		}
	}
	return line, false
}
