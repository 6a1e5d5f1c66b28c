package blame

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax/machine"
)

// lookForTrap asks whether the pass was given something that it had a right to rely on, and that was untrue.
func (g *Guilt) lookForTrap() error {
	for _, trapper := range []func() (string, error){g.falseNoClobber, g.falseNoAlias, g.invalidCode} {
		pass, err := trapper()
		if err != nil {
			return err
		}
		if pass != "" {
			if g.Pass != Unknown {
				g.Exposer = g.Pass
			}
			g.Pass = pass
			break
		}
	}
	return nil
}

// falseNoClobber returns the pass that marks what no store can reach, if selection has taken a stale scalar load on its word.
func (g *Guilt) falseNoClobber() (string, error) {
	s, mark := g.search, []byte("!amdgpu.noclobber")
	if at := s.stages[g.wrong]; g.wrong == s.selected && at.ruling.Fault == result.StaleLoad && bytes.Contains(at.file.IR, mark) && !bytes.Contains(s.Text, mark) {
		return "amdgpu-annotate-uniform", nil
	}
	return "", nil
}

var scopedCall = regexp.MustCompile(`(?m)\bcall [^\n]*?[@%]([\w.]+)\([^\n]*, !noalias `)

// hasScopedCall reports whether IR promises that a function of its own keeps off some memory.
func hasScopedCall(ir []byte) bool {
	return slices.ContainsFunc(scopedCall.FindAllSubmatch(ir, -1), func(call [][]byte) bool { return !bytes.HasPrefix(call[1], []byte("llvm.")) })
}

// calleeNamesLDS reports whether a function that f calls reaches LDS without being passed it.
func calleeNamesLDS(f *module.Func) bool {
	isLDS := func(g *module.Global) bool { return g.Func == nil && g.Space == module.LDS }
	return slices.ContainsFunc(module.Reachable(f), func(g *module.Global) bool { return g.Func != f && slices.ContainsFunc(g.Uses, isLDS) })
}

// falseNoAlias returns the pass that has put alias scopes on a call that can break them, if the program is right where llc
// ignores scopes. The IR machine does not hold a program to them. That pass's change is then the one to show.
func (g *Guilt) falseNoAlias() (string, error) {
	s := g.search
	if !calleeNamesLDS(s.Trial.Func) || hasScopedCall(s.Text) || !hasScopedCall(s.stages[g.wrong].file.IR) {
		return "", nil
	}
	built, err := s.Tools.StopAt(s.ctx, s.Build, s.stops[g.wrong], s.Text, "-enable-scoped-noalias=false")
	if err != nil || built.Status != llvm.Done {
		return "", err
	}
	if at, err := s.judge(machine.Read(built.Output), g.wrong); err != nil || at.answer != Right {
		return "", err
	}
	without, with := -1, g.wrong
	for with-without > 1 {
		probe := (without + with) / 2
		at, err := s.stage(probe)
		switch {
		case err != nil:
			return "", err
		case at.file != nil && hasScopedCall(at.file.IR):
			with = probe
		default:
			without = probe
		}
	}
	if with == g.wrong {
		return "", nil
	}
	g.right, g.wrong = without, with
	return s.nameOf(with), nil
}

// invalidCode returns the pass whose code the machine verifier refuses, if the program was still right with it.
func (g *Guilt) invalidCode() (string, error) {
	s := g.search
	if g.right < s.selected {
		return "", nil
	}
	built, err := s.Tools.StopAt(s.ctx, s.Build, s.stops[g.right], s.Text, "-verify-machineinstrs")
	if named := llvm.RefusedPass(built.Log); err == nil && built.Status == llvm.Invalid && named != "" {
		return s.Tools.PassName(s.ctx, named)
	}
	return "", err
}
