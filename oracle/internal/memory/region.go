package memory

import (
	"cmp"
	"slices"
)

// Region is a buffer at an address.
type Region struct {
	*Buffer
	Name          string
	Address, Size uint64
	// PerLane gives each lane Size bytes of its own, all at the same address.
	PerLane  bool
	ReadOnly bool
	// Dead holds the lanes for which its lifetime has ended.
	Dead uint64
}

// Offset returns the place in the buffer of a lane's address.
func (r *Region) Offset(address uint64, lane int) int {
	if r.PerLane {
		return lane*int(r.Size) + int(address-r.Address)
	}
	return int(address - r.Address)
}

// Holds reports whether the region has so many bytes at an address. No bytes fit at its end, too.
func (r *Region) Holds(address uint64, size int) bool {
	return address-r.Address <= r.Size && uint64(size) <= r.Size-(address-r.Address)
}

// Space is an address space. The zero value is empty.
type Space struct {
	regions []*Region // by address
	last    *Region
}

func (s *Space) search(address uint64) (int, bool) {
	return slices.BinarySearchFunc(s.regions, address, func(r *Region, at uint64) int { return cmp.Compare(r.Address, at) })
}

// Add puts a region into the space. It overlaps no other.
func (s *Space) Add(r *Region) {
	i, _ := s.search(r.Address)
	s.regions = slices.Insert(s.regions, i, r)
}

// RemoveFrom takes out the regions that start at an address or later.
func (s *Space) RemoveFrom(address uint64) {
	i, _ := s.search(address)
	s.regions, s.last = s.regions[:i], nil
}

// Find returns the region that has so many bytes at an address, or nil.
func (s *Space) Find(address uint64, size int) *Region {
	if s.last != nil && s.last.Holds(address, size) {
		return s.last
	}
	i, found := s.search(address)
	if !found {
		i--
	}
	if i < 0 || !s.regions[i].Holds(address, size) {
		return nil
	}
	s.last = s.regions[i]
	return s.last
}

// The high words of flat pointers into LDS and into scratch.
const (
	SharedAperture  = 0x0001_0000
	PrivateAperture = 0x0002_0000
)

// Resource is a buffer descriptor.
type Resource [4]uint32

// Base returns the address of the first byte.
func (r Resource) Base() uint64 { return uint64(r[0]) | uint64(r[1]&0xffff)<<32 }

// IsSwizzled reports whether the bytes of lanes, or of records, are interleaved.
func (r Resource) IsSwizzled() bool { return r[1]>>30 != 0 || r[3]>>23&1 != 0 }

// Range says how an access lies to a descriptor's bounds.
type Range uint8

// The ranges. Processors differ on what is Unclear.
const (
	Inside Range = iota
	Outside
	Unclear
)

// Locate returns the address of an access through a descriptor that is not swizzled. selectsCheck says that the
// processor takes the kind of range check from the descriptor.
func (r Resource) Locate(index, offset, scalar uint32, size int, selectsCheck bool) (uint64, Range) {
	const rawCheck = 3
	stride, records := uint64(r[1]>>16&0x3fff), uint64(r[2])
	within := uint64(offset) + uint64(scalar)
	address := r.Base() + uint64(index)*stride + within
	switch {
	case stride == 0 && within+uint64(size) <= records, stride != 0 && uint64(index) < records && within+uint64(size) <= stride:
		return address, Inside
	case stride == 0 && uint64(offset) >= records && (!selectsCheck || r[3]>>28&3 == rawCheck):
		return address, Outside
	}
	return address, Unclear
}
