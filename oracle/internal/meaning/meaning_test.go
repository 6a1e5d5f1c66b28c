package meaning_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

func compute(t *testing.T, forms *meaning.Forms, key meaning.Key, sources ...uint32) uint32 {
	t.Helper()
	form := forms.Get(key)
	if form == nil {
		t.Fatalf("%v has no meaning", key.Op)
	}
	for i, x := range sources {
		if v := form.Sources[i]; v.Valid() && form.Has(v) {
			form.Set(v).Fill(uint64(x))
		}
	}
	form.Run()
	return uint32(form.Value(form.Results[0])[0])
}

func keyOf(name string) meaning.Key {
	op := prog.MustOp(name)
	return meaning.Key{Op: op, Enc: op.Info().Encs & prog.E64, Target: prog.DefaultTarget(prog.GFX1030), Mode: prog.DefaultMode()}
}

func TestEveryArithmeticRowHasAMeaning(t *testing.T) {
	for info := range prog.AllOps() {
		if computes := info.Unit == prog.SALU || info.Unit == prog.VALU || info.Unit == prog.Packed; computes && !meaning.Computes(info.Op) {
			t.Errorf("%s lacks the meaning %q", info.Name, info.Meaning)
		}
	}
}

// Go's own arithmetic is an independent model of these.
func TestOpcodesComputeWhatGoDoes(t *testing.T) {
	float := func(op func(a, b float32) float32) func(a, b, _ uint32) uint32 {
		return func(a, b, _ uint32) uint32 {
			return math.Float32bits(op(math.Float32frombits(a), math.Float32frombits(b)))
		}
	}
	r := rand.New(rand.NewPCG(3, 4))
	for name, model := range map[string]func(a, b, c uint32) uint32{
		"V_SUBREV_U32":   func(a, b, _ uint32) uint32 { return b - a },
		"V_ASHRREV_I32":  func(a, b, _ uint32) uint32 { return uint32(int32(b) >> (a & 31)) },
		"V_MUL_HI_I32":   func(a, b, _ uint32) uint32 { return uint32(int64(int32(a)) * int64(int32(b)) >> 32) },
		"V_MAD_U32_U24":  func(a, b, c uint32) uint32 { return a&0xffffff*(b&0xffffff) + c },
		"V_ALIGNBIT_B32": func(a, b, c uint32) uint32 { return uint32((uint64(a)<<32 | uint64(b)) >> (c & 31)) },
		"V_BFI_B32":      func(a, b, c uint32) uint32 { return a&b | c&^a },
		"V_MED3_U32":     func(a, b, c uint32) uint32 { return max(min(a, b), min(max(a, b), c)) },
		"V_BCNT_U32_B32": func(a, b, _ uint32) uint32 { return uint32(bits.OnesCount32(a)) + b },
		"S_BREV_B32":     func(a, _, _ uint32) uint32 { return bits.Reverse32(a) },
		"V_SUB_F32":      float(func(a, b float32) float32 { return a - b }),
		"V_MUL_F32":      float(func(a, b float32) float32 { return a * b }),
	} {
		var forms meaning.Forms
		for range 200 {
			a, b, c := r.Uint32()>>r.IntN(3), r.Uint32()>>r.IntN(3), r.Uint32()>>r.IntN(32)
			want := model(a, b, c)
			if name[len(name)-3] == 'F' && math.IsNaN(float64(math.Float32frombits(want))) { // the host picks other NaNs
				continue
			}
			if got := compute(t, &forms, keyOf(name), a, b, c); got != want {
				t.Fatalf("%s %#x, %#x, %#x = %#x, want %#x", name, a, b, c, got, want)
			}
		}
	}
}

func TestModifiersAndModeActInTheirOrder(t *testing.T) {
	const half, one, two, nan, denormal, sign = 0x3f000000, 0x3f800000, 0x40000000, 0x7fc00000, 1, 1 << 31
	flushing := prog.Mode{DX10Clamp: true, F32: prog.FormatMode{Input: prog.Flush, Output: prog.Flush}}
	gfx1200, _ := prog.AllCPUs.Named("gfx1200")
	for name, c := range map[string]struct {
		change     func(*meaning.Key)
		a, b, want uint32
	}{
		"abs comes before neg":         {func(k *meaning.Key) { k.Mods[0] = prog.Abs | prog.Neg }, one, 0, sign | one},
		"omod is off in IEEE mode":     {func(k *meaning.Key) { k.Omod = prog.Mul2 }, one, 0, one},
		"omod acts without it":         {func(k *meaning.Key) { k.Omod, k.Mode = prog.Mul2, flushing }, one, 0, two},
		"omod always acts on gfx12":    {func(k *meaning.Key) { k.Omod, k.Target.CPU = prog.Mul2, gfx1200 }, one, 0, two},
		"clamp comes after omod":       {func(k *meaning.Key) { k.Omod, k.Mode, k.Flags = prog.Div2, flushing, prog.Clamp }, one, one, one},
		"clamp makes 0 of a NaN":       {func(k *meaning.Key) { k.Flags = prog.Clamp }, nan, half, 0},
		"unless DX10 clamp is off":     {func(k *meaning.Key) { k.Flags, k.Mode.DX10Clamp = prog.Clamp, false }, nan, half, nan},
		"which gfx12 cannot say":       {func(k *meaning.Key) { k.Flags, k.Mode.DX10Clamp, k.Target.CPU = prog.Clamp, false, gfx1200 }, nan, half, 0},
		"denormals are kept":           {func(*meaning.Key) {}, denormal, denormal, 2 * denormal},
		"or flushed, as the mode says": {func(k *meaning.Key) { k.Mode = flushing }, denormal, denormal, 0},
	} {
		key := keyOf("V_ADD_F32")
		if c.change(&key); compute(t, new(meaning.Forms), key, c.a, c.b) != c.want {
			t.Errorf("%s: got %#x, want %#x", name, compute(t, new(meaning.Forms), key, c.a, c.b), c.want)
		}
	}
}

// build runs v0 = op(v0, v1), and observes v0.
func build(in prog.Inst, options meaning.Options) (*meaning.World, *meaning.Run) {
	v0, v1 := prog.Register(prog.VGPR(0, 1)), prog.Register(prog.VGPR(1, 1))
	in.Enc, in.Defs[0], in.Args = prog.E32, v0, []prog.Operand{v1, v0}
	f := &prog.Func{
		Setting: prog.Setting{Lang: prog.MIR, Target: prog.DefaultTarget(prog.GFX900), Mode: prog.DefaultMode(), Release: prog.NewestRelease},
		Insts:   []prog.Inst{in, {Op: prog.MustOp("S_ENDPGM"), Args: []prog.Operand{v0}}},
	}
	var flow prog.Flow
	flow.Analyze(f)
	world, run := meaning.NewWorld(), new(meaning.Run)
	world.Reset(f.Target)
	run.Build(world, f, &flow, options)
	return world, run
}

func TestOnlyAnOpenRunOfFloatsHasChoices(t *testing.T) {
	licensed := func(name string, open bool) bool {
		_, run := build(prog.Inst{Op: prog.MustOp(name)}, meaning.Options{Open: open})
		return slices.ContainsFunc(run.Choices, func(c meaning.Choice) bool { return c.Licence == meaning.NaNBits })
	}
	if !licensed("V_ADD_F32", true) || licensed("V_ADD_F32", false) || licensed("V_ADD_U32", true) {
		t.Error("a NaN's bits are free in another kind of run")
	}
}

// Each lane holds its number in v1, and 99 in v0, the old value. Lane 2 is off.
func TestDPPFetchesFromTheLanesThatTheManualNames(t *testing.T) {
	for name, c := range map[string]struct {
		dpp  prog.DPP
		want map[int]uint64
	}{
		"quad_perm:[1,0,3,2]":  {prog.DPP{Control: 0xb1, RowMask: 15, BankMask: 15}, map[int]uint64{0: 1, 1: 0, 3: 99, 62: 63}},
		"row_shr:1":            {prog.DPP{Control: 0x111, RowMask: 15, BankMask: 15}, map[int]uint64{0: 99, 3: 99, 5: 4, 16: 99, 17: 16}},
		"row_shl:3 bound_ctrl": {prog.DPP{Control: 0x103, RowMask: 15, BankMask: 15, ZeroIfNone: true}, map[int]uint64{0: 3, 12: 15, 13: 0, 60: 63}},
		"row_bcast:31, masked": {prog.DPP{Control: 0x143, RowMask: 0xc, BankMask: 1, ZeroIfNone: true}, map[int]uint64{1: 99, 32: 31, 36: 99, 51: 31}},
	} {
		c.dpp.On = true
		world, run := build(prog.Inst{Op: prog.MustOp("V_MOV_B32"), DPP: c.dpp}, meaning.Options{})
		var e term.Evaluator
		e.Plan(run.Observations[0].Bits)
		var lanes term.Column
		for lane := range lanes {
			lanes[lane] = uint64(lane)
		}
		*e.Set(world.Graph.Lane()) = lanes
		for _, in := range world.Inputs {
			switch {
			case in.Kind == meaning.Exec:
				e.Set(in.Var).Fill(^uint64(1 << 2))
			case in.Reg == prog.VGPR(0, 1):
				e.Set(in.Var).Fill(99)
			default:
				*e.Set(in.Var) = lanes
			}
		}
		e.Run()
		for lane, want := range c.want {
			if got := e.Value(run.Observations[0].Bits)[lane]; got != want {
				t.Errorf("%s: lane %d gets %d, want %d", name, lane, got, want)
			}
		}
	}
}
