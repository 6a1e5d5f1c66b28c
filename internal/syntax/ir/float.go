package ir

import (
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// IR writes a half or a float as the double of the same value. The conversions
// here shift bits, since the host's would quiet a signalling NaN.

const (
	doubleFraction = 52
	doubleBias     = 1023
	doubleMaxExp   = 0x7ff
	doubleSign     = 1 << 63
	doubleInf      = doubleMaxExp << doubleFraction
)

// float converts the constant that starts here, and stops at its last token. It
// takes the spellings of releases after 22 too: f0x bits, inf, NaNs by name, and
// decimals that need rounding.
func (r *reader) float(t prog.Scalar) (uint64, bool) {
	text := r.tok.text
	digits, raw := strings.CutPrefix(text, "f0x")
	if !raw && t == prog.Half {
		digits, raw = strings.CutPrefix(text, "0xH")
	}
	if raw {
		n, err := strconv.ParseUint(digits, 16, t.Bits())
		return n, err == nil
	}
	if strings.Contains(text, ".") {
		return parseDecimal(text, t)
	}
	digits, hex := strings.CutPrefix(text, "0x")
	if !hex {
		return r.namedFloat(t)
	}
	double, err := strconv.ParseUint(digits, 16, 64)
	n, exact := narrow(double, t)
	if err == nil && !exact {
		r.fail(shorten(text) + " as a double is not exactly a " + t.String())
	}
	return n, err == nil
}

func (r *reader) namedFloat(t prog.Scalar) (uint64, bool) {
	text := r.tok.text
	infinity, _ := narrow(doubleInf, t)
	quiet := infinity & -infinity >> 1
	if text[0] == '-' {
		infinity |= 1 << (t.Bits() - 1)
	} else if text[0] != '+' {
		return 0, false
	}
	switch name := text[1:]; name {
	case "inf":
		return infinity, true
	case "qnan":
		return infinity | quiet, true
	case "nan", "snan":
		r.next()
		r.expect('(')
		payload, err := strconv.ParseUint(r.tok.text, 0, 64)
		if r.tok.kind != word || err != nil || payload >= quiet || payload == 0 && name == "snan" {
			r.expected("a payload that fits a " + t.String())
		}
		if r.next(); name == "nan" {
			payload |= quiet
		}
		return infinity | payload, r.tok.kind == ')'
	}
	return 0, false
}

// parseDecimal rounds to the nearest value.
func parseDecimal(text string, t prog.Scalar) (uint64, bool) {
	size := 64
	if t == prog.Float {
		size = 32
	}
	x, err := strconv.ParseFloat(text, size)
	if t == prog.Half {
		if math.Abs(x) >= 65520 {
			x = math.Copysign(math.Inf(1), x)
		}
		_, exp := math.Frexp(x)
		lastBit := max(exp-11, -24)
		x = math.Ldexp(math.RoundToEven(math.Ldexp(x, -lastBit)), lastBit)
	}
	n, _ := narrow(math.Float64bits(x), t)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// narrow returns a double's bits as a t, and whether nothing was lost.
func narrow(double uint64, t prog.Scalar) (n uint64, exact bool) {
	if t == prog.Double {
		return double, true
	}
	fraction, bias := 23, 127
	if t == prog.Half {
		fraction, bias = 10, 15
	}
	sign, maxExp := double>>63<<(t.Bits()-1), 2*bias+1
	exp, mantissa := int(double>>doubleFraction&doubleMaxExp), double&(1<<doubleFraction-1)
	drop := doubleFraction - fraction
	switch biased := exp - doubleBias + bias; {
	case exp == 0:
		return sign, mantissa == 0
	case exp == doubleMaxExp:
		exp = maxExp
	case biased >= maxExp:
		return 0, false
	case biased <= 0:
		exp, mantissa, drop = 0, mantissa|1<<doubleFraction, drop+1-biased
	default:
		exp = biased
	}
	return sign | uint64(exp)<<fraction | mantissa>>drop, mantissa>>drop<<drop == mantissa
}

// widen returns the bits of the double that equals a float.
func widen(float uint32) uint64 {
	if float>>23&0xff == 0xff {
		return uint64(float>>31)<<63 | doubleInf | uint64(float&(1<<23-1))<<(doubleFraction-23)
	}
	return math.Float64bits(float64(math.Float32frombits(float)))
}

// appendFloat prints as LLVM does: in decimal if six digits are exact, else as bits.
func appendFloat(b []byte, n uint64, t prog.Scalar) []byte {
	switch t {
	case prog.Half:
		return appendHex(append(b, "0xH"...), n, 4)
	case prog.Float:
		n = widen(uint32(n))
	}
	if n&doubleInf != doubleInf {
		var buffer [24]byte
		x := math.Abs(math.Float64frombits(n))
		text := strconv.AppendFloat(buffer[:0], x, 'e', 5, 64)
		if readsAs(text, x) && uint16(n) != 0 { // so long a fraction is no exact decimal
			text = sixDigits(x).Append(buffer[:0], 'e', 5)
		}
		if readsAs(text, x) {
			if n&doubleSign != 0 {
				b = append(b, '-')
			}
			const digits = len("1.00000")
			return append(append(append(b, text[:digits]...), '0'), text[digits:]...)
		}
	}
	return appendHex(append(b, "0x"...), n, (bits.Len64(n)+3)/4)
}

func readsAs(text []byte, x float64) bool {
	back, err := strconv.ParseFloat(string(text), 64)
	return err == nil && back == x
}

// sixDigits returns what LLVM rounds to six digits in place of x. It first cuts
// off all but about twenty bits' worth of digits, so it sometimes rounds down.
func sixDigits(x float64) *big.Float {
	exact := new(big.Rat).SetFloat64(x)
	power := func(base, n int) *big.Int {
		return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(n)), nil)
	}
	places := exact.Denom().BitLen() - 1
	digits := new(big.Int).Mul(exact.Num(), power(5, places))
	cut := power(10, max(digits.BitLen()-20, 0)*59/196)
	digits.Mul(digits.Quo(digits, cut), cut)
	digits.Add(digits, new(big.Int).Rsh(cut, 4)) // a tie goes up
	return new(big.Float).SetRat(exact.SetFrac(digits, power(10, places)))
}

func appendHex(b []byte, n uint64, digits int) []byte {
	for i := digits - 1; i >= 0; i-- {
		b = append(b, "0123456789ABCDEF"[n>>(4*i)&15])
	}
	return b
}
