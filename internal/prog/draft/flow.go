package draft

import (
	"slices"
	"strings"
)

// Predecessors returns for each block's name the source of each edge into it.
func (f *Func) Predecessors() map[string][]string {
	sources := map[string][]string{}
	for _, b := range f.Blocks {
		for _, target := range b.Last().Labels() {
			sources[target] = append(sources[target], b.Name)
		}
	}
	return sources
}

// postorder returns the blocks that can be reached, the entry last.
func (f *Func) postorder() (order []*Block) {
	unseen := map[string]*Block{}
	for _, b := range f.Blocks {
		unseen[b.Name] = b
	}
	var visit func(name string)
	visit = func(name string) {
		if b := unseen[name]; b != nil {
			delete(unseen, name)
			for _, target := range b.Last().Labels() {
				visit(target)
			}
			order = append(order, b)
		}
	}
	visit(f.Blocks[0].Name)
	return order
}

// dominators returns the blocks that every way to b passes, nearest first. It is the method of Cooper, Harvey and Kennedy.
func (f *Func) dominators(b *Block) (chain []*Block) {
	order, sources := f.postorder(), f.Predecessors()
	number, root := map[string]int{}, len(order)-1
	for i, block := range order {
		number[block.Name] = i
	}
	parent := map[int]int{root: root}
	for changed := true; changed; {
		changed = false
		for i := root - 1; i >= 0; i-- {
			common := -1
			for _, source := range sources[order[i].Name] {
				other, reached := number[source]
				if _, placed := parent[other]; !reached || !placed {
					continue
				}
				for common >= 0 && other != common {
					other, common = parent[min(other, common)], max(other, common)
				}
				common = other
			}
			if old, placed := parent[i]; !placed || old != common {
				parent[i], changed = common, true
			}
		}
	}
	for i := slices.Index(order, b); i >= 0 && i != root; i = parent[i] {
		chain = append(chain, order[parent[i]])
	}
	return chain
}

// Available returns the values of a type that can stand wherever an instruction's result or operands do, nearest first.
func (f *Func) Available(at *Inst, t Type) (values []Value) {
	add := func(insts []*Inst) {
		for _, in := range slices.Backward(insts) {
			if in.Name != "" && in.Type == t {
				values = append(values, in.Result())
			}
		}
	}
	b, i := f.Locate(at)
	if !at.IsPhi() {
		add(b.Insts[:i])
	}
	for _, dominator := range f.dominators(b) {
		add(dominator.Insts)
	}
	for _, p := range slices.Backward(f.Params) {
		if p.Type == t {
			values = append(values, p.Value)
		}
	}
	return values
}

// Retarget gives a block another last instruction, which has no edge that the old one lacked. It removes the blocks
// that can no longer be reached, and what PHIs took from the lost edges.
func (f *Func) Retarget(b *Block, last *Inst) {
	f.Set(b.Last(), last)
	reached := f.postorder()
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool { return !slices.Contains(reached, b) })
	sources := f.Predecessors()
	for _, b := range f.Blocks {
		setSources(b, sources[b.Name], func(source string) string { return source })
	}
}

// setSources gives the PHIs of b an entry for each source, with the value that they took from the block that was names.
func setSources(b *Block, sources []string, was func(source string) string) {
	for i, in := range b.Insts {
		if !in.IsPhi() {
			return
		}
		args, labels := in.Args(), in.Labels()
		var values []Value
		for _, source := range sources {
			values = append(values, args[slices.Index(labels, was(source))])
		}
		b.Insts[i] = inPlaceOf(in, Phi(in.Result(), values, sources))
	}
}

// passEdges tells the successors of b that the edges which left the block old now leave b.
func (f *Func) passEdges(old string, b *Block) {
	names := map[string]string{old: b.Name}
	for _, target := range b.Last().Labels() {
		next := f.Block(target)
		for i := 0; next.Insts[i].IsPhi(); i++ {
			next.Insts[i] = next.Insts[i].renamed(names)
		}
	}
}

// Merge appends a block to its only predecessor, if that goes nowhere else. It reports whether it did.
func (f *Func) Merge(b *Block) bool {
	sources := f.Predecessors()[b.Name]
	if len(sources) != 1 || sources[0] == b.Name || len(f.Block(sources[0]).Last().Labels()) != 1 {
		return false
	}
	for b.Insts[0].IsPhi() {
		f.Replace(b.Insts[0], b.Insts[0].Args()[0])
	}
	into := f.Block(sources[0])
	into.Insts = append(into.Insts[:len(into.Insts)-1], b.Insts...)
	f.Blocks = slices.DeleteFunc(f.Blocks, func(other *Block) bool { return other == b })
	f.passEdges(b.Name, into)
	return true
}

// Bypass removes a block that only branches to another, unless a PHI needs it. It reports whether it did.
func (f *Func) Bypass(b *Block) bool {
	targets, sources := b.Last().Labels(), f.Predecessors()
	if len(b.Insts) != 1 || len(targets) != 1 || targets[0] == b.Name || len(sources[b.Name]) == 0 {
		return false
	}
	next := f.Block(targets[0])
	isDirect := func(source string) bool { return slices.Contains(sources[next.Name], source) }
	if next.Insts[0].IsPhi() && slices.ContainsFunc(sources[b.Name], isDirect) {
		return false
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(other *Block) bool { return other == b })
	for _, source := range sources[b.Name] {
		last := f.Block(source).Last()
		f.Set(last, last.renamed(map[string]string{b.Name: next.Name}))
	}
	setSources(next, f.Predecessors()[next.Name], func(source string) string {
		if isDirect(source) {
			return source
		}
		return b.Name
	})
	return true
}

// Inline puts a copy of callee's blocks in the place of a call. It reports whether it could.
func (f *Func) Inline(call *Inst, callee *Func) bool {
	isCopied := func(option string) bool { return strings.HasPrefix(option, "byval") }
	if callee == f || slices.ContainsFunc(call.Options(), isCopied) || len(call.Args()) != len(callee.Params) ||
		callee.Find(func(in *Inst) bool { return in.Is("ret") }) == nil {
		return false
	}
	names := map[string]string{}
	for i, arg := range call.Args() {
		names[callee.Params[i].Text] = arg.Text
	}
	for _, b := range callee.Blocks {
		names[b.Name] = f.NewName()
		for _, in := range b.Insts {
			if in.Name != "" {
				names[in.Name] = f.NewName()
			}
		}
	}
	head, at := f.Locate(call)
	tail := &Block{f.NewName(), slices.Clone(head.Insts[at+1:])}
	f.passEdges(head.Name, tail)
	head.Insts = head.Insts[:at]
	f.Append(head, Branch(names[callee.Blocks[0].Name]))
	var copies []*Block
	var results []Value
	var exits []string
	for n, b := range callee.Blocks {
		c := &Block{Name: names[b.Name]}
		for _, in := range b.Insts {
			in = new(*in.renamed(names))
			switch in.Name = names[in.Name]; {
			case in.Is("ret"):
				results, exits = append(results, in.Args()...), append(exits, c.Name)
				f.Append(c, Branch(tail.Name))
			case in.Is("alloca") && n == 0 && len(in.Args()) == 0: // Elsewhere it would be dynamic.
				f.InsertBefore(f.Blocks[0].Insts[0], in)
			default:
				f.Append(c, in)
			}
		}
		copies = append(copies, c)
	}
	if call.Name != "" {
		tail.Insts = slices.Insert(tail.Insts, 0, f.numbered(Phi(call.Result(), results, exits)))
	}
	f.Blocks = slices.Insert(f.Blocks, slices.Index(f.Blocks, head)+1, append(copies, tail)...)
	f.Merge(copies[0])
	f.Merge(tail)
	return true
}

// Sweep removes the instructions on which no effect depends.
func (f *Func) Sweep() {
	dead := map[string]*Inst{}
	var live []*Inst
	for in := range f.Insts() {
		if in.HasEffect() {
			live = append(live, in)
		} else {
			dead[in.Name] = in
		}
	}
	for i := 0; i < len(live); i++ {
		for _, w := range live[i].Words {
			if w.Role == Operand && dead[w.Text] != nil {
				live = append(live, dead[w.Text])
				delete(dead, w.Text)
			}
		}
	}
	for _, b := range f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *Inst) bool { return dead[in.Name] != nil })
	}
}

// HasLoop reports whether a block can be reached from itself.
func (f *Func) HasLoop() bool {
	finished := map[string]bool{}
	for _, b := range f.postorder() {
		if slices.ContainsFunc(b.Last().Labels(), func(target string) bool { return !finished[target] }) {
			return true
		}
		finished[b.Name] = true
	}
	return false
}
