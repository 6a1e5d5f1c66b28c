// Package choice is where every decision of the generators comes from.
package choice

import (
	"math/rand/v2"

	fuzzheaders "github.com/AdaLogics/go-fuzz-headers"
	fuzz "github.com/google/gofuzz"
)

// Source supplies decisions. A generator must end whatever the answers are.
type Source interface {
	// Below returns a number from 0 to n-1, for a positive n.
	Below(n int) int
	// Bits returns any 64 bits.
	Bits() uint64
}

// Random is the source of campaigns: gofuzz over a PCG that is cheap to reseed.
type Random struct {
	pcg   pcgSource
	draw  fuzz.Continue
	spare uint64 // the unused half of the last draw
	odd   bool
}

// NewRandom returns a source with one Fuzzer for its whole life.
func NewRandom() *Random {
	r := new(Random)
	fuzz.NewWithSeed(0).RandSource(&r.pcg).Fuzz(r)
	return r
}

// Fuzz keeps the Fuzzer's handle, so that later draws pay for no reflection.
func (r *Random) Fuzz(c fuzz.Continue) { r.draw = c }

// Restart makes all that follows depend on the two numbers alone.
func (r *Random) Restart(seed, stream uint64) {
	r.pcg.PCG.Seed(scramble(seed), scramble(stream^scramble(seed+1)))
	r.odd = false
}

// Below implements Source.
func (r *Random) Below(n int) int {
	if r.odd = !r.odd; r.odd {
		r.spare = r.draw.Uint64()
	} else {
		r.spare >>= 32
	}
	return int(r.spare & (1<<32 - 1) * uint64(n) >> 32)
}

// Bits implements Source.
func (r *Random) Bits() uint64 { return r.draw.Uint64() }

// scramble keeps neighbouring seeds from starting in neighbouring states.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30 + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// pcgSource is a PCG behind the older interface that gofuzz asks for.
type pcgSource struct{ rand.PCG }

func (p *pcgSource) Int63() int64    { return int64(p.Uint64() >> 1) }
func (p *pcgSource) Seed(seed int64) { p.PCG.Seed(uint64(seed), 0) }

// Bytes is the source of coverage-guided fuzzing. A small choice takes one byte,
// so that a mutation of the input is a small change of the case. Once the input
// is used up, every answer is 0.
type Bytes struct{ input *fuzzheaders.ConsumeFuzzer }

// NewBytes returns a source that reads its answers from data.
func NewBytes(data []byte) Bytes { return Bytes{fuzzheaders.NewConsumer(data)} }

// Below implements Source.
func (b Bytes) Below(n int) int {
	k := 0
	for reach := 1; reach < n; reach <<= 8 {
		next, err := b.input.GetByte()
		if err != nil {
			return 0
		}
		k = k<<8 | int(next)
	}
	return k % n
}

// Bits implements Source.
func (b Bytes) Bits() uint64 {
	bits, err := b.input.GetUint64()
	if err != nil {
		return 0
	}
	return bits
}
