package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"

	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax"
)

// readCorpus gives the campaign the valid functions in the folders, and returns a digest of their files. A test suite is
// full of files and functions outside the model, so those are only counted.
func (a *app) readCorpus(ctx context.Context, dirs []string, c *harness.Campaign) (string, error) {
	var paths []string
	for _, dir := range dirs {
		more, err := sourcesIn(dir)
		if err != nil {
			return "", fmt.Errorf("-corpus: %w", err)
		}
		paths = append(paths, more...)
	}
	var skipped, unread int
	var firstErr error
	digest, onlyKernels := fnv.New64a(), c.WantsOnlyKernels()
	for _, path := range paths {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		file, err := a.parseFile(path, harness.Config{Dialect: c.Dialect})
		if err != nil {
			unread, firstErr = unread+1, cmp.Or(firstErr, err)
			continue
		}
		digest.Write(file.Text)
		before := len(c.Corpus) + len(c.Modules)
		for _, f := range file.Funcs() {
			if !onlyKernels && verify.Func(f) == nil {
				c.Corpus = append(c.Corpus, f.Clone())
			}
		}
		if onlyKernels || c.MayHaveKernels() {
			c.Modules = append(c.Modules, programsIn(path, file.Text, onlyKernels)...)
		}
		skipped += max(before+len(file.Entries)-len(c.Corpus)-len(c.Modules), 0)
	}
	usable := len(c.Corpus) + len(c.Modules)
	summary := fmt.Sprintf("%d functions to mutate from %d files; %d more are invalid or outside the model", usable, len(paths), skipped)
	if unread > 0 {
		summary += fmt.Sprintf("; %d files cannot be read, such as %v", unread, firstErr)
	}
	if usable == 0 {
		return "", errors.New("-corpus: " + summary)
	}
	a.warn("corpus: %s", summary)
	return fmt.Sprintf("%x", digest.Sum64()), nil
}

// programsIn returns a module for each kernel of a file of IR, and for each other function too if that is asked.
func programsIn(name string, text []byte, functions bool) (programs []*module.Module) {
	source, err := syntax.ReadSource(name, text)
	if err != nil || source.Lang != prog.IR {
		return nil
	}
	m, err := syntax.Build{}.ReadModule(name, source.Text)
	if err != nil {
		return nil
	}
	for _, f := range m.Entries() {
		cpu := f.Attributes["target-cpu"]
		if _, modelled := prog.AllCPUs.Named(cpu); f.Problem != "" || !f.IsKernel() && !functions || cpu != "" && !modelled {
			continue
		}
		// A case's first entry is the one that is judged.
		if alone, err := (syntax.Build{}).ReadModule(name, m.Extract(f)); err == nil && alone.Entries()[0].Name == f.Name {
			programs = append(programs, alone)
		}
	}
	return programs
}
