package reduce

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// units is a set of physical register units.
type units [prog.Units]bool

func (u *units) add(r prog.Reg) {
	for unit := int(r.First); unit < r.End(); unit++ {
		u[unit] = true
	}
}

func (u *units) hasAny(r prog.Reg) bool { return slices.Contains(u[r.First:r.End()], true) }

func isGeneral(r prog.Reg) bool { return r.Count != 0 && (r.IsVector() || r.First < prog.SGPRs) }

// declareInputs makes the live-in registers those that are read before they are written.
func declareInputs(f *prog.Func) {
	var written, needed units
	var reads []prog.Reg
	lanesVary := slices.ContainsFunc(f.Insts, func(in prog.Inst) bool { return in.WritesExec() || in.Info().Is(prog.CrossLane) })
	read := func(r prog.Reg) {
		for unit := int(r.First); unit < r.End(); unit++ {
			needed[unit] = needed[unit] || !written[unit]
		}
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		for _, o := range slices.Concat(in.Args, in.Extra) {
			if o.Kind == prog.Physical && o.Marks&(prog.MarkUndef|prog.MarkDef) == 0 {
				read(o.Reg)
				reads = append(reads, o.Reg)
			}
		}
		if in.Info().Is(prog.ReadsSCC) {
			read(prog.SCC())
		}
		for _, def := range in.Defs {
			if in.Info().Is(prog.ReadsDst) || def.Sub.Half != 0 || lanesVary && def.Reg.IsVector() {
				read(def.Reg) // some of the old value survives
				reads = append(reads, def.Reg)
			}
			written.add(def.Reg)
		}
		if in.Info().Is(prog.WritesSCC) {
			written.add(prog.SCC())
		}
	}
	f.LiveIns = slices.DeleteFunc(f.LiveIns, func(r prog.Reg) bool { return !needed.hasAny(r) })
	addInputs(f, &needed, reads)
	if !slices.ContainsFunc(f.Insts, usesFrame) {
		f.Stack = nil
	}
}

// addInputs declares the needed units of the registers that are read, as whole registers where it can.
func addInputs(f *prog.Func, needed *units, reads []prog.Reg) {
	var declared units
	for _, r := range append([]prog.Reg{f.ScratchRsrc, f.StackPtr}, f.LiveIns...) {
		declared.add(r)
	}
	for _, r := range reads {
		if !isGeneral(r) && !r.Overlaps(prog.Reg{First: prog.UnitVCC, Count: 2}) && r.First != prog.UnitM0 {
			continue
		}
		if !declared.hasAny(r) && !slices.Contains(needed[r.First:r.End()], false) {
			f.LiveIns = append(f.LiveIns, r)
			declared.add(r)
		}
		for unit := int(r.First); unit < r.End(); unit++ {
			if needed[unit] && !declared[unit] {
				f.LiveIns, declared[unit] = append(f.LiveIns, prog.Reg{First: uint16(unit), Count: 1}), true
			}
		}
	}
}

func usesFrame(in prog.Inst) bool {
	return slices.ContainsFunc(in.Args, func(o prog.Operand) bool { return o.Kind == prog.Frame })
}

// unusedRegister returns a register that nothing names, and declares it live-in. ok is false if there is none.
func (d *draft) unusedRegister(vector bool, dwords int) (r prog.Reg, ok bool) {
	var taken units
	for _, r := range append([]prog.Reg{d.ScratchRsrc, d.StackPtr}, d.LiveIns...) {
		taken.add(r)
	}
	eachOperand(d.Func, func(o *prog.Operand) { taken.add(o.Reg) })
	if r, ok = lowestFree(&taken, d.Target, vector, dwords); ok {
		d.LiveIns = append(d.LiveIns, r)
	}
	return r, ok
}

// usableSGPRs leaves out the top of the file, which some processors reserve.
const usableSGPRs = 96

func lowestFree(taken *units, target prog.Target, vector bool, dwords int) (prog.Reg, bool) {
	start, end, step := 0, usableSGPRs, 4 // scalar tuples are aligned
	if dwords <= 2 {
		step = dwords
	}
	if vector {
		start, end, step = prog.UnitVGPR, prog.UnitAGPR, 1
	}
	if vector && target.Has(prog.UnifiedAGPRs) {
		step = min(dwords, 2)
	}
	for unit := start; dwords > 0 && unit+dwords <= end; unit += step {
		if r := (prog.Reg{First: uint16(unit), Count: uint8(dwords)}); !taken.hasAny(r) {
			return r, true
		}
	}
	return prog.Reg{}, false
}

// renameRegisters numbers the general registers from 0, in order of appearance. Registers that overlap move together.
func renameRegisters(f *prog.Func) {
	var joined, taken units // joined: a register holds both this unit and the one before it
	var named []*prog.Reg
	eachOperand(f, func(o *prog.Operand) { named = append(named, &o.Reg) })
	for i := range f.LiveIns {
		named = append(named, &f.LiveIns[i])
	}
	for _, r := range named {
		if r.Count > 1 {
			joined.add(prog.Reg{First: r.First + 1, Count: r.Count - 1})
		}
	}
	taken.add(f.ScratchRsrc)
	taken.add(f.StackPtr)
	fixed, moves := taken, map[prog.Reg]prog.Reg{}
	for _, r := range named {
		run := *r
		for joined[run.First] {
			run.First, run.Count = run.First-1, run.Count+1
		}
		for run.End() < prog.Units && joined[run.End()] {
			run.Count++
		}
		if !isGeneral(*r) || r.First >= prog.UnitAGPR || fixed.hasAny(run) {
			continue
		}
		to, ok := moves[run]
		if !ok {
			if to, ok = lowestFree(&taken, f.Target, run.IsVector(), int(run.Count)); !ok {
				to = run
			}
			moves[run] = to
			taken.add(to)
		}
		r.First += to.First - run.First
	}
	slices.SortFunc(f.LiveIns, func(a, b prog.Reg) int { return int(a.First) - int(b.First) })
}
