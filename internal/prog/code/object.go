// Package code is the model of final code and of MIR: an object that is loaded at fixed addresses, and its instructions.
package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// Object is a code object, with its relocations applied.
type Object struct {
	Target prog.Target
	// Version is the code object version, or 0 where the ABI is not HSA's.
	Version  int
	Sections []Section
	Symbols  map[string]Symbol
	// Insts are in the order of their addresses.
	Insts []Inst
	// MIR is nil for final code.
	MIR *MIR
}

// Section is a range of memory. What lies past its Data is zero.
type Section struct {
	Name          string
	Address, Size uint64
	Data          []byte
	Writable      bool
}

// Symbol is a function or a variable. One that is not Defined still has an address.
type Symbol struct {
	Address, Size uint64
	Defined       bool
}

// SectionAt returns the section that holds an address, or nil.
func (o *Object) SectionAt(address uint64) *Section {
	for i := range o.Sections {
		if s := &o.Sections[i]; address-s.Address < s.Size {
			return s
		}
	}
	return nil
}

// Index returns the position in Insts of the instruction at an address, or of the next one.
func (o *Object) Index(address uint64) (i int, found bool) {
	return slices.BinarySearchFunc(o.Insts, address, func(in Inst, at uint64) int { return cmp.Compare(in.Address, at) })
}

// Body returns the instructions of a function. One without a size ends where the next symbol starts.
func (o *Object) Body(name string) []Inst {
	symbol := o.Symbols[name]
	section := o.SectionAt(symbol.Address)
	if !symbol.Defined || section == nil {
		return nil
	}
	end := symbol.Address + symbol.Size
	if symbol.Size == 0 {
		end = section.Address + section.Size
		for _, other := range o.Symbols {
			if other.Address > symbol.Address {
				end = min(end, other.Address)
			}
		}
	}
	first, _ := o.Index(symbol.Address)
	last, _ := o.Index(end)
	return o.Insts[first:max(first, last)]
}

// Listing returns the disassembly of the functions, with each instruction's offset in its own.
func (o *Object) Listing(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		body := o.Body(name)
		if len(body) > 0 {
			text.WriteString(name + ":\n")
		}
		for i := range body {
			fmt.Fprintf(&text, "  %-60s ; %#x\n", body[i].Text, body[i].Address-body[0].Address)
		}
	}
	return text.String()
}

// Where names an address as a function and an offset, or as a line of MIR.
func (o *Object) Where(address uint64) string {
	if i, found := o.Index(address); found && o.MIR != nil {
		return fmt.Sprintf("line %d", o.Insts[i].Line)
	}
	best, found := "", false
	for name, s := range o.Symbols {
		nearest := o.Symbols[best].Address
		if s.Defined && s.Address <= address && (!found || s.Address > nearest || s.Address == nearest && name < best) {
			best, found = name, true
		}
	}
	return fmt.Sprintf("%s+%#x", best, address-o.Symbols[best].Address)
}
