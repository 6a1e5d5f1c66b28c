package fold

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// A rule is one fold. Its rewrite must make progress: the rules are tried on an
// instruction until none fires.
type rule struct {
	name string
	// on picks the opcodes that the rule looks at.
	on func(*prog.Info) bool
	// eachConstant tries the rule once for each register source that holds a
	// constant, with site.arg saying which.
	eachConstant bool
	// backward puts the rule in the second walk, from the last instruction up.
	backward bool
	// guard lists what must hold. A condition may rely on those before it.
	guard []condition
	// rewrite changes the site. It reports false, and changes nothing, if the
	// result has no legal spelling.
	rewrite func(*site) bool

	// instances drafts the functions on which the rule is proved: those that it
	// should fold, and near misses that its guard should refuse.
	instances func(*suite, *rule)
	// complete is set if the instances leave out no opcode, type, mode or constant.
	complete bool
}

type condition func(*site) bool

// allRules returns a fresh copy of the table. Earlier rules are tried first.
func allRules() []rule {
	return slices.Concat(
		exportRules(), ldexpRules(),
		constantRules(), identityRules(), omodRules(), scratchRules(), immediateRules(), deadCodeRules(),
	)
}

// Rules returns the names of the rules.
func Rules() []string {
	var names []string
	for _, r := range allRules() {
		names = append(names, r.name)
	}
	return names
}

func (r *rule) apply(s *site) bool {
	if !r.eachConstant {
		return r.allows(s) && r.rewrite(s)
	}
	for _, s.arg = range s.constantRegs {
		if r.allows(s) && r.rewrite(s) {
			return true
		}
	}
	return false
}

func (r *rule) allows(s *site) bool {
	for _, holds := range r.guard {
		if !holds(s) {
			return false
		}
	}
	return true
}

// named picks opcodes by name.
func named(names ...string) func(*prog.Info) bool {
	return func(info *prog.Info) bool { return slices.Contains(names, info.Name) }
}

// rows returns the rows of the opcode table that are picked.
func rows(picked func(*prog.Info) bool) []*prog.Info {
	var found []*prog.Info
	for info := range prog.Ops() {
		if picked(info) {
			found = append(found, info)
		}
	}
	return found
}

// ruleName names the rule of a family for one meaning: "identity-lshl-or".
func ruleName(family, meaning string) string {
	return family + "-" + strings.ReplaceAll(meaning, "_", "-")
}
