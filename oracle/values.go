package oracle

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// evaluateValues computes every value of the runs on the present sample, and which of their bits rest on undef.
func (j *Judge) evaluateValues(runs []*meaning.Run, more ...term.Term) {
	for _, run := range runs {
		for _, v := range run.Values {
			more = append(more, v.Bits, v.Poison)
		}
	}
	j.e.Plan(more...)
	j.sample.Load(&j.e)
	for _, in := range j.world.Inputs {
		if in.Kind == meaning.Undefined {
			j.e.SetFree(in.Var).Fill(in.Allowed)
		}
	}
	j.e.Run()
	j.e.RunFree()
}

func hex(bits uint64, width int) string { return fmt.Sprintf("0x%0*x", (width+3)/4, bits) }

func (j *Judge) hexAt(t term.Term, slot int) string { return hex(j.e.Value(t)[slot], t.Width()) }

// inputs lists what the evaluated terms read. In a wave, an input that varies is listed lane by lane.
func (j *Judge) inputs(f *prog.Func, slot int) result.Inputs {
	var order []int
	for i := range j.sample.Columns {
		if in := &j.world.Inputs[i]; j.e.Has(in.Var) && !j.isOverruled(i, slot) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		key := func(in *meaning.Input) []int {
			if in.Kind == meaning.Poisoned {
				return []int{int(meaning.Parameter), in.Index, 0}
			}
			return []int{int(in.Kind), in.Index, int(in.Reg.First)}
		}
		return slices.Compare(key(&j.world.Inputs[a]), key(&j.world.Inputs[b]))
	})
	inputs, names := result.Inputs{}, f.ValueNames()
	for _, i := range order {
		in, column := &j.world.Inputs[i], j.sample.Columns[i][:j.world.Target.Wave]
		text := hex(j.sample.Columns[i][slot], in.Var.Width())
		if j.sample.Wave && slices.Min(column) != slices.Max(column) {
			lanes := make([]string, len(column))
			for lane, bits := range column {
				lanes[lane] = hex(bits, in.Var.Width())
			}
			text = "[" + strings.Join(lanes, " ") + "]"
		}
		if in.Kind == meaning.Poisoned {
			text = "poison"
		}
		inputs = append(inputs, result.Input{Name: in.Name(names), Value: text})
	}
	return inputs
}

// isOverruled reports whether an input says nothing: a parameter has either its bits or its poison.
func (j *Judge) isOverruled(input, slot int) bool {
	in := &j.world.Inputs[input]
	for i, other := range j.world.Inputs[:len(j.sample.Columns)] {
		if other.Kind == meaning.Poisoned && other.Index == in.Index && other.Element == in.Element {
			isPoison := j.sample.Columns[i][slot] != 0
			return in.Kind == meaning.Parameter && isPoison || in.Kind == meaning.Poisoned && !isPoison
		}
	}
	return false
}

// values lists a side's evaluated values, in the order of its run's.
func (j *Judge) values(s *side, which result.Side, slot int) []result.Value {
	values, names := make([]result.Value, len(s.run.Values)), s.f.ValueNames()
	for i, v := range s.run.Values {
		values[i] = j.value(s.f, &v, slot)
		values[i].Name, values[i].Side = v.Name(names), which
	}
	return values
}

func (j *Judge) value(f *prog.Func, v *meaning.Value, slot int) result.Value {
	shown := result.Value{
		Index: v.Inst, Hex: j.hexAt(v.Bits, slot), Type: "b" + strconv.Itoa(v.Bits.Width()),
		Poison: j.e.Value(v.Poison)[slot] != 0, Undefined: j.e.Free(v.Bits)[slot] != 0,
	}
	if f.Lang == prog.IR {
		shown.Type = "i" + shown.Type[1:]
	}
	if v.Float != 0 {
		shown.Type = "f" + strconv.Itoa(v.Float)
		shown.Float = floatText(v.Bits.K(j.e.Value(v.Bits)[slot]).Trunc(v.Float))
	}
	return shown
}

// floatText prints a constant term as the float of its width.
func floatText(x term.Term) string {
	double := x
	if x.Width() != 64 {
		double = x.FConvert(64, term.Round{})
	}
	bits, _ := double.Const()
	number := math.Float64frombits(bits)
	if !math.IsNaN(number) {
		return strconv.FormatFloat(number, 'g', -1, max(x.Width(), 32))
	}
	if quiet, _ := x.Bit([...]int{9, 22, 51}[x.Width()/32]).Const(); quiet != 0 {
		return "qNaN"
	}
	return "sNaN"
}
