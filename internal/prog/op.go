package prog

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Op is an opcode or an intrinsic: an index into the table. The zero value is none.
type Op uint16

// Unit says which part of a language an opcode belongs to.
type Unit uint8

// The units.
const (
	Pseudo      Unit = iota // MIR: copies, tuples and observers
	SALU                    // MIR
	VALU                    // MIR: has encodings, except for a few fixed forms
	Packed                  // MIR: VOP3P
	Memory                  // MIR: exports, scratch and ds_bpermute
	Instruction             // IR
	Intrinsic               // IR
)

// Evidence grades what an opcode's meaning rests on.
type Evidence uint8

// The grades.
const (
	Manual   Evidence = iota // AMD's manuals, or LLVM's LangRef
	Hardware                 // also results that others measured on a GPU
	Disputed                 // the sources disagree on some inputs
)

func (e Evidence) String() string { return [...]string{"manual", "hardware", "disputed"}[e] }

// Traits are the yes-or-no facts about an opcode.
type Traits uint32

// The traits.
const (
	// Observes: the operands are outputs of the program.
	Observes Traits = 1 << iota
	// Variadic: Args do not follow Sources.
	Variadic
	// CrossLane: the result depends on other lanes.
	CrossLane
	Commutes

	ReadsSCC
	WritesSCC
	// WritesExec: EXEC is written without being a result operand.
	WritesExec
	// ReadsDst: the old destination can survive, though it is no operand.
	ReadsDst
	// Reversed: the meaning takes the first two sources in the other order.
	Reversed
	// HasClamp, HasOmod, HasMods and HasOpSel: the e64 or packed form has that operand.
	HasClamp
	HasOmod
	HasMods
	HasOpSel
	// FlushesAlways: denormals are flushed whatever MODE says.
	FlushesAlways
	// PassesDenormals: a float result is one of the sources, and is not flushed on output.
	PassesDenormals

	// TakesWrapFlags, TakesExact and the like: the IR flags that are allowed.
	TakesWrapFlags
	TakesExact
	TakesFastMath

	// NoDPP: the opcode lacks the DPP form that its operands would allow.
	NoDPP
	// OnHalves: its 16-bit operands are halves of registers.
	OnHalves
)

// Info is one row of the opcode table.
type Info struct {
	// Name is the newest release's, without an encoding or overload suffix.
	Name string
	// Meaning is shared by rows that differ only in their types.
	Meaning Meaning
	Op      Op
	Unit    Unit
	Traits  Traits
	// Results and Sources are the operands, in the order of Inst.Defs and Inst.Args.
	Results, Sources []Slot
	// Pred is the comparison that a MIR compare makes.
	Pred Pred
	Encs Enc
	// CPUs are those on which a single fold can hold the opcode.
	CPUs     CPU
	Evidence Evidence
	// Since is the first release that has the opcode.
	Since int

	Overloads // IR
	Spelling  // MIR
	Access    // MIR

	meaningTraits MeaningTraits
}

// Is reports whether the row has any of the traits.
func (info *Info) Is(traits Traits) bool { return info.Traits&traits != 0 }

// Lang returns the language that the row belongs to.
func (info *Info) Lang() Lang {
	if info.Unit >= Instruction {
		return IR
	}
	return MIR
}

// In reports whether the release has the opcode for the processor.
func (info *Info) In(release int, cpu CPU) bool {
	return info.Since <= release && info.CPUs&cpu != 0
}

// Number says how the bits of an operand are read.
type Number uint8

// The readings. The last five are IR only.
const (
	Raw Number = iota
	Unsigned
	Signed
	Floating
	LaneMask // one bit a lane; as wide as the wave
	TypeT    // the first overloaded type
	TypeU    // the second overloaded type
	BoolOfT  // i1, with T's lanes
	PairTU   // { T, U }
	PairTBool
)

// Role limits what may stand in an operand.
type Role uint8

// The roles.
const (
	Any         Role = iota
	Constant         // ":k": an immediate that is part of the instruction; IR's immarg
	Tied             // ":tied": a register that is also the destination
	ScalarOnly       // ":s": not a VGPR; in IR, the same in every lane
	VectorOnly       // ":v": a VGPR
	Accumulator      // ":a": an AGPR
)

// Slot describes one operand of an opcode.
type Slot struct {
	Number Number
	Bits   uint8 // of one element
	Packed bool  // two elements
	Role   Role
}

// IsFloat reports whether the operand holds floats.
func (s Slot) IsFloat() bool { return s.Number == Floating }

// Dwords returns the size of a MIR register in this operand.
func (s Slot) Dwords(t Target) int {
	if s.Number == LaneMask {
		return t.MaskDwords()
	}
	if s.Packed {
		return int(s.Bits) / 16
	}
	return (int(s.Bits) + 31) / 32
}

var (
	foldRows = slices.Concat([]Info{{}}, mirRows(), irRows())
	table    = number(slices.Concat(foldRows, inNoFold(wholeIRRows()), inNoFold(wholeALURows())))
	byName   = index(table)
)

func inNoFold(rows []Info) []Info {
	for i := range rows {
		rows[i].CPUs = 0
	}
	return rows
}

// Info returns the opcode's row. It must not be changed.
func (op Op) Info() *Info { return &table[op] }

func (op Op) String() string { return table[op].Name }

// OpCount is one more than the largest Op, for arrays indexed by opcode.
func OpCount() int { return len(table) }

// Ops yields the rows that single folds can hold.
func Ops() iter.Seq[*Info] { return rowsBelow(len(foldRows)) }

// AllOps also yields those that only whole programs can.
func AllOps() iter.Seq[*Info] { return rowsBelow(len(table)) }

func rowsBelow(end int) iter.Seq[*Info] {
	return func(yield func(*Info) bool) {
		for i := 1; i < end; i++ {
			if !yield(&table[i]) {
				return
			}
		}
	}
}

// Lookup finds the opcode of Ops with that Name.
func Lookup(name string) (Op, bool) {
	if op, ok := byName[name]; ok && int(op) < len(foldRows) {
		return op, true
	}
	return 0, false
}

// LookupAny finds the opcode of AllOps with that Name.
func LookupAny(name string) (Op, bool) {
	op, ok := byName[name]
	return op, ok
}

// MustOp is Lookup for names in source code.
func MustOp(name string) Op {
	op, ok := byName[name]
	if !ok {
		panic("prog: no opcode " + name)
	}
	return op
}

func number(rows []Info) []Info {
	for i := range rows {
		rows[i].Op = Op(i)
	}
	return rows
}

func index(rows []Info) map[string]Op {
	names := make(map[string]Op, len(rows))
	for _, r := range rows[1:] {
		if names[r.Name] != 0 {
			panic("prog: two rows for " + r.Name)
		}
		names[r.Name] = r.Op
	}
	return names
}

// fact is one more thing that a row says about its opcode.
type fact interface{ apply(*Info) }

type factFunc func(*Info)

func (f factFunc) apply(info *Info) { f(info) }
func (t Traits) apply(info *Info)   { info.Traits |= t }
func (e Enc) apply(info *Info)      { info.Encs = e }
func (c CPU) apply(info *Info)      { info.CPUs = c }
func (f Features) apply(info *Info) { info.CPUs = having(f) }
func (e Evidence) apply(info *Info) { info.Evidence = e }
func (p Pred) apply(info *Info)     { info.Pred = p }

func since(release int) factFunc { return func(info *Info) { info.Since = release } }
func without(t Traits) factFunc  { return func(info *Info) { info.Traits &^= t } }

// newRow reads a signature such as "u32, mask = u32, u32:v".
func newRow(unit Unit, name, meaning, signature string) Info {
	results, sources, _ := strings.Cut(signature, "=")
	return Info{
		Name: name, Meaning: Meaning(meaning), Unit: unit, Results: parseSlots(results), Sources: parseSlots(sources),
		CPUs: AllCPUs, Since: OldestRelease, meaningTraits: meaningTraits[Meaning(meaning)],
	}
}

func (info *Info) with(facts []fact) Info {
	for _, f := range facts {
		f.apply(info)
	}
	return *info
}

var (
	roleNames   = map[string]Role{"": Any, "k": Constant, "tied": Tied, "s": ScalarOnly, "v": VectorOnly, "a": Accumulator}
	numberNames = map[string]Number{
		"b": Raw, "u": Unsigned, "i": Signed, "f": Floating, "mask": LaneMask,
		"T": TypeT, "U": TypeU, "bool": BoolOfT, "{T;U}": PairTU, "{T;bool}": PairTBool,
	}
)

func parseSlots(list string) []Slot {
	var slots []Slot
	for word := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		typ, roleName, _ := strings.Cut(word, ":")
		typ, packed := strings.CutPrefix(typ, "2x")
		letters := strings.TrimRight(typ, "0123456789")
		bits, _ := strconv.ParseUint(typ[len(letters):], 10, 8) // no digits is width 0
		reading, knownNumber := numberNames[letters]
		role, knownRole := roleNames[roleName]
		if !knownNumber || !knownRole {
			panic("prog: bad operand type " + word)
		}
		slots = append(slots, Slot{reading, uint8(bits), packed, role})
	}
	return slots
}
