package mir

import (
	"bytes"
	"fmt"
	"math"
	"regexp"

	"github.com/difftest/difftest/internal/prog"
)

// instruction reads the instruction that starts here, up to the end of its line.
func (r *reader) instruction() {
	r.operands = r.operands[:0]
	line := r.restOfLine()
	flags, name := r.upToOpcode()
	if r.failed() {
		return
	}
	defs := len(r.operands)
	candidates := r.forms.byName[string(name)]
	if candidates == nil {
		if defs > 0 || !hasNoEffect(name) {
			r.unsupported(unknownOpcode(name))
		}
		return
	}
	r.operandList(candidates[0].implicits)
	if r.failed() {
		return
	}
	explicit, implicit := r.splitOperands(defs)
	form := r.choose(candidates, defs, explicit)
	if form == nil {
		return
	}
	r.f.Insts = append(r.f.Insts, prog.Inst{Op: form.info.Op, Enc: form.enc, Flags: flags, DPP: prog.DPP{On: form.dpp}, Line: int32(r.line)})
	in := &r.f.Insts[len(r.f.Insts)-1]
	for i := range defs {
		in.Defs[i] = r.value(&r.operands[i])
	}
	r.args, r.extra = r.args[:0], r.extra[:0]
	switch layout := form.layout(); layout {
	case byFields:
		r.fields(in, form, explicit)
	case blockThenImplicit:
		r.branch(form.info, &explicit[0], implicit)
		implicit = nil
	default:
		r.pseudoOperands(in, layout, explicit)
	}
	if form.info.Space != 0 && r.pack == nil && !r.opts.FromTool && !plainAccess.Match(line) {
		r.unsupported("memory access: " + form.name + " is modelled only with a memory operand that gives no more than a size and an address space")
	}
	r.implicitOperands(in, form, implicit)
	r.placeHalves(in)
	in.Args, in.Extra = r.opts.Arena.Operands(r.args...), r.opts.Arena.Operands(r.extra...)
	if form.name == "COPY" && (in.Defs[0].Reg == prog.SCC() || in.Args[0].Reg == prog.SCC()) {
		r.unsupported("a COPY of $scc is not modelled")
	}
}

// plainAccess is the end of an access that says nothing of aliases or of order.
var plainAccess = regexp.MustCompile(`:: \((load|store) (\(s\d+\)|\d+)(, align \d+)?, addrspace [134]\)\s*(;.*)?$`)

// placeHalves says which dword of a tuple is meant by lo16 and hi16: the first.
func (r *reader) placeHalves(in *prog.Inst) {
	inFirst := func(sub *prog.SubReg, whole *prog.Operand) {
		if sub.Half != 0 && whole.Kind == prog.Virtual && r.f.Values[whole.ID].Class.Dwords() > 1 {
			sub.Count = 1
		}
	}
	inFirst(&in.Defs[0].Sub, &in.Defs[0])
	for i := range r.args {
		inFirst(&r.args[i].Sub, &r.args[i])
		inFirst(&r.args[i].Place, &in.Defs[0])
	}
}

// hasNoEffect reports whether an opcode outside the table leaves all values alone.
func hasNoEffect(name []byte) bool {
	switch string(name) {
	case "KILL", "CFI_INSTRUCTION", "S_DELAY_ALU", "V_NOP_e32", "WAVE_BARRIER", "SCHED_BARRIER":
		return true
	}
	return bytes.HasPrefix(name, []byte("DBG_")) || bytes.HasPrefix(name, []byte("S_WAITCNT"))
}

func unknownOpcode(name []byte) string {
	has := func(part string) bool { return bytes.Contains(name, []byte(part)) }
	kind := "opcode "
	switch {
	case has("BRANCH"), has("PHI"), has("_term"), has("SI_IF"), has("SI_ELSE"), has("SI_LOOP"), has("SI_END_CF"), has("CALL"):
		kind = "control flow: "
	case has("LOAD"), has("STORE"), has("ATOMIC"), has("DS_"), has("IMAGE_"):
		kind = "memory access: "
	}
	return kind + clip(name) + " is not modelled"
}

func (r *reader) newOperand() *operand {
	r.operands = append(r.operands, operand{})
	return &r.operands[len(r.operands)-1]
}

// upToOpcode reads the results into r.operands, and then the flags and the opcode.
func (r *reader) upToOpcode() (flags prog.Flags, opcode []byte) {
	if r.atResult() {
		for more := true; more && !r.failed(); more = r.space() == ',' && r.eat(',') {
			start := r.pos
			o := r.newOperand()
			if r.operand(o); !o.IsReg() && o.foreignName == nil {
				r.failAt(start, "expected a register")
			}
		}
		if !r.eat('=') {
			r.fail("expected = after the results")
		}
	}
	for isLower(r.space()) && !r.failed() {
		flags |= r.flag()
	}
	if !isUpper(r.peek()) {
		r.fail("expected an opcode")
	}
	return flags, r.word()
}

func (r *reader) atResult() bool {
	c := r.peek()
	if !isLower(c) {
		return c == '%' || c == '$'
	}
	for _, w := range &markWords {
		if r.at(w.word) {
			return true
		}
	}
	return false
}

func (r *reader) flag() prog.Flags {
	if r.eatText("nofpexcept ") {
		return prog.NoFPExcept
	}
	start := r.pos
	word := r.word()
	for i := range flagWords {
		if w := &flagWords[i]; w.word == string(word) {
			return w.flag
		}
	}
	// LLVM gains flags now and then. Prose has no result before it, and no opcode after it.
	if next := r.space(); isUpper(next) || isLower(next) && len(r.operands) > 0 || r.atResult() && bytes.Contains(r.restOfLine(), []byte(" = ")) {
		r.unsupported("the flag " + clip(word))
	} else {
		r.failAt(start, "expected an opcode, not "+clip(word))
	}
	return 0
}

func (r *reader) operandList(own implicits) {
	for c := r.space(); !r.atTrailer(c); c = r.space() {
		r.operand(r.newOperand())
		if r.failed() {
			return
		}
		// Most lines end in these two, which say nothing that the opcode does not.
		if own&useExec != 0 && (r.at(", implicit $exec\n") || r.at(", implicit $mode, implicit $exec\n")) {
			r.pos += len(r.restOfLine())
			return
		}
		if c = r.space(); c != ',' {
			if !r.atTrailer(c) {
				r.fail("expected a comma")
			}
			break
		}
		r.pos++
		if c = r.space(); c == '\n' || c == ';' {
			r.fail("expected an operand")
		}
	}
	if r.peek() == '{' {
		r.unsupported("bundles are not modelled")
	}
	r.skipNested()
}

// atTrailer reports whether the operands end here. What follows them, memory
// operands and debug locations, has no bearing on values.
func (r *reader) atTrailer(c byte) bool {
	switch c {
	case '\n', ';', '{':
		return true
	case ':':
		return r.at("::")
	case 'd', 'p', 'm', 'h', 'c':
		for _, word := range [...]string{
			"debug-location", "debug-instr-number", "pre-instr-symbol", "post-instr-symbol",
			"pcsections", "mmra", "heap-alloc-marker", "cfi-type",
		} {
			if r.at(word) {
				return true
			}
		}
	}
	return false
}

// splitOperands parts the operands after the opcode at the first implicit one.
func (r *reader) splitOperands(defs int) (explicit, implicit []operand) {
	all := r.operands[defs:]
	n := 0
	for n < len(all) && !all[n].implicit {
		n++
	}
	for i := n; i < len(all); i++ {
		if !all[i].implicit {
			r.unsupported("an explicit operand follows an implicit one")
		}
	}
	return all[:n], all[n:]
}

// choose picks the form that fits the operands, in the file's own dialect if possible.
func (r *reader) choose(candidates []*form, defs int, explicit []operand) *form {
	var best *form
	for _, f := range candidates {
		if f.defs == defs && f.fits(len(explicit)) && (best == nil || f.dialects&r.dialect != 0 && !r.lacksHalves(f, explicit)) {
			best = f
		}
	}
	if best == nil {
		r.unsupported(fmt.Sprintf("no modelled form of %s has %d results and %d operands", candidates[0].name, defs, len(explicit)))
	}
	return best
}

// lacksHalves reports whether a whole VGPR stands where the form has a half. Older releases give the same name to the form
// on whole registers.
func (r *reader) lacksHalves(f *form, explicit []operand) bool {
	whole := func(s prog.Slot, o *operand) bool {
		return f.info.TakesHalf(s) && r.f.IsVector(o.Operand) && !r.f.IsHalf(o.Operand)
	}
	for i, field := range f.fields {
		if field.part == partSource && f.layout() == byFields && whole(f.info.Sources[field.source], &explicit[i]) {
			return true
		}
	}
	return f.defs > 0 && whole(f.info.Results[0], &r.operands[0])
}

func (f *form) fits(explicit int) bool {
	switch f.layout() {
	case byFields:
		return explicit == len(f.fields)
	case placedSources:
		return explicit%2 == 0
	case placedSecond:
		return explicit == 3
	case immediateThenImplicit:
		return explicit <= 1
	case firstExplicit, blockThenImplicit:
		return explicit == 1
	}
	return true
}

// value returns an operand that stands for a register, a number or an address.
func (r *reader) value(o *operand) prog.Operand {
	switch {
	case o.foreignName != nil:
		r.unsupported("register $" + clip(o.foreignName) + " is not modelled")
	case o.isBlock:
		r.unsupported("control flow: a block stands where a value belongs")
	case o.Kind == prog.None:
		r.unsupported("a subregister index stands where a value belongs")
	}
	return o.Operand
}

// immediate returns an operand that must be a number up to limit.
func (r *reader) immediate(o *operand, limit uint64) uint64 {
	if o.Kind != prog.Imm || o.Imm > limit {
		r.unsupported("a modifier operand has a value that is not modelled")
		return 0
	}
	return o.Imm
}

func (r *reader) fields(in *prog.Inst, form *form, explicit []operand) {
	for range form.info.Sources {
		r.args = append(r.args, prog.Operand{})
	}
	var mods prog.Mods // they come just before their source
	for i, field := range form.fields {
		switch o := &explicit[i]; field.part {
		case partSource:
			r.args[field.source] = r.value(o)
			r.args[field.source].Mods, mods = mods, 0
		case partMods, partFloatMods, partIntMods:
			mods = r.mods(in, field, r.immediate(o, math.MaxUint32))
		case partSel:
			r.args[field.source].Sel = prog.Sel(r.immediate(o, 6)+1) % 7
		case partDstSel:
			in.DstSel = prog.Sel(r.immediate(o, 6)+1) % 7
		case partDstUnused:
			in.DstUnused = prog.Unused(r.immediate(o, uint64(prog.Preserve)))
		case partOmod:
			in.Omod = prog.Omod(r.immediate(o, uint64(prog.Div2)))
		case partClamp:
			if r.immediate(o, math.MaxUint64)&1 != 0 {
				in.Flags |= prog.Clamp
			}
		case partOld:
			r.args = append(r.args, r.value(o))
		case partControl:
			in.DPP.Control = uint16(r.immediate(o, 0x1ff))
		case partRowMask:
			in.DPP.RowMask = uint8(r.immediate(o, 15))
		case partBankMask:
			in.DPP.BankMask = uint8(r.immediate(o, 15))
		case partBoundCtrl:
			in.DPP.ZeroIfNone = r.immediate(o, math.MaxUint64)&1 != 0
		case partIgnored:
			r.immediate(o, math.MaxUint64)
		case partCache:
			r.immediate(o, 0)
		}
	}
}

// mods keeps the bits of a modifier operand that reach the encoding.
func (r *reader) mods(in *prog.Inst, field field, k uint64) prog.Mods {
	mods := prog.Mods(k)
	switch {
	case field.part == partIntMods:
		if k&sextBit(r.opts.Release) != 0 {
			return prog.Sext
		}
		return 0
	case field.part == partFloatMods:
		return mods & (prog.Neg | prog.Abs)
	case in.Enc != prog.E64:
		return mods & (prog.Neg | prog.NegHi | prog.OpSel | prog.OpSelHi)
	case field.source == 0 && k&dstHighBit != 0:
		in.DstSel = prog.Word1
	}
	return mods & (prog.Neg | prog.Abs | prog.OpSel)
}

func (r *reader) pseudoOperands(in *prog.Inst, layout layout, explicit []operand) {
	for i := range explicit {
		switch o := &explicit[i]; {
		case layout == immediateThenImplicit:
			in.Index = uint32(r.immediate(o, math.MaxUint32))
		case layout == placedSources && i%2 == 1, layout == placedSecond && i == 2:
			if o.Place == (prog.SubReg{}) {
				r.unsupported("a place in a tuple must be written as %subreg.NAME")
			}
			r.args[len(r.args)-1].Place = o.Place
		default:
			r.args = append(r.args, r.value(o))
		}
	}
}

func (r *reader) implicitOperands(in *prog.Inst, form *form, implicit []operand) {
	vcc := prog.Register(r.f.Target.VCC())
	if form.defs < len(form.info.Results) {
		in.Defs[form.defs] = vcc
	}
	if form.implicits&useVCC != 0 {
		r.args[form.explicitSources()] = vcc
	}
	pending, wantsOld := form.implicits, in.DstUnused == prog.Preserve
	observer := form.info.Unit == prog.Pseudo && form.info.Is(prog.Observes)
	for i := range implicit {
		o := &implicit[i]
		switch own := pending & o.role(); {
		case own != 0:
			pending &^= own
			r.ownImplicit(in, form, own, o.Marks)
		case wantsOld && o.tied:
			r.args, wantsOld = append(r.args, r.value(o)), false
		case string(o.foreignName) == "mode":
		case observer && o.Marks&prog.MarkDef == 0:
			r.args = append(r.args, r.value(o))
		case observer && r.pack == nil && !in.Ends(): // a test's way to make an opaque value
			r.unsupported("an implicit-def on " + form.name + " is not modelled")
		case o.IsReg():
			r.extra = append(r.extra, o.Operand)
		}
	}
	if wantsOld {
		r.unsupported("dst_unused preserves a register, but none is tied to the result")
	}
}

// role returns which of an opcode's own implicit operands this could be.
func (o *operand) role() implicits {
	def, use := implicits(0), implicits(0)
	switch {
	case o.Kind != prog.Physical:
	case o.Reg.First == prog.UnitExec:
		def, use = defExec, useExec
	case o.Reg.First == prog.UnitVCC:
		def, use = defVCC, useVCC
	case o.Reg.First == prog.UnitSCC:
		def, use = defSCC, useSCC
	}
	if o.Marks&prog.MarkDef != 0 {
		return def
	}
	return use
}

func (r *reader) ownImplicit(in *prog.Inst, form *form, own implicits, marks prog.Marks) {
	switch {
	case own == defVCC && form.defs < len(form.info.Results):
		in.Defs[form.defs].Marks = marks & prog.MarkDead
	case own == useVCC:
		r.args[form.explicitSources()].Marks = marks & (prog.MarkKilled | prog.MarkUndef)
	case own == defSCC && marks&prog.MarkDead != 0 && form.info.Is(prog.WritesSCC):
		in.Flags |= prog.DeadSCC
	case own == useSCC && marks&prog.MarkUndef != 0:
		r.unsupported("an undef $scc is not modelled")
	}
}
