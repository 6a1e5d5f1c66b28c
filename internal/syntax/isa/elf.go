// Package isa reads a code object and its disassembly. The text gives the opcodes and the registers. Constants come from
// the bytes, since the text shows a literal as it was meant and not as the hardware reads it.
package isa

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// Limits on an object.
const (
	MaxBytes = 64 << 20
	// maxMemory also counts the sections that the file does not store.
	maxMemory = 1 << 32
)

// loadAddress is just below a multiple of 2^32, so that address arithmetic has to carry.
const loadAddress = 0x5a5a_ffff_f000

// undefinedSpacing is the room that a symbol gets which the object does not define.
const undefinedSpacing = 1 << 32

// IsObject reports whether data starts as an ELF file does.
func IsObject(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// Loaded is an object in memory, whose instructions are yet to be read.
type Loaded struct {
	// Object has no wave size in its Target, and no Insts.
	code.Object
	linked      bool
	texts       []int             // the sections that hold code
	unresolved  map[uint64]string // places whose relocation is not modelled
	slots       []byte            // the global offset table
	slotOffsets map[uint64]uint64 // by the address that a slot holds
}

// Load places an object in memory and applies its relocations.
func Load(data []byte) (*Loaded, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the object is larger than the limit of %d MiB", MaxBytes>>20)
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the object is cut off or damaged: %w", err)
	}
	if file.Machine != elf.EM_AMDGPU || file.Class != elf.ELFCLASS64 {
		return nil, fmt.Errorf("the object is for %v, not for AMDGCN", file.Machine)
	}
	l := &Loaded{Object: code.Object{Symbols: map[string]code.Symbol{}}, unresolved: map[uint64]string{}, slotOffsets: map[uint64]uint64{}}
	if err := l.readHeader(file, binary.LittleEndian.Uint32(data[48:])); err != nil {
		return nil, err
	}
	if err := l.link(file); err != nil {
		return nil, fmt.Errorf("the object is cut off or damaged: %w", err)
	}
	return l, nil
}

func (l *Loaded) readHeader(file *elf.File, flags uint32) error {
	const hsa, eccMask, eccOff = 64, 0xc00, 0x800
	l.linked = file.Type != elf.ET_REL
	var known bool
	if l.Target.CPU, known = prog.CPUOfMachine(uint8(flags)); !known {
		return fmt.Errorf("the object's processor (number %#x) is not modelled", uint8(flags))
	}
	if file.OSABI == hsa {
		l.Version = int(file.ABIVersion) + 2
	}
	if flags&eccMask == eccOff {
		l.Target = l.Target.With("-sramecc")
	}
	return nil
}

func (l *Loaded) link(file *elf.File) error {
	// bases says what to add to the addresses in each section.
	bases, end := make([]uint64, len(file.Sections)), uint64(loadAddress)
	for i, s := range file.Sections {
		if s.Flags&elf.SHF_ALLOC == 0 {
			continue
		}
		if s.Size > maxMemory || s.Addr > maxMemory || s.Addralign > maxMemory || s.Flags&elf.SHF_COMPRESSED != 0 {
			return fmt.Errorf("section %s cannot be loaded", s.Name)
		}
		if bases[i] = loadAddress; !l.linked {
			align := max(s.Addralign, 256)
			bases[i] = (end + align - 1) / align * align
		}
		section := code.Section{Name: s.Name, Address: bases[i] + s.Addr, Size: s.Size, Writable: s.Flags&elf.SHF_WRITE != 0}
		if s.Type != elf.SHT_NOBITS {
			var err error
			if section.Data, err = s.Data(); err != nil {
				return fmt.Errorf("section %s: %w", s.Name, err)
			}
		}
		if s.Flags&elf.SHF_EXECINSTR != 0 && s.Size > 0 {
			l.texts = append(l.texts, len(l.Sections))
		}
		l.Sections, end = append(l.Sections, section), max(end, section.Address+s.Size)
	}
	slots := (end + 0xfff) &^ 0xff
	for _, table := range []struct {
		kind elf.SectionType
		read func() ([]elf.Symbol, error)
	}{{elf.SHT_DYNSYM, file.DynamicSymbols}, {elf.SHT_SYMTAB, file.Symbols}} {
		symbols, err := table.read()
		if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
			return err
		}
		addresses := l.place(symbols, bases, slots)
		for _, s := range file.Sections {
			if s.Type != elf.SHT_RELA || int(max(s.Link, s.Info)) >= len(bases) || file.Sections[s.Link].Type != table.kind {
				continue
			}
			base := bases[s.Info]
			if l.linked {
				base = loadAddress
			}
			if err := l.relocate(s, base, addresses, slots); err != nil {
				return err
			}
		}
	}
	l.Sections = append(l.Sections, code.Section{Name: ".got", Address: slots, Size: uint64(len(l.slots)), Data: l.slots})
	return nil
}

// place returns the address of each symbol by its number, or 0 for one that has none here.
func (l *Loaded) place(symbols []elf.Symbol, bases []uint64, free uint64) []uint64 {
	addresses := make([]uint64, 1, len(symbols)+1)
	for _, s := range symbols {
		symbol, placed := l.Symbols[s.Name]
		switch {
		case s.Section == elf.SHN_UNDEF && !placed:
			symbol = code.Symbol{Address: free + uint64(len(l.Symbols)+1)*undefinedSpacing}
		case s.Section == elf.SHN_UNDEF:
		case int(s.Section) < len(bases) && bases[s.Section] != 0:
			symbol = code.Symbol{Address: bases[s.Section] + s.Value, Size: s.Size, Defined: true}
		default:
			symbol = code.Symbol{}
		}
		if addresses = append(addresses, symbol.Address); s.Name != "" && symbol.Address != 0 {
			l.Symbols[s.Name] = symbol
		}
	}
	return addresses
}

// AMDGPU's relocations.
const (
	abs32Lo      = 1
	abs32Hi      = 2
	abs64        = 3
	rel32        = 4
	rel64        = 5
	gotPCRel32Lo = 8
	gotPCRel32Hi = 9
	rel32Lo      = 10
	rel32Hi      = 11
	relative64   = 13
)

func (l *Loaded) relocate(table *elf.Section, base uint64, addresses []uint64, slots uint64) error {
	if base == 0 { // debug information
		return nil
	}
	if table.Size > MaxBytes {
		return fmt.Errorf("section %s is too long", table.Name)
	}
	records := make([]elf.Rela64, table.Size/24)
	if err := binary.Read(table.Open(), binary.LittleEndian, records); err != nil {
		return fmt.Errorf("section %s: %w", table.Name, err)
	}
	for _, r := range records {
		place, kind, number := base+r.Off, elf.R_TYPE64(r.Info), elf.R_SYM64(r.Info)
		section := l.SectionAt(place)
		if section == nil || int(number) >= len(addresses) {
			return fmt.Errorf("section %s has a relocation that leads nowhere", table.Name)
		}
		value, size := addresses[number]+uint64(r.Addend), uint64(4)
		switch kind {
		case gotPCRel32Lo, gotPCRel32Hi:
			value = slots + l.slotOf(addresses[number]) + uint64(r.Addend) - place
		case rel32, rel32Lo, rel32Hi, rel64:
			value -= place
		case relative64:
			value += loadAddress
		case abs32Lo, abs32Hi, abs64:
		default:
			l.unresolved[place] = fmt.Sprintf("relocation %d", kind)
		}
		switch kind {
		case abs32Hi, rel32Hi, gotPCRel32Hi:
			value >>= 32
		case abs64, rel64, relative64:
			size = 8
		}
		if addresses[number] == 0 && kind != relative64 {
			l.unresolved[place] = "a symbol that only a linker can place"
		}
		if place-section.Address+size > uint64(len(section.Data)) {
			return fmt.Errorf("section %s has a relocation that leads nowhere", table.Name)
		}
		copy(section.Data[place-section.Address:], binary.LittleEndian.AppendUint64(nil, value)[:size])
	}
	return nil
}

func (l *Loaded) slotOf(address uint64) uint64 {
	if _, has := l.slotOffsets[address]; !has {
		l.slotOffsets[address], l.slots = uint64(len(l.slots)), binary.LittleEndian.AppendUint64(l.slots, address)
	}
	return l.slotOffsets[address]
}

// KernelWave returns the wave size that the object's kernels ask for, or 0 if it has none or they differ.
func (l *Loaded) KernelWave() (wave uint8) {
	for name, symbol := range l.Symbols {
		const flagByte, wave32 = 57, 4
		section := l.SectionAt(symbol.Address)
		if !strings.HasSuffix(name, ".kd") || section == nil || symbol.Address-section.Address+flagByte >= uint64(len(section.Data)) {
			continue
		}
		own := uint8(64)
		if section.Data[symbol.Address-section.Address+flagByte]&wave32 != 0 {
			own = 32
		}
		if wave != 0 && wave != own {
			return 0
		}
		wave = own
	}
	return wave
}
