// Package kernelgen writes whole functions and kernels in IR that are defined by construction: indices are masked,
// divisors are guarded, loops are counted, and no two work-items race.
package kernelgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// Entry is the name of each case's function.
const Entry = "f"

// Setting is what a case is written for.
type Setting struct {
	Target     prog.Target
	Release    int
	GlobalISel bool
}

// Generator writes cases. It is not safe for concurrent use.
type Generator struct {
	choice.Dice
	producers  [classes]choice.Urn[producer]
	intrinsics map[Setting]map[typ][]intrinsic
}

// The classes of type that have producers of their own.
const (
	boolClass = iota
	intClass
	floatClass
	classes
)

func classOf(t typ) int {
	switch {
	case t.isFloat():
		return floatClass
	case t.isBool():
		return boolClass
	}
	return intClass
}

// New returns a generator that takes its decisions from the dice.
func New(d choice.Dice) *Generator {
	g := &Generator{Dice: d, intrinsics: map[Setting]map[typ][]intrinsic{}}
	for class, own := range [classes][]weighted{boolProducers(), append(intProducers(), intIdioms()...), floatProducers()} {
		for _, w := range append(own, generalProducers()...) {
			g.producers[class].Add(w.producer, w.weight)
		}
	}
	return g
}

// features are what a case may use. Each has a few, so that what one of them blocks still meets the others.
type features uint32

const (
	kernel features = 1 << iota
	groups
	preloads
	resources
	oddWidths
	vectors
	bfloats
	modifiers
	outputModifiers
	poison
	inexact
	attributes
	nearMisses
	targetIntrinsics
	crossLane
	loadedInputs
	unaligned
	volatiles
	flatPointers
	atomics
	fences
	calls
	scalarArguments
	loops
	gotos
	// These come only with a family.
	manyWaves
	oneItem
)

// odds holds the percentage of cases that have each feature.
var odds = [...]struct {
	features
	percent int
}{
	{kernel, 25}, {groups, 10}, {preloads, 15}, {resources, 10}, {oddWidths, 22}, {vectors, 30}, {bfloats, 12}, {modifiers, 45}, {outputModifiers, 25},
	{poison, 20}, {inexact, 6}, {attributes, 10}, {nearMisses, 40}, {targetIntrinsics, 25}, {crossLane, 10}, {loadedInputs, 8},
	{unaligned, 20}, {volatiles, 15}, {flatPointers, 20}, {atomics, 25}, {fences, 15}, {calls, 3}, {scalarArguments, 10}, {loops, 60}, {gotos, 40},
}

// unit is what the functions of one case share.
type unit struct {
	choice.Dice
	Setting
	producers  *[classes]choice.Urn[producer]
	intrinsics map[typ][]intrinsic

	features   features
	favourites [classes][2]producer
	ints       [2]typ
	floats     [2]typ
	// The shares are percentages of types, and of operands.
	floatShare, constantShare, reuseShare, uniformShare int
	mathFlags                                           string
	mode                                                []string
	groupSize                                           [3]int
	seen                                                edge.Memory

	// budget is how many more instructions may be written. What is under way is finished whatever it says.
	budget               int
	callees, globalCount int
	// convergent is set once an instruction depends on which lanes run it.
	convergent                       bool
	globals, functions, declarations []string
}

func (u *unit) has(f features) bool { return u.features&f != 0 }

func (g *Generator) newUnit(s Setting) *unit {
	if g.intrinsics[s] == nil {
		g.intrinsics[s] = intrinsicsOf(&s)
	}
	u := &unit{Dice: g.Dice, Setting: s, producers: &g.producers, intrinsics: g.intrinsics[s], groupSize: [3]int{64, 1, 1}}
	for _, o := range odds {
		if g.Percent(o.percent) {
			u.features |= o.features
		}
	}
	// GlobalISel declines most functions that have a bfloat.
	if s.Release < 18 || s.GlobalISel {
		u.features &^= bfloats
	}
	for class := range classes {
		u.favourites[class] = [2]producer{g.producers[class].Draw(g.Dice), g.producers[class].Draw(g.Dice)}
	}
	b := &builder{unit: u}
	u.ints, u.floats = [2]typ{b.newInt(), b.newInt()}, [2]typ{b.commonFloat(), b.commonFloat()}
	u.floatShare, u.constantShare, u.reuseShare = choice.Of(g.Dice, 0, 0, 0, 40, 90, 90), choice.Of(g.Dice, 10, 30, 30, 50), choice.Of(g.Dice, 10, 25, 25, 50)
	u.uniformShare = choice.Of(g.Dice, 0, 0, 0, 0, 0, 40, 100)
	u.mathFlags = choice.Of(g.Dice, "", "", "", "", "", "", "nnan", "nnan", "nsz", "nnan nsz", "nnan ninf", "nnan ninf nsz", "contract", "contract nsz")
	if u.has(inexact) {
		u.mathFlags = choice.Of(g.Dice, "", "", "afn", "arcp", "contract afn", "arcp contract")
	}
	return u
}

func (u *unit) newBuilder(name string) *builder {
	return &builder{unit: u, name: name, prefix: "%v", result: "void", maxParams: choice.Of(u.Dice, 3, 5, 8), places: places{inputs: map[bool]*region{}}}
}

// Case returns a module that defines Entry, and the family that it belongs to. Each declaration has a line of its own.
func (g *Generator) Case(s Setting, among []Family) (text, family string) {
	var urn choice.Urn[*Family]
	for i := range among {
		urn.Add(&among[i], among[i].weight)
	}
	chosen, u := urn.Draw(g.Dice), g.newUnit(s)
	u.features |= chosen.needs
	if g.Percent(chosen.kernels) {
		u.features |= kernel
	}
	u.chooseMode()
	b := u.newBuilder("@" + Entry)
	b.kernel, b.converged = u.has(kernel), true
	convention, trail := "", []string(nil)
	if b.kernel {
		convention, trail = "amdgpu_kernel ", b.chooseLaunch()
	} else {
		u.features &^= groups
	}
	trail = append(chosen.write(b), trail...)
	return strings.Join(slices.Concat(u.globals, u.functions, []string{b.definition(convention, trail...)}, u.declarations), "\n") + "\n", chosen.Name
}

func (u *unit) chooseMode() {
	const flush = `="preserve-sign,preserve-sign"`
	if u.floatShare == 0 {
		return
	}
	switch u.Weighted(12, 4, 1) {
	case 1:
		u.mode = []string{`"denormal-fp-math-f32"` + flush}
	case 2:
		u.mode = []string{`"denormal-fp-math"` + flush}
	}
	for _, bit := range [...]string{"ieee", "dx10-clamp"} {
		// An instruction can scale its result only without IEEE mode.
		if !u.Target.Has(prog.NoIEEEMode) && (u.OneIn(14) || bit == "ieee" && u.has(outputModifiers) && len(u.mode) > 0 && u.OneIn(2)) {
			u.mode = append(u.mode, `"amdgpu-`+bit+`"="false"`)
		}
	}
}

// chooseLaunch returns the attributes and the metadata that say how a kernel is launched.
func (b *builder) chooseLaunch() []string {
	b.uniformShare = choice.Of(b.Dice, 20, 50, 50, 100, 100)
	wave := int(b.Target.Wave)
	switch way := b.Weighted(3, 6, 2); {
	case b.has(oneItem):
		b.groupSize, b.features = [3]int{1, 1, 1}, b.features&^groups
	case b.has(manyWaves):
		b.groupSize, b.features = [3]int{wave + choice.Of(b.Dice, 1, 8), 1, 1}, b.features&^(groups|crossLane)
	case way == 0:
		return nil
	case way == 1:
		b.groupSize[0] = wave
		return []string{fmt.Sprintf(`"amdgpu-flat-work-group-size"="1,%d"`, wave)}
	default:
		b.groupSize = choice.Of(b.Dice, [][3]int{{wave, 1, 1}, {2 * wave, 1, 1}, {wave + 8, 1, 1}, {20, 1, 1}, {8, 4, 2}, {wave, 2, 1}, {5, 3, 1}}...)
	}
	return []string{
		fmt.Sprintf(`"amdgpu-flat-work-group-size"="%d,%[1]d"`, b.items()),
		fmt.Sprintf("!reqd_work_group_size !{i32 %d, i32 %d, i32 %d}", b.groupSize[0], b.groupSize[1], b.groupSize[2]),
	}
}

func (b *builder) definition(lead string, trail ...string) string {
	var params []string
	for _, p := range b.params {
		params = append(params, p.declaration)
	}
	words := slices.Concat([]string{"define " + lead + b.result + " " + b.name + "(" + strings.Join(params, ", ") + ")"}, b.mode, trail, []string{"{"})
	if b.convergent {
		words = slices.Insert(words, 1, "convergent")
	}
	return strings.Join(slices.Concat([]string{strings.Join(words, " "), "entry:"}, b.entry, b.lines, []string{"}"}), "\n")
}
