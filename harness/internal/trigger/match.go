package trigger

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/record"
)

// Lines returns where the instructions were read at which a pattern fits. Edits keep lines, so what is found in a reduced
// case can be taken out of the one that it came from.
func (c *Case) Lines(p *record.Pattern) (lines []int) {
	if slices.ContainsFunc(p.Of, c.rulesOut) {
		return nil
	}
	if c.needed == nil {
		if c.needed = c.Module.Funcs; len(c.needed) > 1 { // An edit may have left a function without a caller.
			c.needed, _ = c.Module.Needed()
		}
	}
	for _, f := range c.needed {
		for in := range f.Insts() {
			if in.Line != 0 && mayStart(p.Of[0], in) && p.Fits(c.graph(f).at(in)) {
				lines = append(lines, in.Line)
			}
		}
	}
	return lines
}

// rulesOut reports whether the build or the code shows that a term holds of no instruction.
func (c *Case) rulesOut(t record.Term) bool {
	return t[0] != '!' && !t.Holds(func(fact string) bool {
		holds, isOfWhole := c.holdsOfWhole(fact)
		return holds || !isOfWhole
	})
}

// mayStart spares the graph for the many instructions that a pattern's first term rules out.
func mayStart(first record.Term, in *draft.Inst) bool {
	return first[0] == '!' || first.Holds(func(fact string) bool {
		name, isOp := strings.CutPrefix(fact, "op=")
		return !isOp || name == opName(in)
	})
}

// Without returns the case's program with a trigger taken out at some lines, or nil if it cannot be. A trigger that is about
// operands or users goes by hiding those from the compiler, which keeps the meaning. An attribute of parameters is dropped. Any other
// trigger takes the instruction with it, and odd elements take what only fed it too.
func (c *Case) Without(trigger record.Term, lines []int) (m *draft.Module, same bool) {
	if name, isOption := strings.CutPrefix(string(trigger), "param="); isOption {
		return c.withoutOption(name), false
	}
	if trigger == oddElements { // To hide such a vector takes conversions, which have bugs of their own.
		return c.withoutLines(lines), false
	}
	m, same = c.Module.Clone(), true
	changed := false
	for n, f := range m.Funcs {
		g := c.graph(c.Module.Funcs[n])
		for old := range g.f.Insts() {
			if !slices.Contains(lines, old.Line) {
				continue
			}
			now := func() *draft.Inst { b, i := f.Locate(old); return b.Insts[i] }
			operands, result := g.edgesOf(old, trigger)
			done := false
			for _, i := range operands {
				done = m.HideArg(f, now(), i) || done
			}
			if done = result && m.HideResult(f, now()) || done; !done {
				var kept bool
				done, kept = m.TakeOut(f, now())
				same = same && (kept || !done)
			}
			changed = changed || done
		}
	}
	if !changed {
		return nil, false
	}
	return m, same
}

// withoutLines drops the instructions at some lines, and what only they needed.
func (c *Case) withoutLines(lines []int) *draft.Module {
	m := c.Module.Clone()
	for n, f := range m.Funcs {
		for old := range c.Module.Funcs[n].Insts() {
			if slices.Contains(lines, old.Line) {
				b, i := f.Locate(old)
				m.Drop(f, b.Insts[i])
			}
		}
		f.Sweep()
	}
	return m
}

// withoutOption drops an attribute from the entry's parameters.
func (c *Case) withoutOption(name string) *draft.Module {
	m := c.Module.Clone()
	for i, p := range m.Entry().Params {
		m.Entry().Params[i].Options = slices.DeleteFunc(slices.Clone(p.Options), func(option string) bool { return optionName(option) == name })
	}
	return m
}

// edgesOf returns the operands that a trigger is about, and whether it is about users. Where it came to fit only as the
// case was reduced, any operand may be the one.
func (g *graph) edgesOf(in *draft.Inst, trigger record.Term) (operands []int, result bool) {
	isOfOperands := false
	for fact := range strings.SplitSeq(string(trigger), "|") {
		operands = append(operands, g.operandsWith(in, fact)...)
		isOfOperands = isOfOperands || operandFact.MatchString(fact)
		result = result || fact == "used" || fact == "shared" || strings.HasPrefix(fact, "to.")
	}
	if isOfOperands && len(operands) == 0 && !trigger.Holds(g.at(in)) {
		for i := range in.Args() {
			operands = append(operands, i)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(operands))), result
}
