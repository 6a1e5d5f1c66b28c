package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"strings"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

// readFile reads one of the user's files, up to the limit on their size. "-" is standard input.
func (a *app) readFile(name string) (harness.File, error) {
	if name == "-" {
		if a.stdinRead {
			return harness.File{}, errors.New("standard input can be read only once")
		}
		a.stdinRead = true
		data, err := syntax.ReadAll(name, a.stdin)
		return harness.File{Name: name, Data: data}, err
	}
	file, err := os.Open(name)
	if err != nil {
		return harness.File{}, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return harness.File{}, fmt.Errorf("%s is a folder", name)
	}
	data, err := syntax.ReadAll(name, file)
	return harness.File{Name: name, Data: data}, err
}

// readFiles reads files and folders. An -out folder stands for its findings, and any other for its .ll and .mir files.
func (a *app) readFiles(names []string) ([]harness.File, error) {
	var files []harness.File
	for _, name := range names {
		paths := []string{name}
		if isFolder(name) {
			var err error
			if paths, err = a.casesIn(name); err != nil {
				return nil, err
			}
		}
		for _, path := range paths {
			file, err := a.readFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return name != "-" && err == nil && info.IsDir()
}

// storedFindings returns the findings of -out folders.
func storedFindings(dirs []string) ([]result.Finding, error) {
	var findings []result.Finding
	for _, dir := range dirs {
		stored, err := corpus.Load(dir)
		if err != nil {
			return nil, err
		}
		for _, s := range stored {
			findings = append(findings, s.Finding)
		}
	}
	return findings, nil
}

func (a *app) casesIn(dir string) ([]string, error) {
	stored, err := corpus.Load(dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, s := range stored {
		if paths = append(paths, s.Path); a.known != nil {
			a.known.Adopt(&s.Finding)
		}
	}
	if len(paths) > 0 {
		return paths, nil
	}
	return sourcesIn(dir)
}

// sourcesIn returns the .ll and .mir files in and below a folder, in order.
func sourcesIn(dir string) ([]string, error) {
	var paths []string
	// With the separator, a link to a folder is followed.
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if ext := strings.ToLower(filepath.Ext(path)); err == nil && !entry.IsDir() && (ext == ".ll" || ext == ".mir") {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// parseFile reads a file for a command that takes one processor and one pass at most.
func (a *app) parseFile(name string, c harness.Config) (*syntax.File, error) {
	if bits.OnesCount(uint(c.CPUs)) > 1 {
		return nil, errors.New("-mcpu: this command takes one processor")
	}
	file, err := a.readFile(name)
	if err != nil {
		return nil, err
	}
	options := syntax.Options{Release: c.Dialect, Target: prog.Target{CPU: c.CPUs}}
	if len(c.Passes) > 0 {
		options.Pass = c.Passes[0]
	}
	return syntax.Read(file.Name, file.Data, options)
}
