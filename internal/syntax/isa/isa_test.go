package isa_test

import (
	"bytes"
	"encoding/binary"
	"os/exec"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/syntax/isa"
	"github.com/difftest/difftest/internal/testenv"
)

func decode(text string, words ...uint32) code.Inst {
	encoding, _ := binary.Append(nil, binary.LittleEndian, words)
	return isa.Decode(text, encoding, 0x100, prog.DefaultTarget(prog.GFX900))
}

// Releases of llvm-objdump print one constant in different ways, so the text must have no say.
func TestConstantsComeFromTheBytes(t *testing.T) {
	for _, c := range []struct {
		text  string
		words []uint32
		want  uint64
	}{
		{"v_mov_b32_e32 v0, 0", []uint32{0x7e0002f2}, 0x3f800000},
		{"v_mov_b32_e32 v0, 0", []uint32{0x7e0002ff, 0x12345678}, 0x12345678},
		{"v_mov_b32_e32 v0, 0", []uint32{0x7e0002c1}, 0xffffffff},
		{"v_sqrt_f16_e32 v0, 0", []uint32{0x7e007cf2}, 0x3c00},
		{"s_movk_i32 s0, 0", []uint32{0xb0008000}, 0xffff8000},
	} {
		if in := decode(c.text, c.words...); in.Kind != code.Compute || uint32(in.ALU[0].Args[0].Imm) != uint32(c.want) {
			t.Errorf("%s as %x: got %+v, want %#x", c.text, c.words, in.ALU, c.want)
		}
	}
}

func TestWhatIsNotUnderstoodIsNotRun(t *testing.T) {
	if in := decode("v_unheard_of v0, v1", 0x7e000301); in.Kind != (code.Inst{}).Kind {
		t.Errorf("an unknown opcode is %+v", in)
	}
	if in := decode(".long 0xffffffff", 0xffffffff); in.Kind != code.Undecodable {
		t.Errorf("bytes that do not decode are %+v", in)
	}
}

func TestDamagedObjectsAreLoadedOrRefused(t *testing.T) {
	_, llc := testenv.LLVM(t, testenv.NewestRelease)
	object, err := exec.CommandContext(t.Context(), llc, "-mcpu=gfx942", "-filetype=obj", "-o", "-", "../../../harness/testdata/features.ll").Output()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := isa.Load(object); err != nil {
		t.Fatal(err)
	}
	for end := 0; end < len(object); end += 97 {
		if _, err := isa.Load(object[:end]); err == nil {
			t.Fatalf("the first %d of %d bytes pass for an object", end, len(object))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		damaged := slices.Clone(object)
		// The tables are at the end.
		at := len(object) - 8 - int(rapid.Uint32().Draw(t, "place")*2654435761%3000)
		copy(damaged[at:], bytes.Repeat([]byte{rapid.Byte().Draw(t, "byte") ^ 0xff}, rapid.IntRange(1, 8).Draw(t, "length")))
		if loaded, err := isa.Load(damaged); (loaded == nil) == (err == nil) {
			t.Fatalf("got %v and %v", loaded, err)
		}
	})
}
