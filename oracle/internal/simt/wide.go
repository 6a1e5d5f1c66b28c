package simt

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/enclose"
)

// Terms end at 64 bits, so wider integers are computed here, lane by lane.

// wide is one operation on one element in one lane.
type wide struct {
	*module.Inst
	// u and s are the sources as unsigned and as signed numbers.
	u, s  []*big.Int
	width int // of the first source
	// second is the other field of a struct.
	second, poison, trap bool
}

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func truth(is bool) *big.Int { return big.NewInt(int64(bitIf(is, 0))) }

func limits(width int, isSigned bool) (least, most *big.Int) {
	if isSigned {
		half := power(width - 1)
		return new(big.Int).Neg(half), half.Sub(half, truth(true))
	}
	return new(big.Int), new(big.Int).Sub(power(width), truth(true))
}

func clamp(x *big.Int, width int, isSigned bool) *big.Int {
	switch least, most := limits(width, isSigned); {
	case x.Cmp(least) < 0:
		return least
	case x.Cmp(most) > 0:
		return most
	}
	return x
}

func fits(x *big.Int, width int, isSigned bool) bool { return clamp(x, width, isSigned) == x }

type bigOperation = func(z, x, y *big.Int) *big.Int

func (o *wide) as(isSigned bool) []*big.Int {
	if isSigned {
		return o.s
	}
	return o.u
}

func (o *wide) has(flag prog.Flags) bool { return o.Flags&flag != 0 }

func (o *wide) resultBits() int { return o.Result.Type.Parts[0].Scalar.Bits }

func wrapping(op bigOperation) func(*wide) *big.Int {
	return func(o *wide) *big.Int {
		exact := op(new(big.Int), o.u[0], o.u[1])
		o.poison = o.has(prog.NUW) && !fits(exact, o.width, false) || o.has(prog.NSW) && !fits(op(new(big.Int), o.s[0], o.s[1]), o.width, true)
		return exact
	}
}

func shifting(shift func(z, x *big.Int, n uint) *big.Int, isSigned bool) func(*wide) *big.Int {
	return func(o *wide) *big.Int {
		if o.poison = o.u[1].Cmp(big.NewInt(int64(o.width))) >= 0; o.poison {
			return o.u[0]
		}
		n := uint(o.u[1].Uint64())
		o.poison = o.has(prog.NUW) && !fits(shift(new(big.Int), o.u[0], n), o.width, false) || o.has(prog.NSW) && !fits(shift(new(big.Int), o.s[0], n), o.width, true) ||
			o.has(prog.Exact) && o.u[0].Sign() != 0 && o.u[0].TrailingZeroBits() < n
		return shift(new(big.Int), o.as(isSigned)[0], n)
	}
}

func dividing(isSigned, remainder bool) func(*wide) *big.Int {
	return func(o *wide) *big.Int {
		x := o.as(isSigned)
		if o.trap = x[1].Sign() == 0; o.trap {
			return x[0]
		}
		q, r := new(big.Int).QuoRem(x[0], x[1], new(big.Int))
		if o.trap, o.poison = !fits(q, o.width, isSigned), o.has(prog.Exact) && r.Sign() != 0; remainder {
			return r
		}
		return q
	}
}

func extreme(isSigned bool, sign int) func(*wide) *big.Int {
	return func(o *wide) *big.Int {
		if x := o.as(isSigned); x[0].Cmp(x[1]) != sign {
			return x[1]
		}
		return o.u[0]
	}
}

func compare(o *wide) *big.Int {
	x := o.as(o.Pred >= prog.SGT)
	order := x[0].Cmp(x[1])
	o.poison = o.has(prog.SameSign) && (o.s[0].Sign() < 0) != (o.s[1].Sign() < 0)
	if o.Pred <= prog.NE {
		return truth((order == 0) == (o.Pred == prog.EQ))
	}
	return truth([...]bool{order > 0, order >= 0, order < 0, order <= 0}[(o.Pred-prog.UGT)%4])
}

func funnel(left bool) func(*wide) *big.Int {
	return func(o *wide) *big.Int {
		n := uint(new(big.Int).Mod(o.u[2], big.NewInt(int64(o.width))).Uint64())
		if left {
			n = uint(o.width) - n
		}
		both := new(big.Int).Lsh(o.u[0], uint(o.width))
		return both.Rsh(both.Or(both, o.u[1]), n)
	}
}

func toFloat(isSigned bool) func(*wide) *big.Int {
	return func(o *wide) *big.Int {
		f := enclose.FormatOf(o.Result.Type.Scalar())
		o.poison = o.has(prog.NNeg) && o.s[0].Sign() < 0
		rounded, _ := new(big.Float).SetPrec(uint(f.Fraction) + 1).SetInt(o.as(isSigned)[0]).Float64()
		return new(big.Int).SetUint64(f.Cut(rounded))
	}
}

func fromFloat(isSigned, saturates bool) func(*wide) *big.Int {
	return func(o *wide) *big.Int {
		value, whole := enclose.FormatOf(o.Args[0].Type.Scalar()).Value(o.u[0].Uint64()), new(big.Int)
		switch {
		case math.IsInf(value, 0):
			whole.Mul(power(o.resultBits()), big.NewInt(int64(math.Copysign(1, value))))
		case !math.IsNaN(value):
			big.NewFloat(value).Int(whole)
		}
		o.poison = !saturates && (math.IsNaN(value) || !fits(whole, o.resultBits(), isSigned))
		return clamp(whole, o.resultBits(), isSigned)
	}
}

// counting gives poison for zero if the second source says so.
func counting(count func(o *wide) int) func(*wide) *big.Int {
	return func(o *wide) *big.Int {
		if o.u[0].Sign() == 0 {
			o.poison = o.u[1].Sign() != 0
			return big.NewInt(int64(o.width))
		}
		return big.NewInt(int64(count(o)))
	}
}

var wideSemantics = func() map[prog.Meaning]func(*wide) *big.Int {
	table := map[prog.Meaning]func(*wide) *big.Int{
		"and": wrapping((*big.Int).And), "xor": wrapping((*big.Int).Xor), "ir.icmp": compare,
		"ir.or": func(o *wide) *big.Int {
			o.poison = o.has(prog.Disjoint) && new(big.Int).And(o.u[0], o.u[1]).Sign() != 0
			return new(big.Int).Or(o.u[0], o.u[1])
		},
		"ir.shl": shifting((*big.Int).Lsh, false), "ir.lshr": shifting((*big.Int).Rsh, false), "ir.ashr": shifting((*big.Int).Rsh, true),
		"ir.udiv": dividing(false, false), "ir.sdiv": dividing(true, false), "ir.urem": dividing(false, true), "ir.srem": dividing(true, true),
		"min": extreme(true, -1), "max": extreme(true, 1), "ir.umin": extreme(false, -1), "ir.umax": extreme(false, 1),
		"ir.fshl": funnel(true), "ir.fshr": funnel(false), "convert": toFloat(true), "ir.uitofp": toFloat(false),
		"ir.fptosi": fromFloat(true, false), "ir.fptoui": fromFloat(false, false), "ir.fptosi.sat": fromFloat(true, true), "ir.fptoui.sat": fromFloat(false, true),
		"ir.scmp": func(o *wide) *big.Int { return big.NewInt(int64(o.s[0].Cmp(o.s[1]))) },
		"ir.ucmp": func(o *wide) *big.Int { return big.NewInt(int64(o.u[0].Cmp(o.u[1]))) },
		"ir.sext": func(o *wide) *big.Int { return o.s[0] },
		"ir.zext": func(o *wide) *big.Int { o.poison = o.has(prog.NNeg) && o.s[0].Sign() < 0; return o.u[0] },
		"ir.trunc": func(o *wide) *big.Int {
			o.poison = o.has(prog.NUW) && !fits(o.u[0], o.resultBits(), false) || o.has(prog.NSW) && !fits(o.s[0], o.resultBits(), true)
			return o.u[0]
		},
		"ir.abs": func(o *wide) *big.Int {
			d := new(big.Int).Abs(o.s[0])
			o.poison = o.u[1].Sign() != 0 && !fits(d, o.width, true)
			return d
		},
		"ir.ctlz": counting(func(o *wide) int { return o.width - o.u[0].BitLen() }),
		"ir.cttz": counting(func(o *wide) int { return int(o.u[0].TrailingZeroBits()) }),
		"count1": func(o *wide) *big.Int {
			count := 0
			for _, word := range o.u[0].Bits() {
				count += bits.OnesCount(uint(word))
			}
			return big.NewInt(int64(count))
		},
		"reverse": func(o *wide) *big.Int {
			d := new(big.Int)
			for i := range o.width {
				d.SetBit(d, o.width-1-i, o.u[0].Bit(i))
			}
			return d
		},
		"ir.bswap": func(o *wide) *big.Int {
			data := o.u[0].FillBytes(make([]byte, (o.width+7)/8))
			slices.Reverse(data)
			return new(big.Int).SetBytes(data)
		},
	}
	for name, op := range map[prog.Meaning]bigOperation{"add": (*big.Int).Add, "sub": (*big.Int).Sub, "mul": (*big.Int).Mul} {
		table["ir."+name] = wrapping(op)
		for prefix, isSigned := range map[prog.Meaning]bool{"ir.s": true, "ir.u": false} {
			exact := func(o *wide) *big.Int { return op(new(big.Int), o.as(isSigned)[0], o.as(isSigned)[1]) }
			table[prefix+name+".sat"] = func(o *wide) *big.Int { return clamp(exact(o), o.width, isSigned) }
			table[prefix+name+".overflow"] = func(o *wide) *big.Int {
				d := exact(o)
				o.second = !fits(d, o.width, isSigned)
				return d
			}
		}
	}
	return table
}()

func wideHandler(s *step) (run func(*wave, *step), problem string) {
	if wideSemantics[s.Info().Meaning] == nil {
		return nil, strings.TrimPrefix(s.Op.String(), "llvm.") + " on more than 64 bits is not modelled"
	}
	return (*wave).wide, ""
}

func numberIn(parts []Lanes, lane int) *big.Int {
	n := new(big.Int)
	for i := len(parts) - 1; i >= 0; i-- {
		n.Or(n.Lsh(n, 64), new(big.Int).SetUint64(parts[i].Bits[lane]))
	}
	return n
}

func (w *wave) wide(s *step) {
	out, t := w.out(s), s.Result.Type
	if t.Kind == module.Struct {
		t = t.Fields[0]
	}
	for i := range out {
		out[i].fill(0)
	}
	size := len(t.Scalar().Parts)
	for element := range t.Lanes() {
		sources, poison, vague, undef := make([][]Lanes, len(s.Args)), uint64(0), uint64(0), uint64(0)
		for i, arg := range s.Args {
			n := len(arg.Type.Scalar().Parts)
			sources[i] = w.arg(s, i)[min(element, arg.Type.Lanes()-1)*n:][:n]
			for k := range sources[i] {
				if l := &sources[i][k]; s.Info().Does(prog.Divides) {
					w.settle(l, "an operand of the division")
				} else {
					poison, vague, undef = poison|l.poison, vague|l.vague, undef|l.undef
				}
			}
		}
		results, second := out[element*size:][:size], out[min(t.Lanes()*size+element, len(out)):]
		for lane := range term.EachLane(w.mask) {
			o := w.wideLane(s, sources, results, lane)
			if poison |= bitIf(o.poison, lane); len(second) > 0 {
				second[0].Bits[lane] = bitIf(o.second, 0)
			}
		}
		if s.Flags&prog.PoisonFlags != 0 || !keepsPoisonAway[s.Info().Meaning] {
			poison |= vague
		}
		for i := range results {
			results[i].forget(vague&w.mask, t.Scalar().Parts[i].Bits)
			results[i].poison, results[i].undef = poison, undef
		}
		if len(second) > 0 {
			second[0].poison = poison | vague
		}
	}
	w.steps += becomesLoop * size * size
	w.Work += 16 * len(out)
	w.define(s, out)
}

// keepsPoisonAway holds the meanings that make no poison of their own without a flag.
var keepsPoisonAway = map[prog.Meaning]bool{
	"and": true, "ir.or": true, "xor": true, "ir.add": true, "ir.sub": true, "ir.mul": true, "ir.icmp": true, "ir.zext": true, "ir.sext": true, "ir.trunc": true,
}

func (w *wave) wideLane(s *step, sources [][]Lanes, results []Lanes, lane int) wide {
	o := wide{Inst: s.Inst, width: s.Args[0].Type.Scalar().Bits}
	for i, parts := range sources {
		u, width := numberIn(parts, lane), s.Args[i].Type.Scalar().Bits
		if o.u, o.s = append(o.u, u), append(o.s, u); u.Bit(width-1) != 0 {
			o.s[i] = new(big.Int).Sub(u, power(width))
		}
	}
	d := new(big.Int).Mod(wideSemantics[s.Info().Meaning](&o), power(o.resultBits()))
	for i := range results {
		results[i].Bits[lane] = new(big.Int).And(d, new(big.Int).SetUint64(everyLane)).Uint64()
		d.Rsh(d, 64)
	}
	w.drop(bitIf(o.trap, lane), Undefined, "a division by zero, or one that overflows")
	return o
}
