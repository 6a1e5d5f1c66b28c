package aim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/abi"
)

// Sizes of buffers.
const (
	BufferBytes = 64 << 10
	// LaneBytes is what each lane's pointer gets when a function is called.
	LaneBytes = BufferBytes / term.Lanes
	ldsBytes  = 64 << 10
)

// Launches makes the inputs of one function or kernel.
type Launches struct {
	values *Values
	f      *module.Func
	target prog.Target
	fixed  trial.Launch
	args   map[int][]uint64 // the user's, by parameter
	// Version is that of the code object.
	Version int

	groupSize [3]int
	// readsItem and readsGroup say on which axes the program asks where it is.
	readsItem, readsGroup       [3]bool
	readsPackets, loadsPointers bool
	externals                   []*module.Global
	staticLDS                   int
	hasDynamicLDS               bool
}

// NewLaunches says why if the function cannot be launched as the user asks.
func NewLaunches(f *module.Func, target prog.Target, fixed trial.Launch) (*Launches, error) {
	l := &Launches{values: NewValues(f), f: f, target: target, fixed: fixed, args: map[int][]uint64{}, Version: 5, readsPackets: f.IsKernel()}
	for in := range f.Insts() {
		name := in.Op.String()
		switch in.Info().Meaning {
		case prog.MeansWorkItemID:
			l.readsItem[name[len(name)-1]-'x'] = true
		case prog.MeansGroupID:
			l.readsGroup[name[len(name)-1]-'x'] = true
		case prog.MeansLoad:
			l.loadsPointers = l.loadsPointers || slices.ContainsFunc(in.Result.Type.Parts, func(p module.Part) bool { return p.Scalar.Kind == module.Pointer })
		default:
			l.readsPackets = l.readsPackets || in.Info().Does(prog.ReadsLaunch)
		}
	}
	for _, g := range module.Reachable(f) {
		switch {
		case g.Func != nil || g.Problem != "":
		case g.Space == module.LDS:
			l.staticLDS, l.hasDynamicLDS = l.staticLDS+g.Type.Size+g.Align, l.hasDynamicLDS || g.IsDynamicLDS()
		case g.Init == nil:
			l.externals = append(l.externals, g)
		}
	}
	for i, p := range f.Params {
		if _, given := fixed.Buffers[p.Value.Name]; given && (p.Type.Kind != module.Pointer || p.Type.Space.IsLocal() || p.ByRef != nil) {
			return nil, &trial.ArgumentError{Name: p.Value.Name, Problem: "only a pointer to global memory takes a file"}
		}
		if text, given := fixed.Args[p.Value.Name]; given {
			var err error
			if l.args[i], err = parseValue(text, p.Type); err != nil {
				return nil, &trial.ArgumentError{Name: p.Value.Name + "=" + text, Problem: err.Error()}
			}
		}
	}
	return l, l.chooseGroupSize()
}

func (l *Launches) chooseGroupSize() error {
	least, most := 1, trial.MaxGroupSize
	if sizes := l.f.Attributes["amdgpu-flat-work-group-size"]; sizes != "" {
		_, _ = fmt.Sscanf(sizes, "%d,%d", &least, &most) // LLVM refuses anything else
	}
	usual := [3]int{min(max(64, least), most), 1, 1}
	switch {
	case usual[0] != 64:
	case l.readsItem[2]:
		usual = [3]int{4, 4, 4}
	case l.readsItem[1]:
		usual = [3]int{16, 4, 1}
	}
	l.groupSize = cmp.Or(l.fixed.GroupSize, l.f.GroupSize, usual)
	size := l.groupSize
	switch items := size[0] * size[1] * size[2]; {
	case l.f.GroupSize != [3]int{} && size != l.f.GroupSize:
		return fmt.Errorf("it requires groups of %d,%d,%d work-items", l.f.GroupSize[0], l.f.GroupSize[1], l.f.GroupSize[2])
	case slices.Min(size[:]) < 1 || slices.Max(size[:]) > trial.MaxGroupSize || items < least || items > most:
		return fmt.Errorf("it takes groups of %d to %d work-items", least, most)
	}
	return (&trial.Launch{GroupSize: size, Groups: l.fixed.Groups}).Check()
}

// Input returns input number n, in a style.
func (l *Launches) Input(n int, style Style) *abi.Launch {
	v := l.values
	v.Restart(uint64(n))
	in := &input{Launches: l, style: style, Launch: &abi.Launch{Func: l.f, Wave: int(l.target.Wave), GroupSize: l.groupSize, Seed: v.Uint64()}}
	for axis, reads := range l.readsGroup {
		if in.Groups[axis] = 1; reads {
			in.Groups[axis] = 2 + v.IntN(2)*(1-min(axis, 1))
		}
	}
	var most [3]int
	_, _ = fmt.Sscanf(l.f.Attributes["amdgpu-max-num-workgroups"], "%d,%d,%d", &most[0], &most[1], &most[2]) // mostly absent
	for axis, limit := range most {
		in.Groups[axis] = min(in.Groups[axis], cmp.Or(limit, trial.MaxItems))
	}
	in.Groups = cmp.Or(l.fixed.Groups, in.Groups)
	v.Items = in.Items() * in.Groups[0] * in.Groups[1] * in.Groups[2]
	in.chooseExec()
	in.alike = style == Zero || style != Small && v.IntN(8) == 0
	in.addParameters()
	for _, g := range l.externals {
		in.Buffers = append(in.Buffers, abi.Buffer{
			Name: "@" + g.Name, Space: g.Space, Size: cmp.Or(g.Type.Size, BufferBytes), Image: in.image(), Global: g, Dereferenceable: g.Type.Size,
		})
	}
	if l.readsPackets {
		in.AddPackets(in.image(), l.Version)
	}
	return in.Launch
}
