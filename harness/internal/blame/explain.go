package blame

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/machine"
	"github.com/difftest/difftest/internal/syntax/source"
)

// Explain puts the pass into a finding, with its change and, where that pass alone shows the fault, its input.
func (g *Guilt) Explain(f *result.Finding) (err error) {
	if f.Pass, f.Exposer = g.Pass, g.Exposer; g.Pass == Unknown {
		return nil
	}
	s := g.search
	before := &machine.File{IR: s.Text}
	if first := s.firstOf(g.wrong) - 1; first >= 0 {
		at, err := s.stage(first)
		if err != nil || at.file == nil {
			return err
		}
		before = at.file
	}
	switch after := s.stages[g.wrong].file; {
	case g.wrong < s.selected:
		f.Change = s.changeOfIR(before.IR, after.IR)
		f.PassInput, err = s.inputOfIR(before.IR, g.wrong)
	case g.wrong == s.selected:
		f.Change = machine.Show([]machine.Edit{{Old: s.linesOfIR(before.IR), New: linesOf(after, s.Trial.Func.Name)}}, MostLines)
		f.PassInput, err = s.inputOfSelection(after.IR)
	default:
		if f.Change, err = s.changeOfMIR(before, after, g.wrong); err == nil {
			f.PassInput, err = s.inputOfMIR(before, g.wrong)
		}
	}
	return err
}

func linesOf(file *machine.File, name string) []machine.Line {
	return slices.DeleteFunc(file.Func(name).Lines(), func(l machine.Line) bool { return l.Idle })
}

// linesOfIR returns the instructions of the function and of what it calls.
func (s *search) linesOfIR(text []byte) (lines []machine.Line) {
	m, err := s.Build.ReadModule("", text)
	if err != nil || m.Func(s.Trial.Func.Name) == nil {
		return nil
	}
	for _, g := range module.Reachable(m.Func(s.Trial.Func.Name)) {
		for line := range strings.Lines(string(source.AppendWithoutComments(nil, []byte(m.Source(g))))) {
			if line = strings.TrimSpace(line); g.Func != nil && g.Func.Defined && line != "" && line != "}" && !strings.HasPrefix(line, "define ") {
				lines = append(lines, machine.Line{Text: line, Plain: line})
			}
		}
	}
	return lines
}

func (s *search) changeOfIR(before, after []byte) string {
	return machine.Show(machine.Edits(s.linesOfIR(before), s.linesOfIR(after)), MostLines)
}

// changeOfMIR undoes each edit of the pass without which the program fails in just the same way.
func (s *search) changeOfMIR(before, after *machine.File, stop int) (string, error) {
	var shown, all []string
	wrong := s.stages[stop].ruling
	s.Trial.Inputs = wrong.Tried
	for _, f := range after.Needed(after.Func(s.Trial.Func.Name)) {
		earlier := before.Func(f.Name)
		if earlier == nil {
			continue
		}
		fails := func(edits []machine.Edit) (bool, error) {
			at, err := s.judge(after.Edited(earlier, edits), stop)
			return FailAlike(wrong, at.ruling), err
		}
		edits := machine.Edits(earlier.Lines(), f.Lines())
		innocent, err := fails(nil)
		if err == nil && !innocent {
			edits, err = Cut(edits, fails)
			shown = append(shown, machine.Show(edits, MostLines))
		}
		if err != nil {
			return "", err
		}
		all = append(all, machine.Show(edits, MostLines))
	}
	if len(shown) == 0 { // The fault is in what the pass has left undone.
		shown = all
	}
	return strings.Join(shown, "  ...\n"), nil
}

// reproduces runs a tool, and reports whether its output is wrong as the stage at a stop.
func (s *search) reproduces(lang prog.Lang, args []string, text []byte, stop int) (bool, error) {
	if s.Tools.Tool(lang) == "" {
		return false, nil
	}
	built, err := s.Tools.RunAlone(s.ctx, lang, args, text)
	if err != nil || built.Status != llvm.Done {
		return false, err
	}
	file := &machine.File{IR: built.Output}
	if lang == prog.MIR {
		file = machine.Read(built.Output)
	}
	at, err := s.judge(file, stop)
	return at.answer == Wrong, err
}

func (s *search) inputOfMIR(before *machine.File, stop int) (string, error) {
	run := syntax.MachineRun{Build: s.Build}
	for _, pass := range s.stops[s.firstOf(stop) : stop+1] {
		run.Pass = strings.TrimPrefix(run.Pass+","+pass.Pass, ",")
	}
	if run.Codegen = strings.TrimSuffix(run.Codegen, "-gisel"); run.Codegen == "O2" {
		run.Codegen = ""
	}
	if run.Triple == "" {
		run.Triple = syntax.HSA
	}
	run.Flags = slices.DeleteFunc(slices.Clone(run.Flags), func(flag string) bool { return strings.HasPrefix(flag, "-global-isel") })
	text := before.Extract(before.Func(s.Trial.Func.Name))
	if wrong, err := s.reproduces(prog.MIR, append(run.Args(), "-x", "mir"), text, stop); !wrong {
		return "", err
	}
	return run.WithRunLine(text), nil
}

func (s *search) inputOfIR(text []byte, stop int) (string, error) {
	alone := s.Build
	alone.Codegen, alone.Pipeline = "", s.stops[stop].Pass
	if wrong, err := s.reproduces(prog.IR, alone.OptArgs(), text, stop); wrong || err != nil {
		return syntax.WithRunLine(alone.Command("opt", "llc"), text), err
	}
	return s.inputOfPart(text, alone.Pipeline, stop)
}

// inputOfSelection takes the IR that MIR holds, which is what was selected from.
func (s *search) inputOfSelection(text []byte) (string, error) {
	if s.nameOf(s.selected) == GlobalISel {
		return s.inputOfPart(text, "irtranslator", s.selected)
	}
	return s.inputOfPart(text, s.stops[s.selected].Pass, s.selected)
}

// inputOfPart tries llc's pipeline from a pass up to a stop.
func (s *search) inputOfPart(text []byte, first string, stop int) (string, error) {
	args := append(s.Build.LLCArgs(), "-start-before="+first, "-stop-after="+s.stops[stop].Pass, "-o", "-")
	if wrong, err := s.reproduces(prog.MIR, args, text, stop); !wrong {
		return "", err
	}
	return syntax.WithRunLine(shellescape.QuoteCommand(append([]string{"llc"}, args...))+" %s", text), nil
}
