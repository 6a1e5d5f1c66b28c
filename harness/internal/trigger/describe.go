package trigger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/record"
)

// Experiment is a reduced case with one thing taken out, to learn whether its bug needs that.
type Experiment struct {
	Module *draft.Module
	// Same is set if it means what the case does.
	Same bool
	// Cures and Code are for the caller to fill in.
	Cures bool
	Code  []string

	g       *graph
	in      *draft.Inst
	operand int // that is hidden, or -1 if the instruction is taken out
	// general is set in the place of these if what is taken out is no one instruction: an attribute of a kernel's parameters, or a type.
	general *Description
}

// maxExperiments bounds them for a case that has stayed large.
const maxExperiments = 32

// Experiments returns those for a reduced case.
func (c *Case) Experiments() (list []*Experiment) {
	for n, f := range c.Module.Funcs {
		g := c.graph(f)
		for in := range f.Insts() {
			if in.Line == 0 && !in.IsArithmetic() || rankOf(in) == 0 || in.Is("ret") && len(f.Blocks) == 1 {
				continue
			}
			for i, arg := range in.Args() {
				if m := c.Module.Clone(); !in.Is("ret") && (g.defs[arg.Text] != nil || !arg.IsLocal()) && m.HideArg(m.Funcs[n], in, i) {
					list = append(list, &Experiment{Module: m, Same: true, g: g, in: in, operand: i})
				}
			}
			m := c.Module.Clone()
			if done, same := m.TakeOut(m.Funcs[n], in); done {
				list = append(list, &Experiment{Module: m, Same: same, g: g, in: in, operand: -1})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b *Experiment) int { return cmp.Compare(b.rank(), a.rank()) })
	return append(list[:min(len(list), maxExperiments)], c.generalExperiments()...)
}

func (c *Case) generalExperiments() (list []*Experiment) {
	entry, via := c.Module.Entry(), record.Term("via="+Via(c.Build))
	for _, p := range entry.Params {
		for _, option := range p.Options {
			name := optionName(option)
			if entry.IsKernel() && !slices.ContainsFunc(list, func(e *Experiment) bool { return e.general.Key == name }) {
				pattern := record.Pattern{Of: []record.Term{"op=ret", via, "kernel"}, Trigger: record.Term("param=" + name)}
				list = append(list, &Experiment{Module: c.withoutOption(name), general: &Description{Pattern: pattern, Key: name, Subject: "a kernel's parameter with " + name}})
			}
		}
	}
	if last := lastWithOddElements(c.graph(entry)); last != nil {
		pattern := record.Pattern{Of: []record.Term{record.Term("op=" + opName(last)), via}, Trigger: oddElements}
		subject := opName(last) + " of a vector of odd integers"
		list = append(list, &Experiment{Module: c.withoutLines(c.Lines(&pattern)), general: &Description{Pattern: pattern, Key: subject, Subject: subject}})
	}
	return list
}

func lastWithOddElements(g *graph) (last *draft.Inst) {
	for in := range g.f.Insts() {
		if in.Line != 0 && g.holds(in, oddElements) {
			last = in
		}
	}
	return last
}

// source returns the instruction whose result is hidden, or nil.
func (e *Experiment) source() *draft.Inst {
	if e.operand < 0 {
		return nil
	}
	return e.g.defs[e.in.Args()[e.operand].Text]
}

// anchor is the more telling end of what is taken out.
func (e *Experiment) anchor() *draft.Inst {
	if source := e.source(); source != nil && source.Line != 0 && (e.in.Line == 0 || rankOf(source) > rankOf(e.in)) {
		return source
	}
	return e.in
}

func (e *Experiment) rank() int { return rankOf(e.anchor()) }

// tellingFacts narrow the patterns of instructions that are about control and memory.
var tellingFacts = map[string][]string{
	"phi": {"uniform"}, "ret": {"late", "uniform"}, "alloca": {"late"}, "call": {"indirect", "flag=inreg", "flag=byval", "flag=tail"},
}

// Description is what can be said of a new bug.
type Description struct {
	// Pattern lacks the pass and the symptom. It has no terms if nothing that was tried cures the case.
	Pattern record.Pattern
	// Key is coarser, and the same for most cases of one bug.
	Key string
	// Subject says in words what goes wrong, and Becomes what it is compiled to, if that is telling.
	Subject, Becomes string
}

// Describe sums up the experiments on a reduced case.
func (c *Case) Describe(experiments []*Experiment) Description {
	cures := slices.DeleteFunc(slices.Clone(experiments), func(e *Experiment) bool { return !e.Cures || e.general != nil || e.anchor().Line == 0 })
	at := slices.IndexFunc(experiments, func(e *Experiment) bool { return e.Cures && e.general != nil })
	if at >= 0 && (len(cures) == 0 || isOrdinary(cures[0].anchor()) && experiments[at].general.Pattern.Trigger != oddElements) {
		return *experiments[at].general
	}
	if len(cures) == 0 {
		return Description{Key: c.shape(), Subject: c.shape()}
	}
	first := cures[0]
	if !c.Module.IsArithmetic() {
		// Taking out what merely feeds a bug cures it too, and so does any change to what paths join.
		joins := func(e *Experiment) bool {
			return e.operand < 0 && (e.in.IsPhi() || e.in.Is("ret") && e.g.holds(e.in, "late"))
		}
		for _, tells := range []func(*Experiment) bool{func(e *Experiment) bool { return e.Same && !e.anchor().Is("load", "store", "ret") }, joins} {
			if at := slices.IndexFunc(cures, tells); at >= 0 && (isOrdinary(first.anchor()) || joins(cures[at])) {
				first = cures[at]
			}
		}
	}
	anchor, g := first.anchor(), first.g
	cures = slices.DeleteFunc(cures, func(e *Experiment) bool {
		return e.operand < 0 || e.in != anchor && e.source() != anchor || anchor.IsPhi()
	})
	if len(cures) > 0 {
		first = cures[0]
	}

	var d Description
	d.Key, _ = familyOf(anchor)
	d.Pattern.Of = []record.Term{record.Term("op=" + opName(anchor)), record.Term("type=" + typeName(typeOf(anchor))), record.Term("via=" + Via(c.Build))}
	if args := anchor.Args(); len(args) > 0 && anchor.IsArithmetic() && !anchor.Is("select") && typeName(args[0].Type) != typeName(typeOf(anchor)) {
		d.Pattern.Of = append(d.Pattern.Of, record.Term("arg0="+typeName(args[0].Type)))
	}
	for _, fact := range tellingFacts[opName(anchor)] {
		if g.holds(anchor, fact) {
			d.Pattern.Of = append(d.Pattern.Of, record.Term(fact))
		}
	}
	if lost := c.lost(first); len(lost) > 0 && len(lost) <= 2 && c.Module.IsArithmetic() {
		d.Becomes = strings.Join(lost, " and ")
		if d.Pattern.Of = append(d.Pattern.Of, record.Term("code="+lost[0])); isOrdinary(anchor) {
			d.Key = lost[0]
		}
	}
	d.Subject = d.addEdges(g, anchor, cures)
	if !c.Module.IsArithmetic() {
		if d.Subject += " in " + c.shape(); isOrdinary(anchor) {
			d.Key = c.shape()
		}
	}
	return d
}

// lost returns what is telling in the case's code, and gone from that of an experiment.
func (c *Case) lost(e *Experiment) []string {
	return slices.DeleteFunc(slices.Clone(c.Code), func(code string) bool { return !isTelling(code) || slices.Contains(e.Code, code) })
}

// addEdges gives the pattern a term for each edge of the anchor that the bug needs, and returns them in words. Beside a telling
// instruction, any ordinary one may stand for another.
func (d *Description) addEdges(g *graph, anchor *draft.Inst, edges []*Experiment) string {
	var terms, loose []record.Term
	var sources, users []string
	for _, e := range edges {
		var term string
		switch source := e.source(); {
		case e.in != anchor:
			if term, users = "to.op="+opName(e.in), append(users, opName(e.in)); isOrdinary(e.in) && !isOrdinary(anchor) {
				loose = append(loose, "used")
				continue
			}
		case source == nil:
			sort := g.sortsOf(anchor.Args()[e.operand])[0]
			term = fmt.Sprintf("arg%d=%s", e.operand, sort)
			sources = append(sources, cmp.Or(map[string]string{"zero": "0", "ones": "-1"}[sort], "a constant"))
		default:
			if term, sources = "from.op="+opName(source), append(sources, opName(source)); isOrdinary(source) && !isOrdinary(anchor) {
				term = fmt.Sprintf("arg%d=computed", e.operand)
			}
		}
		if !slices.Contains(terms, record.Term(term)) {
			terms = append(terms, record.Term(term))
		}
	}
	if len(terms) == 0 {
		terms = slices.Compact(loose)
	}
	if len(terms) > 0 {
		d.Pattern.Trigger, d.Pattern.Of = terms[0], append(d.Pattern.Of, terms[1:]...)
	}
	words := typeName(typeOf(anchor)) + " " + opName(anchor)
	if !typeOf(anchor).Known() {
		words = opName(anchor)
	}
	if len(sources) > 0 {
		words += " of " + strings.Join(slices.Compact(sources), " and ")
	}
	if len(users) > 0 {
		words += ", used by " + strings.Join(slices.Compact(users), " and ") + ","
	}
	return words
}

// shape names a program by the most that it takes of control and memory.
func (c *Case) shape() string {
	switch f := c.Module.Entry(); {
	case len(c.Module.Funcs) > 1:
		return "code with a call"
	case f.HasLoop():
		return "code with a loop"
	case len(f.Blocks) > 1:
		return "code with a branch"
	case !c.Module.IsArithmetic():
		return "code with memory accesses"
	}
	return "arithmetic"
}
