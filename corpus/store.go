// Package corpus keeps findings on disk: the -out folder of a run, the merge of several, and the known list.
package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/difftest/difftest/internal/result"
)

const (
	reportFile  = "report.json"
	findingsDir = "findings"
	// Work in progress lives under a name with this prefix, which readers skip.
	scratchPrefix = ".tmp-"
)

// Store is an -out folder that is being written. Its methods may be called concurrently.
//
// A finding's folder appears by one rename, so a killed run leaves only whole findings. What an earlier run left in
// the folder is set aside under a numbered name, never overwritten. So is what another run writes meanwhile.
type Store struct {
	dir string

	mu    sync.Mutex
	saved map[string][]file // by folder name: what this run has written
	err   error             // the first failure: once the disk is full, every later write would repeat it
}

// Create makes dir if need be and checks that it can be written, so that a long run cannot fail on that at its end.
func Create(dir string) (*Store, error) {
	s := &Store{dir: dir, saved: map[string][]file{}}
	if err := s.prepare(); err != nil {
		return nil, s.fail(err)
	}
	return s, nil
}

func (s *Store) prepare() error {
	findings := filepath.Join(s.dir, findingsDir)
	if err := os.MkdirAll(findings, 0o777); err != nil {
		return err
	}
	for _, dir := range []string{s.dir, findings} {
		probe, err := os.MkdirTemp(dir, scratchPrefix)
		if err != nil {
			return err
		}
		if err := os.Remove(probe); err != nil {
			return err
		}
	}
	// If this run is killed, an earlier report must not pass for its own.
	return s.alone(func() error { return setAside(filepath.Join(s.dir, reportFile), ".json") })
}

// alone runs change while no other process changes the folder.
func (s *Store) alone(change func() error) error {
	dir, err := os.Open(s.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	_ = syscall.Flock(int(dir.Fd()), syscall.LOCK_EX) // A file system without locks still serves one run.
	return change()
}

// Save writes a finding, or replaces what this run wrote for the same subject and ID.
func (s *Store) Save(f *result.Finding) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return s.err
	}
	return s.fail(s.alone(func() error { return s.save(f) }))
}

// Finish saves the final state of every finding, and then report.json.
func (s *Store) Finish(report *result.Report) error {
	for i := range report.Findings {
		if err := s.Save(&report.Findings[i]); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return s.err
	}
	text, err := marshal(report)
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, reportFile)
	return s.fail(s.alone(func() error {
		if err := setAside(path, ".json"); err != nil {
			return err
		}
		return renameio.WriteFile(path, []byte(text), 0o666, renameio.WithTempDir(s.dir))
	}))
}

// fail records err, in words about the folder rather than about a temporary file.
func (s *Store) fail(err error) error {
	if err != nil {
		s.err = fmt.Errorf("cannot write to %s: %w", s.dir, withoutPath(err))
	}
	return s.err
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (s *Store) save(f *result.Finding) error {
	files, err := filesOf(f)
	if err != nil {
		return err
	}
	name := f.FolderName()
	earlier, ours := s.saved[name]
	if reflect.DeepEqual(earlier, files) {
		return nil
	}
	path := filepath.Join(s.dir, findingsDir, name)
	scratch, err := os.MkdirTemp(filepath.Dir(path), scratchPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	staged := filepath.Join(scratch, "new")
	if err := writeFolder(staged, files); err != nil {
		return err
	}
	if ours && holds(path, earlier) || sameCase(path, f) {
		err = replaceFolder(path, staged, scratch)
	} else if err = setAside(path, ""); err == nil {
		err = os.Rename(staged, path)
	}
	if err == nil {
		s.saved[name] = files
	}
	return err
}

func writeFolder(dir string, files []file) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, f.name), []byte(f.text), f.mode); err != nil {
			return err
		}
	}
	return nil
}

// sameCase reports whether the folder holds this very case and nothing else, as after running one seed twice.
// Replacing it then loses nothing: not even a report that someone has edited.
func sameCase(dir string, f *result.Finding) bool {
	old, err := loadFinding(dir)
	if err != nil || old.Finding.Before != f.Before || old.Finding.Original != f.Original {
		return false
	}
	files, err := filesOf(&old.Finding)
	return err == nil && holds(dir, files)
}

// holds reports whether the folder has these files and no other.
func holds(dir string, files []file) bool {
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != len(files) {
		return false
	}
	for _, want := range files {
		if text, err := os.ReadFile(filepath.Join(dir, want.name)); err != nil || string(text) != want.text {
			return false
		}
	}
	return true
}

// replaceFolder puts staged at path. No portable call swaps two folders, so the new one first takes a spare
// name that readers see too: a whole copy is in sight at every instant.
func replaceFolder(path, staged, scratch string) error {
	spare, err := freeName(path, "")
	if err != nil {
		return err
	}
	if err := os.Rename(staged, spare); err != nil {
		return err
	}
	if err := os.Rename(path, filepath.Join(scratch, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(spare, path)
}

// setAside gives path a numbered name, if it exists.
func setAside(path, extension string) error {
	aside, err := freeName(path, extension)
	if err != nil {
		return err
	}
	if err := os.Rename(path, aside); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// freeName returns the first of path~1, path~2, ... that does not exist, with the number before the extension.
func freeName(path, extension string) (string, error) {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s~%d%s", strings.TrimSuffix(path, extension), n, extension)
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			return name, nil
		} else if err != nil {
			return "", err
		}
	}
}
