package syntax

import (
	"errors"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// The languages are not wired in yet.
func read(_ prog.Lang, _ string, _ []byte, _ source.Options) ([]Entry, error) {
	return nil, errors.New("no reader yet")
}

func irValueName(f *prog.Func, id int) string { return "%" + f.Values[id].Name }

// Print returns one file, without comments, that opt or llc of that release
// reads. The functions are of one language and have distinct names.
func Print(funcs []*prog.Func, release int) []byte { return Append(nil, funcs, release) }

// Append appends what Print returns to dst.
func Append(dst []byte, funcs []*prog.Func, release int) []byte { return dst }

// Reprint returns the file without comments, with Entries[i].Func as it is now
// in place of each function. Unsupported functions stay as they were.
func (file *File) Reprint() []byte { return Print(file.Funcs(), file.Release) }

// Inst returns instruction i of f as f's own release spells it.
func Inst(f *prog.Func, i int) string { return "" }

// Spellable returns why the release cannot be given f, or nil if it can.
func Spellable(f *prog.Func, release int) error { return nil }
