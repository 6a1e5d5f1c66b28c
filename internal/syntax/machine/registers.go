package machine

import (
	"hash/fnv"
	"regexp"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// class is what matters of a register class.
type class struct {
	vector bool
	// bits is 1 for a boolean of each lane, which is yet to become a mask. It is kept as 0 or -1 in a vector register.
	bits int
}

var className = regexp.MustCompile(`(?:^|ccr_)(?:([vas])(?:gpr|reg)|(a)v|(t)tmp)_(?:lo|hi)?(\d{1,4})`)

func parseClass(name string, target prog.Target) (c class, known bool) {
	match := className.FindStringSubmatch(name)
	if match == nil {
		return c, false
	}
	if c = (class{strings.ContainsAny(match[1]+match[2], "va"), number(match[4])}); c.bits == 1 && !c.vector {
		c.bits = int(target.Wave)
	}
	return c, c.bits > 0 && c.bits <= 32*prog.MaxDwords
}

func (c class) dwords() int { return (c.bits + 31) / 32 }

// subreg is a part of a register. The zero value is all of it.
type subreg struct {
	first, count int
	half         code.Halves
}

func cutHalf(name string) (string, code.Halves) {
	if rest, is := strings.CutSuffix(name, "lo16"); is {
		return strings.TrimSuffix(rest, "_"), code.Low
	}
	if rest, is := strings.CutSuffix(name, "hi16"); is {
		return strings.TrimSuffix(rest, "_"), code.High
	}
	return name, 0
}

// parseRun reads names such as sub2_sub3 or vgpr4_vgpr5.
func parseRun(name, prefix string) (first, count int, known bool) {
	for part := range strings.SplitSeq(name, "_") {
		digits, has := strings.CutPrefix(part, prefix)
		n, err := strconv.ParseUint(digits, 10, 8)
		if count == 0 {
			first = int(n)
		}
		if !has || err != nil || int(n) != first+count || count == prog.MaxDwords {
			return 0, 0, false
		}
		count++
	}
	return first, count, true
}

var bothHalves = regexp.MustCompile(`_lo16_sub\d+_hi16`)

func parseSubreg(name string) (s subreg, known bool) {
	if strings.Contains(name, "_lo16_") {
		name = bothHalves.ReplaceAllString(name, "")
	}
	if name, s.half = cutHalf(name); name == "" {
		s.count = min(int(s.half), 1)
		return s, true
	}
	s.first, s.count, known = parseRun(name, "sub")
	return s, known
}

// of returns that part of a place.
func (s subreg) of(p code.Place) code.Place {
	if s.count == 0 {
		return p
	}
	require(s.first+s.count <= int(p.Reg.Count))
	return code.Place{Reg: prog.Reg{First: p.Reg.First + uint16(s.first), Count: uint8(s.count)}, Half: s.half}
}

func one(unit uint16) prog.Reg  { return prog.Reg{First: unit, Count: 1} }
func pair(unit uint16) prog.Reg { return prog.Reg{First: unit, Count: 2} }

var specialRegisters = map[string]prog.Reg{
	"vcc": pair(prog.UnitVCC), "vcc_lo": one(prog.UnitVCC), "vcc_hi": one(prog.UnitVCC + 1),
	"exec": pair(prog.UnitExec), "exec_lo": one(prog.UnitExec), "exec_hi": one(prog.UnitExec + 1),
	"flat_scr": pair(prog.UnitFlatScratch), "flat_scr_lo": one(prog.UnitFlatScratch), "flat_scr_hi": one(prog.UnitFlatScratch + 1),
	"src_shared_base": pair(prog.UnitSharedAperture), "src_private_base": pair(prog.UnitPrivateAperture),
	"m0": one(prog.UnitM0), "scc": prog.SCC(), "src_scc": prog.SCC(), "src_vccz": one(prog.UnitVCCZ), "src_execz": one(prog.UnitExecZ),
	"sgpr_null": {}, "sgpr_null64": {}, "noreg": {}, "mode": {},
}

var registerFiles = [...]struct {
	prefix      string
	first, size int
}{{"vgpr", prog.UnitVGPR, 256}, {"sgpr", 0, prog.SGPRs}, {"agpr", prog.UnitAGPR, 256}, {"ttmp", prog.UnitTTMP, 16}}

func parsePhysical(name string) (p code.Place, known bool) {
	name, p.Half = cutHalf(strings.TrimPrefix(name, "$"))
	if p.Reg, known = specialRegisters[name]; known {
		return p, true
	}
	for _, file := range registerFiles {
		if first, count, is := parseRun(name, file.prefix); is && first+count <= file.size {
			p.Reg = prog.Reg{First: uint16(file.first + first), Count: uint8(count)}
			return p, true
		}
	}
	return p, false
}

func hash(name string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name)) // It cannot fail.
	return h.Sum64()
}

// named returns the function's own register of that name, and makes it when it is first asked for.
func (l *lowering) named(name string, vector bool, dwords int) prog.Reg {
	key := registerKey{name, vector, dwords}
	reg, made := l.registers[key]
	if made {
		return reg
	}
	names, first, end := &l.object.MIR.ScalarNames, prog.UnitVirtualScalar, prog.VirtualUnitsEnd
	if vector {
		names, first, end = &l.object.MIR.VectorNames, prog.UnitVirtualVector, prog.UnitVirtualScalar
	}
	if first+len(*names)+dwords > end {
		panic(refusal("it has too many virtual registers"))
	}
	reg = prog.Reg{First: uint16(first + len(*names)), Count: uint8(dwords)}
	for i := range dwords {
		*names = append(*names, hash(name)+uint64(i)<<40)
	}
	l.registers[key] = reg
	return reg
}

type registerKey struct {
	name   string
	vector bool
	dwords int
}

// temporary returns a register that is free until the next instruction.
func (l *lowering) temporary(vector bool, dwords int) prog.Reg {
	l.temporaries++
	return l.named("temporary "+strconv.Itoa(l.temporaries), vector, dwords)
}

func (l *lowering) classOf(name string) class {
	c, known := l.classes[name]
	if !known {
		if c, known = parseClass(l.f.classes[name], l.Target); !known {
			panic(refusal("a virtual register has no class that is modelled"))
		}
		l.classes[name] = c
	}
	return c
}

func (l *lowering) isBoolean(o *operand) bool {
	return o.kind == virtual && l.classOf(o.name).bits == 1
}

// location returns where a register operand is, whatever its marks say.
func (l *lowering) location(o *operand) code.Place {
	if o.kind == virtual {
		c := l.classOf(o.name)
		p := code.Place{Reg: l.named("%"+o.name, c.vector, c.dwords())}
		if c.bits == 16 {
			p.Half = code.Low
		}
		sub, _ := parseSubreg(o.sub) // The reader has checked it.
		return sub.of(p)
	}
	require(o.kind == physical)
	switch p, known := parsePhysical(o.name); {
	case known:
		return p
	case o.name == "sp_reg" || o.name == "fp_reg":
		return code.Place{Reg: l.routine.StackPointer}
	default:
		require(o.name == "private_rsrc_reg")
		return code.Place{Reg: l.placeholderResource()}
	}
}

// read returns where the value of a register operand is. A virtual register that is read as `undef` gives junk, so that
// a pass which is wrong to say so does not get away with it.
func (l *lowering) read(o *operand) code.Place {
	p := l.location(o)
	switch {
	case !o.undef || p.Reg.Count == 0 || p.Reg.IsExec():
	case o.kind == physical || l.in.defines(o):
		l.undefined = append(l.undefined, p.Reg)
	default:
		p.Reg = l.named("undef %"+o.name+"."+o.sub, p.Reg.IsVector(), int(p.Reg.Count))
	}
	return p
}

// defines reports whether the instruction writes any of a register, going by its name.
func (in *inst) defines(reg *operand) bool {
	return in.has(func(o *operand) bool { return o.def && o.kind == reg.kind && o.name == reg.name })
}

// isCopy reports whether an opcode only moves values about.
func isCopy(opcode string) bool {
	switch opcode {
	case "COPY", "PHI", "REG_SEQUENCE", "INSERT_SUBREG", "EXTRACT_SUBREG":
		return true
	}
	return false
}

// promote makes vector registers of the scalar ones that are computed from vector ones. Instruction selection leaves
// such registers for si-fix-sgpr-copies to mend.
func (l *lowering) promote() {
	definitions := map[string]int{}
	for in := range l.f.insts() {
		for _, o := range in.defs {
			definitions[o.name]++
		}
	}
	isVector := func(o *operand) bool {
		if o.kind == physical {
			p, _ := parsePhysical(o.name)
			return !o.def && p.Reg.IsVector()
		}
		return !o.def && o.kind == virtual && l.classOf(o.name).vector && !l.isBoolean(o)
	}
	for changed := !l.f.Selected; changed; {
		changed = false
		for in := range l.f.insts() {
			if len(in.defs) == 0 || in.defs[0].kind != virtual || !isCopy(in.opcode) && !worksByLane(in) {
				continue
			}
			name := in.defs[0].name
			if c := l.classOf(name); !c.vector && definitions[name] == 1 && in.has(isVector) {
				l.classes[name], changed = class{true, c.bits}, true
			}
		}
	}
}

// worksByLane reports whether a scalar instruction would mean the same if each lane ran it.
func worksByLane(in *inst) bool {
	if _, known := rowOf(spellingOf(in.opcode)); !strings.HasPrefix(in.opcode, "S_") || !known && carryPseudos[in.opcode] == [2]string{} {
		return false
	}
	return !in.has(func(o *operand) bool {
		return o.is("scc") && !o.dead && len(in.defs) == 1 || o.is("exec") || o.is("m0")
	})
}
