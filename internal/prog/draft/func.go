package draft

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Func is a defined function.
type Func struct {
	Name string
	// Linkage holds the keywords that follow "define", with the calling convention.
	Linkage []string
	// Result has no name.
	Result Param
	Params []Param
	// Options are its attributes and metadata.
	Options []string
	Blocks  []*Block

	lastID, lastName int
}

// Param is a parameter and its attributes. Clones share Options.
type Param struct {
	Value
	Options []string
}

// Block is a basic block.
type Block struct {
	Name  string
	Insts []*Inst
}

// Last returns the instruction that ends the block.
func (b *Block) Last() *Inst { return b.Insts[len(b.Insts)-1] }

func (f *Func) clone() *Func {
	c := *f
	c.Linkage, c.Params, c.Options, c.Blocks = slices.Clone(f.Linkage), slices.Clone(f.Params), slices.Clone(f.Options), nil
	for _, b := range f.Blocks {
		c.Blocks = append(c.Blocks, &Block{b.Name, slices.Clone(b.Insts)})
	}
	return &c
}

// IsKernel reports whether the function is launched rather than called.
func (f *Func) IsKernel() bool {
	return slices.ContainsFunc(f.Linkage, func(word string) bool { return strings.HasSuffix(word, "_kernel") })
}

// Attribute returns the value of a string attribute, or "".
func (f *Func) Attribute(key string) string {
	for _, option := range f.Options {
		if name, value, _ := strings.Cut(option, "="); strings.Trim(name, `" `) == key {
			return strings.Trim(value, `" `)
		}
	}
	return ""
}

// Insts yields the instructions in the order of the text.
func (f *Func) Insts() iter.Seq[*Inst] {
	return func(yield func(*Inst) bool) {
		for _, b := range f.Blocks {
			for _, in := range b.Insts {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Find returns the first instruction that is wanted, or nil.
func (f *Func) Find(wanted func(*Inst) bool) *Inst {
	for in := range f.Insts() {
		if wanted(in) {
			return in
		}
	}
	return nil
}

// Def returns the instruction whose result v is, or nil.
func (f *Func) Def(v Value) *Inst {
	if !v.IsLocal() {
		return nil
	}
	return f.Find(func(in *Inst) bool { return in.Name == v.Text })
}

// Block returns the block with that name, or nil.
func (f *Func) Block(name string) *Block {
	if i := slices.IndexFunc(f.Blocks, func(b *Block) bool { return b.Name == name }); i >= 0 {
		return f.Blocks[i]
	}
	return nil
}

// Locate returns where an instruction of f stands, or whichever has taken its place.
func (f *Func) Locate(in *Inst) (*Block, int) {
	for _, b := range f.Blocks {
		if i := slices.IndexFunc(b.Insts, func(other *Inst) bool { return other.ID == in.ID }); i >= 0 {
			return b, i
		}
	}
	panic("draft: " + in.String() + " is not in " + f.Name)
}

// After returns the first instruction after one with a result, before which another may be put.
func (f *Func) After(in *Inst) *Inst {
	b, i := f.Locate(in)
	for i++; b.Insts[i].IsPhi(); {
		i++
	}
	return b.Insts[i]
}

// Set puts an instruction in the place of an old one.
func (f *Func) Set(old, in *Inst) {
	b, i := f.Locate(old)
	b.Insts[i] = inPlaceOf(old, in)
}

func inPlaceOf(old, in *Inst) *Inst {
	c := *in
	c.ID, c.Line = old.ID, old.Line
	return &c
}

// Delete removes an instruction, whose result must have no uses.
func (f *Func) Delete(in *Inst) {
	b, i := f.Locate(in)
	b.Insts = slices.Delete(b.Insts, i, i+1)
}

// Replace removes an instruction, and gives its users another value.
func (f *Func) Replace(in *Inst, v Value) {
	f.Delete(in)
	f.ReplaceUses(in.Name, v)
}

// Append adds a copy of an instruction to the end of a block.
func (f *Func) Append(b *Block, in *Inst) { b.Insts = append(b.Insts, f.numbered(in)) }

// InsertBefore adds a copy of an instruction before another.
func (f *Func) InsertBefore(at, in *Inst) {
	b, i := f.Locate(at)
	b.Insts = slices.Insert(b.Insts, i, f.numbered(in))
}

func (f *Func) numbered(in *Inst) *Inst {
	c := *in
	f.lastID++
	c.ID = f.lastID
	return &c
}

// Rewrite replaces each instruction by what change makes of it.
func (f *Func) Rewrite(change func(*Inst) *Inst) {
	for _, b := range f.Blocks {
		for i, in := range b.Insts {
			if changed := change(in); changed != in {
				b.Insts[i] = inPlaceOf(in, changed)
			}
		}
	}
}

// ReplaceUses gives all that use a name another value.
func (f *Func) ReplaceUses(name string, v Value) {
	names := map[string]string{name: v.Text}
	f.Rewrite(func(in *Inst) *Inst { return in.renamed(names) })
}

// renamed returns the instruction with other texts for some of its operands and labels.
func (in *Inst) renamed(names map[string]string) *Inst {
	return in.Map(func(w Word) Word {
		if w.Role == Operand || w.Role == Label {
			if text, found := names[w.Text]; found {
				w.Text = text
			}
		}
		return w
	})
}

// Used returns the names of the values that some instruction uses.
func (f *Func) Used() map[string]bool {
	used := map[string]bool{}
	for in := range f.Insts() {
		for _, w := range in.Words {
			if w.Role == Operand {
				used[w.Text] = true
			}
		}
	}
	return used
}

// NewName returns a name that no value or block has.
func (f *Func) NewName() string {
	for {
		f.lastName++
		name := "%t." + strconv.Itoa(f.lastName)
		if f.Block(name) == nil && f.Find(func(in *Inst) bool { return in.Name == name }) == nil &&
			!slices.ContainsFunc(f.Params, func(p Param) bool { return p.Text == name }) {
			return name
		}
	}
}

// NewParam adds a parameter to a function that nothing calls. A uniform one is the same in all lanes, as a kernel's are.
func (f *Func) NewParam(t Type, uniform bool) Value {
	p := Param{Value: Value{f.NewName(), t}}
	if uniform && !f.IsKernel() {
		p.Options = inReg(t)
	}
	f.Params = append(f.Params, p)
	return p.Value
}

// Rename gives values and blocks short names in the order of the text. The parameters that keep chooses keep theirs.
func (f *Func) Rename(keep func(name string) bool) {
	names, taken := map[string]string{}, map[string]bool{}
	counts := map[string]int{}
	fresh := func(old, stem string) string {
		for names[old] == "" || taken[names[old]] {
			names[old] = stem + strconv.Itoa(counts[stem])
			counts[stem]++
		}
		return names[old]
	}
	for _, p := range f.Params {
		taken[p.Text] = keep(p.Text)
	}
	for i, p := range f.Params {
		if !taken[p.Text] {
			f.Params[i].Text = fresh(p.Text, "%a")
		}
	}
	for _, b := range f.Blocks {
		b.Name = fresh(b.Name, "%bb")
	}
	f.Rewrite(func(in *Inst) *Inst {
		c := *in
		if in.Name != "" {
			c.Name = fresh(in.Name, "%v")
		}
		return &c
	})
	f.Rewrite(func(in *Inst) *Inst { return in.renamed(names) })
}
