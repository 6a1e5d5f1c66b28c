// Package trigger says what the patterns of bug records mean for whole programs: where one fits, how its trigger is taken
// out, and which pattern describes a reduced case. docs/records.md lists the facts.
package trigger

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/syntax"
)

// Case is a program and what became of it.
type Case struct {
	Module *draft.Module
	Build  syntax.Build
	// Code names what its final code holds, as CodeOf does.
	Code []string

	graphs map[*draft.Func]*graph
	needed []*draft.Func
}

// IsForPrograms reports whether a pattern is about whole programs, and not about single folds.
func IsForPrograms(p *record.Pattern) bool { return hasTerm(p, "via=") }

// SpeaksOfCode reports whether a pattern needs some instruction in the final code.
func SpeaksOfCode(p *record.Pattern) bool { return hasTerm(p, "code=") }

// TakesSources reports whether to take a pattern's trigger out loses what feeds it, and so any bug in that.
func TakesSources(p *record.Pattern) bool { return p.Trigger == oddElements }

func hasTerm(p *record.Pattern, prefix string) bool {
	return slices.ContainsFunc(p.Of, func(t record.Term) bool { return strings.HasPrefix(string(t), prefix) })
}

// Via names what compiles a build's last stage.
func Via(b syntax.Build) string {
	switch {
	case b.Codegen == "":
		return "opt"
	case strings.HasSuffix(b.Codegen, "-gisel"):
		return "gisel"
	}
	return "dag"
}

var (
	typeSuffix = regexp.MustCompile(`(_(bf|iu|[biuf])\d+|_sdwa|_dpp)+$`)
	modifier   = regexp.MustCompile(` (clamp|mul:[24]|div:2)\b`)
)

// CodeOf returns the mnemonics without their types, and "sdwa", "dpp", "clamp" and "omod" where the listing has those.
func CodeOf(mnemonics []string, listing string) (code []string) {
	for _, name := range mnemonics {
		code = append(code, typeSuffix.ReplaceAllString(name, ""))
		for _, form := range [...]string{"sdwa", "dpp"} {
			if strings.HasSuffix(name, "_"+form) {
				code = append(code, form)
			}
		}
	}
	for _, match := range modifier.FindAllStringSubmatch(listing, -1) {
		code = append(code, map[bool]string{true: "clamp", false: "omod"}[match[1] == "clamp"])
	}
	return slices.Compact(slices.Sorted(slices.Values(code)))
}

// optionName leaves out an attribute's value.
func optionName(option string) string { return option[:strings.IndexAny(option+" ", " (")] }

func opName(in *draft.Inst) string { return strings.TrimPrefix(in.Op.String(), "llvm.") }

// typeName names the scalars of a type as intrinsics do.
func typeName(t draft.Type) string {
	if !t.Known() {
		return "void"
	}
	switch scalar := t.Scalar(); {
	case scalar.Kind == module.BFloat:
		return "bf16"
	case scalar.IsFloat():
		return "f" + strconv.Itoa(scalar.Bits)
	case scalar.Kind == module.Pointer:
		return "p" + strconv.Itoa(int(scalar.Space))
	case scalar.Kind == module.Int:
		return scalar.String()
	}
	return "aggregate"
}

// typeOf is that of the result, or of the first operand where the result is none or a truth value.
func typeOf(in *draft.Inst) draft.Type {
	if args := in.Args(); len(args) > 0 && (!in.HasResult() || in.Is("icmp", "fcmp")) {
		return args[0].Type
	}
	return in.Type
}

// A graph is one function of a case, with its edges.
type graph struct {
	*Case
	f     *draft.Func
	defs  map[string]*draft.Inst
	users map[string][]*draft.Inst
}

func (c *Case) graph(f *draft.Func) *graph {
	if g := c.graphs[f]; g != nil {
		return g
	}
	g := &graph{Case: c, f: f, defs: map[string]*draft.Inst{}, users: map[string][]*draft.Inst{}}
	if c.graphs == nil {
		c.graphs = map[*draft.Func]*graph{}
	}
	c.graphs[f] = g
	for in := range f.Insts() {
		if in.Name != "" {
			g.defs[in.Name] = in
		}
		for _, arg := range in.Args() {
			g.users[arg.Text] = append(g.users[arg.Text], in)
		}
	}
	return g
}

// isHidden reports whether an instruction only hides a value.
func isHidden(in *draft.Inst) bool { return in.Line == 0 && in.Is("load", "store", "alloca") }

// operandFact splits a fact about operands, such as arg1=zero or from.op=and. Without a number, it is about any.
var operandFact = regexp.MustCompile(`^(?:arg(\d*)=(.*)|from(\d*)\.(.*))$`)

// at returns the facts of an instruction.
func (g *graph) at(in *draft.Inst) record.Facts {
	return func(fact string) bool { return g.holds(in, fact) }
}

func (g *graph) holds(in *draft.Inst, fact string) bool {
	if rest, isOfUser := strings.CutPrefix(fact, "to."); isOfUser {
		return in.Name != "" && slices.ContainsFunc(g.users[in.Name], func(user *draft.Inst) bool { return !isHidden(user) && g.holds(user, rest) })
	}
	switch key, value, _ := strings.Cut(fact, "="); key {
	case "op":
		return value == opName(in)
	case "type":
		return value == typeName(typeOf(in)) || value == "ragged" && isRagged(typeOf(in))
	case "bits>":
		least, _ := strconv.Atoi(value) // What is no number is zero.
		return typeOf(in).Known() && typeOf(in).Scalar().Bits >= least
	case "param":
		return slices.ContainsFunc(g.f.Params, func(p draft.Param) bool {
			return slices.ContainsFunc(p.Options, func(option string) bool { return optionName(option) == value })
		})
	case "kernel":
		return g.f.IsKernel()
	case oddElements:
		return hasOddElements(in.Type) || slices.ContainsFunc(in.Args(), func(v draft.Value) bool { return hasOddElements(v.Type) })
	case "indirect":
		return in.Is("call") && !strings.HasPrefix(in.Callee(), "@")
	case "vector":
		return typeOf(in).Known() && typeOf(in).Kind == module.Vector
	case "flag":
		return slices.ContainsFunc(in.Words, func(w draft.Word) bool {
			return optionName(w.Text) == value && w.Role != draft.Operand
		})
	case "used":
		return slices.ContainsFunc(g.users[in.Name], func(user *draft.Inst) bool { return !isHidden(user) })
	case "shared":
		return len(slices.DeleteFunc(slices.Clone(g.users[in.Name]), isHidden)) > 1
	case "uniform":
		if args := in.Args(); !in.HasResult() {
			return len(args) > 0 && g.f.IsUniform(args[0])
		}
		return g.f.IsUniform(in.Result())
	case "late":
		b, _ := g.f.Locate(in)
		return b != g.f.Blocks[0]
	}
	if holds, isOfWhole := g.holdsOfWhole(fact); isOfWhole {
		return holds
	}
	return len(g.operandsWith(in, fact)) > 0
}

// holdsOfWhole settles the facts that are the same for every instruction.
func (c *Case) holdsOfWhole(fact string) (holds, isOfWhole bool) {
	switch key, value, _ := strings.Cut(fact, "="); key {
	case "via":
		return value == Via(c.Build), true
	case "level":
		return strings.HasPrefix(c.Build.Codegen, value), true
	case "cpu":
		return strings.HasPrefix(c.Build.CPU, value), true
	case "mattr":
		return slices.Contains(strings.Split(c.Build.Features, ","), value), true
	case "code":
		return slices.Contains(c.Code, value), true
	}
	return false, false
}

// oddElements is the fact that an instruction takes or gives a vector of integers that no machine has, such as i24.
const oddElements = "odd-elements"

func hasOddElements(t draft.Type) bool {
	return t.Known() && t.Kind == module.Vector && t.Scalar().Kind == module.Int && !slices.Contains([]int{1, 8, 16, 32, 64, 128}, t.Scalar().Bits)
}

// operandsWith returns the operands of which a fact holds.
func (g *graph) operandsWith(in *draft.Inst, fact string) (operands []int) {
	m := operandFact.FindStringSubmatch(fact)
	if m == nil {
		return nil
	}
	for i, arg := range in.Args() {
		if which := m[1] + m[3]; which != "" && which != strconv.Itoa(i) {
			continue
		}
		if def := g.defs[arg.Text]; m[4] != "" && def != nil && !isHidden(def) && g.holds(def, m[4]) || g.isOfSort(arg, m[2]) {
			operands = append(operands, i)
		}
	}
	return operands
}

// isRagged reports whether a type has integers that end within their second dword, or a later one.
func isRagged(t draft.Type) bool {
	return t.Known() && t.Scalar().Kind == module.Int && t.Scalar().Bits > 32 && t.Scalar().Bits%32 != 0
}

// isOfSort also knows the sorts that only widen a pattern, and are never derived.
func (g *graph) isOfSort(v draft.Value, sort string) bool {
	switch sort {
	case "ragged":
		return isRagged(v.Type)
	case "ragged-vector":
		return isRagged(v.Type) && v.Type.Kind == module.Vector
	case "minus-zero":
		return minusZero.MatchString(v.Text)
	case "uniform":
		return v.IsLocal() && g.f.IsUniform(v)
	}
	return slices.Contains(g.sortsOf(v), sort)
}

// sortsOf says what an operand is, the most telling first. A vector is zero or all ones if any lane is.
func (g *graph) sortsOf(v draft.Value) (sorts []string) {
	switch def := g.defs[v.Text]; {
	case def != nil && !isHidden(def):
		return []string{"computed", typeName(v.Type)}
	case v.IsLocal() || !v.Type.IsNumeric():
		return []string{typeName(v.Type)}
	}
	lanes, scalar := v.Lanes(), draft.TypeOf(v.Type.Scalar())
	if lanes == nil {
		lanes = []string{v.Text}
	}
	if slices.ContainsFunc(lanes, isZero) {
		sorts = append(sorts, "zero")
	}
	if slices.Contains(lanes, draft.Number(scalar, ^uint64(0)).Text) && !scalar.IsFloat() {
		sorts = append(sorts, "ones")
	}
	return append(sorts, "const", typeName(v.Type))
}

var zeroText = regexp.MustCompile(`^(false|0|0\.0+(e\+00)?|0x[HR]?0+)$`)

var minusZero = regexp.MustCompile(`(^| )(-0\.0+(e\+00)?|0x[HR]?80+)\b`)

func isZero(text string) bool { return zeroText.MatchString(text) }
