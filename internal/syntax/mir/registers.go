package mir

import "github.com/difftest/difftest/internal/prog"

// registers gives the virtual registers of one function or block their places
// in Func.Values, in order of appearance.
type registers struct {
	// ids holds the place of each number. An entry is valid only
	// while numbers agrees, so that nothing needs clearing between functions.
	ids     []int32
	sparse  map[int]int32 // for numbers past denseLimit
	byName  map[string]int32
	numbers []int // by place; -1 for a named register
	// badClass says why a declared register cannot be used. Dumps declare many that are not.
	badClass map[int32]string
}

const denseLimit = 1 << 20

func (t *registers) reset() {
	t.numbers, t.sparse, t.byName, t.badClass = t.numbers[:0], nil, nil, nil
}

func (t *registers) add(f *prog.Func, number int, name string) int32 {
	t.numbers, f.Values = append(t.numbers, number), append(f.Values, prog.Value{Name: name})
	return int32(len(f.Values) - 1)
}

func (t *registers) numbered(f *prog.Func, number int) int32 {
	if number >= denseLimit {
		return lookUp(&t.sparse, number, func() int32 { return t.add(f, number, "") })
	}
	if number >= len(t.ids) {
		t.ids = append(t.ids, make([]int32, number+1-len(t.ids))...)
	}
	if id := t.ids[number]; int(id) < len(t.numbers) && t.numbers[id] == number {
		return id
	}
	t.ids[number] = t.add(f, number, "")
	return t.ids[number]
}

func (t *registers) named(f *prog.Func, name []byte) int32 {
	key := string(name)
	return lookUp(&t.byName, key, func() int32 { return t.add(f, -1, key) })
}

func lookUp[K comparable, V any](m *map[K]V, key K, create func() V) V {
	v, known := (*m)[key]
	if !known {
		if *m == nil {
			*m = map[K]V{}
		}
		v = create()
		(*m)[key] = v
	}
	return v
}

// restoreNumbers moves each numbered register to the place that its number
// says, so that f prints as it was written. Gaps cost memory: it leaves f alone
// if they would pass the budget, and returns what is left of that.
func (t *registers) restoreNumbers(f *prog.Func, budget int) int {
	size, inPlace := 0, true
	for id, number := range t.numbers {
		size, inPlace = max(size, number+1), inPlace && (number == id || number < 0)
	}
	if inPlace || size-len(t.numbers) > budget {
		return budget
	}
	values := make([]prog.Value, size, size+len(t.byName))
	for id, number := range t.numbers {
		if number < 0 {
			t.numbers[id], values = len(values), append(values, f.Values[id])
		} else {
			values[number] = f.Values[id]
		}
	}
	f.Values = values
	for o := range operandsOf(f) {
		if o.Kind == prog.Virtual {
			o.ID = int32(t.numbers[o.ID])
		}
	}
	return budget - (len(values) - len(t.numbers))
}
