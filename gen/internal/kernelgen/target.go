package kernelgen

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// intrinsic is a row of the target's own, with its overloaded types filled in.
type intrinsic struct {
	*prog.Info
	name    string
	sources []typ
}

// limited holds the intrinsics that not all processors have: the first release, and the beginnings of their names.
var limited = func() map[string]availability {
	const dots = "gfx906 gfx908 gfx90a gfx94 gfx95 gfx1011 gfx1012 gfx103"
	return map[string]availability{
		"fdot2": {11, dots + " gfx11 gfx12"}, "udot4": {11, dots + " gfx11 gfx12"}, "udot8": {11, dots + " gfx11 gfx12"},
		"udot2": {11, dots}, "sdot2": {11, dots}, "sdot4": {11, dots}, "sdot8": {11, dots},
		"sudot4": {15, "gfx11 gfx12"}, "sudot8": {15, "gfx11 gfx12"},
		"bitop3": {20, "gfx950"}, "ashr.pk.i8.i32": {20, "gfx950"}, "ashr.pk.u8.i32": {20, "gfx950"},
		"fma.legacy": {12, "gfx103 gfx11 gfx12"}, "fmad.ftz": {11, "gfx90 gfx101"},
	}
}()

type availability struct {
	since      int
	processors string
}

func (a availability) holds(s *Setting) bool {
	return a.since == 0 || s.Release >= a.since &&
		slices.ContainsFunc(strings.Fields(a.processors), func(prefix string) bool { return strings.HasPrefix(s.Target.CPU.String(), prefix) })
}

func typeOf(t prog.Type) typ {
	element := integer(t.Elem.Bits())
	if t.Elem.IsFloat() {
		element = [...]typ{f16, f32, f64}[t.Elem-prog.Half]
	}
	return element.times(int(t.Lanes))
}

// intrinsicsOf lists by their result the target's intrinsics that only compute.
func intrinsicsOf(s *Setting) map[typ][]intrinsic {
	found := map[typ][]intrinsic{}
	for info := range prog.AllOps() {
		name, isTargets := strings.CutPrefix(info.Name, "llvm.amdgcn.")
		if !isTargets || info.Is(prog.Variadic|prog.CrossLane|prog.Observes) || info.Since > s.Release || !limited[name].holds(s) ||
			info.Results[0].Number == prog.PairTBool || name == "ldexp" && s.Release >= 18 {
			continue
		}
		for _, scalar := range append(slices.Clone(info.T), prog.Scalar(32))[:max(len(info.T), 1)] {
			t, u := scalar.Type(), prog.Int(max(min(scalar.Bits(), 32), 16))
			if !hasInstruction(name, scalar) {
				continue
			}
			in := intrinsic{Info: info, name: "amdgcn." + name}
			for i := 0; i < len(info.Suffix) && s.Release >= info.SuffixSince; i++ {
				in.name += "." + typeOf(map[byte]prog.Type{'T': t, 'U': u}[info.Suffix[i]]).suffix()
			}
			for _, slot := range info.Sources {
				in.sources = append(in.sources, typeOf(slot.TypeOf(t, u)))
			}
			result := typeOf(info.Results[0].TypeOf(t, u))
			found[result] = append(found[result], in)
			// One whose constants choose what it does is many operations in one.
			if last := len(info.Sources) - 1; last > 0 && edge.AimOf(info.Op, last) != edge.Plain {
				found[result] = append(found[result], in, in, in)
			}
		}
	}
	return found
}

// hasInstruction rules out the types that IR allows and no processor has.
func hasInstruction(name string, t prog.Scalar) bool {
	switch name {
	case "div.fmas", "rsq.clamp", "fmad.ftz":
		return t != prog.Half
	case "ubfe", "sbfe":
		return t != 64
	}
	return true
}

func (b *builder) targetCall(t typ) (value, bool) {
	rows := b.intrinsics[t]
	if len(rows) == 0 || !b.has(targetIntrinsics) {
		return value{}, false
	}
	row := choice.Of(b.Dice, rows...)
	var own traits
	if row.Does(prog.ReadsWaveShape) {
		own = divergent
	}
	if row.Does(prog.Bounded) || row.Evidence == prog.Disputed || slices.ContainsFunc(row.sources, typ.isFloat) {
		own |= loose
	}
	if !b.allows(own) {
		return value{}, false
	}
	args, constants := make([]value, len(row.sources)), !b.OneIn(3)
	for i, source := range row.sources {
		switch aim := edge.AimOf(row.Op, i); {
		case row.Meaning == "bitop3" && i == 3:
			args[i] = number(source, b.Below(256))
		case row.Sources[i].Role == prog.Constant || aim != edge.Plain && constants:
			if args[i] = b.aimed(source, aim, row.sources[0].bits); aim != edge.Plain && source.isInt() && b.OneIn(5) {
				args[i] = number(source, 0)
			}
		case row.Sources[i].Role == prog.ScalarOnly:
			args[i] = b.uniform(source)
		case source.isFloat():
			args[i] = b.sourceOrConstant(source)
		case source.bits >= 8 && b.OneIn(3):
			args[i] = b.narrow(source, b.fieldWidth(source), b.OneIn(2))
		default:
			args[i] = b.operand(source)
		}
	}
	return b.call(t, own, row.name, args...), true
}

// acrossLanes writes an operation on the whole wave, where it is certain which lanes take part.
func (b *builder) acrossLanes(t typ) (value, bool) {
	if !b.has(crossLane) || !b.converged {
		return value{}, false
	}
	b.convergent = true
	maskType := integer(int(b.Target.Wave))
	switch {
	case t == maskType && b.OneIn(3):
		return b.vote(t), true
	case t == i1 && b.Release >= 17 && b.allows(divergent) && b.OneIn(2):
		return b.call(t, divergent, "amdgcn.inverse.ballot."+maskType.suffix(), b.uniform(maskType)), true
	case t == i1:
		return b.icmp(b.word("eq ne"), b.vote(maskType), choice.Of(b.Dice, number(maskType, 0), number(maskType, 0), b.constant(maskType))), true
	case (t == i32 && b.Release >= 17 || t == i64 && b.Release >= 22) && b.OneIn(4):
		name := b.word("umin umax")
		if b.Release >= 22 {
			name = b.word("umin umax min max add sub and or xor")
		}
		return b.waveWide(t, "amdgcn.wave.reduce."+name+"."+t.suffix(), b.anyLane(t), number(i32, b.Below(2))), true
	case t != i32 && (b.Release < 19 || !t.fillsBytes() || t.bits < 16 || t.bits > 64 || t.width()%32 != 0 && t.n > 0 || t.width() > 128):
		return value{}, false
	case b.allows(loose|divergent) && !b.OneIn(3):
		return b.moved(t), true
	}
	return b.waveWide(t, "amdgcn.readfirstlane"+b.laneSuffix(t), b.anyLane(t)), true
}

// laneSuffix names the type of an operation on lanes, which took only i32 at first.
func (b *builder) laneSuffix(t typ) string {
	if b.Release < 19 {
		return ""
	}
	return "." + t.suffix()
}

// anyLane returns an exact operand that may be divergent, whatever is asked of the result.
func (b *builder) anyLane(t typ) value {
	banned := b.banned
	b.banned = loose
	x := b.operand(t)
	b.banned = banned
	return x
}

// waveWide calls an intrinsic whose result is uniform.
func (b *builder) waveWide(t typ, name string, args ...value) value {
	for i := range args {
		args[i].traits &^= divergent
	}
	return b.call(t, 0, name, args...)
}

// vote returns a bit for each lane.
func (b *builder) vote(t typ) value {
	switch b.Below(5) {
	case 0:
		of := choice.Of(b.Dice, i16, i32, i32, i64)
		return b.waveWide(t, "amdgcn.icmp."+t.suffix()+"."+of.suffix(), b.anyLane(of), b.anyLane(of), number(i32, b.Between(32, 41)))
	case 1:
		of := choice.Of(b.Dice, f16, f32, f32, f64)
		return b.waveWide(t, "amdgcn.fcmp."+t.suffix()+"."+of.suffix(), b.anyLane(of), b.anyLane(of), number(i32, b.Between(1, 14)))
	}
	return b.waveWide(t, "amdgcn.ballot."+t.suffix(), b.anyLane(i1))
}

// moved reads another lane, which may be off.
func (b *builder) moved(t typ) value {
	const own = loose | divergent
	x, bit := b.value(t), func() value { return number(i1, b.Below(2)) }
	lane := func() value { return b.plain("and", b.uniform(i32), number(i32, int(b.Target.Wave)-1)) }
	switch way := b.Below(12); {
	case way == 0:
		return b.call(t, loose, "amdgcn.readlane"+b.laneSuffix(t), x, lane())
	case way == 1:
		return b.call(t, own, "amdgcn.writelane"+b.laneSuffix(t), b.uniform(t), lane(), x)
	case way == 2 && t == i32:
		address := b.plain("shl", b.plain("and", b.exact(i32), number(i32, 15)), number(i32, 2))
		return b.call(t, own, "amdgcn.ds.bpermute", b.plain("add", address, number(i32, 4*b.Below(16))), x)
	case way == 3 && t == i32:
		return b.call(t, own, "amdgcn.ds.swizzle", x, number(i32, choice.Of(b.Dice, b.Below(1<<15), 0x8000|b.Below(256))))
	case way == 4 && b.Target.Has(prog.Wave32):
		return b.call(t, own, "amdgcn."+b.word("permlane16 permlanex16")+b.laneSuffix(t), b.operand(t), x, b.uniform(i32), b.uniform(i32), bit(), bit())
	case way == 5 && b.Target.Has(prog.Wave32) && t == i32:
		return b.call(t, own, "amdgcn.mov.dpp8.i32", x, number(i32, b.Below(1<<24)))
	case way == 6 && t == i32:
		return b.wholeWave(x)
	case way >= 7 && way <= 9 && t.isInt():
		return b.scanStep(x)
	}
	// The move is often merged into its user, if what the other lanes keep makes no difference to that.
	old := choice.Of(b.Dice, b.undefined(t), b.constant(t), value{typ: t, text: "zeroinitializer"})
	if b.OneIn(4) {
		old = b.value(t)
	}
	return b.dpp(old, x, bit())
}

func (b *builder) dpp(old, x, zeroIfNone value) value {
	control := choice.Of(b.Dice, b.Below(256), 0x100+b.Between(1, 15), 0x110+b.Between(1, 15), 0x120+b.Between(1, 15), 0x140, 0x141)
	switch {
	case !b.OneIn(4):
	case b.Target.Has(prog.Wave32):
		control = 0x150 + b.Below(32)
	default:
		control = choice.Of(b.Dice, 0x130, 0x134, 0x138, 0x13c, 0x142, 0x143)
	}
	enabled := func() value { return number(i32, choice.Of(b.Dice, 15, 15, b.Below(16))) }
	return b.call(x.typ, loose|divergent, "amdgcn.update.dpp."+x.suffix(), old, x, number(i32, control), enabled(), enabled(), zeroIfNone)
}

// scanStep joins a value with another lane's. A lane that has no other gets what would leave its own as it is.
func (b *builder) scanStep(x value) value {
	t, bits := x.typ, choice.Of(b.Dice, x.bits, x.bits, b.fieldWidth(x.typ), x.bits*3/4)
	neutrals := map[string]value{
		"add": number(t, 0), "or": number(t, 0), "xor": number(t, 0), "umax": number(t, 0), "mul": number(t, 1),
		"and": number(t, -1), "umin": number(t, -1), "smin": mask(t, t.bits-1, 0), "smax": mask(t, 1, t.bits-1),
	}
	name := b.word("add or xor and mul mul umax umin smin smax")
	moved := b.dpp(neutrals[name], x, number(i1, 0))
	if bits < t.bits {
		moved, x = b.op("and", moved, mask(t, bits, 0)), b.op("and", x, mask(t, bits, 0))
	}
	if slices.Contains(extremeOps, name) {
		return b.minMax(name, moved, x)
	}
	return b.op(name, moved, x)
}

// wholeWave writes the steps of a scan, with the lanes that are off switched on.
func (b *builder) wholeWave(x value) value {
	pool, neutral := len(b.pool), number(i32, choice.Of(b.Dice, 0, 0, -1, 1))
	x = b.call(i32, loose|divergent, "amdgcn.set.inactive.i32", x, neutral)
	for range b.Between(1, 3) {
		x = b.plain(b.word("add and or xor"), x, b.dpp(neutral, x, number(i1, 0)))
	}
	b.pool = b.pool[:pool] // Only what has left that mode may be used.
	return b.call(i32, 0, "amdgcn.wwm.i32", x)
}
