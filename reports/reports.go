// Package reports writes one report as tables for a terminal, JSON, JUnit, Markdown or HTML.
//
// Text that came from a user or a tool stays text in every format.
package reports

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/difftest/difftest/internal/result"
)

// Format is a way to write a report, by the name that -format gives it.
type Format string

// The formats.
const (
	Table    Format = "table"
	JSON     Format = "json"
	JUnit    Format = "junit"
	Markdown Format = "markdown"
	HTML     Format = "html"
)

// Options tune the Table format. The other formats have none.
type Options struct {
	Color    bool // use a terminal's colours
	OmitSeed bool // the caller has printed the seed already
	Brief    bool // only the verdict, the first findings and a summary
	// Out is the folder that keeps the whole report and the findings, if there is one.
	Out string
}

// ParseFormat returns the format with that name.
func ParseFormat(name string) (Format, error) {
	switch format := Format(name); format {
	case Table, JSON, JUnit, Markdown, HTML:
		return format, nil
	}
	return "", fmt.Errorf("unknown format %q: choose table, json, junit, markdown or html", name)
}

// FormatOf returns the format that a file name's extension stands for.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".txt":
		return Table, nil
	case ".json":
		return JSON, nil
	case ".xml", ".junit":
		return JUnit, nil
	case ".md", ".markdown":
		return Markdown, nil
	case ".html", ".htm":
		return HTML, nil
	}
	return "", fmt.Errorf("cannot tell the format of report %q: end its name in .txt, .json, .xml, .md or .html", path)
}

// Write writes the report to w.
func Write(w io.Writer, format Format, report *result.Report, options Options) error {
	out := bufio.NewWriter(w)
	var err error
	switch format {
	case Table:
		err = terminal{w: out, Options: options}.report(report)
	case JSON:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	case JUnit:
		err = writeJUnit(out, report)
	case Markdown:
		writeMarkdown(out, report)
	case HTML:
		err = writeHTML(out, report)
	default:
		_, err = ParseFormat(string(format))
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// WriteFile writes the report in the format of the path's extension. The file appears whole or not at all.
func WriteFile(path string, report *result.Report) error {
	format, file, err := create(path)
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // only removes the temporary file after a failure that is reported
	if err := Write(file, format, report, Options{}); err != nil {
		return writeError(path, err)
	}
	return writeError(path, file.CloseAtomicallyReplace())
}

// CheckFile tells before a long run whether WriteFile could write to path after it.
func CheckFile(path string) error {
	_, file, err := create(path)
	if err != nil {
		return err
	}
	return writeError(path, file.Cleanup())
}

func create(path string) (Format, *renameio.PendingFile, error) {
	format, err := FormatOf(path)
	if err != nil {
		return "", nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", nil, writeError(path, errors.New("it is not a regular file"))
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", nil, writeError(path, err)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithPermissions(0o666))
	return format, file, writeError(path, err)
}

// writeError names the report rather than its temporary file.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write report %s: %w", path, err)
}
