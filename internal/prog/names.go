package prog

import "strconv"

// ValueNames returns what each of f's Values is called in its text, with the %.
// MIR numbers the nameless by their index. IR numbers them in order of
// definition, and the block takes a number too.
func (f *Func) ValueNames() []string {
	names, next := make([]string, len(f.Values)), 0
	assign := func(id int) {
		if names[id] = "%" + f.Values[id].Name; names[id] == "%" {
			names[id] += strconv.Itoa(next)
			next++
		}
	}
	if f.Lang == MIR {
		for id := range names {
			next = id
			assign(id)
		}
		return names
	}
	for id := range f.Params {
		assign(id)
	}
	next++
	for i := range f.Insts {
		if d := f.Insts[i].Defs[0]; d.Kind == Virtual {
			assign(int(d.ID))
		}
	}
	return names
}
