package ir_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/syntax/source"
)

func TestLayoutOfTypes(t *testing.T) {
	for text, want := range map[string][2]int{
		"i1": {1, 1}, "i24": {4, 4}, "i128": {16, 8}, "bfloat": {2, 2}, "ptr": {8, 8}, "ptr addrspace(3)": {4, 4},
		"<3 x float>": {16, 16}, "<3 x i8>": {4, 4}, "[3 x i16]": {6, 2}, "{ i8, double, i16 }": {24, 8}, "<{ i8, i32 }>": {5, 1},
	} {
		m, err := ir.ReadModule("t.ll", []byte("@g = addrspace(1) global "+text+" zeroinitializer\n"), nil)
		if err != nil {
			t.Fatal(err)
		}
		if g := m.Globals[0]; g.Problem != "" || [2]int{g.Type.Size, g.Type.Align} != want {
			t.Errorf("%s: size and alignment are %d and %d, want %v %s", text, g.Type.Size, g.Type.Align, want, g.Problem)
		}
	}
}

func TestOneStrangeFunctionCostsNoOther(t *testing.T) {
	m, err := ir.ReadModule("t.ll", []byte(`define fp128 @strange(fp128 %x) {
  ret fp128 %x
}
define i32 @plain(i32 %x) {
  ret i32 %x
}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	if strange, plain := m.Func("strange").Problem, m.Func("plain").Problem; !strings.Contains(strange, "fp128") || plain != "" {
		t.Errorf("the problems are %q and %q", strange, plain)
	}
}

func TestSpoiltModulesAreReadOrRefused(t *testing.T) {
	text, err := os.ReadFile("../../../harness/testdata/features.ll")
	if err != nil {
		t.Fatal(err)
	}
	words := regexp.MustCompile(`[\w.%@]+|[^\w.%@]`).FindAllString(string(text), -1)
	rapid.Check(t, func(t *rapid.T) {
		spoilt := slices.Clone(words)
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			// rapid favours small numbers, and every place should get its turn.
			anywhere := func() int { return int(rapid.Uint32().Draw(t, "place") * 2654435761 % uint32(len(words))) }
			spoilt[anywhere()] = words[anywhere()]
		}
		_, err := ir.ReadModule("t.ll", []byte(strings.Join(spoilt, "")), nil)
		if _, placed := errors.AsType[*source.Error](err); err != nil && !placed {
			t.Fatalf("an error without a place: %v", err)
		}
	})
}
