package choice

import "slices"

// Dice turns a source's numbers into odds.
type Dice struct{ Source }

// OneIn is true once in n times. An exhausted source says no.
func (d Dice) OneIn(n int) bool { return d.Below(n) == n-1 }

// Percent is true p times in a hundred. An exhausted source says no.
func (d Dice) Percent(p int) bool { return d.Below(100) >= 100-p }

// Between returns a number from lo to hi, both included.
func (d Dice) Between(lo, hi int) int { return lo + d.Below(hi-lo+1) }

// Weighted returns an index into weights, each as often as its weight says.
func (d Dice) Weighted(weights ...int) int {
	total := 0
	for _, w := range weights {
		total += w
	}
	left := d.Below(total)
	for i, w := range weights {
		if left -= w; left < 0 {
			return i
		}
	}
	return 0
}

// Of returns one of the options.
func Of[T any](d Dice, options ...T) T { return options[d.Below(len(options))] }

// Urn holds items with weights. The zero value is empty.
type Urn[T any] struct {
	Items []T
	ends  []int
}

// Add puts an item in, unless its weight is 0.
func (u *Urn[T]) Add(item T, weight int) {
	if weight > 0 {
		u.Items, u.ends = append(u.Items, item), append(u.ends, u.total()+weight)
	}
}

// Empty reports whether there is nothing to draw.
func (u *Urn[T]) Empty() bool { return len(u.Items) == 0 }

// Draw returns an item, each as often as its weight says. The urn must not be empty.
func (u *Urn[T]) Draw(d Dice) T { return u.at(d.Below(u.total())) }

// At returns the item that lies at position/2^64 of the total weight.
func (u *Urn[T]) At(position uint64) T { return u.at(int(position >> 32 * uint64(u.total()) >> 32)) }

func (u *Urn[T]) at(ticket int) T {
	i, _ := slices.BinarySearch(u.ends, ticket+1)
	return u.Items[i]
}

func (u *Urn[T]) total() int {
	if u.Empty() {
		return 0
	}
	return u.ends[len(u.ends)-1]
}
