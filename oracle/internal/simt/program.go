// Package simt runs IR, a wave at a time.
//
// A plain run takes one of the choices that IR leaves open, and marks as unknown only what undef and NaNs make so. If
// other code gives the same bits, it is right. An enclosing run keeps for each value all that any choice gives, so
// that other bits are wrong.
package simt

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Program is a function, with all that it uses, made ready to run. It is not safe for concurrent use.
type Program struct {
	entry  *module.Func
	target prog.Target
	forms  *meaning.Forms

	globals   []*module.Global
	addresses map[*module.Global]uint64
	functions map[uint64]*module.Func // by address
	images    map[*module.Global]*initialiser
	routines  map[*module.Func]*routine
	// flushes says whether any of the functions may flush denormals: of f32, and of the other formats.
	flushes [2]bool
}

// What the program itself declares lies in these ranges. No other machine puts it there, so such an address is unknown
// as a number.
const (
	ownGlobals       = 0x6b00_0000_0000
	ownGlobalsEnd    = 0x7b00_0000_0000
	ownLocals        = 0x1000_0000
	ownLocalsEnd     = 0x7000_0000
	gapBetweenLocals = 0x4_3000 // so that a stray index meets no neighbour
)

// New prepares a function.
func New(entry *module.Func, target prog.Target, forms *meaning.Forms) *Program {
	p := &Program{
		entry: entry, target: target, forms: forms, globals: module.Reachable(entry),
		addresses: map[*module.Global]uint64{}, functions: map[uint64]*module.Func{},
		images: map[*module.Global]*initialiser{}, routines: map[*module.Func]*routine{},
	}
	global, local := ownGlobals, ownLocals+gapBetweenLocals
	for _, g := range p.globals {
		switch {
		case g.Func != nil:
			p.addresses[g], p.functions[uint64(global)] = uint64(global), g.Func
			global += 1 << 24
			for i, mode := range [...]prog.FormatMode{g.Func.Mode.F32, g.Func.Mode.F16F64} {
				p.flushes[i] = p.flushes[i] || mode.Input != prog.Keep || mode.Output != prog.Keep
			}
		case g.Problem != "":
		case g.IsDynamicLDS():
			p.addresses[g] = ownLocals
		case g.Space == module.LDS:
			p.addresses[g] = uint64(module.AlignUp(local, g.Align))
			local = int(p.addresses[g]) + g.Type.Size + gapBetweenLocals
		default:
			p.addresses[g] = uint64(module.AlignUp(global, g.Align))
			global = module.AlignUp(int(p.addresses[g])+g.Type.Size+0x1_2345_0000, 256)
		}
	}
	return p
}

// isOwn reports whether a pointer leads to something that the program declares.
func isOwn(address uint64, space module.Space) bool {
	if high := address >> 32; space.IsLocal() || high == memory.SharedAperture || high == memory.PrivateAperture {
		return uint32(address) >= ownLocals-gapBetweenLocals && uint32(address) < ownLocalsEnd
	}
	return address >= ownGlobals-1<<32 && address < ownGlobalsEnd
}

// Unreached returns the blocks that no lane has run so far, less those that only say that they cannot be.
func (p *Program) Unreached() (blocks []Block) {
	for _, g := range p.globals {
		if g.Func == nil || g.Problem != "" {
			continue
		}
		r := p.routines[g.Func]
		for _, b := range g.Func.Blocks {
			if (r == nil || !r.blocks[b.Index].reached) && b.Insts[len(b.Insts)-1].Info().Meaning != prog.MeansUnreachable {
				blocks = append(blocks, Block{g.Func, b})
			}
		}
	}
	return blocks
}

// Block is a block and its function.
type Block struct {
	Func *module.Func
	*module.Block
}

// routine is a function made ready to run.
type routine struct {
	f         *module.Func
	blocks    []block
	schedules [2]*module.Schedule // plain and mirrored
	idle      []*frame
}

type block struct {
	phis, steps []step
	reached     bool
}

// step is an instruction made ready to run.
type step struct {
	*module.Inst
	run  func(*wave, *step)
	args []operand
	// wholeWave is set if it runs in every lane, on its way to a whole-wave intrinsic.
	wholeWave bool
	// partial lists the sources of such a step that only the active lanes have.
	partial   []int
	operation operation
	// products holds, for each operand of a sum that may be fused with it, the multiplication that defines it.
	products [2]*step
}

// operand is a constant, or else so many slots of the frame.
type operand struct {
	constant    []Lanes
	slot, parts int
}

func (p *Program) routine(f *module.Func) *routine {
	r := p.routines[f]
	if r != nil {
		return r
	}
	r = &routine{f: f, blocks: make([]block, len(f.Blocks)), schedules: [...]*module.Schedule{module.NewSchedule(f, false), module.NewSchedule(f, true)}}
	p.routines[f] = r
	steps := map[*module.Inst]*step{}
	for i, b := range f.Blocks {
		all, phis := make([]step, len(b.Insts)), 0
		for k, in := range b.Insts {
			if all[k], steps[in] = p.prepare(f, in), &all[k]; in.Info().Meaning == prog.MeansPhi {
				phis++
			}
		}
		r.blocks[i] = block{phis: all[:phis], steps: all[phis:]}
	}
	for _, s := range steps {
		findProducts(s, steps)
		if s.Info().Meaning == prog.MeansWholeWave {
			markWholeWave(s.Args[0], steps)
		}
	}
	return r
}

func (p *Program) prepare(f *module.Func, in *module.Inst) step {
	s := step{Inst: in, args: make([]operand, len(in.Args))}
	problem := in.Problem
	for i, v := range in.Args {
		if s.args[i] = (operand{slot: v.Slot, parts: len(v.Type.Parts)}); v.Kind != module.Local {
			s.args[i].constant = make([]Lanes, len(v.Type.Parts))
			if cause := p.materialise(s.args[i].constant, v); cause != "" {
				problem = cause
			}
		}
	}
	if problem == "" {
		s.run, problem = p.handler(f, &s)
	}
	if problem != "" {
		s.run = func(w *wave, _ *step) { w.drop(w.mask, Unmodelled, problem) }
	}
	return s
}

func (p *Program) handler(f *module.Func, s *step) (run func(*wave, *step), problem string) {
	if run = handlerOf(s.Info().Meaning); run != nil {
		s.operation = operation{key: meaning.Key{Target: p.target, Mode: f.Mode}, flags: s.Flags | f.Mode.Assume}
		return run, ""
	}
	if !meaning.Computes(s.Op) || s.Result == nil {
		return nil, "@" + s.Op.String() + " is not modelled in whole programs"
	}
	return p.arithmetic(f, s)
}

// materialise writes a constant into its parts, or says why it cannot.
func (p *Program) materialise(parts []Lanes, v *module.Value) (problem string) {
	switch v.Kind {
	case module.Number:
		for i := range parts {
			parts[i].fill(v.Words[i])
		}
	case module.Undef, module.Poison:
		for i := range parts {
			if parts[i].poison = everyLane; v.Kind == module.Undef {
				parts[i].forget(everyLane, v.Type.Parts[i].Bits)
				parts[i].poison, parts[i].undef = 0, everyLane
			}
		}
	case module.Aggregate:
		for _, elem := range v.Elems {
			problem = max(problem, p.materialise(parts[:len(elem.Type.Parts)], elem))
			parts = parts[len(elem.Type.Parts):]
		}
	case module.Address:
		if problem = p.unusable(v.Global); problem == "" {
			parts[0].fill((p.addresses[v.Global] + uint64(v.Offset)) & ones(v.Type.Parts[0].Bits))
		}
	default:
	}
	return problem
}

func (p *Program) unusable(g *module.Global) string {
	switch {
	case g.Problem != "":
		return "in @" + g.Name + ", " + g.Problem
	case g.Func != nil:
	case g.Space == module.LDS && !p.entry.IsKernel():
		return "only a kernel can give the LDS variable @" + g.Name + " a place"
	case g.Space != module.LDS && g.Space != module.GlobalMem && g.Space != module.Constant && g.Space != module.Flat:
		return "the address space of @" + g.Name + " is not modelled"
	case g.Type.Size > maxGlobalBytes:
		return "@" + g.Name + " is larger than the limit of 1 GiB"
	}
	return ""
}

const maxGlobalBytes = 1 << 30

// initialiser is what a variable holds at launch. Undefined bytes are zero, as they are in an object.
type initialiser struct {
	image    memory.Image
	pointers map[int]*module.Value // by offset
}

func (p *Program) initialiser(g *module.Global) *initialiser {
	if p.images[g] == nil {
		p.images[g] = &initialiser{pointers: map[int]*module.Value{}}
		p.images[g].add(g.Init, 0)
	}
	return p.images[g]
}

// add lays a constant out from a bit on.
func (in *initialiser) add(v *module.Value, at int) {
	switch v.Kind {
	case module.Address:
		in.pointers[at/8] = v
	case module.Aggregate:
		for i, elem := range v.Elems {
			_, _, offset := v.Type.Member(i)
			if offset *= 8; v.Type.Kind == module.Vector {
				offset = i * elem.Type.Bits
			}
			in.add(elem, at+offset)
		}
	case module.Number:
		data := &in.image.Fixed
		*data = append(*data, make([]byte, max((at+v.Type.Bits+7)/8-len(*data), 0))...)
		for bit := range v.Type.Bits {
			(*data)[(at+bit)/8] |= byte(v.Words[bit/64]>>(bit%64)&1) << ((at + bit) % 8)
		}
	default:
	}
}
