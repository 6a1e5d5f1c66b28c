package meaning

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// scalar is one element of an IR value.
type scalar struct {
	bits, poison term.Term
}

// irValues holds the SSA values of a run.
type irValues struct {
	slots   []irSlot
	scalars []scalar // all values' elements; only ever appended to
	mayTrap bool
	// sawUndef says whether an operand that was read since it was cleared depends on undef.
	sawUndef bool
}

type irSlot struct {
	elements  []scalar
	def       int
	fromUndef bool
	used      bool
}

func (v *irValues) reset(f *prog.Func) {
	v.slots = append(v.slots[:0], make([]irSlot, len(f.Values))...)
	v.scalars = v.scalars[:0]
	v.mayTrap = mayTrap(f)
}

func (v *irValues) make(n int) []scalar {
	start := len(v.scalars)
	v.scalars = append(v.scalars, make([]scalar, n)...)
	return v.scalars[start:]
}

// enter reads the noundef parameters, which must not be poison even if nothing uses them.
func (r *Run) enter() {
	for id := range r.f.Params {
		if r.PoisonParameters && r.f.Values[id].Attrs.NoUndef {
			r.value(id)
		}
	}
}

func (r *Run) runIR(in *prog.Inst) {
	r.ir.sawUndef = false
	if in.Info().Is(prog.Observes) {
		r.observeIR(in)
		return
	}
	var d []scalar
	if semantics[in.Op] != nil {
		d = r.elementwise(in)
	} else if d = r.rearrange(in); d == nil {
		r.refuse("no meaning for " + in.Op.String())
		return
	}
	def := in.Defs[0]
	r.limit(d, def.Type, r.f.Values[def.ID].Attrs)
	r.ir.slots[def.ID] = irSlot{elements: d, def: r.at, fromUndef: r.ir.sawUndef}
	for i, e := range d {
		v := Value{Inst: r.at, Def: def, Element: i, Bits: e.bits, Poison: e.poison}
		if len(d) == 1 {
			v.Element = -1
		}
		if def.Type.ScalarAt(i).IsFloat() {
			v.Float = e.bits.Width()
		}
		r.Values = append(r.Values, v)
	}
}

// argument returns the elements of an instruction's operand, under the attributes that it has there.
func (r *Run) argument(in *prog.Inst, i int) []scalar {
	elements, attrs := r.operand(in.Args[i]), in.AttrsOf(i)
	if in.Op == ret {
		attrs = r.f.Return.Attrs
	}
	if attrs != (prog.Attrs{}) {
		elements = slices.Clone(elements)
		r.limit(elements, in.Args[i].Type, attrs)
	}
	return elements
}

// operand returns the elements of an IR operand.
func (r *Run) operand(o prog.Operand) []scalar {
	if o.Kind == prog.Virtual {
		return r.value(int(o.ID))
	}
	elements := r.ir.make(o.Type.Scalars())
	for i := range elements {
		e, width := o, o.Type.ScalarAt(i).Bits()
		if o.Kind == prog.Aggregate {
			e = r.f.Elements(o)[i]
		}
		if e.Kind == prog.Undef {
			elements[i], r.ir.sawUndef = scalar{r.undef(width), r.no}, true
		} else {
			elements[i] = scalar{r.g.Const(width, e.Imm), r.g.Bool(e.Kind == prog.Poison)}
		}
	}
	return elements
}

// value reads an SSA value. Each use of one that depends on undef may see another
// choice, so an Open run computes it again.
func (r *Run) value(id int) []scalar {
	slot := &r.ir.slots[id]
	switch {
	case slot.elements == nil:
		slot.elements = r.parameter(id)
	case slot.fromUndef && slot.used && r.Open:
		if !r.mayRedraw() {
			break
		}
		user := r.at
		r.at = slot.def
		r.runIR(&r.f.Insts[slot.def])
		r.at = user
	}
	slot.used = true
	r.ir.sawUndef = r.ir.sawUndef || slot.fromUndef
	return slot.elements
}

func (r *Run) parameter(id int) []scalar {
	v := &r.f.Values[id]
	elements := r.ir.make(v.Type.Scalars())
	for i := range elements {
		typ := v.Type.ScalarAt(i)
		in := Input{Kind: Parameter, Index: id, Element: i, Float: typ.IsFloat()}
		if len(elements) == 1 {
			in.Element = -1
		}
		elements[i] = scalar{r.world.input(in, typ.Bits(), v.Attrs.InReg), r.no}
		if r.PoisonParameters {
			elements[i].poison = r.world.input(Input{Kind: Poisoned, Index: id, Element: in.Element}, 1, true)
		}
	}
	r.limit(elements, v.Type, v.Attrs)
	return elements
}

// limit applies the attributes of a parameter or a result to its elements.
func (r *Run) limit(elements []scalar, typ prog.Type, attrs prog.Attrs) {
	if attrs == (prog.Attrs{}) {
		return
	}
	for i := range elements {
		e := &elements[i]
		if attrs.NoFPClass != 0 && typ.ScalarAt(i).IsFloat() {
			e.poison = e.poison.Or(inClass(e.bits, r.g.Const(16, uint64(attrs.NoFPClass))))
		}
		if attrs.Lo != attrs.Hi {
			e.poison = e.poison.Or(e.bits.K(attrs.Hi - attrs.Lo).ULe(e.bits.Sub(e.bits.K(attrs.Lo))))
		}
		if attrs.NoUndef {
			r.Trap = r.Trap.Or(e.poison).Or(r.isUndefined(e.bits))
		}
	}
}

// elementwise applies the opcode's semantic function to each lane of a vector.
func (r *Run) elementwise(in *prog.Inst) []scalar {
	var sources [4][]scalar
	for i := range in.Args {
		sources[i] = r.argument(in, i)
	}
	info, typ := in.Info(), in.Defs[0].Type
	d := r.ir.make(typ.Scalars())
	packs, lanes := info.Results[0].Packed, typ.Len()
	if packs {
		lanes = 1
	}
	for lane := range lanes {
		var x [4]scalar
		s := r.begin(in)
		s.width, s.floatResult = typ.Elem.Bits(), typ.Elem.IsFloat() && !packs
		for i, arg := range in.Args {
			x[i] = sources[i][min(lane, len(sources[i])-1)]
			if info.Is(prog.CrossLane) && info.Sources[i].Role == prog.ScalarOnly {
				x[i] = r.uniform(x[i])
			}
			s.push(x[i].bits, arg.Type.Elem.IsFloat())
		}
		bits := s.apply()
		d[lane] = scalar{bits, s.poison.Or(r.inheritedPoison(info, x[:len(in.Args)]))}
		switch {
		case typ.IsStruct():
			d[lanes+lane] = scalar{s.second, d[lane].poison}
		case packs && r.Open:
			d[0], d[1] = scalar{bits.Trunc(16), d[0].poison}, scalar{bits.Extract(16, 16), d[0].poison}
		case packs: // LangRef does not say whether one poison source spoils both halves, so only an Open run assumes it.
			d[0], d[1] = scalar{bits.Trunc(16), x[0].poison}, scalar{bits.Extract(16, 16), x[1].poison}
		}
	}
	return d
}

// uniform reads an operand that must be the same in every lane. Code generation
// takes the first lane's; a program that relies on that has no meaning.
func (r *Run) uniform(x scalar) scalar {
	first := r.firstLane(x.bits)
	if r.Open {
		x.poison = x.poison.Or(first.Ne(x.bits))
	}
	return scalar{first, x.poison}
}

func (r *Run) inheritedPoison(info *prog.Info, x []scalar) term.Term {
	if info.Meaning == prog.MeansSelect {
		return x[0].poison.Or(x[0].bits.Select(x[1].poison, x[2].poison))
	}
	poison := r.no
	for _, e := range x {
		poison = poison.Or(e.poison)
	}
	switch {
	case poison == r.no:
	case info.Does(prog.Divides):
		r.Trap = r.Trap.Or(x[1].poison)
	case !info.Is(prog.CrossLane):
	// How poison crosses lanes is not written down. An Open run assumes the
	// most, any active lane; the other side the least, all of them.
	case r.Open:
		return r.ballot(poison).NonZero()
	default:
		return r.ballot(poison.Not()).IsZero()
	}
	return poison
}

func (r *Run) observeIR(in *prog.Inst) {
	meaning := in.Info().Meaning
	if meaning == prog.MeansUnreachable {
		r.Trap = r.g.Bool(true)
	}
	for i, arg := range in.Args {
		elements := r.argument(in, i)
		switch {
		case meaning == prog.MeansStore && i == 1 && (arg.Kind == prog.Undef || arg.Kind == prog.Poison):
			// LLVM's tests store to an undef pointer to keep a value alive.
			elements = []scalar{{r.g.Const(64, 0), r.no}}
		case meaning == prog.MeansIRExport && !exportsOperand(in, i):
			continue
		}
		for _, e := range elements {
			r.observe(i, e.bits, e.poison, r.g.Bool(true))
		}
	}
}

var ret = prog.MustOp("ret")

// exportsOperand reports whether operand i of an export is a control or an enabled source.
func exportsOperand(in *prog.Inst, i int) bool {
	const firstSource, controls = 2, 4
	sources := len(in.Args) - controls
	source := i - firstSource
	return source < 0 || source >= sources || channelEnabled(in.Args[1].Imm, source, sources == 2)
}

// channelEnabled tests an export's mask. A compressed source has two bits, and is live if either is set.
func channelEnabled(mask uint64, source int, compressed bool) bool {
	if compressed {
		return source < 2 && mask>>(2*source)&3 != 0
	}
	return mask>>source&1 != 0
}
