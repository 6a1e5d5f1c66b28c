package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

// Stored is a finding in an -out folder.
type Stored struct {
	Finding result.Finding
	Path    string // the .ll or .mir file that replays it
}

// Load returns the findings of an -out folder, those of earlier runs included, or the finding in one finding's
// folder. Any other folder has none.
func Load(dir string) ([]Stored, error) {
	if stored, err := loadFinding(dir); !errors.Is(err, fs.ErrNotExist) {
		if err != nil {
			return nil, err
		}
		return []Stored{stored}, nil
	}
	if _, err := os.Stat(filepath.Join(dir, findingsDir)); err == nil {
		dir = filepath.Join(dir, findingsDir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var all []Stored
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		stored, err := loadFinding(filepath.Join(dir, entry.Name()))
		if errors.Is(err, fs.ErrNotExist) {
			continue // not one of ours
		} else if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(all, stored.repeats) {
			all = append(all, stored)
		}
	}
	return all, nil
}

func (s Stored) repeats(other Stored) bool {
	a, b := &s.Finding, &other.Finding
	return a.ID == b.ID && a.Subject == b.Subject && a.Before == b.Before
}

func loadFinding(dir string) (Stored, error) {
	var record versionedFinding
	if err := readVersioned(filepath.Join(dir, findingFile), &record); err != nil {
		return Stored{}, err
	}
	return Stored{record.Finding, filepath.Join(dir, record.CaseFile())}, nil
}

// readVersioned reads one of our JSON files. The version is read alone first: a newer file may have any shape.
func readVersioned(path string, into any) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	var header struct{ Format int }
	if err := json.Unmarshal(text, &header); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	switch {
	case header.Format > result.Format:
		return fmt.Errorf("%s has format %d, and this difftest reads up to format %d: use a newer difftest", path, header.Format, result.Format)
	case header.Format < 1:
		return fmt.Errorf("%s was not written by difftest: it has no format version", path)
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}
