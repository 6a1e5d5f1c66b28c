package mir

import (
	"math/bits"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// printer writes the instructions of one function.
type printer struct {
	b       []byte
	f       *prog.Func
	forms   *formTable
	release int
	dialect uint64
	first   bool // no operand has been written since the opcode

	// In a pack, registers and stack objects are numbered from these on.
	packed               bool
	firstReg, firstStack int
	// target is the number of the block that the next branch leads to.
	target int
}

func newPrinter(dst []byte, f *prog.Func, release int) printer {
	release = source.Known(release)
	return printer{b: dst, f: f, forms: forms(), release: release, dialect: dialectBit(release, f.Target.CPU)}
}

// AppendInst appends instruction i of f, without indentation or a line end.
func AppendInst(dst []byte, f *prog.Func, i, release int) []byte {
	p := newPrinter(dst, f, release)
	if in := &f.Insts[i]; in.IsLabel() {
		p.text("bb." + strconv.Itoa(blockOf(f, i+1)) + ":")
		return p.b
	} else if in.IsBranch() {
		p.target = targetOf(f, i)
	}
	p.inst(&f.Insts[i])
	return p.b
}

func (p *printer) text(s string)  { p.b = append(p.b, s...) }
func (p *printer) number(n int64) { p.b = strconv.AppendInt(p.b, n, 10) }

// next starts an operand.
func (p *printer) next() {
	if p.first {
		p.b, p.first = append(p.b, ' '), false
	} else {
		p.b = append(p.b, ',', ' ')
	}
}

func (p *printer) inst(in *prog.Inst) {
	form := p.forms.find(in, p.dialect)
	if form == nil || len(in.Args) < len(form.info.Sources) || in.HasOld() && len(in.Args) == len(form.info.Sources) {
		p.text("MALFORMED_" + in.Op.String()) // so that llc refuses it
		return
	}
	for i := range form.defs {
		if i > 0 {
			p.text(", ")
		}
		p.operand(&in.Defs[i], true)
	}
	if form.defs > 0 {
		p.text(" = ")
	}
	p.flags(in.Flags)
	p.text(form.name)
	p.first = true
	if layout := form.layout(); layout == byFields {
		p.fields(in, form)
		p.ownImplicits(in, form)
	} else {
		p.pseudoOperands(in, layout)
	}
	if in.DstUnused == prog.Preserve {
		p.implicit(&in.Args[len(in.Args)-1])
		p.text("(tied-def 0)")
	}
	for i := range in.Extra {
		p.implicit(&in.Extra[i])
	}
	if form.info.Space != 0 {
		p.memoryOperand(form.info)
	}
}

// memoryOperand promises no more than that the access is a plain and aligned one. Passes leave alone those that have none.
func (p *printer) memoryOperand(info *prog.Info) {
	p.text([...]string{" :: (store ", " :: (load "}[len(info.Results)])
	if dwords := int64(info.AccessedDwords()); p.release <= 12 {
		p.number(4 * dwords)
	} else {
		p.text("(s")
		p.number(32 * dwords)
		p.text(")")
	}
	p.text(", align 4, addrspace ")
	p.number(int64(info.Space))
	p.text(")")
}

func (p *printer) flags(flags prog.Flags) {
	flags &^= prog.Clamp | prog.DeadSCC
	for i := 0; flags != 0 && i < len(flagWords); i++ {
		if w := &flagWords[i]; flags&w.flag != 0 && p.release >= w.since {
			p.b, flags = append(append(p.b, w.word...), ' '), flags&^w.flag
		}
	}
}

func (p *printer) fields(in *prog.Inst, form *form) {
	for _, field := range form.fields {
		p.next()
		if field.part == partSource {
			p.operand(&in.Args[field.source], false)
		} else if field.part == partOld {
			p.operand(&in.Args[len(in.Args)-1], false)
		} else if k := p.fieldValue(in, field); k < 10 {
			p.b = append(p.b, '0'+byte(k))
		} else {
			p.number(int64(k))
		}
	}
}

func (p *printer) fieldValue(in *prog.Inst, field field) uint64 {
	switch field.part {
	case partMods, partFloatMods, partIntMods:
		mods := in.Args[field.source].Mods
		k := uint64(mods &^ prog.Sext)
		if mods&prog.Sext != 0 {
			k |= sextBit(p.release)
		}
		if field.source == 0 && in.Enc == prog.E64 && in.DstSel == prog.Word1 {
			k |= dstHighBit
		}
		return k
	case partSel:
		return uint64(in.Args[field.source].Sel+6) % 7
	case partDstSel:
		return uint64(in.DstSel+6) % 7
	case partDstUnused:
		return uint64(in.DstUnused)
	case partOmod:
		return uint64(in.Omod)
	case partControl:
		return uint64(in.DPP.Control)
	case partRowMask:
		return uint64(in.DPP.RowMask)
	case partBankMask:
		return uint64(in.DPP.BankMask)
	case partBoundCtrl:
		if in.DPP.ZeroIfNone {
			return 1
		}
	case partClamp:
		return uint64(bits.OnesCount32(uint32(in.Flags & prog.Clamp)))
	}
	return 0
}

// ownImplicits writes $vcc and $exec at either wave size, as no release reads the halves there.
func (p *printer) ownImplicits(in *prog.Inst, form *form) {
	for rest := form.implicits; rest != 0; rest &= rest - 1 {
		p.next()
		switch rest & -rest {
		case defVCC:
			p.text("implicit-def ")
			if form.defs < len(form.info.Results) {
				p.marks(in.Defs[form.defs].Marks & prog.MarkDead)
			}
			p.text("$vcc")
		case defExec:
			p.text("implicit-def $exec")
		case defSCC:
			if in.Has(prog.DeadSCC) {
				p.text("implicit-def dead $scc")
			} else {
				p.text("implicit-def $scc")
			}
		case useMode:
			p.text("implicit $mode")
		case useVCC:
			p.text("implicit ")
			p.marks(in.Args[form.explicitSources()].Marks & (prog.MarkKilled | prog.MarkUndef))
			p.text("$vcc")
		case useExec:
			p.text("implicit $exec")
		case useSCC:
			p.text("implicit $scc")
		}
	}
}

func (p *printer) pseudoOperands(in *prog.Inst, layout layout) {
	if layout == blockThenImplicit {
		p.branchOperands(in)
		return
	}
	if layout == immediateThenImplicit {
		p.next()
		p.number(int64(in.Index))
	}
	for i := range in.Args {
		o := &in.Args[i]
		if layout == immediateThenImplicit || layout == allImplicit || layout == firstExplicit && i > 0 {
			p.implicit(o)
			continue
		}
		p.next()
		p.operand(o, false)
		if layout == placedSources || layout == placedSecond && i == 1 {
			p.text(", %subreg.")
			p.subReg(o.Place)
		}
	}
}

func (p *printer) implicit(o *prog.Operand) {
	p.next()
	isDef := o.Marks&prog.MarkDef != 0
	if isDef {
		p.text("implicit-def ")
	} else {
		p.text("implicit ")
	}
	p.operand(o, isDef)
}

func (p *printer) marks(marks prog.Marks) {
	for i := 0; marks != 0 && i < len(markWords); i++ {
		if w := &markWords[i]; marks&w.mark != 0 {
			p.b, marks = append(append(p.b, w.word...), ' '), marks&^w.mark
		}
	}
}

// markWords are in llc's order.
var markWords = [...]struct {
	word string
	mark prog.Marks
}{
	{"dead", prog.MarkDead}, {"killed", prog.MarkKilled}, {"undef", prog.MarkUndef},
	{"early-clobber", prog.MarkEarlyClobber}, {"renamable", prog.MarkRenamable},
}

func (p *printer) operand(o *prog.Operand, isDef bool) {
	marks := o.Marks &^ prog.MarkDead
	if isDef {
		marks = o.Marks &^ prog.MarkKilled
	}
	switch o.Kind {
	case prog.Virtual:
		p.marks(marks &^ prog.MarkRenamable)
		p.virtual(o, isDef)
	case prog.Physical:
		p.marks(marks)
		if o.Reg == prog.Null64() {
			p.text("$sgpr_null64")
		} else {
			p.b = o.Reg.Append(p.b)
		}
		if o.Sub.Half != 0 {
			p.b = append(append(p.b, '_'), o.Sub.Half.String()...)
		}
	case prog.Imm:
		p.number(int64(o.Imm))
	case prog.Frame:
		p.text("%stack.")
		p.number(int64(p.firstStack) + int64(o.ID))
	default:
		p.text("$noreg")
	}
}

func (p *printer) virtual(o *prog.Operand, isDef bool) {
	v := &p.f.Values[o.ID]
	p.b = append(p.b, '%')
	if v.Name != "" && !p.packed {
		p.text(v.Name)
	} else {
		p.number(int64(p.firstReg) + int64(o.ID))
	}
	if o.Sub != (prog.SubReg{}) {
		p.b = append(p.b, '.')
		p.subReg(o.Sub)
	}
	if isDef || o.Marks&prog.MarkUndef != 0 {
		p.b = append(append(p.b, ':'), className(v.Class, p.release)...)
	}
}

func (p *printer) subReg(sub prog.SubReg) {
	for i := range sub.Count {
		if i > 0 {
			p.b = append(p.b, '_')
		}
		p.text("sub")
		p.number(int64(sub.First + i))
	}
	switch {
	case sub.Half == 0:
	case sub.Count == 0:
		p.text(sub.Half.String())
	case sub.First == 0: // LLVM has no sub0_lo16
		p.b = append(p.b[:len(p.b)-len("sub0")], sub.Half.String()...)
	default:
		p.b = append(append(p.b, '_'), sub.Half.String()...)
	}
}
