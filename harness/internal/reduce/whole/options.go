package whole

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/draft"
)

func wholeEdit(f *draft.Func, kind, name string, change func(*draft.Module, *draft.Func)) edit {
	return edit{site: site{kind: kind, function: f.Name, name: name}, change: func(m *draft.Module, f *draft.Func, _ *draft.Inst) bool {
		change(m, f)
		return true
	}}
}

// bare drops the header, and the metadata that is not written in place: programs that have them cannot share a module.
func bare(m *draft.Module) []edit {
	return []edit{wholeEdit(m.Entry(), "bare", "", func(m *draft.Module, _ *draft.Func) {
		m.Header = nil
		for _, f := range m.Funcs {
			dropOptions(f, draft.NamesANode)
		}
	})}
}

func dropOptions(f *draft.Func, drop func(option string) bool) {
	without := func(options []string) []string { return slices.DeleteFunc(slices.Clone(options), drop) }
	f.Options, f.Result.Options = without(f.Options), without(f.Result.Options)
	for i := range f.Params {
		f.Params[i].Options = without(f.Params[i].Options)
	}
	f.Rewrite(func(in *draft.Inst) *draft.Inst { return in.Without(drop) })
}

// isABI reports whether a call and its callee have to agree on an option.
func isABI(option string) bool {
	return startsWithAny(option, "inreg", "signext", "zeroext", "byval", "byref", "sret")
}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// fewerOptions drops flags, attributes and metadata: all of them, and then each wherever it stands.
func fewerOptions(m *draft.Module) []edit {
	everywhere := func(name string, drop func(string) bool) edit {
		return wholeEdit(m.Entry(), "options", name, func(m *draft.Module, _ *draft.Func) {
			for _, f := range m.Funcs {
				dropOptions(f, drop)
				f.Linkage = slices.DeleteFunc(f.Linkage, func(word string) bool { return isVisibility(word) && drop(word) })
			}
			m.Header = slices.DeleteFunc(m.Header, drop)
		})
	}
	options := slices.Clone(m.Header)
	var single []edit
	for _, f := range m.Funcs {
		options = slices.Concat(options, f.Linkage, f.Options, f.Result.Options)
		for _, p := range f.Params {
			options = append(options, p.Options...)
		}
		for in := range f.Insts() {
			if options = append(options, in.Options()...); len(in.Options()) > 0 && !in.Is("call") {
				single = append(single, place{m, f, in}.edit("own options", 0, func(_ *draft.Module, f *draft.Func, in *draft.Inst) bool {
					f.Set(in, in.Without(func(string) bool { return true }))
					return true
				}))
			}
		}
	}
	edits := []edit{
		everywhere("all", func(option string) bool { return !isABI(option) }),
		everywhere("all but those of the code", func(option string) bool { return !isABI(option) && !bearsOnCode(option) }),
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(options))) {
		edits = append(edits, everywhere(name, func(option string) bool { return option == name }))
	}
	return append(edits, single...)
}

func isVisibility(word string) bool {
	return slices.Contains([]string{"dso_local", "protected", "hidden"}, word)
}

// bearsOnCode reports whether an option is one of those that bugs often need.
func bearsOnCode(option string) bool {
	return startsWithAny(option, "volatile", "nsz", `"denormal`, `"amdgpu-ieee`, `"amdgpu-flat-work`, "!reqd_work_group_size")
}

// fewerParameters drops those of the entry that nothing uses: all, and then each. That moves the others, which can matter.
func (s *search) fewerParameters(m *draft.Module) []edit {
	f := m.Entry()
	drop := func(only string) edit {
		return wholeEdit(f, "unused", only, func(m *draft.Module, f *draft.Func) {
			used := f.Used()
			f.Params = slices.DeleteFunc(f.Params, func(p draft.Param) bool {
				return f == m.Entry() && !used[p.Text] && !slices.Contains(s.Keep, p.Text) && (only == "" || only == p.Text)
			})
		})
	}
	all := drop("")
	all.site.variant = m.Size()
	edits := []edit{all}
	for _, p := range f.Params {
		edits = append(edits, drop(p.Text))
	}
	return edits
}
