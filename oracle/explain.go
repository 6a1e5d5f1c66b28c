package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/refine"
)

// Explain is Check with the evidence: the simplest inputs that show a
// difference, and every value on both sides. The caller adds the instructions' text.
func (j *Judge) Explain(before, after *prog.Func) (Outcome, result.Evidence) {
	r := j.check(before, after)
	if r.pair < 0 || r.verdict == result.Agrees {
		return j.outcome(r), result.Evidence{Reason: r.reason}
	}
	j.build(r.reading)
	j.aim()
	r.slot = j.examine(r.pair, r.verdict).slot
	return j.outcome(r), j.evidence(r)
}

// evidence describes the ruling's slot of the present sample.
func (j *Judge) evidence(r ruling) result.Evidence {
	slot := j.simplifyInputs(r)
	p, outcome := &j.pairs[r.pair], j.outcome(r)
	j.evaluateValues([]*meaning.Run{&j.before.run, &j.after.run}, p.want.Whole, p.got.Whole, p.got.Poison, p.differs)
	evidence := result.Evidence{
		Want: j.hexAt(p.want.Whole, slot), Got: j.hexAt(p.got.Whole, slot), Observation: j.describe(p),
		Licences: outcome.Licences, Reason: outcome.Reason,
	}
	if j.e.Value(p.got.Poison)[slot] != 0 {
		evidence.Got = "poison"
	}
	evidence.Inputs = j.inputs(j.before.f, slot)
	if j.sample.Wave || j.e.Has(j.world.Graph.Lane()) && slices.ContainsFunc(j.world.Inputs, isExec) {
		evidence.Lane = new(int(j.sample.Lane[slot]))
	}
	if j.world.FloatWidths != 0 {
		evidence.Mode = describeMode(j.before.f.Mode, j.world.FloatWidths)
	}
	original, rewritten := j.values(&j.before, result.Before, slot), j.values(&j.after, result.After, slot)
	j.markFirstDifference(p, original, rewritten)
	evidence.Values = slices.Concat(original, rewritten)
	return evidence
}

func isExec(in meaning.Input) bool { return in.Kind == meaning.Exec }

// simplifyInputs replaces one input after the other by the simplest value that
// keeps the verdict. It returns a slot that shows it.
func (j *Judge) simplifyInputs(r ruling) int {
	slot := r.slot
	if !j.sample.Wave {
		j.sample.Broadcast(slot)
		slot = 0
	}
	// Each try is a search. Only a miscompile's inputs will be studied, so only those are worth many.
	budget := 8
	if r.verdict == result.Miscompile {
		budget = min(400, mostSearchedTerms/j.world.Graph.Len())
	}
	try := func(column *term.Column, candidates []uint64) {
		kept := *column
		for _, value := range candidates {
			if budget--; budget < 0 {
				break
			}
			column.Fill(value)
			if *column == kept {
				return
			}
			if again := j.rule(r.pair, j.search.Solve(&j.sample, refine.Quick)); again.verdict == r.verdict {
				slot = again.slot
				return
			}
		}
		*column = kept
	}
	const mostInputs = 32
	for i, in := range j.world.Inputs[:min(len(j.sample.Columns), mostInputs)] {
		if !j.search.Reads(in.Var) && !isExec(in) {
			j.sample.Columns[i] = term.Column{}
			continue
		}
		candidates := slices.Clone(aim.Simple(in.Var.Width(), in.Float))
		if isExec(in) {
			own := uint64(1) << j.sample.Lane[slot]
			candidates = []uint64{in.Allowed, 1, 3, 2, max(own&in.Allowed, 1), in.Allowed &^ own}
		}
		for k := range candidates {
			candidates[k] &= in.Allowed
		}
		try(&j.sample.Columns[i], append(candidates, j.sample.Columns[i][slot]))
	}
	if !j.sample.Wave {
		try(&j.sample.Lane, []uint64{0, 1})
	}
	return slot
}

func (j *Judge) describe(p *pair) string {
	if p.index < 0 {
		return p.what
	}
	in := &j.before.f.Insts[p.want.Inst]
	switch {
	case in.Op.String() == "ret":
		return "return value"
	case p.want.Operand < 0 && in.Ends():
		return "memory at " + in.Op.String()
	case p.want.Operand < 0:
		return "active lanes of " + in.Op.String()
	case in.Info().Does(prog.ReachesScratch) && p.want.Operand == len(in.Args)-4:
		return "address of " + in.Op.String()
	}
	return fmt.Sprintf("%v operand %d", in.Op, p.want.Operand)
}

func describeMode(mode prog.Mode, floatWidths int) string {
	onOff := map[bool]string{true: "on", false: "off"}
	parts := []string{"IEEE " + onOff[mode.IEEE], "DX10 clamp " + onOff[mode.DX10Clamp]}
	treatment := [...]string{prog.Keep: "kept", prog.Flush: "flushed", prog.Dynamic: "dynamic"}
	for _, width := range []int{16, 32, 64} {
		if m := mode.For(width); floatWidths&width != 0 {
			parts = append(parts, fmt.Sprintf("f%d denormals %s on input and %s on output", width, treatment[m.Input], treatment[m.Output]))
		}
	}
	return strings.Join(parts, ", ")
}

// markFirstDifference marks the first value that the rewrite changed and that the
// original does not have, or else the last one that feeds the wrong observation.
func (j *Judge) markFirstDifference(p *pair, original, rewritten []result.Value) {
	feeds, first := feeding(&j.after, p.got.Inst), -1
	for i, v := range rewritten {
		if !feeds[v.Index] {
			continue
		}
		first = i
		_, isConstant := j.after.run.Values[i].Bits.Const()
		isNew := !slices.ContainsFunc(original, func(o result.Value) bool { return o.Hex == v.Hex && o.Poison == v.Poison })
		if isNew && !isConstant && v.Name != "$scc" && !slices.Contains(j.before.flow.Hash, j.after.flow.Hash[v.Index]) {
			break
		}
	}
	if first < 0 { // The observer reads a constant or an input now, so the original's last value is the one that is lost.
		feeds = feeding(&j.before, p.want.Inst)
		for i := range slices.Backward(original) {
			if original[i].First = feeds[original[i].Index]; original[i].First {
				break
			}
		}
		return
	}
	rewritten[first].First = true
	for i := range slices.Backward(original) {
		if original[i].Name == rewritten[first].Name {
			original[i].First = original[i].Hex != rewritten[first].Hex
			break
		}
	}
}
