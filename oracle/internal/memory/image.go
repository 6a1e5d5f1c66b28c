package memory

import "github.com/difftest/difftest/internal/prog/module"

// Image is what a buffer holds at launch, in both machines. A value is chosen only when IR first loads it, since only
// then is its type known. Bytes that IR never loads are junk.
type Image struct {
	// Draw chooses a value. If it is nil, the image is Fixed and then zeros.
	Draw  func(scalar *module.Type) uint64
	Fixed []byte
	Seed  uint64
	// Drawn lists the values that have been chosen.
	Drawn []Drawn

	pages  pageTable[imagePage]
	frozen bool
}

// Hint says who loads what.
type Hint struct {
	Scalar *module.Type
	// Bits is how many of the loaded bits belong to the value.
	Bits int
	By   Actor
}

// Drawn is one chosen value of an image.
type Drawn struct {
	Offset, Size int
	By           Actor
}

type imagePage struct {
	data   [pageSize]byte
	chosen [pageSize]bool
}

func (im *Image) page(number int) *imagePage {
	entry := im.pages.entry(number)
	p := *entry
	if p == nil {
		p = new(imagePage)
		if *entry = p; im.Draw != nil {
			fillWithJunk(&p.data, im.Seed, number)
		}
		copy(p.data[:], im.Fixed[min(number*pageSize, len(im.Fixed)):])
	}
	return p
}

// Freeze keeps the image as it is. Call it before the second run on it.
func (im *Image) Freeze() { im.frozen = true }

// Frozen reports whether no more values are drawn.
func (im *Image) Frozen() bool { return im.frozen || im.Draw == nil }

// Get returns up to 8 bytes.
func (im *Image) Get(offset, size int) (bits uint64) {
	for i := range size {
		bits |= uint64(im.page((offset + i) / pageSize).data[(offset+i)%pageSize]) << (8 * i)
	}
	return bits
}

// Set chooses those of up to 8 bytes that are still open.
func (im *Image) Set(offset, size int, bits uint64) {
	var p *imagePage
	for i := range size {
		at := (offset + i) % pageSize
		if i == 0 || at == 0 {
			p = im.page((offset + i) / pageSize)
		}
		if !p.chosen[at] {
			p.data[at], p.chosen[at] = byte(bits>>(8*i)), true
		}
	}
}

func (im *Image) draw(offset, size int, hint Hint) bool {
	if im.Draw == nil || im.frozen || offset < len(im.Fixed) || im.page(offset / pageSize).chosen[offset%pageSize] {
		return false
	}
	im.Set(offset, size, im.Draw(hint.Scalar)&(^uint64(0)>>(64-hint.Bits)))
	im.Drawn = append(im.Drawn, Drawn{offset, size, hint.By})
	return true
}
