// Package wave runs final code and MIR: registers, EXEC, branches, memory and waits. Whatever the ABI leaves open holds junk.
package wave

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Program is a function or a kernel of an object, made ready to run. It is not safe for concurrent use.
type Program struct {
	object *code.Object
	target prog.Target
	forms  *meaning.Forms
	entry  int // in the object's instructions
	// One of these two is set.
	descriptor *abi.Descriptor
	convention *abi.Convention
	// routine is set for MIR. Between two sides of MIR, a function may then lack a convention.
	routine *code.Routine
	// writesLanes is set if the IR itself may write to a lane that is off.
	writesLanes bool

	images []memory.Image // by section
	cached map[*code.ALU]*cachedForm
	spare  []*vectorFile
}

// New finds the code of an IR function in an object that a release of LLVM made, or says why it cannot be run.
func New(o *code.Object, f *module.Func, release int, forms *meaning.Forms) (*Program, error) {
	p := newProgram(o, forms)
	address := o.Symbols[f.Name].Address
	if !o.Symbols[f.Name].Defined {
		return nil, errors.New("the object does not define it")
	}
	var err error
	if o.MIR != nil {
		p.routine = o.MIR.Routines[address]
	}
	if f.IsKernel() && p.routine != nil {
		p.descriptor, err = abi.DescriptorOfMIR(f, p.routine, o.Target)
		if err != nil {
			return nil, err
		}
	} else if f.IsKernel() {
		if p.descriptor, err = abi.ReadDescriptor(o, f.Name); err != nil {
			return nil, err
		}
		if address = p.descriptor.Entry; p.descriptor.Wave != int(o.Target.Wave) {
			return nil, fmt.Errorf("its code is for waves of %d lanes; say so with -mattr +wavefrontsize%[1]d", p.descriptor.Wave)
		}
	} else if p.convention, err = abi.NewConvention(f, o.Target, release); err != nil {
		return nil, err
	}
	for in := range f.Insts() {
		p.writesLanes = p.writesLanes || in.Info().Meaning == "writelane"
	}
	// After bytes that do not decode, even the boundaries of instructions are in doubt.
	for _, g := range module.Reachable(f) {
		for _, in := range o.Body(g.Name) {
			if in.Kind == code.Undecodable {
				return nil, fmt.Errorf("the bytes at %s do not decode for %s: %s", o.Where(in.Address), o.Target, in.Text)
			}
		}
	}
	var found bool
	if p.entry, found = o.Index(address); !found {
		return nil, errors.New("the disassembly has no instruction at its start")
	}
	return p, nil
}

func newProgram(o *code.Object, forms *meaning.Forms) *Program {
	p := &Program{object: o, target: o.Target, forms: forms, cached: map[*code.ALU]*cachedForm{}}
	for _, s := range o.Sections {
		p.images = append(p.images, memory.Image{Fixed: s.Data})
	}
	return p
}

// Options say how to run.
type Options struct {
	meaning.Hardware
	// MaxSteps is the limit for each wave.
	MaxSteps int
	// Reference holds the launch's buffers after the IR has run. The code may touch only what that did.
	Reference []*memory.Region
	// GrewStack lifts the descriptor's limit on scratch. WeakFences lets stores be under way at a barrier.
	GrewStack, WeakFences bool
	// LastFirst has the waves of a group take their turns in reverse.
	LastFirst bool
	// NoWaits is for MIR that is yet to get its waits, and NoConvention for MIR that is not held to the calling convention.
	NoWaits, NoConvention bool
	// Open is set if there is no IR to say what the code may touch.
	Open *Open
}

// FaultKind is a way for final code to be wrong other than by its results.
type FaultKind string

// The kinds of fault.
const (
	MissingWait     FaultKind = "a missing wait"
	StrayAccess     FaultKind = result.StrayAccess
	SmallDescriptor FaultKind = "a descriptor that is too small"
	BrokenCall      FaultKind = "a broken calling convention"
	Endless         FaultKind = result.Endless
	Derailed        FaultKind = "a trap or a jump that the IR does not make"
	// Unmodelled is no fault of the code.
	Unmodelled FaultKind = "an instruction that is not modelled"
)

// Fault is what ended a run early.
type Fault struct {
	Kind FaultKind
	// Text says what went wrong, and where.
	Text string
	// Lane is -1 unless one lane is at fault.
	Lane int
}

// Result is what a run did.
type Result struct {
	Fault *Fault
	// Return holds the parts of a function's result. Unextended holds the lanes in which the bits above it are wrong.
	Return     []term.Column
	Registers  term.Column // the first of the result's
	Unextended uint64
	// Buffers follow those of the launch, and Sections those of the object.
	Buffers, Sections []*memory.Region

	// Doubted holds the lanes of any wave in which something rested on the disputed fact Doubt.
	Doubted uint64
	Doubt   string
	// Stale names a scalar load that missed a vector store.
	Stale string
	Work  int
	// Opaque is an instruction that ran on stand-ins for its arithmetic.
	Opaque *code.Inst
	Trace
}

// run is one launch under way.
type run struct {
	*Program
	Options
	Result
	ctx    context.Context
	launch *abi.Launch

	global, lds memory.Space
	references  map[*memory.Region]int // positions among the buffers
	arguments   *memory.Image
	waves       []*wave
	// anyUnreleased is set once a wave has come to a barrier with a store under way.
	anyUnreleased bool
	openMemory
}

// Run runs the program on one input. It gives up early when ctx ends.
func (p *Program) Run(ctx context.Context, launch *abi.Launch, options Options) *Result {
	r := &run{Program: p, Options: options, ctx: ctx, launch: launch, references: map[*memory.Region]int{}}
	if p.routine != nil && r.Open == nil {
		r.NoWaits = r.NoWaits || !p.object.MIR.HasWaits
	}
	for i, s := range p.object.Sections {
		region := &memory.Region{Buffer: memory.NewBuffer(&p.images[i], 0), Name: s.Name, Address: s.Address, Size: s.Size, ReadOnly: !s.Writable}
		if r.Sections = append(r.Sections, region); s.Size > 0 && (r.Open == nil || !s.Writable) {
			r.global.Add(region)
		}
	}
	for i := range launch.Buffers {
		b := &launch.Buffers[i]
		region := b.Region(^launch.Seed)
		if b.Global != nil {
			region.Address = p.object.Symbols[b.Global.Name].Address
		}
		if r.Buffers, r.references[region] = append(r.Buffers, region), i; !b.Space.IsLocal() && region.Address != 0 {
			r.global.Add(region)
		}
		if b.Address == abi.KernargAddress {
			r.arguments = b.Image
		}
	}
	if r.Open != nil {
		r.openGlobal()
	}
	for n, group := range launch.GroupIDs() {
		if r.Fault == nil {
			r.runGroup(n, group)
		}
	}
	return &r.Result
}

func (r *run) runGroup(n int, group [3]int) {
	r.lds, r.waves = memory.Space{}, r.waves[:0]
	if r.Open != nil {
		r.openLDS()
	} else if r.descriptor != nil {
		size := r.descriptor.LDSBytes + r.launch.DynamicLDS
		for _, b := range r.launch.Buffers {
			if b.Space == module.LDS && b.Image == nil {
				size = max(size, int(b.Address)+b.Size)
			} else if b.Space == module.LDS {
				size = min(size, int(b.Address))
			}
		}
		r.lds.Add(&memory.Region{Buffer: memory.NewBuffer(nil, ^r.launch.Seed+uint64(n)), Name: "LDS", Size: uint64(size)})
	}
	for i := range r.launch.Buffers {
		if b := &r.launch.Buffers[i]; b.Space == module.LDS && b.Image != nil && r.Open == nil {
			r.lds.Add(r.Buffers[i])
		}
	}
	for i := range r.launch.Waves() {
		r.waves = append(r.waves, r.newWave(i, group, memory.Junk(r.launch.Seed, uint64(n<<8+i))))
	}
	if r.LastFirst {
		slices.Reverse(r.waves)
	}
	// Each wave runs to its next barrier in turn.
	for busy := true; busy && r.Fault == nil; {
		busy = false
		for _, w := range r.waves {
			if !w.ended && r.Fault == nil && r.allSignalled(w.awaited) {
				busy = true
				w.proceed()
			}
		}
	}
	for _, w := range r.waves {
		if !w.ended {
			w.fail(Endless, "it waits at a barrier for good")
		}
		if r.Open != nil && len(r.Open.Watched) > 0 {
			w.watch()
		}
		w.release()
	}
}

// allSignalled reports whether every wave has come to so many barriers, or has ended.
func (r *run) allSignalled(barriers int) bool {
	for _, w := range r.waves {
		if !w.ended && w.signalled < barriers {
			return false
		}
	}
	return true
}
