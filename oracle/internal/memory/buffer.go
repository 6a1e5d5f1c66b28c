// Package memory holds buffers, LDS and scratch for both machines.
package memory

import (
	"encoding/binary"
	"iter"

	"github.com/difftest/difftest/oracle/internal/enclose"
)

// Word is up to 64 bits of an IR value, with what is not known about them.
type Word struct {
	// Bits are one of the values that the word may have.
	Bits, Unknown uint64
	Poison        bool
	// Undef says that the unknown bits come from undef, or from memory that was never written.
	Undef bool
	// Address marks a pointer to something that each machine puts in a place of its own.
	Address bool
	// Span holds the floats that the word may be, if Format is set.
	Span   enclose.Span
	Format enclose.Format
}

// Allows reports whether bits are one of the word's values.
func (w Word) Allows(bits uint64) bool {
	return w.Poison || w.Address || (w.Bits^bits)&^w.Unknown == 0 && (w.Format.Bits == 0 || w.Span.Has(w.Format, bits))
}

const pageSize = 128

// marks are the facts about one byte.
type marks uint8

const (
	written marks = 1 << iota
	read
	poison
	undef
	address
	spanned
	// continued is on each byte of an IR store but its first.
	continued
)

type page struct {
	stamps        [pageSize / stampRun]*[stampRun]stamps
	data, unknown [pageSize]byte
	marks         [pageSize]marks
}

// Buffer is one machine's copy of some memory. Pages come into being when they are first touched.
type Buffer struct {
	// Image is what it held at first. Without one the bytes are junk, which IR knows to be undefined.
	Image *Image
	junk  uint64

	pages  pageTable[page]
	last   *page
	lastAt int
	spans  map[int]Word
}

// NewBuffer returns memory with an image, or if that is nil with the junk of a seed.
func NewBuffer(image *Image, seed uint64) *Buffer {
	return &Buffer{Image: image, junk: seed, lastAt: -1}
}

// Junk returns arbitrary bits that depend on both numbers.
func Junk(seed, n uint64) uint64 {
	x := seed + (n+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func fillWithJunk(data *[pageSize]byte, seed uint64, number int) {
	for i := 0; i < pageSize; i += 8 {
		binary.LittleEndian.PutUint64(data[i:], Junk(seed, uint64(number*pageSize+i)))
	}
}

func (b *Buffer) page(offset int) *page {
	if offset/pageSize != b.lastAt {
		b.turnTo(offset / pageSize)
	}
	return b.last
}

func (b *Buffer) turnTo(number int) {
	entry := b.pages.entry(number)
	p := *entry
	if p == nil {
		p = new(page)
		if *entry = p; b.Image != nil {
			p.data = b.Image.page(number).data
		} else {
			fillWithJunk(&p.data, b.junk, number)
		}
	}
	b.last, b.lastAt = p, number
}

// Get returns up to 8 bytes as the hardware reads them.
func (b *Buffer) Get(offset, size int) (bits uint64) {
	if at := offset % pageSize; size == 4 && at <= pageSize-4 {
		return uint64(binary.LittleEndian.Uint32(b.page(offset).data[at:]))
	}
	for i := range size {
		bits |= uint64(b.page(offset + i).data[(offset+i)%pageSize]) << (8 * i)
	}
	return bits
}

// Put writes up to 8 bytes as the hardware does.
func (b *Buffer) Put(offset, size int, bits uint64) {
	for i := range size {
		p, at := b.page(offset+i), (offset+i)%pageSize
		p.data[at], p.unknown[at], p.marks[at] = byte(bits>>(8*i)), 0, written
	}
}

// Load returns up to 8 bytes as IR reads them. Bytes of the image that nothing has read before get a value that suits
// the hint.
func (b *Buffer) Load(offset, size int, hint Hint) Word {
	if b.Image != nil && b.page(offset).marks[offset%pageSize]&(written|read) == 0 && b.Image.draw(offset, size, hint) {
		for i := range size {
			if p, at := b.page(offset+i), (offset+i)%pageSize; p.marks[at]&written == 0 {
				p.data[at] = byte(b.Image.Get(offset+i, 1))
			}
		}
	}
	for i := range size {
		b.page(offset + i).marks[(offset+i)%pageSize] |= read
	}
	return b.Peek(offset, size)
}

// Peek is Load without a trace.
func (b *Buffer) Peek(offset, size int) Word {
	var w Word
	some, all := marks(0), ^marks(0)
	for i := range size {
		p, at := b.page(offset+i), (offset+i)%pageSize
		m, unknown := p.marks[at], p.unknown[at]
		if b.Image == nil && m&written == 0 {
			m, unknown = undef, 0xff
		}
		w.Bits, w.Unknown = w.Bits|uint64(p.data[at])<<(8*i), w.Unknown|uint64(unknown)<<(8*i)
		some, all = some|m, all&m
	}
	w.Poison, w.Undef, w.Address = some&poison != 0, some&undef != 0, some&address != 0
	if all&spanned != 0 {
		if whole := b.spans[offset]; int(whole.Format.Bits) == 8*size {
			w.Span, w.Format = whole.Span, whole.Format
		}
	}
	return w
}

// Store writes up to 8 bytes as IR does.
func (b *Buffer) Store(offset, size int, w Word) {
	m := written | markIf(w.Poison, poison) | markIf(w.Address, address) | markIf(w.Format.Bits != 0, spanned)
	for i := range size {
		p, at := b.page(offset+i), (offset+i)%pageSize
		p.data[at], p.unknown[at] = byte(w.Bits>>(8*i)), byte(w.Unknown>>(8*i))
		p.marks[at] = m | markIf(w.Undef && p.unknown[at] != 0, undef) | markIf(i > 0, continued)
	}
	if w.Format.Bits != 0 {
		if b.spans == nil {
			b.spans = map[int]Word{}
		}
		for at := offset - 7; at < offset+size; at++ {
			if at+int(b.spans[at].Format.Bits)/8 > offset {
				delete(b.spans, at)
			}
		}
		b.spans[offset] = w
	}
}

func markIf(is bool, m marks) marks {
	if is {
		return m
	}
	return 0
}

// Wrote reports whether every byte of a range has been stored to.
func (b *Buffer) Wrote(offset, size int) bool {
	for at := offset; at < offset+size; at++ {
		if b.page(at).marks[at%pageSize]&written == 0 {
			return false
		}
	}
	return true
}

// Touched reports whether any byte of a range has been loaded by IR, or stored to.
func (b *Buffer) Touched(offset, size int) bool {
	for at := offset; at < offset+size; at++ {
		if b.page(at).marks[at%pageSize] != 0 {
			return true
		}
	}
	return false
}

// Written yields the offsets of the bytes that have been stored to, in order.
func (b *Buffer) Written() iter.Seq[int] {
	return func(yield func(int) bool) {
		for number, p := range b.pages.all() {
			for i, m := range &p.marks {
				if m&written != 0 && !yield(number*pageSize+i) {
					return
				}
			}
		}
	}
}

// HoldsAsIn reports whether a byte is fully known, and the other buffer has just that at an offset of its own.
func (b *Buffer) HoldsAsIn(offset int, other *Buffer, otherOffset int) bool {
	p, at := b.page(offset), offset%pageSize
	q, otherAt := other.page(otherOffset), otherOffset%pageSize
	return (p.marks[at]|q.marks[otherAt])&(poison|address|spanned) == 0 && p.unknown[at] == 0 && p.data[at] == q.data[otherAt]
}

// SpanAt returns the size of the float with a span that starts at an offset, or 0.
func (b *Buffer) SpanAt(offset int) int {
	if b.page(offset).marks[offset%pageSize]&spanned == 0 {
		return 0
	}
	return int(b.spans[offset].Format.Bits) / 8
}

// Forget makes a range of a buffer without an image undefined again.
func (b *Buffer) Forget(offset, size int) {
	for at := offset; at < offset+size; at += pageSize - at%pageSize {
		if p := *b.pages.entry(at / pageSize); p != nil {
			clear(p.marks[at%pageSize : min(at%pageSize+offset+size-at, pageSize)])
		}
	}
}

// Around returns the bytes that IR stored together with the one at an offset.
func (b *Buffer) Around(offset int) (start, size int) {
	continues := func(at int) bool { return b.page(at).marks[at%pageSize]&continued != 0 }
	for start = offset; start > max(offset-7, 0) && continues(start); {
		start--
	}
	for size = 1; size < 8 && continues(start+size); {
		size++
	}
	return start, size
}

// TouchedAsIn reports whether the other buffer has been touched wherever this one has.
func (b *Buffer) TouchedAsIn(other *Buffer) bool {
	for number, p := range b.pages.all() {
		for i, m := range &p.marks {
			if m != 0 && !other.Touched(number*pageSize+i, 1) {
				return false
			}
		}
	}
	return true
}
