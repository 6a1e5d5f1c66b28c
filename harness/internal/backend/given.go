package backend

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/isa"
)

// Given stands for the level of code that was made elsewhere.
const Given = "given"

// IsObjectName reports whether a file's name says that it is an object.
func IsObjectName(name string) bool {
	return slices.Contains([]string{".o", ".obj", ".so", ".co", ".hsaco", ".elf"}, strings.ToLower(filepath.Ext(name)))
}

var (
	assemblyLine  = regexp.MustCompile(`(?m)^\s*(\.amdgcn_target|\.text|\.globl|s_endpgm|s_setpc_b64)\b`)
	waveDirective = regexp.MustCompile(`(?m)^\s*\.amdhsa_wavefront_size32\s+([01])`)
)

// IsFinalCode reports whether a file is an object or assembly, by its name or else by what it holds.
func IsFinalCode(name string, data []byte) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".s", ".asm":
		return true
	case ".ll", ".mir":
		return isa.IsObject(data)
	}
	return IsObjectName(name) || isa.IsObject(data) || assemblyLine.Match(data)
}

// assemblyWave returns the wave size that a kernel's directives ask for, or 0.
func assemblyWave(text []byte) uint8 {
	if match := waveDirective.FindSubmatch(text); match != nil {
		return 64 >> (match[1][0] - '0')
	}
	return 0
}

// Given judges code that was made elsewhere against the IR of the units, as a release of LLVM would have called it.
func (r *Runner) Given(ctx context.Context, units []Unit, after string, data []byte, release int) (warnings []string, err error) {
	if len(units) > 0 && !isa.IsObject(data) && !IsObjectName(after) {
		if data, warnings, err = r.assemble(ctx, units[0], after, data); err != nil {
			return nil, err
		}
	}
	loaded, err := isa.Load(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", after, err)
	}
	for _, u := range units {
		if cpu := loaded.Target.CPU; cpu != u.Target.CPU {
			if u.Build.CPU != prog.GFX900.String() {
				warnings = append(warnings, fmt.Sprintf("%s is for %s, and is run as that, not as %s", after, cpu, u.Build.CPU))
			}
			u.Build.CPU, u.Problem = cpu.String(), ""
			u.chooseTarget(u.Funcs[0])
		}
		if u.Build.Codegen, u.given = Given, release; u.Target.Has(prog.Wave32) {
			u.Target.Wave = cmp.Or(loaded.KernelWave(), u.Target.Wave)
		}
		object, err := r.Tools.Disassemble(ctx, loaded, data, u.Target)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", after, err)
		}
		if err := r.judgeAll(ctx, u, product{object: object}); err != nil {
			return warnings, err
		}
	}
	return warnings, nil
}

func (r *Runner) assemble(ctx context.Context, u Unit, name string, data []byte) (object []byte, warnings []string, err error) {
	source, err := syntax.ReadSource(name, data)
	if err != nil {
		return nil, nil, err
	}
	if u.Build.CPU = cmp.Or(llvm.AssemblyCPU(source.Text), u.Build.CPU); u.Build.CPU != u.Target.CPU.String() {
		u.Problem = ""
		u.chooseTarget(u.Funcs[0])
	}
	if u.Problem != "" {
		return nil, nil, fmt.Errorf("%s: %s", name, u.Problem)
	}
	u.Target.Wave = cmp.Or(assemblyWave(source.Text), u.Target.Wave)
	object, refused, err := r.Tools.Assemble(ctx, source.Text, u.Target)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, line := range refused {
		warnings = append(warnings, name+": "+line)
	}
	return object, warnings, nil
}
