package kernelgen

import (
	"fmt"
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// Family is a shape of case.
type Family struct {
	Name   string
	weight int
	needs  features
	// kernels is a further percentage of its cases that are kernels.
	kernels int
	// write writes the body, and returns attributes for the function.
	write func(*builder) []string
}

// Families lists the shapes.
func Families() []Family {
	return []Family{
		{"arithmetic", 130, 0, 0, (*builder).arithmeticCase},
		{"lanes", 12, crossLane, 10, (*builder).arithmeticCase},
		{"flow", 30, 0, 20, (*builder).flowCase},
		{"memory", 22, 0, 35, (*builder).memoryCase},
		{"barriers", 3, kernel | manyWaves | loops, 0, (*builder).barrierCase},
		{"serial", 5, kernel | oneItem | loops, 0, (*builder).serialCase},
		{"calls", 8, calls, 30, (*builder).callCase},
		{"pressure", 2, 0, 50, (*builder).pressureCase},
	}
}

// finish makes the values the function's outcome.
func (b *builder) finish(values []value) {
	dwords := 0
	for _, v := range values {
		dwords += v.dwords()
	}
	// A result that does not fit the registers is not modelled.
	if !b.kernel && !b.has(loadedInputs) && dwords <= 32 && len(values) > 0 {
		values = slices.Clone(values)
		for i, v := range values {
			if wide := v.passedAs(); wide != v.typ {
				values[i] = b.emit(wide, 0, "zext %s to %s", v, wide)
			}
		}
		b.ret(values)
		return
	}
	for _, v := range values {
		b.observe(v)
	}
	b.line("ret void")
}

func (b *builder) arithmeticCase() []string {
	var values []value
	for range b.Weighted(0, 5, 3, 2) {
		b.budget = choice.Of(b.Dice, 2, 4, 6, 10)
		t := b.aType()
		if b.OneIn(10) {
			t = t.of(i1)
		}
		values = append(values, b.root(t))
	}
	b.finish(values)
	return nil
}

// root returns a value that shows the features that the case is for.
func (b *builder) root(t typ) value {
	b.depth = 2
	switch {
	case b.has(crossLane) && b.OneIn(2):
		if v, ok := b.acrossLanes(choice.Of(b.Dice, t, i32, i32, integer(int(b.Target.Wave)))); ok {
			return b.used(v)
		}
	case b.has(targetIntrinsics) && b.OneIn(2):
		if v, ok := b.targetCall(choice.Of(b.Dice, i32, i32, i32, i32, f32, f32, f32, f16, f64, i64, i16, i1, f16.times(2), i16.times(2))); ok {
			return b.used(v)
		}
	}
	return b.expression(t, b.Between(1, 3))
}

// used may give a value a user, since many folds start there.
func (b *builder) used(v value) value {
	switch {
	case b.OneIn(3):
		return v
	case b.OneIn(2):
		b.reuseShare, b.budget = 60, 3
		return b.expression(v.typ, 2)
	case v.isFloat():
		return b.floatOp(choice.Of(b.Dice, floatOps...), b.modified(v), b.operand(v.typ))
	}
	return b.op(b.word("add sub and or xor"), v, b.operand(v.typ))
}

// statement writes something that has an effect, if the function has any way to.
func (b *builder) statement() {
	b.budget = max(b.budget, 3)
	switch {
	case b.kernel && b.has(atomics) && b.OneIn(4):
		b.tally()
	case b.kernel && b.converged && !b.inFlow && b.OneIn(3):
		b.exchange()
	case len(b.regions) > 0:
		b.effect()
	case !b.callee && b.OneIn(3):
		b.observe(b.expression(b.aType(), 1))
	}
}

func (b *builder) variableTypes() []typ {
	types := make([]typ, b.Weighted(0, 4, 4, 2))
	for i := range types {
		types[i] = choice.Of(b.Dice, b.aType(), b.aType(), b.aType(), i32, i1)
	}
	return types
}

func (b *builder) flowCase() []string {
	if b.OneIn(5) {
		b.addRegions()
	}
	b.flowToEnd(choice.Of(b.Dice, 3, 3, 5, 5, 7, 10), nil)
	return nil
}

// flowToEnd writes a graph, and stores the values that are held across it.
func (b *builder) flowToEnd(size int, held []value) {
	values := b.flow(size, b.variableTypes(), b.finish)
	// What a loop has left behind is used after it.
	for i, v := range values {
		if b.budget = 2; b.OneIn(3) {
			b.reuseShare = 80
			b.observe(b.expression(choice.Of(b.Dice, v.typ, values[i/2].typ, i32), 1))
		}
	}
	for _, v := range append(append(held, b.kept...), b.contents()...) {
		b.observe(v)
	}
	b.finish(values)
}

func (b *builder) memoryCase() []string {
	b.addRegions()
	for range b.Between(1, 4) {
		if b.statement(); b.OneIn(3) {
			b.kept = append(b.kept, b.expression(b.aType(), 2))
		}
	}
	b.finish(append(b.kept, b.contents()...))
	return nil
}

// barrierCase has the waves of a group pass data through LDS, in a graph whose branches they all take alike.
func (b *builder) barrierCase() []string {
	b.regions = append(b.regions, b.sharedArray(8))
	if b.OneIn(2) {
		b.barrier()
	}
	b.flowToEnd(3, nil)
	return nil
}

// tile reads what others have written, and then writes.
func (b *builder) tile() {
	b.budget = max(b.budget, 3)
	b.exchange()
	b.effect()
}

// serialCase is a kernel of one work-item, whose addresses are all uniform, so that it meets the scalar cache.
func (b *builder) serialCase() []string {
	if b.OneIn(2) {
		b.features |= fences
	}
	b.regions = append(b.regions, b.buffer(choice.Of(b.Dice, 32, 64), false, false))
	b.flowToEnd(choice.Of(b.Dice, 3, 3, 5), nil)
	return nil
}

func (b *builder) callCase() []string {
	if b.OneIn(2) {
		b.addRegions()
	}
	for class := range b.favourites {
		b.favourites[class][0] = (*builder).called
	}
	if b.OneIn(4) {
		b.flowToEnd(3, nil)
		return nil
	}
	var values []value
	for range b.Weighted(0, 3, 2) {
		b.budget, b.depth = 6, 1
		if v, ok := b.called(b.aType()); ok {
			values = append(values, b.used(v))
		}
	}
	b.finish(append(values, b.contents()...))
	return nil
}

// pressureCase holds more values across a graph than there are registers.
func (b *builder) pressureCase() []string {
	var held []value
	scalars := b.kernel && b.OneIn(2)
	for dwords := 0; dwords < 44; {
		t := choice.Of(b.Dice, i32, i64, f32.times(2), i32.times(3), i32.times(4), i32.times(4), i32.times(8), i32.times(8), f16.times(2), i32.times(16))
		dwords += t.width() / 32
		if scalars || !b.kernel {
			held = append(held, b.parameter(t, scalars))
		} else {
			held = append(held, b.loadInput(t, false))
		}
	}
	if b.OneIn(3) {
		b.features |= calls
	}
	b.maxParams += len(b.params)
	b.flowToEnd(3, held)
	switch {
	case b.callees > 0: // The calling convention needs its registers.
		return nil
	case scalars:
		return []string{`"amdgpu-num-sgpr"="48"`}
	case b.Target.Has(prog.UnifiedAGPRs):
		return []string{`"amdgpu-waves-per-eu"="8,8"`}
	}
	return []string{fmt.Sprintf(`"amdgpu-num-vgpr"="%d"`, b.Between(36, 44))}
}
