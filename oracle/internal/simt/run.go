package simt

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Fusion is a choice, for the whole program, of which multiplications are fused with a sum.
type Fusion uint8

// The choices. The last two also fuse what `contract` allows, and differ where both operands are products.
const (
	FuseIntrinsics Fusion = iota
	FuseNothing
	FuseFirst
	FuseSecond
	Fusions
)

// Orders is the number of orders in which lanes and waves can take turns. Order 0 is that of the wave machine.
const Orders = 3

// Options say how to run.
type Options struct {
	Fusion Fusion
	Order  int
	// Enclose keeps all that any choice gives. LooseAtomics adds that of any order among work-items.
	Enclose, LooseAtomics bool
	// Accused is for the side that is on trial, where only what is certain counts: a value is poison if its bits make it
	// so, and not if unknown ones might. It may also load what another work-item writes, as long as it does not use it.
	Accused bool
	meaning.Hardware
	// MaxSteps is the limit for each wave.
	MaxSteps int
}

// StopKind is why lanes were given up.
type StopKind uint8

// The kinds.
const (
	Undefined  StopKind = iota // the program's own fault
	Endless                    // it passed the limit on steps
	Unmodelled                 // it reached something outside the model
	Open                       // what it does next depends on a choice
)

// Stop says why lanes were given up, and where.
type Stop struct {
	Kind   StopKind
	Reason string
	Inst   *module.Inst
}

func (s *Stop) String() string {
	text := strings.Join(strings.Fields(s.Inst.Text), " ")
	if text, _, _ = strings.Cut(text, ", !"); len(text) > 100 {
		text = strings.ToValidUTF8(text[:100], "") + "..."
	}
	return fmt.Sprintf("line %d: %s: %s", s.Inst.Line, s.Reason, text)
}

// Result is what a run did.
type Result struct {
	// Return holds the parts of a function's result.
	Return []Lanes
	// Buffers follow those of the launch. Globals holds the other variables in global memory.
	Buffers []*memory.Region
	Globals map[*module.Global]*memory.Region

	// Stop is set if lanes were given up. A kernel is then over; of a function, the Dropped ones are.
	Stop    *Stop
	Dropped uint64
	// Steps is the most that one wave took, with more for instructions that become loops. Work is the cost of the run.
	Steps, Work int

	// Entangled is set if lanes may have affected each other.
	Entangled bool
	// Contended is set if work-items have met at an atomic, and FloatContended if its rounding depends on their order.
	Contended, FloatContended bool
	// Opaque is set if arithmetic that is not modelled was run.
	Opaque bool
	// GrewStack is set if the program has used more stack than a compiler can tell beforehand.
	GrewStack bool
	// WeakFences is set if a fence leaves open whether stores are complete at a barrier.
	WeakFences bool
	// Licences are those that an enclosing run has taken.
	Licences meaning.Licences
}

// Word returns a part of a function's result in one lane.
func (r *Result) Word(f *module.Func, part, lane int) memory.Word {
	w, t := r.Return[part].Word(lane), f.Result.Type.Parts[part].Scalar
	w.Address = t.Kind == module.Pointer && isOwn(w.Bits, t.Space)
	return w
}

// The kinds of memory that fences tell apart.
const (
	globalMemory = iota
	localMemory
)

// run is one launch under way.
type run struct {
	*Program
	Options
	Result
	ctx    context.Context
	launch *abi.Launch
	over   bool

	global, lds memory.Space
	group       [3]int
	clocks      [2]memory.Clock
}

// Run runs the program on one input. It gives up early when ctx ends.
func (p *Program) Run(ctx context.Context, launch *abi.Launch, options Options) *Result {
	r := &run{Program: p, Options: options, ctx: ctx, launch: launch}
	r.mapGlobalMemory()
	groups := launch.GroupIDs()
	if options.Order != 0 {
		slices.Reverse(groups)
	}
	for n, group := range groups {
		if !r.over {
			r.runGroup(n, group)
		}
	}
	return &r.Result
}

func (r *run) mapGlobalMemory() {
	for i := range r.launch.Buffers {
		b := &r.launch.Buffers[i]
		region := b.Region(r.launch.Seed)
		if b.Global != nil {
			region.Address = 0
			if i := slices.IndexFunc(r.globals, func(g *module.Global) bool { return g.Name == b.Global.Name }); i >= 0 {
				region.Address = r.addresses[r.globals[i]]
			}
		}
		if r.Buffers = append(r.Buffers, region); !b.Space.IsLocal() && region.Address != 0 {
			r.global.Add(region)
		}
	}
	r.Globals = map[*module.Global]*memory.Region{}
	for _, g := range r.globals {
		if g.Func != nil || r.unusable(g) != "" || g.Space == module.LDS || g.Init == nil {
			continue
		}
		init := r.initialiser(g)
		region := &memory.Region{Buffer: memory.NewBuffer(&init.image, 0), Name: "@" + g.Name, Address: r.addresses[g], Size: uint64(g.Type.Size)}
		for offset, v := range init.pointers {
			region.Store(offset, min(v.Type.Stored, 8), memory.Word{Bits: r.addresses[v.Global] + uint64(v.Offset), Address: true})
		}
		region.ReadOnly, r.Globals[g] = g.ReadOnly || g.Space == module.Constant, region
		r.global.Add(region)
	}
}

// mapLDS gives a group its LDS.
func (r *run) mapLDS() {
	r.lds = memory.Space{}
	for i := range r.launch.Buffers {
		if b := &r.launch.Buffers[i]; b.Space == module.LDS {
			r.Buffers[i] = b.Region(r.launch.Seed)
			r.lds.Add(r.Buffers[i])
		}
	}
	for _, g := range r.globals {
		if g.Func != nil || g.Space != module.LDS || r.unusable(g) != "" || r.lds.Find(r.addresses[g], 1) != nil {
			continue
		}
		size := g.Type.Size
		if g.IsDynamicLDS() {
			size = r.launch.DynamicLDS
		}
		r.lds.Add(&memory.Region{Buffer: memory.NewBuffer(nil, r.launch.Seed), Name: "@" + g.Name, Address: r.addresses[g], Size: uint64(size)})
	}
}

func (r *run) runGroup(n int, group [3]int) {
	count := r.launch.Waves()
	r.group = group
	r.mapLDS()
	now := r.tick()
	for i := range r.clocks {
		r.clocks[i] = memory.Clock{Now: now, GroupStart: now, FirstWave: int32(n * count), Published: make([]uint32, count), Synced: make([]uint32, count)}
	}
	waves := make([]*wave, count)
	for i := range waves {
		waves[i] = &wave{run: r, number: i, id: int32(n*count + i), live: r.launch.Lanes(i), stackTop: ownLocals}
	}
	if r.Order != 0 {
		slices.Reverse(waves)
	}
	if count == 1 {
		waves[0].start()
		return
	}
	// Each wave runs to its next barrier in turn.
	for _, w := range waves {
		var stop func()
		w.resume, stop = iter.Pull(func(pause func(struct{}) bool) {
			w.pause = pause
			w.start()
		})
		defer stop()
	}
	for len(waves) > 0 && !r.over {
		waves = slices.DeleteFunc(waves, func(w *wave) bool {
			_, waits := w.resume()
			return !waits
		})
		r.publish(waves)
	}
}

// tick moves time on.
func (r *run) tick() uint32 {
	for i := range r.clocks {
		r.clocks[i].Now++
	}
	return r.clocks[0].Now
}

// publish orders what the waves at a barrier have released before all that follows it.
func (r *run) publish(waves []*wave) {
	for i := range r.clocks {
		c, all := &r.clocks[i], true
		for _, w := range waves {
			all = all && w.released[i] > c.Published[w.number]
			c.Published[w.number] = w.released[i]
		}
		if r.WeakFences = r.WeakFences || !all; all {
			c.AllPublished = c.Now
		}
	}
}
