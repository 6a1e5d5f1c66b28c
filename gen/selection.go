package gen

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/irgen"
	"github.com/difftest/difftest/gen/internal/mirgen"
	"github.com/difftest/difftest/gen/internal/rows"
	"github.com/difftest/difftest/internal/prog"
)

// selection holds the kinds of run that the options allow. It is read-only.
type selection struct {
	release int
	named   []prog.Op
	options choice.Urn[*option]
	donors  [2][]*prog.Func // by language
}

var everythingIn = func() (byRelease [prog.NewestRelease + 1]func() *selection) {
	for release := prog.OldestRelease; release <= prog.NewestRelease; release++ {
		byRelease[release] = sync.OnceValue(func() *selection {
			s := &selection{release: release}
			s.add(s.generated(Options{}, new(wishes)), 1)
			return s
		})
	}
	return byRelease
}()

func newSelection(options Options) (*selection, error) {
	s := &selection{release: cmp.Or(options.Release, prog.NewestRelease)}
	if s.release < prog.OldestRelease {
		return nil, fmt.Errorf("LLVM %d is too old: the oldest known release is %d", s.release, prog.OldestRelease)
	}
	w, err := readWishes(options.Only)
	if err != nil {
		return nil, err
	}
	for _, focus := range w.focuses {
		if !slices.Contains(s.named, focus.Op) {
			s.named = append(s.named, focus.Op)
		}
	}
	// Generated cases and mutants get half of the runs each.
	s.add(s.generated(options, w), 1<<24)
	s.add(s.mutated(options, w), 1<<24)
	if s.options.Empty() {
		return nil, s.whyEmpty(options, w)
	}
	return s, nil
}

type weightedOption struct {
	*option
	weight int
}

// add scales the weights of the options up to about that total, and adds them.
func (s *selection) add(options []weightedOption, total int) {
	sum := 0
	for _, o := range options {
		sum += o.weight
	}
	for _, o := range options {
		s.options.Add(o.option, o.weight*max(total/sum, 1))
	}
}

func (s *selection) generated(options Options, w *wishes) (found []weightedOption) {
	for i := range families {
		f := &families[i]
		if !w.allows(f.name, f.lang) {
			continue
		}
		passes := passesFor(f.lang, f.pass, options.Passes)
		for _, focus := range w.focusesIn(f.lang) {
			if f.ir != nil && focus.Op != 0 && !w.namesFamilyOf[f.lang] && !f.ir.Suits(focus.Op) {
				continue
			}
			cpus, present := s.processors(f, focus, options.CPUs)
			for _, pass := range passes {
				if present != 0 {
					o := &option{family: f, pass: pass, focus: focus, cpus: cpus, present: present}
					o.takesTurns = f.mir != nil && options.CPUs == 0 && focus.Op == 0
					o.firstTurn = uint64(slices.IndexFunc(families, func(f family) bool { return f.pass == pass }) + 1)
					found = append(found, weightedOption{o, f.weight})
				}
			}
		}
	}
	return found
}

func (s *selection) processors(f *family, focus rows.Focus, allowed prog.CPU) (cpus choice.Urn[prog.CPU], present prog.CPU) {
	has := func(release int, cpu prog.CPU) bool {
		return focus.Op == 0 || f.ir != nil && irgen.Has(focus, release, cpu) || f.mir != nil && f.mir.Has(focus, release, cpu)
	}
	const share = 120 // the processors of a generation part its weight among them, and gfx900 counts thrice
	for i, generation := range prog.Generations() {
		generation &= cmp.Or(allowed, campaignCPUs)
		parts := bits.OnesCount64(uint64(generation)) + 2*int(generation&prog.GFX900)
		for cpu := range generation.Each() {
			if f.cpus[i] != 0 && s.release >= cpu.Since() && has(s.release, cpu) {
				present |= cpu
			}
			if present&cpu != 0 || has(prog.NewestRelease, cpu) {
				cpus.Add(cpu, f.cpus[i]*share*(1+2*int(cpu&prog.GFX900))/parts)
			}
		}
	}
	return cpus, present
}

func (s *selection) allowsCPU(cpu, allowed prog.CPU) bool {
	return cmp.Or(allowed, prog.AllCPUs)&cpu != 0 && s.release >= cpu.Since()
}

// passesFor returns those of the wanted passes that cases aimed at own are run with.
// A pass that no family aims at gets every family of its language.
func passesFor(lang prog.Lang, own string, wanted []string) (passes []string) {
	if len(wanted) == 0 {
		return []string{own}
	}
	for _, pass := range wanted {
		aimedAt := slices.ContainsFunc(families, func(f family) bool { return f.pass == pass })
		if pass == own || !aimedAt && languageOf(pass) == lang {
			passes = append(passes, pass)
		}
	}
	return passes
}

// languageOf tells opt's passes over straight-line code from llc's.
func languageOf(pass string) prog.Lang {
	for prefix := range strings.FieldsSeq("instcombine instsimplify aggressive-instcombine early-cse gvn newgvn sccp " +
		"reassociate dce adce bdce vector-combine correlated-propagation amdgpu-codegenprepare amdgpu-late-codegenprepare " +
		"amdgpu-uniform-intrinsic-combine default< function(") {
		if strings.HasPrefix(pass, prefix) {
			return prog.IR
		}
	}
	return prog.MIR
}

func (s *selection) whyEmpty(options Options, w *wishes) error {
	if !slices.ContainsFunc(slices.Collect(prog.AllCPUs.Each()), func(cpu prog.CPU) bool { return s.allowsCPU(cpu, options.CPUs) }) {
		return fmt.Errorf("no case to generate: LLVM %d has none of the chosen processors", s.release)
	}
	if w.families[corpusFamily] && len(options.Corpus) == 0 {
		return errors.New("no case to generate: -only corpus needs functions from -corpus")
	}
	var limits []string
	if len(options.Only) > 0 {
		limits = append(limits, "-only "+strings.Join(options.Only, ","))
	}
	if len(options.Passes) > 0 {
		limits = append(limits, "-pass "+strings.Join(options.Passes, ","))
	}
	if options.CPUs != 0 {
		limits = append(limits, "the chosen processors")
	}
	return fmt.Errorf("no case to generate: nothing in LLVM %d fits %s", s.release, strings.Join(limits, " and "))
}

func adopt(f *prog.Func) bool {
	if f.Lang == prog.IR {
		return irgen.Adopt(f)
	}
	return mirgen.Adopt(f)
}
