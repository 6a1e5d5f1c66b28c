package prog

import (
	"cmp"
	"slices"
	"strings"
)

// Fields are the parts of a MIR opcode's text that its operands do not imply.
type Fields uint16

// The fields. The first five describe the e64 form.
const (
	ModsField     Fields = 1 << iota // a modifier operand before each source
	BareSource1                      // ...except the second
	ClampField                       // follows the sources
	OmodField                        // follows clamp
	OpSelField                       // comes last, and is ignored: the bits are in the modifier operands
	ModeUse                          // implicit $mode
	NoExecUse                        // a vector opcode without implicit $exec
	ClaimsSCC                        // implicit-def $scc, though the opcode leaves SCC alone
	SDWAClaimsVCC                    // the same for VCC, on a compare with an explicit mask
	SDWAFloatMods                    // the modifiers of integer SDWA sources are neg and abs
	WasVOP2                          // LLVM 11 calls it _e64, as older processors have an e32 form too
	Low128                           // outside e64, 16-bit operands reach only the first 128 VGPRs
	BecameVOP2                       // only gfx12 has its e32 form, so LLVM 11 gives it no suffix
)

// Spelling holds what differs between releases and processors in a MIR opcode.
type Spelling struct {
	fields   Fields
	variants []variant
	lacks    []gap
}

// scope is some releases on some processors.
type scope struct {
	cpus         CPU
	since, until int
}

func (s scope) has(release int, cpu CPU) bool {
	return s.cpus&cpu != 0 && s.since <= release && release <= s.until
}

func upTo(release int) scope         { return scope{AllCPUs, OldestRelease, release} }
func from(release int) scope         { return scope{AllCPUs, release, NewestRelease} }
func on(cpus CPU) scope              { return scope{cpus, OldestRelease, NewestRelease} }
func (s scope) upTo(last int) scope  { return scope{s.cpus, s.since, last} }
func (s scope) from(first int) scope { return scope{s.cpus, first, s.until} }

// variant is how the text of an opcode departs from its row within a scope.
type variant struct {
	scope
	name, tag    string
	gains, loses Fields
	sources      []Slot
}

func (s scope) named(name string) variant { return variant{scope: s, name: name} }
func (s scope) tagged(tag string) variant { return variant{scope: s, tag: tag} }
func (s scope) gains(f Fields) variant    { return variant{scope: s, gains: f} }
func (s scope) loses(f Fields) variant    { return variant{scope: s, loses: f} }
func (v variant) with(f Fields) variant   { v.gains |= f; return v }

// declares gives the types that LLVM declares for the sources, where they are
// not the true ones. They decide which immediates it takes for inline constants.
func (s scope) declares(sources string) variant {
	return variant{scope: s, sources: parseSlots(sources)}
}

// Declared returns the type by which the release encodes an immediate in a source.
func (info *Info) Declared(source, release int, cpu CPU) Slot {
	for i := range info.variants {
		if v := &info.variants[i]; v.sources != nil && v.has(min(release, NewestRelease), cpu) {
			return v.sources[source]
		}
	}
	return info.Sources[source]
}

// gap is encodings that an opcode lacks within a scope.
type gap struct {
	scope
	encs Enc
}

// anyDPP stands, in a gap, for the DPP form of each encoding.
const anyDPP = SDWA << 1

func (s scope) lacks(encs Enc) gap { return gap{s, encs} }

func (f Fields) apply(info *Info)  { info.fields |= f }
func (v variant) apply(info *Info) { info.variants = append(info.variants, v) }
func (g gap) apply(info *Info)     { info.lacks = append(info.lacks, g) }

func noField(f Fields) factFunc { return func(info *Info) { info.fields &^= f } }

// fake16 says from which release gfx11's form on 32-bit registers is called _fake16.
func fake16(release int) variant { return on(gfx11On).from(release).tagged("_fake16") }

// t16 is for opcodes that gfx11 re-encoded with 16-bit registers. From LLVM 16
// their form on 32-bit registers is called _t16, until a release renames it.
func t16(renamed int) factFunc {
	return func(info *Info) {
		info.variants = append(info.variants, on(gfx11On).from(16).tagged("_t16").with(Low128), fake16(renamed))
	}
}

// vop2Since12 is for opcodes that gfx12 gave an e32 form, and LLVM another name.
func vop2Since12(name string) factFunc {
	return func(info *Info) {
		info.Encs |= E32
		info.with([]fact{BecameVOP2, on(gfx12On).named(name), on(AllCPUs &^ gfx12On).lacks(E32)})
	}
}

// Spell returns how the release writes the opcode for the processor: the two
// parts of its name that come before an encoding's suffix, and its fields.
func (info *Info) Spell(release int, cpu CPU) (name, tag string, fields Fields) {
	name, fields = info.Name, info.fields
	for _, pair := range [...]struct {
		trait Traits
		field Fields
	}{{HasMods, ModsField}, {HasClamp, ClampField}, {HasOmod, OmodField}, {HasOpSel, OpSelField}} {
		if info.Is(pair.trait) {
			fields |= pair.field
		}
	}
	release = min(release, NewestRelease)
	for i := range info.variants {
		if v := &info.variants[i]; v.has(release, cpu) {
			name, tag, fields = cmp.Or(v.name, name), cmp.Or(v.tag, tag), (fields|v.gains)&^v.loses
		}
	}
	return name, tag, fields
}

// Tagged puts together the name and the tag that Spell returns.
func Tagged(name, tag string) string {
	if stem, ok := strings.CutSuffix(name, "_nosdst"); ok && tag != "" {
		return stem + tag + "_nosdst"
	}
	return name + tag
}

// HasEnc reports whether the release has that encoding of the opcode for the
// processor. enc is 0 for opcodes that have one form.
func (info *Info) HasEnc(enc Enc, release int, cpu CPU) bool {
	if !info.In(release, cpu) || release < cpu.Since() {
		return false
	}
	if enc == 0 {
		return info.Encs == 0
	}
	return info.Encs&enc != 0 && (enc != SDWA || cpu.Has(HasSDWA)) && !info.hasGap(enc, release, cpu)
}

func (info *Info) hasGap(enc Enc, release int, cpu CPU) bool {
	return slices.ContainsFunc(info.lacks, func(g gap) bool { return g.encs&enc != 0 && g.has(min(release, NewestRelease), cpu) })
}
