// Package mir reads and prints straight-line AMDGPU MIR in the spelling of any
// known LLVM release.
package mir

import (
	"slices"
	"strings"
	"sync"

	"github.com/difftest/difftest/internal/prog"
)

// A part is what one explicit operand holds.
type part uint8

const (
	partSource    part = iota
	partMods           // of an e64 or packed source
	partFloatMods      // of an SDWA source
	partIntMods        // of an SDWA source
	partSel
	partClamp
	partOmod
	partDstSel
	partDstUnused
	partIgnored // op_sel and its kin: the encoder reads the modifier operands instead
	partCache   // a buffer access's cache and swizzle bits
	partOld     // of DPP, as the rest
	partControl
	partRowMask
	partBankMask
	partBoundCtrl
)

type field struct {
	part   part
	source uint8
}

// implicits is a set of an opcode's own implicit operands, in the order of printing.
type implicits uint8

const (
	defVCC implicits = 1 << iota
	defExec
	defSCC
	useMode
	useVCC
	useExec
	useSCC
)

// A form is one way to write one encoding of an opcode. Printer and reader both follow it.
type form struct {
	info *prog.Info
	enc  prog.Enc
	dpp  bool
	name string
	// defs counts the explicit results. If the row has one more, it is the implicit VCC.
	defs      int
	fields    []field
	implicits implicits
	// dialects has a bit for each release and generation that writes it so.
	dialects uint64
}

func dialectBit(release int, cpu prog.CPU) uint64 {
	return 1 << ((release-prog.OldestRelease)*4 + cpu.Generation())
}

type formTable struct {
	byOp   [][]*form
	byName map[string][]*form
}

// forms is built on first use, as a run on IR never needs it.
var forms = sync.OnceValue(func() *formTable {
	t := &formTable{byOp: make([][]*form, prog.OpCount()), byName: make(map[string][]*form, 4*prog.OpCount())}
	for info := range prog.Ops() {
		for _, enc := range [...]prog.Enc{0, prog.E32, prog.E64, prog.SDWA} {
			if info.Lang() == prog.MIR && (info.Encs&enc != 0 || info.Encs == enc) {
				if t.add(info, enc, false); info.MayHaveDPP(enc) {
					t.add(info, enc, true)
				}
			}
		}
	}
	return t
})

// spelling is all that a form depends on besides its row and encoding.
type spelling struct {
	name, tag, suffix string
	fields            prog.Fields
	cacheOperands     int
	dpp               bool
}

func (t *formTable) add(info *prog.Info, enc prog.Enc, dpp bool) {
	var seen []spelling
	first := len(t.byOp[info.Op])
	oldest := prog.OldestRelease
	if info.Is(prog.OnHalves) { // before that, its name is another row's
		oldest = info.Since
	}
	for release := prog.NewestRelease; release >= oldest; release-- {
		for _, generation := range prog.Generations() {
			cpu := generation & -generation
			s := spell(info, enc, release, cpu)
			if dpp {
				s = withDPP(s, info, enc)
			}
			at := slices.Index(seen, s)
			if at < 0 {
				at, seen = len(seen), append(seen, s)
				f := newForm(info, enc, s, info.Form(enc, release, cpu))
				t.byOp[info.Op], t.byName[f.name] = append(t.byOp[info.Op], f), append(t.byName[f.name], f)
			}
			t.byOp[info.Op][first+at].dialects |= dialectBit(release, cpu)
		}
	}
}

func spell(info *prog.Info, enc prog.Enc, release int, cpu prog.CPU) spelling {
	var s spelling
	s.name, s.tag, s.fields = info.Spell(release, cpu)
	s.suffix = [...]string{prog.E32: "_e32", prog.E64: "_e64", prog.SDWA: "_sdwa"}[enc]
	if release == 11 && enc == prog.E64 && (info.Encs == enc || s.fields&prog.BecameVOP2 != 0) && s.fields&prog.WasVOP2 == 0 {
		s.suffix = ""
	}
	s.cacheOperands = cacheOperands(info, release)
	return s
}

// cacheOperands counts the switches that follow the sources of an access. LLVM 13 joined most of them.
func cacheOperands(info *prog.Info, release int) int {
	switch scratch := info.Does(prog.ReachesScratch); {
	case scratch && release <= 12:
		return 5
	case scratch && release <= 15, info.Space == prog.GlobalSpace && release <= 12:
		return 3
	case scratch, info.Space == prog.ConstantSpace && release <= 12:
		return 2
	}
	return min(int(info.Space), 1)
}

func withDPP(s spelling, info *prog.Info, enc prog.Enc) spelling {
	s.dpp = true
	switch stem, pseudo := strings.CutSuffix(s.name, "_PSEUDO"); {
	case pseudo:
		s.name = stem + "_DPP_PSEUDO"
	case enc == prog.E32 && !info.IsCompare():
		s.suffix = "_dpp"
	default:
		s.suffix += "_dpp"
	}
	return s
}

// find returns the form in which a dialect writes an instruction, or nil.
func (t *formTable) find(in *prog.Inst, dialect uint64) *form {
	for _, f := range t.byOp[in.Op] {
		if f.enc == in.Enc && f.dpp == in.DPP.On && f.dialects&dialect != 0 {
			return f
		}
	}
	return nil
}

func newForm(info *prog.Info, enc prog.Enc, s spelling, allowed prog.Form) *form {
	f := &form{info: info, enc: enc, dpp: s.dpp, name: prog.Tagged(s.name, s.tag) + s.suffix, defs: len(info.Results)}
	f.addImplicits(s.fields)
	f.addIf(partOld, s.dpp && info.DPPTakesOld(enc))
	switch {
	case s.dpp && enc == prog.E32:
		f.layOutShortDPP(s.fields)
	case info.Unit == prog.Packed:
		f.layOutPacked()
	case enc == prog.E64:
		f.layOutE64(s.fields)
	case enc == prog.SDWA:
		f.layOutSDWA(allowed)
	default:
		for i := range f.explicitSources() {
			f.add(partSource, i)
		}
		f.repeat(partCache, s.cacheOperands)
	}
	for p := partControl; s.dpp && p <= partBoundCtrl; p++ {
		f.add(p, 0)
	}
	return f
}

func (f *form) addImplicits(fields prog.Fields) {
	info := f.info
	isMask := func(s prog.Slot) bool { return s.Number == prog.LaneMask }
	short, sdwaCompare := f.enc == prog.E32 || f.enc == prog.SDWA, f.enc == prog.SDWA && info.IsCompare()
	if short && !sdwaCompare && slices.ContainsFunc(info.Results, isMask) {
		f.defs--
	}
	vector := info.Unit != prog.SALU && info.Unit != prog.Pseudo
	for i, has := range [...]bool{
		f.defs < len(info.Results) || sdwaCompare && fields&prog.SDWAClaimsVCC != 0,
		info.Is(prog.WritesExec),
		info.Is(prog.WritesSCC) || fields&prog.ClaimsSCC != 0,
		fields&prog.ModeUse != 0,
		short && slices.ContainsFunc(info.Sources, isMask),
		vector && fields&prog.NoExecUse == 0 || info.Is(prog.WritesExec),
		info.Is(prog.ReadsSCC),
	} {
		if has {
			f.implicits |= 1 << i
		}
	}
}

// explicitSources counts the sources, less the last if it is the implicit VCC.
func (f *form) explicitSources() int {
	if f.implicits&useVCC != 0 {
		return len(f.info.Sources) - 1
	}
	return len(f.info.Sources)
}

func (f *form) add(p part, source int) { f.fields = append(f.fields, field{p, uint8(source)}) }

func (f *form) addIf(p part, has bool) {
	if has {
		f.add(p, 0)
	}
}

func (f *form) repeat(p part, n int) {
	for range n {
		f.add(p, 0)
	}
}

func (f *form) layOutE64(fields prog.Fields) {
	for i, s := range f.info.Sources {
		if fields&prog.ModsField != 0 && s.Number != prog.LaneMask && (i != 1 || fields&prog.BareSource1 == 0) {
			f.add(partMods, i)
		}
		f.add(partSource, i)
	}
	f.addIf(partClamp, fields&prog.ClampField != 0)
	f.addIf(partOmod, fields&prog.OmodField != 0)
	f.addIf(partIgnored, fields&prog.OpSelField != 0)
}

func (f *form) layOutShortDPP(fields prog.Fields) {
	for i := range f.explicitSources() {
		switch s := f.info.Sources[i]; {
		case !f.info.Is(prog.HasMods) || s.Role == prog.Tied || i == 1 && fields&prog.BareSource1 != 0:
		case s.IsFloat() || f.info.Meaning == prog.MeansCndMask:
			f.add(partFloatMods, i)
		default:
			f.add(partIntMods, i)
		}
		f.add(partSource, i)
	}
}

func (f *form) layOutPacked() {
	sources := f.info.Sources
	for i := range min(len(sources), 3) {
		f.add(partMods, i)
		f.add(partSource, i)
	}
	f.add(partClamp, 0)
	if len(sources) > 3 {
		f.add(partSource, 3)
	}
	f.repeat(partIgnored, 2)
	if sources[0].Packed {
		f.repeat(partIgnored, 2)
	}
}

func (f *form) layOutSDWA(allowed prog.Form) {
	for i := range f.explicitSources() {
		if allowed.Mods[i] == prog.Sext {
			f.add(partIntMods, i)
		} else {
			f.add(partFloatMods, i)
		}
		f.add(partSource, i)
	}
	f.addIf(partClamp, len(f.info.Results) > 0)
	f.addIf(partOmod, allowed.Omod)
	f.addIf(partDstSel, allowed.DstSel)
	f.addIf(partDstUnused, allowed.DstSel)
	for i := range f.explicitSources() {
		f.add(partSel, i)
	}
}

// sextBit returns the bit of an SDWA modifier operand that means sext.
func sextBit(release int) uint64 {
	if release >= 21 {
		return 16
	}
	return 1
}

// dstHighBit, in the first modifier operand of an e64 form, writes the high half.
const dstHighBit = 8

// A layout says how the operands of a pseudo instruction are written.
type layout uint8

const (
	byFields      layout = iota
	placedSources        // each source is followed by its place
	placedSecond         // only the second is
	immediateThenImplicit
	allImplicit
	allExplicit
	firstExplicit
	blockThenImplicit
)

func (f *form) layout() layout {
	if f.info.Unit != prog.Pseudo {
		return byFields
	}
	switch f.name {
	case "REG_SEQUENCE":
		return placedSources
	case "INSERT_SUBREG":
		return placedSecond
	case "S_ENDPGM", "S_NOP":
		return immediateThenImplicit
	case "SI_RETURN":
		return allImplicit
	case "SI_RETURN_TO_EPILOG":
		return allExplicit
	case "S_SETPC_B64_return":
		return firstExplicit
	}
	if f.info.Meaning == prog.MeansBranch {
		return blockThenImplicit
	}
	return byFields
}

// flagWords are the words that can stand before an opcode, in llc's order.
var flagWords = [...]struct {
	word  string
	flag  prog.Flags
	since int
}{
	{"nnan", prog.NNaN, 11}, {"ninf", prog.NInf, 11}, {"nsz", prog.NSZ, 11}, {"arcp", prog.ARcp, 11},
	{"contract", prog.Contract, 11}, {"afn", prog.AFn, 11}, {"reassoc", prog.Reassoc, 11},
	{"nuw", prog.NUW, 11}, {"nsw", prog.NSW, 11}, {"exact", prog.Exact, 11}, {"nofpexcept", prog.NoFPExcept, 11},
	{"nneg", prog.NNeg, 19}, {"disjoint", prog.Disjoint, 19}, {"samesign", prog.SameSign, 20},
	// These mean nothing to us.
	{word: "frame-setup"}, {word: "frame-destroy"}, {word: "nomerge"}, {word: "unpredictable"},
	{word: "noconvergent"}, {word: "nusw"}, {word: "inbounds"},
}

// className returns the class's name, or that of the nearest class that the release has.
func className(c prog.Class, release int) string {
	name := c.String()
	switch {
	case name == "sreg_32_xexec" && release < 16:
		return "sreg_32_xm0_xexec"
	case name == "sreg_64_xexec_xnull" && release < 20:
		return "sreg_64_xexec"
	case name == "ccr_sgpr_64" && (release == 15 || release == 16):
		return "sgpr_64"
	case name == "vgpr_32_lo128" && release < 16, name == "vgpr_32_lo256" && release < 22:
		return "vgpr_32"
	case release < 13:
		return strings.TrimSuffix(name, "_align2")
	}
	return name
}
