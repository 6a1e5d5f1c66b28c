package aim

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/enclose"
)

// Style is a way to draw the values of one input of a whole program. Some styles find more, and others keep programs
// defined that index by their data, divide by it or count up to it.
type Style uint8

// The styles.
const (
	Small     Style = iota // integers from 1 to 7, and floats near 1
	Sizes                  // integers up to a few times the launch, and floats of moderate size
	Aimed                  // all that is known to find bugs
	Noise                  // random bits
	Constants              // the program's own, and edges
	Styles
	// Zero gives 0 to all that the user has not fixed.
	Zero = Styles
)

// Values draws scalars for one program.
type Values struct {
	*rand.Rand
	// Items is the number of work-items in the launch.
	Items int

	integers []uint64
	floats   []float64
	// lengths are those of the program's masks and shifts.
	lengths []int
	formats []enclose.Format
	divides bool
	// history holds the last values of each width, so that a lane's next one can be related to them.
	history [65][]uint64
}

// maxProgramConstants bounds the constants that are taken from a program.
const maxProgramConstants = 512

// NewValues gathers what there is to aim at in a function and its callees.
func NewValues(f *module.Func) *Values {
	v := &Values{lengths: []int{8, 16, 23, 24, 31, 32}}
	for in := range f.Insts() {
		v.divides = v.divides || in.Info().Does(prog.Divides)
		for _, arg := range in.Args {
			v.note(arg)
		}
	}
	return v
}

func (v *Values) note(value *module.Value) {
	t := value.Type.Scalar()
	if t.IsFloat() && !slices.Contains(v.formats, enclose.FormatOf(t)) {
		v.formats = append(v.formats, enclose.FormatOf(t))
	}
	for _, elem := range value.Elems {
		v.note(elem)
	}
	if value.Kind != module.Number || len(v.integers)+len(v.floats) >= maxProgramConstants {
		return
	}
	k := value.Words[0]
	if t.IsFloat() {
		if x := enclose.FormatOf(t).Value(k); !math.IsNaN(x) && !slices.Contains(v.floats, x) {
			v.floats = append(v.floats, x)
		}
		return
	}
	if width := min(t.Bits, 64); width > 1 && k>>(width-1) != 0 {
		k |= ^uint64(0) << (width - 1)
	}
	if !slices.Contains(v.integers, k) {
		v.integers = append(v.integers, k)
	}
	switch {
	case k > 64 && k&(k+1) == 0:
		v.lengths = append(v.lengths, bits.Len64(k), bits.Len64(k))
	case k < uint64(t.Bits) && k > 0:
		v.lengths = append(v.lengths, t.Bits-int(k))
	}
}

// Restart makes the values that follow depend on the seed alone.
func (v *Values) Restart(seed uint64) {
	v.Rand = rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15))
	for width, values := range &v.history {
		v.history[width] = values[:0]
	}
}

func pick[T any](v *Values, list []T) T { return list[v.IntN(len(list))] }

// Draw returns a scalar, or 64 bits of a wider one. Without a type, it is a byte.
func (v *Values) Draw(t *module.Type, style Style) uint64 {
	width := 8
	if t != nil {
		width = min(t.Bits, 64)
	}
	var x uint64
	if t != nil && t.IsFloat() {
		x = v.float(enclose.FormatOf(t), style)
	} else {
		x = v.integer(width, style)
	}
	x &= ^uint64(0) >> (64 - width)
	history := v.history[width]
	if len(history) >= 8*term.Lanes {
		history = history[:copy(history, history[4*term.Lanes:])]
	}
	v.history[width] = append(history, x)
	return x
}

// earlier returns a value that this lane has probably been given before.
func (v *Values) earlier(width int) uint64 {
	history := v.history[width]
	for _, back := range [...]int{pick(v, []int{1, 2, 32, 64, 64, 64, 64, 128, 128, 192}), 64, 1} {
		if back <= len(history) {
			return history[len(history)-back]
		}
	}
	return v.Uint64()
}

func (v *Values) nudge() uint64 { return pick(v, []uint64{0, 0, 1, ^uint64(0)}) }

// short returns random bits of a random length.
func (v *Values) short(width int) uint64 { return v.Uint64() >> (63 - v.IntN(width)) }

func (v *Values) integer(width int, style Style) uint64 {
	dice := v.IntN(16)
	switch style {
	case Small:
		return 1 + v.Uint64N(7)
	case Sizes:
		return pick(v, []uint64{v.Uint64N(9), v.Uint64N(65), v.Uint64N(uint64(v.Items) + 1), uint64(v.Items), v.Uint64N(2*uint64(v.Items) + 1)})
	case Noise:
		return v.Uint64()
	case Constants:
		dice %= 5
	default:
	}
	switch {
	case dice < 2:
		return pick(v, integers[width][:integerCorners])
	case dice < 3 || dice < 5 && len(v.integers) == 0:
		return pick(v, integers[width])
	case dice < 5:
		k := pick(v, v.integers)
		return pick(v, []uint64{k, k, k, -k, ^k, 1 << (k % 64), k << (pick(v, v.integers) % 64), k | v.Uint64()&^(1<<bits.Len64(k)-1)}) + v.nudge()
	case dice < 6:
		return v.Uint64N(80) - 8
	case dice < 8:
		return v.short(width) ^ -(v.Uint64N(4) / 3) // a quarter are negative
	case dice < 9:
		x := v.Uint64()
		for low := 0; low < width; low += 8 {
			x = x&^(0xff<<low) | pick(v, []uint64{0, 1, 0x7f, 0x80, 0xff, x >> low & 0xff})<<low
		}
		return x
	case dice < 10:
		x := v.earlier(width)
		return pick(v, []uint64{x, x, -x, ^x}) + v.nudge()
	case dice < 11: // at an end of a narrower range
		return pick(v, []uint64{1, ^uint64(0)})<<(pick(v, v.lengths)-v.IntN(2)) + pick(v, []uint64{0, 0, ^uint64(0), v.nudge(), -v.short(12)})
	case dice < 14 && v.divides:
		return v.nearMultiple(width)
	case dice < 14 && len(v.formats) > 0:
		return v.floatsWithin(width)
	}
	return v.Uint64()
}

// nearMultiple returns a dividend whose quotient by an earlier value is large, and near a whole number.
func (v *Values) nearMultiple(width int) uint64 {
	length := min(pick(v, v.lengths), width)
	if v.IntN(4) == 0 {
		length = width
	}
	top := ^uint64(0) >> (64 - length)
	divisor := v.earlier(width) & top
	if divisor == 0 {
		return v.short(length)
	}
	x := top - v.short(length)>>1
	return x - x%divisor - v.Uint64N(2)
}

// floatsWithin returns an integer that is made of floats, since the program may read it as such.
func (v *Values) floatsWithin(width int) (x uint64) {
	f := pick(v, v.formats)
	if int(f.Bits) > width {
		return v.float(f, Aimed) >> (int(f.Bits) - width)
	}
	for low := 0; low < width; low += int(f.Bits) {
		x |= v.float(f, Aimed) << low
	}
	return x
}

// around returns a float whose exponent is within so many binades of 1, with a sign and a fraction at random.
func (v *Values) around(f enclose.Format, binades int) uint64 {
	binades = min(binades, f.Bias()-1)
	return uint64(f.Bias()-binades+v.IntN(2*binades+1))<<f.Fraction | v.Uint64()&(f.Sign()|(f.MinNormal()-1))
}

func (v *Values) float(f enclose.Format, style Style) uint64 {
	dice, sign := v.IntN(16), v.Uint64()&f.Sign()
	switch style {
	case Small:
		return v.around(f, 1)
	case Sizes:
		return v.around(f, 6)
	case Noise:
		return v.Uint64() & f.All()
	case Constants:
		dice %= 5
	default:
	}
	switch {
	case dice < 2 || dice < 5 && len(v.floats) == 0:
		if edges := floats[f.Bits/32]; f.Fraction != 7 {
			return pick(v, edges)
		}
		return pick(v, floats[1]) >> 16
	case dice < 4:
		return (f.Cut(pick(v, v.floats)) ^ sign&v.Uint64() + v.nudge()) & f.All()
	case dice < 5 && len(v.integers) > 0: // The program may compare the bits, or an exponent.
		k := pick(v, v.integers)
		return (pick(v, []uint64{k, k << (f.Bits - min(f.Bits, 32)), f.Cut(float64(int64(k))), f.Cut(math.Ldexp(1, int(int16(k))))}) + v.nudge()) & f.All()
	case dice < 7:
		return v.around(f, 2)
	case dice < 9:
		return v.around(f, pick(v, []int{8, 8, 30, 70}))
	case dice < 10: // whole numbers, and halves
		return (sign | f.Cut(float64(v.short(pick(v, []int{4, 8, 34})))/2) + v.nudge()) & f.All()
	case dice < 13: // Few bits make exact results and ties, here or in a narrower format. One more breaks the tie.
		kept := pick(v, []int{v.IntN(int(f.Fraction) + 1), v.IntN(6), 8, 11, 24})
		x := v.around(f, pick(v, []int{2, 14, 30, 130})) &^ ((f.MinNormal() - 1) >> kept)
		return (x + v.nudge()) & f.All()
	case dice < 14:
		return (v.earlier(int(f.Bits)) ^ sign + v.nudge()) & f.All()
	case dice < 15 && v.IntN(2) == 0:
		return sign | v.short(int(f.Fraction)+2)
	}
	return v.Uint64() & f.All()
}
