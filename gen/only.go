package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/gen/internal/rows"
	"github.com/difftest/difftest/internal/prog"
)

// wishes are the names of Options.Only. Within a language, families and opcodes
// narrow each other; the two languages add up. The zero value allows everything.
type wishes struct {
	namesLang     [2]bool // by itself, or by a family or an opcode
	namesFamilyOf [2]bool
	families      map[string]bool
	focuses       []rows.Focus
}

func readWishes(names []string) (*wishes, error) {
	w := &wishes{families: map[string]bool{}}
	for _, name := range names {
		if err := w.read(strings.TrimSpace(name)); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *wishes) read(name string) error {
	for _, lang := range []prog.Lang{prog.IR, prog.MIR} {
		if strings.EqualFold(name, lang.String()) {
			w.namesLang[lang] = true
			return nil
		}
	}
	if name == corpusFamily {
		w.families[name], w.namesFamilyOf = true, [2]bool{true, true}
		return nil
	}
	if i := slices.IndexFunc(families, func(f family) bool { return f.name == name }); i >= 0 {
		lang := families[i].lang
		w.families[name], w.namesLang[lang], w.namesFamilyOf[lang] = true, true, true
		return nil
	}
	focuses := findOpcodes(name)
	if len(focuses) == 0 {
		return fmt.Errorf("-only: %q is not ir, mir, a family (%s) or a name that `difftest ops` lists", name, strings.Join(Families(), ", "))
	}
	for _, focus := range focuses {
		w.namesLang[focus.Op.Info().Lang()] = true
	}
	w.focuses = append(w.focuses, focuses...)
	return nil
}

// findOpcodes returns the rows that a name can mean, as users write it.
func findOpcodes(name string) (found []rows.Focus) {
	name = strings.TrimPrefix(name, "@")
	var enc prog.Enc
	for suffix, e := range map[string]prog.Enc{"_e32": prog.E32, "_e64": prog.E64, "_sdwa": prog.SDWA} {
		if strings.HasSuffix(strings.ToLower(name), suffix) {
			name, enc = name[:len(name)-len(suffix)], e
			break
		}
	}
	for name != "" {
		for op := range prog.Ops() {
			if isNameOf(op, name) && (enc == 0 || op.Encs&enc != 0) {
				found = append(found, rows.Focus{Op: op.Op, Enc: enc})
			}
		}
		shorter := withoutOverload(name)
		if len(found) > 0 || shorter == name {
			break
		}
		name = shorter
	}
	return found
}

func isNameOf(op *prog.Info, name string) bool {
	short := strings.TrimPrefix(op.Name, "llvm.")
	return strings.EqualFold(op.Name, name) || name == short || name == strings.TrimPrefix(short, "amdgcn.")
}

// withoutOverload drops a last part such as ".f32" or ".v2i16".
func withoutOverload(name string) string {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || !strings.ContainsAny(name[dot:], "0123456789") || strings.Trim(name[dot+1:], "vif0123456789") != "" {
		return name
	}
	return name[:dot]
}

func (w *wishes) allowsLang(lang prog.Lang) bool {
	return w.namesLang[lang] || w.namesLang == [2]bool{}
}

func (w *wishes) allows(family string, lang prog.Lang) bool {
	return w.allowsLang(lang) && (!w.namesFamilyOf[lang] || w.families[family])
}

// focusesIn returns the opcodes that were named in a language or, if none was, the empty focus.
func (w *wishes) focusesIn(lang prog.Lang) []rows.Focus {
	in := slices.DeleteFunc(slices.Clone(w.focuses), func(f rows.Focus) bool { return f.Op.Info().Lang() != lang })
	if len(in) == 0 {
		return []rows.Focus{{}}
	}
	return in
}
