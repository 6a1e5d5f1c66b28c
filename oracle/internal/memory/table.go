package memory

import (
	"iter"
	"maps"
	"slices"
)

// directorySize is how many neighbouring pages take one look-up. The lanes of a wave mostly step through one directory.
const directorySize = 64

// pageTable holds pages by number. The zero value is empty.
type pageTable[Page any] struct {
	directories map[int]*[directorySize]*Page
	last        *[directorySize]*Page
	lastAt      int
}

// entry returns the place of a page, which holds nil until the caller fills it.
func (t *pageTable[Page]) entry(number int) **Page {
	if at := number / directorySize; t.last == nil || at != t.lastAt {
		if t.last, t.lastAt = t.directories[at], at; t.last == nil {
			if t.directories == nil {
				t.directories = map[int]*[directorySize]*Page{}
			}
			t.last = new([directorySize]*Page)
			t.directories[at] = t.last
		}
	}
	return &t.last[number%directorySize]
}

// all yields the pages and their numbers, in order.
func (t *pageTable[Page]) all() iter.Seq2[int, *Page] {
	return func(yield func(int, *Page) bool) {
		for _, at := range slices.Sorted(maps.Keys(t.directories)) {
			for i, p := range t.directories[at] {
				if p != nil && !yield(at*directorySize+i, p) {
					return
				}
			}
		}
	}
}
