package simt

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/enclose"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// operation is a semantic function on scalars, and the liberties that its instruction may take.
type operation struct {
	key meaning.Key
	// flags include those that the function's attributes give.
	flags prog.Flags
	ulps  float64
	// mayFlush allows flushing whatever the mode says.
	mayFlush bool
}

var boolean, dword = meaning.Scalar{Bits: 1}, meaning.Scalar{Bits: 32}

func scalarOf(t *module.Type) meaning.Scalar {
	return meaning.Scalar{Bits: uint8(min(t.Bits, 64)), Float: t.IsFloat(), BFloat: t.Kind == module.BFloat}
}

func formatOf(s meaning.Scalar) enclose.Format {
	if s.BFloat {
		return enclose.Format{Bits: 16, Fraction: 7}
	}
	return enclose.Format{Bits: s.Bits, Fraction: [...]uint8{10, 23, 52}[s.Bits/32]}
}

func newOperation(op prog.Op, flags prog.Flags, target prog.Target, mode prog.Mode, result meaning.Scalar, sources ...meaning.Scalar) operation {
	// A dynamic mode is run as one that keeps denormals. Only the target's own intrinsics know of the IEEE bit.
	assume, isTargets := mode.Assume, strings.HasPrefix(op.String(), "llvm.amdgcn.")
	mode = prog.ModeOf(mode.Register(), target.CPU)
	mode.Assume, mode.IEEE = assume, mode.IEEE || !isTargets
	o := operation{key: meaning.Key{Op: op, Flags: flags, Target: target, Mode: mode}, flags: flags | assume}
	o.key.Results[0] = result
	copy(o.key.Types[:], sources)
	return o
}

// operationOn is newOperation within the running function.
func (w *wave) operationOn(op prog.Op, flags prog.Flags, result meaning.Scalar, sources ...meaning.Scalar) operation {
	return newOperation(op, flags, w.target, w.frame.f.Mode, result, sources...)
}

var roundings = map[string]term.Rounding{"round.tonearest": term.NearestEven, "round.upward": term.Up, "round.downward": term.Down, "round.towardzero": term.TowardZero}

// arithmetic prepares an instruction that applies a semantic function to each element.
func (p *Program) arithmetic(f *module.Func, s *step) (run func(*wave, *step), problem string) {
	info, results := s.Info(), []*module.Type{s.Result.Type}
	if s.Result.Type.Kind == module.Struct {
		results = s.Result.Type.Fields
	}
	if len(s.Args) != len(info.Sources) || len(results) > 2 {
		return nil, "@" + info.Name + " with this signature is not modelled"
	}
	// What the row takes as one packed word is not taken apart.
	as := func(t *module.Type, slot prog.Slot) meaning.Scalar {
		if slot.Packed {
			return dword
		}
		return scalarOf(t.Scalar())
	}
	types, sources := slices.Clone(results), make([]meaning.Scalar, len(s.Args))
	for i, arg := range s.Args {
		types, sources[i] = append(types, arg.Type), as(arg.Type, info.Sources[i])
	}
	s.operation = newOperation(s.Op, s.Flags, p.target, f.Mode, as(results[0], info.Results[0]), sources...)
	key := &s.operation.key
	if key.Pred, s.operation.ulps = s.Pred, s.ULPs; len(results) == 2 {
		key.Results[1] = scalarOf(results[1].Scalar())
	}
	if info.Meaning == prog.MeansWaveCompare {
		if s.Args[2].Kind != module.Number {
			return nil, "a predicate that is no constant is not modelled"
		}
		key.Pred = prog.Pred(min(s.Args[2].Words[0], 0xff))
	}
	rounding, _, _ := strings.Cut(s.Metadata, " ")
	direction, named := roundings[rounding]
	switch {
	case slices.ContainsFunc(types, func(t *module.Type) bool { return t.Scalar().Bits == 0 }):
		return nil, "@" + info.Name + " on an aggregate is not modelled"
	case info.Meaning == prog.MeansReadExec && s.Metadata == "exec_hi" && p.target.Wave == 64:
		return func(w *wave, s *step) {
			out := w.out(s)
			out[0].fill(w.mask >> 32)
			w.define(s, out)
		}, ""
	case info.Meaning == prog.MeansReadExec && s.Metadata != "exec" && s.Metadata != "exec_lo":
		return nil, "reading a register other than exec is not modelled"
	case info.Meaning == prog.MeansConvert && named:
		key.Mode.F32.Round, key.Mode.F16F64.Round = uint8(direction), uint8(direction)
	case strings.HasPrefix(rounding, "round.") && rounding != "round.dynamic" && (!named || direction != term.NearestEven):
		return nil, "the rounding mode " + rounding + " is not modelled"
	case slices.ContainsFunc(types, func(t *module.Type) bool { return t.Scalar().Bits > 64 }):
		return wideHandler(s)
	}
	return (*wave).elementwise, ""
}

var packedWord = partsOfWidth(32)

func (w *wave) elementwise(s *step) {
	info, out := s.Info(), w.out(s)
	var args [meaning.MaxSources][]Lanes
	for i, arg := range s.Args {
		if args[i] = w.arg(s, i); info.Sources[i].Packed {
			whole := w.temps(1)
			repack(whole, packedWord, args[i], arg.Type.Parts, w.mask)
			args[i] = whole
		}
	}
	count, results := len(out), w.temps(2)
	if info.Results[0].Packed {
		count = 1
	} else if s.Result.Type.Kind == module.Struct {
		count /= 2
	}
	for element := range count {
		var sources [meaning.MaxSources]*Lanes
		for i := range s.Args {
			sources[i] = &args[i][min(element, len(args[i])-1)]
		}
		switch operands := sources[:len(s.Args)]; {
		case info.Results[0].Packed:
			w.apply(&s.operation, results[:1], operands...)
			w.unpack(out, s.Result.Type, results[:1])
		case count < len(out):
			w.apply(&s.operation, results, operands...)
			out[element].assign(&results[0], everyLane)
			out[count+element].assign(&results[1], everyLane)
		case !w.fuse(s, element, out[element:element+1]):
			w.apply(&s.operation, out[element:element+1], operands...)
		}
		if info.Meaning == prog.MeansICmp && s.Args[0].Type.Scalar().Kind == module.Pointer {
			w.blurOrder(&out[element], sources[0], sources[1], s)
		}
	}
	if info.Does(prog.Divides) || info.Meaning == "frem" {
		w.steps += becomesLoop
	}
	w.define(s, out)
}

// becomesLoop is the steps that are added for an instruction that compiles to a loop.
const becomesLoop = 20

func (w *wave) unpack(out []Lanes, t *module.Type, word []Lanes) {
	repack(out, t.Parts, word, packedWord, w.mask)
	for i := 0; i < len(out) && t.Scalar().IsFloat(); i++ {
		f := enclose.FormatOf(t.Elem)
		blurNaNs(&out[i], f, nanLanes(&out[i], f), everyLane)
	}
}

var opFMA = prog.MustOp("llvm.fma")

func findProducts(s *step, steps map[*module.Inst]*step) {
	contracts := func(s *step, m prog.Meaning) bool {
		return s != nil && s.Info().Meaning == m && s.operation.flags&prog.Contract != 0 && s.operation.key.Op != 0
	}
	for i := 0; i < len(s.products) && (contracts(s, prog.MeansFAdd) || contracts(s, prog.MeansFSub)); i++ {
		if product := steps[s.Args[i].Def]; contracts(product, prog.MeansFMul) {
			s.products[i] = product
		}
	}
}

// fuse computes an element of a sum as an fma, if the run's choice is to. The factors still hold the values that the
// product was made of, since they dominate it.
func (w *wave) fuse(s *step, element int, out []Lanes) bool {
	if w.Fusion < FuseFirst || w.Enclose || s.products == [2]*step{} {
		return false
	}
	side := int(w.Fusion - FuseFirst)
	if s.products[side] == nil {
		side = 1 - side
	}
	t := s.operation.key.Results[0]
	terms := w.temps(2)
	terms[side].assign(&w.arg(s.products[side], 0)[element], everyLane)
	terms[1-side].assign(&w.arg(s, 1-side)[element], everyLane)
	for lane := 0; lane < term.Lanes && s.Info().Meaning == prog.MeansFSub; lane++ {
		terms[1].Bits[lane] ^= formatOf(t).Sign()
	}
	op := w.operationOn(opFMA, s.Flags, t, t, t, t)
	w.apply(&op, out, &terms[side], &w.arg(s.products[side], 1)[element], &terms[1-side])
	out[0].poison |= w.arg(s, side)[element].poison
	return true
}

var opUnfused, _ = prog.LookupAny("fmuladd.unfused")

// evaluate runs a form on some columns.
func (w *wave) evaluate(key *meaning.Key, source func(i int) *term.Column) *meaning.Form {
	form := w.forms.Get(*key)
	for i, v := range form.Sources {
		if v.Valid() {
			*form.Set(v) = *source(i)
		}
	}
	if form.Exec.Valid() {
		form.Set(form.Exec).Fill(w.mask)
	}
	form.Run()
	w.Work++
	return form
}

// lanesWhere returns the lanes in which a form's condition holds.
func lanesWhere(form *meaning.Form, condition term.Term) uint64 {
	if !condition.Valid() {
		return 0
	}
	return form.Value(condition).Ballot()
}

// apply computes one element of each result.
func (w *wave) apply(op *operation, results []Lanes, sources ...*Lanes) {
	key, info := op.key, op.key.Op.Info()
	if key.Hardware = w.Hardware; info.Meaning == prog.MeansFMulAdd && w.Fusion == FuseNothing {
		key.Op = opUnfused
	}
	if info.Does(prog.Divides) {
		w.drop(sources[1].poison&w.mask, Undefined, "the divisor is poison")
	}
	form := w.evaluate(&key, func(i int) *term.Column { return &sources[i].Bits })
	poison, vague, undef := lanesWhere(form, form.Poison), uint64(0), uint64(0)
	for i, l := range sources {
		if isScalarSource(info, i) && !w.isUniform(l) {
			w.Entangled, poison = true, everyLane
		}
	}
	ownPoison := poison
	for _, l := range sources {
		poison, vague, undef = poison|l.poison, vague|l.vague, undef|l.undef
	}
	for i := range results {
		results[i].clear()
		results[i].Bits, results[i].poison = *form.Value(form.Results[i]), poison
	}
	trapped := lanesWhere(form, form.Trap)
	if info.Does(prog.Divides) { // poison may be the most negative number
		for lane := range term.EachLane(sources[0].poison & w.mask) {
			trapped |= bitIf(sources[1].Bits[lane] == ones(int(key.Types[1].Bits)), lane)
		}
	}
	w.drop(trapped&w.mask, Undefined, "a division by zero, or one that overflows")

	isFloat := key.Results[0].Float || key.Types[0].Float
	switch shape := shapes[info.Meaning]; {
	case info.Is(prog.CrossLane):
		w.acrossLanes(form, info, results, sources, ownPoison)
		return
	case !isFloat || shape == bitwise:
		if vague&w.mask != 0 {
			w.spreadUnknown(form, results, sources, w.mask)
		}
		if isFloat && w.Enclose {
			w.encloseBitwise(op, &results[0], sources)
		}
	case w.Enclose:
		w.enclose(op, results, sources, lanesWhere(form, form.Doubt))
	default:
		w.followFloats(op, results, sources)
	}
	for i := range results {
		results[i].undef = undef & results[i].vague
	}
}

// spreadUnknown works out bit by bit what the sources leave unknown, on the form that has just run.
func (w *wave) spreadUnknown(form *meaning.Form, results []Lanes, sources []*Lanes, lanes uint64) {
	undef := uint64(0)
	for i, l := range sources {
		free := form.SetFree(form.Sources[i])
		*free, undef = term.Column{}, undef|l.undef
		for lane := range term.EachLane(l.vague) {
			free[lane] = l.slack.unknown[lane]
		}
	}
	form.RunFree()
	mayHold := func(condition term.Term) uint64 {
		if !condition.Valid() || w.Accused {
			return 0
		}
		return form.Free(condition).Ballot() & lanes
	}
	for i := range results {
		free := form.Free(form.Results[i])
		for lane := range term.EachLane(lanes) {
			results[i].blur(lane, free[lane])
		}
		results[i].poison |= mayHold(form.Poison)
	}
	w.drop(mayHold(form.Trap)&undef, Undefined, "the divisor is undef, or comes from memory that was never written")
	if w.Enclose {
		w.drop(mayHold(form.Trap), Open, "the divisor may be zero")
	}
}

// followFloats is the bookkeeping of a plain run. It passes over what is unknown about a source, unless that is undef.
func (w *wave) followFloats(op *operation, results []Lanes, sources []*Lanes) {
	undef := uint64(0)
	for _, l := range sources {
		undef |= l.vague & l.undef & w.mask
	}
	for i := range results {
		results[i].forget(undef, int(op.key.Results[i].Bits))
	}
	if !op.key.Results[0].Float {
		return
	}
	f := formatOf(op.key.Results[0])
	nans := nanLanes(&results[0], f) & w.mask
	signalling := uint64(0)
	for i, l := range sources {
		for lane := range term.EachLane(nans) {
			signalling |= bitIf(op.key.Types[i].Float && formatOf(op.key.Types[i]).Of(l.Bits[lane], l.unknown(lane)).Signalling, lane)
		}
	}
	if w.quiets(op) {
		signalling = 0
	}
	blurNaNs(&results[0], f, nans, signalling)
}

// quiets reports whether a signalling NaN may not pass through the operation.
func (w *wave) quiets(op *operation) bool {
	return op.key.Op.Info().Meaning == prog.MeansCanonicalize && w.frame.f.Mode.IEEE
}

func nanLanes(l *Lanes, f enclose.Format) (lanes uint64) {
	magnitude, inf := f.Sign()-1, f.Inf()
	for lane, x := range &l.Bits {
		lanes |= (inf - x&magnitude) >> 63 << lane
	}
	return lanes
}

// blurNaNs leaves open the sign and the payload of NaNs that arithmetic has made.
func blurNaNs(l *Lanes, f enclose.Format, nans, signalling uint64) {
	for lane := range term.EachLane(nans) {
		span := enclose.Empty()
		span.NaN, span.Signalling = true, signalling>>lane&1 != 0
		l.blur(lane, span.Unknown(f, l.Bits[lane]))
	}
}

var reductions = map[string]string{
	"smin": "llvm.smin", "smax": "llvm.smax", "umin": "llvm.umin", "umax": "llvm.umax",
	"fmin": "llvm.minnum", "fmax": "llvm.maxnum", "fminimum": "llvm.minimum", "fmaximum": "llvm.maximum",
}

func (w *wave) reduceVector(s *step) {
	name := strings.TrimPrefix(s.Op.String(), "llvm.vector.reduce.")
	if row := reductions[name]; row != "" {
		name = row
	}
	if s.Result.Type.Bits > 64 {
		w.drop(w.mask, Unmodelled, "a reduction of more than 64 bits is not modelled")
		return
	}
	t := scalarOf(s.Result.Type)
	op := w.operationOn(prog.MustOp(name), s.Flags, t, t, t)
	elements := w.arg(s, len(s.Args)-1)
	total := w.arg(s, 0)[:1]
	if len(s.Args) == 1 {
		elements = elements[1:]
	}
	for i := range elements {
		next := w.temps(1)
		w.apply(&op, next, &total[0], &elements[i])
		total = next
	}
	w.define(s, total)
}
