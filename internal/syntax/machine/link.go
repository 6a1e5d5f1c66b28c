package machine

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
)

// Options say how to take a function.
type Options struct {
	Target prog.Target
	// Release is the LLVM that wrote or reads the text.
	Release int
	// Rewritten says that a pass made the text, so that an immediate which cannot be encoded is no excuse.
	Rewritten bool
	// Alone leaves the functions that it calls unknown.
	Alone bool
	// Later is the file at a later stage. Where that has laid out a frame, this one gets the same layout.
	Later *File
}

// Each symbol has an address that depends on its name alone, so that it is the same at every stage.
const (
	firstSymbol   = 0x5000_0000_0100
	symbolSpacing = 1 << 24
	symbolPlaces  = 1 << 20
	stepSize      = 4
)

func addressOf(name string) uint64 { return firstSymbol + hash(name)>>8%symbolPlaces*symbolSpacing }

// linker builds one object.
type linker struct {
	Options
	file   *File
	object *code.Object
}

// refusal is the panic with which a whole function is given up.
type refusal string

// Link returns an object with the function, what it calls, and the variables that they use.
func (file *File) Link(f *Func, options Options) (object *code.Object, err error) {
	defer func() {
		switch trouble := recover().(type) {
		case nil:
		case refusal:
			object, err = nil, errors.New(string(trouble))
		case notModelled:
			object, err = nil, errors.New("its blocks or registers do not fit together")
		default:
			panic(trouble)
		}
	}()
	k := &linker{options, file, &code.Object{
		Target: options.Target, Version: file.objectVersion(options.Release), Symbols: map[string]code.Symbol{},
		MIR: &code.MIR{Routines: map[uint64]*code.Routine{}},
	}}
	funcs := []*Func{f}
	if !options.Alone {
		funcs = slices.DeleteFunc(file.Needed(f), func(g *Func) bool { return g != f && !g.HasBody() })
	}
	slices.SortFunc(funcs, func(a, b *Func) int { return cmp.Compare(addressOf(a.Name), addressOf(b.Name)) })
	for _, g := range funcs {
		k.addFunc(g)
	}
	if root := file.IRFunc(f); root != nil {
		for _, g := range module.Reachable(root) {
			k.symbol(g.Name)
		}
	}
	return k.object, nil
}

// objectVersion returns the version of the code object, on which the hidden arguments depend.
func (file *File) objectVersion(release int) int {
	if _, flag, has := strings.Cut(string(file.IR), `_code_object_version", i32 `); has {
		return number(flag) / 100
	}
	const hiddenSizesSince = 19
	if release < hiddenSizesSince {
		return 4
	}
	return 5
}

func (k *linker) addFunc(f *Func) {
	address := addressOf(f.Name)
	switch {
	case f.Malformed != nil:
		panic(refusal(f.Malformed.Error()))
	case !f.HasBody():
		panic(refusal("it has no body"))
	case k.object.MIR.Routines[address] != nil:
		panic(refusal("two functions would have one address"))
	}
	for in := range f.insts() {
		if strings.HasPrefix(in.opcode, "G_") {
			panic(refusal("GlobalISel's generic instructions are not modelled"))
		}
	}
	l := newLowering(k, f)
	l.lower()
	k.object.MIR.Routines[address], k.object.Insts = l.routine, append(k.object.Insts, l.steps...)
	k.object.Symbols[f.Name] = code.Symbol{Address: address, Size: uint64(stepSize * len(l.steps)), Defined: true}
	k.object.Sections = append(k.object.Sections, code.Section{Name: f.Name, Address: address, Size: k.object.Symbols[f.Name].Size})
}

func (k *linker) global(name string) *module.Global {
	if m := k.file.Module; m != nil {
		if i := slices.IndexFunc(m.Globals, func(g *module.Global) bool { return g.Name == name }); i >= 0 {
			return m.Globals[i]
		}
	}
	return nil
}

// symbol returns the address of a global, and lays it out if it is a variable that the module defines.
func (k *linker) symbol(name string) uint64 {
	address := addressOf(name)
	if _, placed := k.object.Symbols[name]; placed {
		return address
	}
	k.object.Symbols[name] = code.Symbol{Address: address}
	g := k.global(name)
	if g == nil || g.Func != nil || g.Problem != "" || g.Init == nil || g.Space.IsLocal() || g.Type.Size > symbolSpacing/2 {
		return address
	}
	k.object.Symbols[name] = code.Symbol{Address: address, Size: uint64(g.Type.Size), Defined: true}
	data, pointers := g.Init.Layout()
	for at, pointer := range pointers {
		data = append(data, make([]byte, max(at+8-len(data), 0))...)
		copy(data[at:at+pointer.Type.Stored], binary.LittleEndian.AppendUint64(nil, k.symbol(pointer.Global.Name)+uint64(pointer.Offset)))
	}
	k.object.Sections = append(k.object.Sections, code.Section{Name: "@" + name, Address: address, Size: uint64(g.Type.Size), Data: data, Writable: !g.ReadOnly})
	return address
}

// slot returns the address of the entry in the global offset table that holds a symbol's.
func (k *linker) slot(name string) uint64 {
	address := k.symbol(name) - 8
	if k.object.SectionAt(address) == nil {
		k.object.Sections = append(k.object.Sections, code.Section{Name: ".got", Address: address, Size: 8, Data: binary.LittleEndian.AppendUint64(nil, address+8)})
	}
	return address
}
