package syntax

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/syntax/mir"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Print returns one file, without comments, that opt or llc of that release
// reads. The functions are of one language and have distinct names.
func Print(funcs []*prog.Func, release int) []byte { return Append(nil, funcs, release) }

// Append appends what Print returns to dst.
func Append(dst []byte, funcs []*prog.Func, release int) []byte {
	switch {
	case len(funcs) == 0:
		return dst
	case funcs[0].Lang == prog.IR:
		return ir.Append(dst, funcs, release)
	}
	return mir.Append(dst, funcs, source.Known(release))
}

// Reprint returns the file without comments, with Entries[i].Func as it is now
// in place of each function. Unsupported functions stay as they were.
func (file *File) Reprint() []byte {
	if file.Lang == prog.IR {
		return ir.Reprint(file.Text, file.Entries, file.Release)
	}
	var out []byte
	if funcs := file.Funcs(); len(funcs) > 0 && slices.ContainsFunc(file.Entries, func(e Entry) bool { return e.OwnCPU }) {
		// The module must name every function, and an unsupported one has no target to give.
		out = mir.AppendModule(out, len(file.Entries), func(i int) (string, prog.Target) {
			return file.Entries[i].Name, cmp.Or(file.Entries[i].Func, funcs[0]).Target
		})
	}
	for _, e := range file.Entries {
		if e.Func != nil {
			out = mir.AppendFunc(out, e.Func, file.Release)
		} else {
			out = appendDocument(out, e.Text)
		}
	}
	return out
}

// appendDocument appends a MIR function as a YAML document, less its comments.
func appendDocument(dst, text []byte) []byte {
	dst = append(dst, "---\n"...)
	for line := range bytes.Lines(source.AppendWithoutComments(nil, text)) {
		if code := bytes.TrimSpace(line); len(code) > 0 && code[0] != '#' && string(code) != "---" && string(code) != "..." {
			dst = append(append(dst, bytes.TrimRight(line, "\n")...), '\n')
		}
	}
	return append(dst, "...\n"...)
}

// Inst returns instruction i of f as f's own release spells it.
func Inst(f *prog.Func, i int) string {
	if f.Lang == prog.IR {
		return string(ir.AppendInst(nil, f, i, f.Release))
	}
	return string(mir.AppendInst(nil, f, i, source.Known(f.Release)))
}

// Respell returns the copy of f that a release can be given, or why there is
// none: it is not valid, or the release lacks an opcode or the processor. IR
// loses the flags and attributes that are too new, which makes it no less defined.
func Respell(f *prog.Func, release int) (*prog.Func, error) {
	if f.Lang == prog.MIR {
		f = f.Clone()
		f.Release = source.Known(release)
		if err := mir.Spellable(f, release); err != nil {
			return f, err
		}
		if err := withoutHalves(f); err != nil {
			return f, err
		}
		return f, verify.Func(f)
	}
	f = ir.Respell(f, release)
	if err := verify.Func(f); err != nil {
		return f, err
	}
	if reason := ir.Unspellable(f, f.Release); reason != "" {
		return f, errors.New(reason)
	}
	return f, nil
}

// withoutHalves tells llc that 16-bit values take whole registers, if the function has opcodes that exist only then.
func withoutHalves(f *prog.Func) error {
	isFake16 := func(in prog.Inst) bool { return in.Info().IsFake16(f.Release, f.Target.CPU) }
	switch {
	case !f.Target.Has(prog.True16) || !slices.ContainsFunc(f.Insts, isFake16):
	case strings.Contains(f.Features, prog.RealHalves):
		return errors.New("the _fake16 opcodes do not exist under +real-true16")
	case f.DefaultsToHalves():
		f.Features = source.JoinFeatures(f.Features, prog.NoHalves)
	}
	return nil
}

// Spellable returns Respell's error.
func Spellable(f *prog.Func, release int) error {
	_, err := Respell(f, release)
	return err
}
