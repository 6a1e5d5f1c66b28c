package prog

import (
	"fmt"
	"strings"
)

// The address spaces of plain accesses, numbered as in LLVM.
const (
	GlobalSpace   = 1
	LocalSpace    = 3
	ConstantSpace = 4
)

// Access is what a row says of a plain load or store. Its unsigned registers add up to the address, its untyped sources are
// the data, and each immediate is the offset of an equal share of the dwords.
type Access struct {
	// Space is 0 for all other opcodes.
	Space uint8
	// OffsetUnit is how many bytes an offset counts in.
	OffsetUnit uint16
}

func (a Access) apply(info *Info) { info.Access = a }

// AccessedDwords returns how much a plain load or store moves.
func (info *Info) AccessedDwords() (dwords int) {
	for _, slots := range [...][]Slot{info.Results, info.Sources} {
		for _, s := range slots {
			if s.Number == Raw {
				dwords += int(s.Bits) / 32
			}
		}
	}
	return dwords
}

// OffsetBits returns the width of the field that holds the offset in that slot of a plain access.
func (info *Info) OffsetBits(s Slot, cpu CPU) int {
	if info.Space == GlobalSpace {
		return [...]int{13, 12, 13, 24}[cpu.Generation()]
	}
	return int(s.Bits)
}

func accessRows() (rows []Info) {
	add := func(name, signature string, access Access, facts ...fact) {
		meaning := MeansLoadDwords
		if strings.HasPrefix(signature, "=") {
			meaning = MeansStoreDwords
		}
		rows = append(rows, memory(name, string(meaning), signature, append(facts, access)...))
	}
	for _, bits := range []int{32, 64} {
		size, data := fmt.Sprintf("_B%d_gfx9", bits), fmt.Sprintf("b%d:v", bits)
		add("DS_READ"+size, data+" = u32:v, u16:k", Access{LocalSpace, 1})
		add("DS_WRITE"+size, "= u32:v, "+data+", u16:k", Access{LocalSpace, 1})
		for i, pair := range []string{"2", "2ST64"} {
			access := Access{LocalSpace, uint16(bits / 8 << (6 * i))}
			add("DS_READ"+pair+size, fmt.Sprintf("b%d:v = u32:v, u8:k, u8:k", 2*bits), access)
			add("DS_WRITE"+pair+size, "= u32:v, "+data+", "+data+", u8:k, u8:k", access)
		}
	}
	for i, size := range []string{"DWORD", "DWORDX2", "DWORDX3", "DWORDX4"} {
		data, global, constant := fmt.Sprint("b", 32*(i+1)), Access{GlobalSpace, 1}, Access{ConstantSpace, 1}
		add("GLOBAL_LOAD_"+size, data+":v = u64:v, i24:k", global)
		add("GLOBAL_STORE_"+size, "= u64:v, "+data+":v, i24:k", global)
		add("GLOBAL_LOAD_"+size+"_SADDR", data+":v = u64:s, u32:v, i24:k", global, since(12))
		add("GLOBAL_STORE_"+size+"_SADDR", "= u32:v, "+data+":v, u64:s, i24:k", global, since(12))
		cpus := AllCPUs
		if size == "DWORDX3" {
			cpus = gfx12On
		}
		add("S_LOAD_"+size+"_IMM", data+":s = u64:s, u20:k", constant, NoExecUse, cpus)
		if i > 0 { // for where a load may be replayed: the result must not overlap the address
			add("S_LOAD_"+size+"_IMM_ec", data+":s = u64:s, u20:k", constant, NoExecUse, cpus, since(19))
		}
	}
	return rows
}
