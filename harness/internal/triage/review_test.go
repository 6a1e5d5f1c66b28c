package triage

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/difftest/difftest/internal/testenv"
)

// These are generated cases of frequent bugs in LLVM 22 that first get a name of their own. Users' known lists may hold
// that id, so it must stay the alias.
func TestTheReviewSeesThroughAccidents(t *testing.T) {
	testenv.LLVM(t, 22)
	s := build(t, 22)
	for _, c := range []struct{ file, alias, id string }{
		{"two_nans_behind_a_conversion.ll", "1489863a", "9da8cf4f"},
		{"constant_in_disguise.ll", "f11faab3", "f23e81ae"},
		{"crash_on_undef.mir", "05f22422", "b99b1b90"},
		{"crash_with_a_carry_user.mir", "655bf4ea", "0822e127"},
		{"exec_write_takes_a_constant.mir", "93efb3ab", "0a41c60d"},
		{"merge_spoils_another_value.mir", "120e4866", "9ceeb0e8"},
		{"only_physical_registers.mir", "8637c834", "add65468"},
		{"physical_carry.mir", "d78000bd", "a1ea8182"},
		{"subregister_of_an_input.mir", "2b3d0eef", "6e5fd04c"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(filepath.Join("testdata", "accidents", c.file))
			if err != nil {
				t.Fatal(err)
			}
			f := grouped(t, s, Options{Reduce: true}, failing(t, s, read(t, c.file, string(text), 22)))[0]
			if f.ID != c.id || !slices.Equal(f.Aliases, []string{c.alias}) || !f.Reduced {
				t.Errorf("got %q with aliases %v, reduced %v:\n%s", f.ID, f.Aliases, f.Reduced, f.Before)
			}
		})
	}
}
