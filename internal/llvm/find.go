// Package llvm finds opt and llc, and runs many cases through them at once.
package llvm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/difftest/difftest/internal/proc"
	"github.com/difftest/difftest/internal/prog"
)

// DefaultTimeout is how long a tool may take over one case. A twentieth of it is the limit on its processor time.
const DefaultTimeout = 10 * time.Second

// Toolchain is one build of LLVM. Its methods may be called concurrently.
type Toolchain struct {
	Opt, LLC string // paths; one of them may be empty
	Version  string // "22.1.8"
	Major    int
	Args     []string      // the flags of difftest that select this build
	Timeout  time.Duration // for one case

	cpu     atomic.Int64
	runs    atomic.Int64
	startUp atomic.Int64 // the processor time of the last probe

	// A tool that has hung on many cases of a campaign, and has got through none, is given no more.
	hangs    [2]atomic.Int64
	finished [2]atomic.Bool // by tool

	dialect      dialect
	disassembler found[utility]
	listers      listers
	passNames    found[map[string]string]
	pipelines    sync.Map // of *found[[]string], by the arguments of llc
}

// ToolError says that a tool is missing, or is not the tool that it should be.
type ToolError struct{ Problem string }

func (e *ToolError) Error() string { return e.Problem }

func toolErrorf(format string, args ...any) error { return &ToolError{fmt.Sprintf(format, args...)} }

// Release returns the known release whose dialect the tools speak.
func (t *Toolchain) Release() int { return min(t.Major, prog.NewestRelease) }

// CPUTime returns the processor time that the tools have used so far.
func (t *Toolchain) CPUTime() time.Duration { return time.Duration(t.cpu.Load()) }

// Runs returns how many processes have been started so far.
func (t *Toolchain) Runs() int { return int(t.runs.Load()) }

// Tool returns the path of the tool that reads the language, or "" if the build lacks it.
func (t *Toolchain) Tool(lang prog.Lang) string {
	if lang == prog.IR {
		return t.Opt
	}
	return t.LLC
}

// Sibling finds another of LLVM's programs, such as FileCheck: beside the tools, or else on PATH, of any release.
func (t *Toolchain) Sibling(name string) (string, error) {
	var candidates []string
	for _, tool := range []string{t.LLC, t.Opt} {
		if target, err := filepath.EvalSymlinks(tool); tool != "" && err == nil {
			candidates = append(candidates, inFolder(filepath.Dir(target), name))
		}
	}
	candidates = append(candidates, versioned(name, t.Major), name)
	for major := prog.NewestRelease; major >= prog.OldestRelease; major-- {
		candidates = append(candidates, versioned(name, major))
	}
	if path := firstProgram(candidates...); path != "" {
		return path, nil
	}
	return "", toolErrorf("%s is neither beside LLVM %s nor on PATH", name, t.Version)
}

// Find returns the builds that the value of -llvm names: a major version, a bin folder or its parent, or "all".
func Find(ctx context.Context, spec string) ([]*Toolchain, error) {
	if spec == "all" {
		return findAll(ctx)
	}
	find := findFolder
	if _, err := strconv.ParseUint(spec, 10, 16); err == nil {
		find = findMajor
	}
	t, err := find(ctx, spec)
	if err != nil {
		return nil, err
	}
	return []*Toolchain{t}, nil
}

// FromTools returns the builds that single tools make. Each llc joins the first opt of its version that has none yet.
func FromTools(ctx context.Context, opts, llcs []string) ([]*Toolchain, error) {
	var builds []*Toolchain
	for lang, names := range [...][]string{prog.IR: opts, prog.MIR: llcs} {
		for _, name := range names {
			t, err := fromTool(ctx, prog.Lang(lang), name)
			if err != nil {
				return nil, err
			}
			at := slices.IndexFunc(builds, func(o *Toolchain) bool { return o.LLC == "" && t.Opt == "" && o.Version == t.Version })
			if at < 0 {
				builds = append(builds, t)
			} else {
				builds[at].LLC, builds[at].Args = t.LLC, append(builds[at].Args, t.Args...)
			}
		}
	}
	return builds, nil
}

func fromTool(ctx context.Context, lang prog.Lang, name string) (*Toolchain, error) {
	flag := "-" + toolName(lang)
	path := firstProgram(name)
	if path == "" {
		return nil, toolErrorf("%s %s: no such program", flag, name)
	}
	t := &Toolchain{Args: []string{flag, path}}
	if lang == prog.IR {
		t.Opt = path
	} else {
		t.LLC = path
	}
	return t, t.identify(ctx)
}

func findMajor(ctx context.Context, spec string) (*Toolchain, error) {
	major, _ := strconv.Atoi(spec) // Find has checked it
	t := &Toolchain{Opt: firstProgram(versioned("opt", major)), LLC: firstProgram(versioned("llc", major)), Args: []string{"-llvm", spec}}
	if t.Opt != "" && t.LLC != "" {
		if err := t.identify(ctx); err != nil {
			return nil, err
		}
		if t.Major != major {
			return nil, toolErrorf("-llvm %d: %s is LLVM %s", major, t.LLC, t.Version)
		}
		return t, nil
	}
	if plain, err := findUnversioned(ctx); err == nil && plain.Major == major {
		return plain, nil
	}
	return nil, toolErrorf("-llvm %d: opt-%[1]d and llc-%[1]d are not both on PATH; install them, or give -llvm their folder", major)
}

func findUnversioned(ctx context.Context) (*Toolchain, error) {
	t := &Toolchain{Opt: firstProgram("opt"), LLC: firstProgram("llc")}
	if t.Opt == "" || t.LLC == "" {
		return nil, toolErrorf("opt and llc are not both on PATH")
	}
	err := t.identify(ctx)
	t.Args = []string{"-llvm", strconv.Itoa(t.Major)}
	return t, err
}

func findFolder(ctx context.Context, dir string) (*Toolchain, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, toolErrorf("-llvm %s: neither a major version, nor \"all\", nor a folder", dir)
	} else if !info.IsDir() {
		return nil, toolErrorf("-llvm %s: not a folder; name a single tool with -opt or -llc", dir)
	}
	for _, bin := range []string{dir, filepath.Join(dir, "bin")} {
		t := &Toolchain{Opt: firstProgram(inFolder(bin, "opt")), LLC: firstProgram(inFolder(bin, "llc")), Args: []string{"-llvm", inFolder(dir, "")}}
		if t.Opt != "" || t.LLC != "" {
			return t, t.identify(ctx)
		}
	}
	return nil, toolErrorf("-llvm %s: there is no opt or llc in that folder, nor in its bin", dir)
}

func findAll(ctx context.Context) ([]*Toolchain, error) {
	var found []*Toolchain
	for _, major := range majorsOnPath() {
		t, err := findMajor(ctx, strconv.Itoa(major))
		if err != nil {
			return nil, err
		}
		found = append(found, t)
	}
	plain, err := findUnversioned(ctx)
	if err == nil && !slices.ContainsFunc(found, func(t *Toolchain) bool { return t.Major == plain.Major }) {
		found = append(found, plain)
	}
	if len(found) == 0 {
		return nil, toolErrorf("-llvm all: no opt and llc of LLVM %d or later are on PATH", prog.OldestRelease)
	}
	slices.SortFunc(found, func(a, b *Toolchain) int { return a.Major - b.Major })
	return found, nil
}

func majorsOnPath() []int {
	var majors []int
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // PATH may name folders that are gone
		for _, entry := range entries {
			suffix, isLLC := strings.CutPrefix(entry.Name(), "llc-")
			major, err := strconv.Atoi(suffix)
			if isLLC && err == nil && major >= prog.OldestRelease && firstProgram(versioned("opt", major)) != "" {
				majors = append(majors, major)
			}
		}
	}
	slices.Sort(majors)
	return slices.Compact(majors)
}

var versionLine = regexp.MustCompile(`LLVM version ((\d+)\.\d+\.\d+\w*)`)

// identify asks the tools for their version.
func (t *Toolchain) identify(ctx context.Context) error {
	t.Timeout = DefaultTimeout
	var versions [2]string
	var group errgroup.Group
	for _, lang := range []prog.Lang{prog.IR, prog.MIR} {
		if path := t.Tool(lang); path != "" {
			group.Go(func() (err error) {
				versions[lang], err = version(ctx, path)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if t.Opt != "" && t.LLC != "" && versions[prog.IR] != versions[prog.MIR] {
		return toolErrorf("%s is LLVM %s, but %s is LLVM %s", t.Opt, versions[prog.IR], t.LLC, versions[prog.MIR])
	}
	t.Version = max(versions[prog.IR], versions[prog.MIR])
	major, _, _ := strings.Cut(t.Version, ".")
	t.Major, _ = strconv.Atoi(major) // versionLine has checked it
	if t.Major < prog.OldestRelease {
		return toolErrorf("%s: LLVM %s is too old; %d is the first that difftest knows", strings.Join(t.Args, " "), t.Version, prog.OldestRelease)
	}
	return nil
}

func version(ctx context.Context, path string) (string, error) {
	out, err := proc.Run(ctx, proc.Command{Path: path, Args: []string{"--version"}, Timeout: DefaultTimeout, MaxOutput: 1 << 20})
	switch match := versionLine.FindSubmatch(out.Stdout); {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", toolErrorf("cannot run %s: %v", path, innermost(err))
	case out.TimedOut:
		return "", toolErrorf("%s does not answer --version", path)
	case match == nil && len(out.Stderr) > 0:
		return "", toolErrorf("%s is not a working LLVM tool: --version says %q", path, firstLine(string(out.Stderr)))
	case match == nil:
		return "", toolErrorf("%s is not an LLVM tool: --version names no LLVM version", path)
	default:
		return string(match[1]), nil
	}
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line[:min(len(line), 200)]
}

// firstProgram returns the absolute path of the first name that can be run, or "".
func firstProgram(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return inFolder(filepath.Dir(path), filepath.Base(path))
		}
	}
	return ""
}

// inFolder returns an absolute path, so that commands in reports work from any folder.
func inFolder(dir, name string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Join(dir, name)
}

func versioned(name string, major int) string { return name + "-" + strconv.Itoa(major) }

func toolName(lang prog.Lang) string { return [...]string{prog.IR: "opt", prog.MIR: "llc"}[lang] }
