package corpus

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

const findingFile = "finding.json"

// A file is one of those in a finding's folder.
type file struct {
	name, text string
	mode       fs.FileMode
}

// versionedFinding is the content of finding.json.
type versionedFinding struct {
	Format int `json:"format"`
	result.Finding
}

func filesOf(f *result.Finding) ([]file, error) {
	record, err := marshal(versionedFinding{result.Format, *f})
	if err != nil {
		return nil, err
	}
	files := []file{
		{findingFile, record, 0o666},
		{f.CaseFile(), f.Before, 0o666},
		{"interesting.sh", reduceScript(f), 0o777},
		{"bug-report.md", f.BugReport(), 0o666},
	}
	if f.Reduced {
		files = append(files, file{"original" + f.Extension(), cmp.Or(f.Original, f.Before), 0o666})
	}
	if f.PassInput != "" {
		files = append(files, file{"pass" + f.PassExtension(), f.PassInput, 0o666})
	}
	switch {
	case f.After == "":
	case f.Codegen != "":
		files = append(files, file{"disassembly.txt", f.After, 0o666})
	default:
		files = append(files, file{"rewritten" + f.Extension(), f.After, 0o666})
	}
	return files, nil
}

func marshal(v any) (string, error) {
	text, err := json.MarshalIndent(v, "", "  ")
	return string(text) + "\n", err
}

// reduceScript is an interestingness test for llvm-reduce. That drops the RUN line, so the script names the pass, and
// for a file without one the processor of the original, which the reduced case may have left for a plainer one. Its
// usage runs it through sh, since a copy out of a zip file has lost its execute bit.
func reduceScript(f *result.Finding) string {
	args := append([]string{"check", "-exit=reduce", "-match=" + f.ID}, f.SubjectArgs...)
	if f.Pass != "" && f.Subject != result.EngineName {
		args = append(args, "-pass="+f.Pass)
	}
	if f.BuildArgs != nil {
		// Naming a whole program's finding takes a reduction of its own, so any failure counts.
		args = slices.Concat([]string{"check", "-exit=reduce", "-reduce=false"}, f.SubjectArgs, f.BuildArgs)
	}
	if !f.Verdict.Fails(false) {
		args = append(args, "-strict")
	}
	cpu, features := syntax.TargetFlags(cmp.Or(f.Original, f.Before))
	cpu = cmp.Or(cpu, shellescape.StripUnsafe(f.CPU))
	usage := []string{"llvm-reduce", "--test=/bin/sh", "--test-arg=interesting.sh", "original" + f.Extension()}
	target := []string{"-mcpu=" + cmp.Or(cpu, prog.GFX900.String())}
	if features != "" && f.BuildArgs == nil {
		target = append(target, "-mattr="+features)
	}
	if f.Language == "mir" {
		usage = append(append(usage, "-mtriple=amdgcn"), target...)
	}
	return fmt.Sprintf(`#!/bin/sh
# Exits 0 while the file still shows this finding. DIFFTEST names the program, if it is not on PATH.
#   %s
grep -q '^[#;] RUN:' "$1" || set -- %s "$1"
exec "${DIFFTEST:-difftest}" %s "$@"
`, result.Printable(shellescape.QuoteCommand(usage)), shellescape.QuoteCommand(target), shellescape.QuoteCommand(args))
}
