package oracle

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/refine"
)

// runAlone builds one function, dead instructions included, as the side before.
func (j *Judge) runAlone(f *prog.Func) (*meaning.Run, error) {
	j.before.f = f
	j.before.flow.Analyze(f)
	j.world.Reset(f.Target)
	run := &j.before.run
	run.Build(j.world, f, &j.before.flow, meaning.Options{Everything: true, MathPoison: true, LanesVary: j.before.flow.LanesVary})
	if run.Unsupported != "" {
		return nil, errors.New(refusal(f, run))
	}
	j.sample.Aim(j.world)
	return run, nil
}

// Eval runs f on one wave and returns, for its first active lane, the inputs (with
// Index -1), every result and every observation. An input is named as in the
// evidence, with or without its % or $, and is the same in all lanes. Those
// that are not given are 0, and EXEC is all ones.
func (j *Judge) Eval(f *prog.Func, inputs map[string]uint64) ([]result.Value, error) {
	run, err := j.runAlone(f)
	if err != nil {
		return nil, err
	}
	j.sample.Clear(true)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if err := j.setInput(f, name, inputs[name]); err != nil {
			return nil, err
		}
	}
	var values []meaning.Value
	var names []string
	slot, valueNames := 0, f.ValueNames()
	for i, in := range j.world.Inputs {
		v := meaning.Value{Inst: -1, Bits: in.Var, Poison: j.world.Graph.Bool(false)}
		if in.Float {
			v.Float = in.Var.Width()
		}
		values, names = append(values, v), append(names, in.Name(valueNames))
		if isExec(in) {
			slot = refine.First(j.sample.Columns[i][0]) % term.Lanes
		}
	}
	for _, v := range run.Values {
		values, names = append(values, v), append(names, v.Name(valueNames))
	}
	for _, o := range run.Observations {
		if o.Operand < 0 {
			continue
		}
		v := meaning.Value{Inst: o.Inst, Bits: o.Bits, Poison: o.Poison}
		if f.Insts[o.Inst].Args[o.Operand].Type.Elem.IsFloat() && o.Bits.Width() >= 16 {
			v.Float = f.Insts[o.Inst].Args[o.Operand].Type.Elem.Bits()
			v.Float = min(v.Float, o.Bits.Width())
		}
		values, names = append(values, v), append(names, "operand "+strconv.Itoa(o.Operand))
	}
	j.evaluateValues([]*meaning.Run{{Values: values}})
	shown := make([]result.Value, len(values))
	for i := range values {
		shown[i] = j.value(f, &values[i], slot)
		shown[i].Name, shown[i].Side = names[i], result.Before
	}
	slices.SortStableFunc(shown, func(a, b result.Value) int { return a.Index - b.Index })
	return shown, nil
}

// setInput gives a value to the input with that name, or to the parts of inputs that a register covers.
func (j *Judge) setInput(f *prog.Func, name string, value uint64) error {
	bare := strings.TrimLeft(name, "%$")
	reg, isReg := prog.ParseReg(bare)
	found := isReg && (reg.IsExec() || slices.ContainsFunc(f.LiveIns, reg.Overlaps))
	var known []string
	names := f.ValueNames()
	for i, in := range j.world.Inputs {
		column := &j.sample.Columns[i]
		known = append(known, in.Name(names))
		switch {
		case strings.TrimLeft(in.Name(names), "%$") == bare:
			if high := value &^ in.Allowed; high != 0 && high != ^in.Allowed {
				return fmt.Errorf("%s cannot hold %#x", in.Name(names), value)
			}
			column.Fill(value & in.Allowed)
			found = true
		case isReg && in.Reg.Overlaps(reg):
			for unit := max(int(reg.First), int(in.Reg.First)); unit < min(reg.End(), in.Reg.End()); unit++ {
				shift, dword := 32*(unit-int(in.Reg.First)), uint64(uint32(value>>(32*(unit-int(reg.First)))))
				column.Fill(column[0]&^(0xffffffff<<shift) | dword<<shift)
			}
			found = true
		}
	}
	for id := range f.Params { // It may be one that nothing reads.
		found = found || names[id][1:] == bare && f.Values[id].Type.Scalars() == 1
	}
	if !found {
		return fmt.Errorf("%s has no input %q; it reads: %s", f.Name, name, strings.Join(known, ", "))
	}
	return nil
}

// Constants returns, for each instruction whose first result depends on no
// input and no undef, the bits of that result: a word for each IR element, one
// for a MIR register of up to 64 bits, or one for each dword of a wider one.
// A thorough judge also guesses: it takes an IR result that never varies on the
// inputs that it tries for a constant.
func (j *Judge) Constants(f *prog.Func) [][]uint64 {
	constants := make([][]uint64, len(f.Insts))
	run, err := j.runAlone(f)
	if err != nil {
		return constants
	}
	varies := make([]bool, len(f.Insts))
	var steady map[int]uint64
	if j.thorough && f.Lang == prog.IR && j.world.Graph.Len() <= smallGraph {
		steady = j.steadyValues(f, run)
	}
	for i, v := range run.Values {
		if v.Def == f.Insts[v.Inst].Defs[0] {
			bits, fixed := steady[i]
			if !fixed {
				bits, fixed = v.Bits.Const()
				fixed = fixed && v.Poison == j.world.Graph.Bool(false)
			}
			varies[v.Inst] = varies[v.Inst] || !fixed
			constants[v.Inst] = append(constants[v.Inst], bits)
		}
	}
	for i, words := range constants {
		if dwords := f.Dwords(f.Insts[i].Defs[0]); varies[i] || f.Lang == prog.MIR && dwords > 1 && !isWhole(run, i, dwords, len(words)) {
			constants[i] = nil
		}
	}
	return constants
}

// steadyValues returns, by their place in the run, the values that have the same bits wherever they are not poison.
func (j *Judge) steadyValues(f *prog.Func, run *meaning.Run) map[int]uint64 {
	steady, varies := map[int]uint64{}, make([]bool, len(run.Values))
	j.sample.Aim(j.world, f)
	for round := range j.sample.Rounds(true) {
		j.sample.Fill(round, true)
		j.evaluateValues([]*meaning.Run{run})
		for i, v := range run.Values {
			poison := j.e.Value(v.Poison)
			for lane, bits := range j.e.Value(v.Bits)[:f.Target.Wave] {
				if earlier, seen := steady[i]; poison[lane] == 0 {
					steady[i], varies[i] = bits, varies[i] || seen && earlier != bits
				}
			}
		}
	}
	maps.DeleteFunc(steady, func(i int, _ uint64) bool { return varies[i] })
	return steady
}

// isWhole reports whether an instruction's values cover all of a wide register.
func isWhole(run *meaning.Run, inst, dwords, words int) bool {
	return words == dwords || slices.ContainsFunc(run.Values, func(v meaning.Value) bool { return v.Inst == inst && v.Bits.Width() == 64 })
}

// Sweep runs f, which has one input and observes one scalar, on every input
// from first to last. It returns the first on which f does not give want's bits.
func (j *Judge) Sweep(f *prog.Func, first, last uint64, want func(input uint64) uint64) (input uint64, differs bool, err error) {
	run, err := j.runAlone(f)
	if err != nil {
		return 0, false, err
	}
	if len(j.world.Inputs) != 1 || len(run.Observations) != 1 {
		return 0, false, errors.New("a sweep needs a function with one input and one result")
	}
	v, observed := j.world.Inputs[0].Var, run.Observations[0].Bits
	j.e.Plan(observed)
	for start := first; start <= last && start >= first; start += term.Lanes {
		column := j.e.Set(v)
		for slot := range column {
			column[slot] = min(start+uint64(slot), last)
		}
		j.e.Run()
		for slot, got := range j.e.Value(observed) {
			if got != want(column[slot]) {
				return column[slot], true, nil
			}
		}
	}
	return 0, false, nil
}
