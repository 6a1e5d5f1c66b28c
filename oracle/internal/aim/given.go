package aim

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/enclose"
)

// parseValue reads one number for all the scalars of a type, or one for each.
func parseValue(text string, t *module.Type) (parts []uint64, err error) {
	words := strings.Split(text, ",")
	for scalars := 0; len(parts) < len(t.Parts); scalars++ {
		scalar := t.Parts[len(parts)].Scalar
		if scalar.Kind == module.Pointer {
			return nil, errors.New("a pointer takes the contents of its buffer, as NAME=@FILE")
		}
		last := len(parts)+len(scalar.Parts) == len(t.Parts)
		if len(words) > 1 && (scalars >= len(words) || last && scalars+1 < len(words)) {
			return nil, fmt.Errorf("%s does not have %d scalars", t, len(words))
		}
		n, ok := parseScalar(strings.TrimSpace(words[scalars%len(words)]), scalar)
		if !ok {
			return nil, fmt.Errorf("it is not a value of type %s", scalar)
		}
		for _, part := range scalar.Parts {
			bits := new(big.Int).Rsh(n, uint(part.At))
			parts = append(parts, bits.And(bits, new(big.Int).SetUint64(^uint64(0)>>(64-part.Bits))).Uint64())
		}
	}
	return parts, nil
}

// parseScalar takes an integer for bits, as eval does.
func parseScalar(text string, t *module.Type) (*big.Int, bool) {
	if n, ok := new(big.Int).SetString(text, 0); ok {
		return n, n.BitLen() <= t.Bits
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !t.IsFloat() {
		return nil, false
	}
	return new(big.Int).SetUint64(nearest(number, t)), true
}

// nearest rounds a number to a float type.
func nearest(number float64, t *module.Type) uint64 {
	f := enclose.FormatOf(t)
	below := f.Cut(number)
	if below&^f.Sign() >= f.Inf() {
		return below
	}
	step := math.Abs(f.Value(below|1) - f.Value(below&^1))
	if past := math.Abs(number - f.Value(below)); past > step/2 || past == step/2 && below&1 != 0 {
		return below + 1
	}
	return below
}
