package module

// Layout returns the first bytes of a constant in memory. The others are zero, as are undefined ones and those of the
// pointers, which it returns by their offsets.
func (v *Value) Layout() (data []byte, pointers map[int]*Value) {
	pointers = map[int]*Value{}
	var add func(v *Value, bit int)
	add = func(v *Value, at int) {
		switch v.Kind {
		case Address:
			pointers[at/8] = v
		case Aggregate:
			for i, elem := range v.Elems {
				_, _, offset := v.Type.Member(i)
				if offset *= 8; v.Type.Kind == Vector {
					offset = i * elem.Type.Bits
				}
				add(elem, at+offset)
			}
		case Number:
			data = append(data, make([]byte, max((at+v.Type.Bits+7)/8-len(data), 0))...)
			for bit := range v.Type.Bits {
				data[(at+bit)/8] |= byte(v.Words[bit/64]>>(bit%64)&1) << ((at + bit) % 8)
			}
		default:
		}
	}
	add(v, 0)
	return data, pointers
}
