package llvm

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/proc"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// SettingError says that a working tool does not know a pass or a processor.
type SettingError struct{ Problem string }

func (e *SettingError) Error() string { return e.Problem }

// Only an opt with the AMDGPU target folds this call, which extracts no bits.
const probeIR = `declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
define i32 @probe(i32 %x, i32 %y) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 %y, i32 0)
  ret i32 %r
}
`

// probeMIR returns a function with every key that we print, unless the tool is known to refuse that.
func probeMIR(unknown unknownWords) (text []byte) {
	f := &prog.Func{Name: "probe", Insts: []prog.Inst{{Op: prog.MustOp("S_ENDPGM")}}, Stack: []prog.StackObject{{Size: 4}}}
	flush := prog.FormatMode{Input: prog.Flush, Output: prog.Flush}
	f.Setting = prog.Setting{
		Lang: prog.MIR, Target: prog.DefaultTarget(prog.GFX900), Mode: prog.Mode{Assume: prog.NSZ, F32: flush, F16F64: flush},
		ScratchRsrc: prog.Reg{Count: 4}, StackPtr: prog.Reg{First: 32, Count: 1},
	}
	all := syntax.Print([]*prog.Func{f}, prog.NewestRelease)
	if unknown.needed(all) == "" {
		return all
	}
	// The cases will ask about the other keys.
	return []byte("---\nname: probe\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n")
}

// Probe makes sure that the tools are opt and llc, have the AMDGPU target and know the settings' passes and
// processors. If not, the error is a *ToolError or a *SettingError of one line.
func (t *Toolchain) Probe(ctx context.Context, settings ...prog.Setting) error {
	for _, lang := range []prog.Lang{prog.IR, prog.MIR} {
		var passes []string
		var newest prog.CPU // a tool that knows it knows the older ones
		for _, s := range settings {
			if s.Lang == lang {
				passes, newest = append(passes, s.Pass), max(newest, s.Target.CPU)
			}
		}
		if slices.Sort(passes); len(passes) > 0 {
			if err := t.probePasses(ctx, prog.Setting{Lang: lang, Target: prog.DefaultTarget(newest)}, slices.Compact(passes)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Toolchain) probePasses(ctx context.Context, s prog.Setting, passes []string) error {
	if t.Tool(s.Lang) == "" {
		return toolErrorf("%s: no %s is named for %s", strings.Join(t.Args, " "), toolName(s.Lang), strings.ToUpper(s.Lang.String()))
	}
	// One process will do when all is well.
	s.Pass = strings.Join(passes, ",")
	if problem, err := t.probe(ctx, s); problem == "" || err != nil {
		return err
	}
	if err := t.probeTool(ctx, s.Lang); err != nil {
		return err
	}
	for _, s.Pass = range passes {
		if problem, err := t.probe(ctx, s); err != nil {
			return err
		} else if problem != "" {
			return &SettingError{fmt.Sprintf("%s cannot run pass %s for %s: %s", t.Tool(s.Lang), s.Pass, s.Target.CPU, problem)}
		}
	}
	return nil
}

// probeTool tries the tool on what every release can do.
func (t *Toolchain) probeTool(ctx context.Context, lang prog.Lang) error {
	s := prog.Setting{Lang: lang, Target: prog.DefaultTarget(prog.GFX900), Pass: prog.InstCombine}
	if lang == prog.MIR {
		s.Pass = prog.FoldOperands
	}
	problem, err := t.probe(ctx, s)
	if problem != "" {
		return toolErrorf("%s does not work as %s with the AMDGPU target: %s", t.Tool(lang), toolName(lang), problem)
	}
	return err
}

// probe returns what goes wrong with a trivial function, or "".
func (t *Toolchain) probe(ctx context.Context, s prog.Setting) (string, error) {
	text, wanted := []byte(probeIR), "i32 @probe("
	if s.Lang == prog.MIR {
		text, wanted = probeMIR(t.dialect.unknownWords()), "S_ENDPGM"
	}
	out, err := t.RunText(ctx, s, text)
	if err == nil && s.Lang == prog.MIR && t.dialect.unknownWords().needed(text) != "" {
		out, err = t.RunText(ctx, s, probeMIR(t.dialect.unknownWords()))
	}
	t.startUp.Store(int64(out.CPU))
	switch {
	case err != nil:
		return "", err
	case !accepted(out) && len(out.Stderr) > 0 && !out.TimedOut && !out.Flooded:
		return strings.TrimPrefix(firstLine(string(out.Stderr)), t.Tool(s.Lang)+": "), nil
	case !accepted(out):
		return ending(out), nil
	case !bytes.Contains(out.Stdout, []byte(wanted)):
		return "it does not print the function that it was given", nil
	case s.Pass == prog.InstCombine && bytes.Contains(out.Stdout, []byte("call i32")):
		return "it does not fold amdgcn intrinsics", nil
	}
	return "", nil
}

// accepted reports whether a run went well. An unknown processor or feature is only a warning to the tools.
func accepted(out proc.Result) bool {
	return out.OK() && !bytes.Contains(out.Stderr, []byte(unrecognized))
}

const unrecognized = "is not a recognized"
