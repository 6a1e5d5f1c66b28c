package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/difftest/difftest/internal/result"
)

func finding(id string) *result.Finding {
	return &result.Finding{
		ID: id, Subject: "llvm-22.1.8", Release: 22, SubjectArgs: []string{"-llvm", "22"}, Verdict: result.Miscompile, Hits: 1,
		Pass: "si-fold-operands", CPU: "gfx900", Language: "mir", Title: "or becomes a copy", Command: "llc -o - %s",
		Reduced: true, Original: "long\n", Before: "short\n", After: "wrong\n",
		Evidence: result.Evidence{Inputs: result.Inputs{{Name: "$sgpr0", Value: "0x0"}}, Want: "0xff", Got: "0x00"},
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got error %v, want one line with %q", err, want)
	}
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

func list(path ...string) string {
	var names []string
	for _, entry := range must(os.ReadDir(filepath.Join(path...))) {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestFindingIsSavedAndUpdated(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "out")
	store, f := must(Create(dir)), finding("7c1e94a2")
	early := *f
	early.Reduced, early.Before, early.Original = false, f.Original, ""
	check(t, store.Save(&early))
	if stored := must(Load(dir)); len(stored) != 1 || read(stored[0].Path) != "long\n" {
		t.Fatalf("before the run ends: %+v", stored)
	}

	check(t, store.Finish(&result.Report{Findings: []result.Finding{*f}}))
	folder := filepath.Join(dir, "findings", "7c1e94a2-llvm-22.1.8")
	for got, want := range map[string]string{
		list(dir): "findings report.json", list(dir, "findings"): "7c1e94a2-llvm-22.1.8",
		list(folder):                 "bug-report.md finding.json interesting.sh original.mir reduced.mir rewritten.mir",
		read(folder, "original.mir"): "long\n", read(folder, "reduced.mir"): "short\n", read(folder, "rewritten.mir"): "wrong\n",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, want := range []string{"[AMDGPU] si-fold-operands miscompile: or becomes a copy", "llc -o - reduced.mir", "short", "wrong", "$sgpr0=0x0", "not run on a GPU"} {
		if !strings.Contains(read(folder, "bug-report.md"), want) {
			t.Errorf("the bug report lacks %q", want)
		}
	}
	for _, from := range []string{dir, filepath.Dir(folder), folder} {
		if got, want := must(Load(from)), []Stored{{*f, filepath.Join(folder, "reduced.mir")}}; !reflect.DeepEqual(got, want) {
			t.Errorf("Load(%s) = %+v", from, got)
		}
	}
}

func TestReusedFolderLosesNothing(t *testing.T) {
	dir := t.TempDir()
	run := func(seed uint64, before string) {
		f := finding("7c1e94a2")
		f.Before = before
		check(t, must(Create(dir)).Finish(&result.Report{Seed: seed, Findings: []result.Finding{*f}}))
	}
	run(1, "first\n")
	run(2, "second\n")
	run(2, "second\n")
	if got := list(dir, "findings"); got != "7c1e94a2-llvm-22.1.8 7c1e94a2-llvm-22.1.8~1" || len(must(Load(dir))) != 2 {
		t.Errorf("another example is kept, and the same one is not doubled: %s", got)
	}
	if !strings.Contains(read(dir, "report~1.json"), `"seed": "1"`) || !strings.Contains(read(dir, "report.json"), `"seed": "2"`) {
		t.Errorf("reports: %s", list(dir))
	}
	check(t, os.WriteFile(filepath.Join(dir, "findings/7c1e94a2-llvm-22.1.8/bug-report.md"), []byte("my draft"), 0o666))
	run(2, "second\n")
	if read(dir, "findings/7c1e94a2-llvm-22.1.8~2/bug-report.md") != "my draft" {
		t.Error("an edited file was lost")
	}
}

func TestOddNamesStayInTheFolderAndOutOfTheShell(t *testing.T) {
	dir := t.TempDir()
	store, f := must(Create(dir)), finding("7c1e94a2")
	f.Pass, f.SubjectArgs = "a'; touch hit; $(touch hit) `touch hit`\ntouch hit", []string{"-llc", "/my tools/llc"}
	for _, f.Subject = range []string{"../../x/y", "../../x y", strings.Repeat("long", 100)} {
		check(t, store.Save(f))
	}
	stored := must(Load(dir))
	if len(stored) != 3 || list(dir) != "findings" {
		t.Fatalf("%d findings in %s", len(stored), list(dir))
	}

	echo := filepath.Join(t.TempDir(), "print args")
	check(t, os.WriteFile(echo, []byte("#!/bin/sh\nprintf '[%s]' \"$@\"\n"), 0o777))
	script := exec.Command(filepath.Join(filepath.Dir(stored[0].Path), "interesting.sh"), "a b.mir")
	script.Dir, script.Env = dir, append(os.Environ(), "DIFFTEST="+echo)
	want := "[check][-exit=reduce][-match=7c1e94a2][-llc][/my tools/llc][-pass=" + f.Pass + "][-mcpu=gfx900][a b.mir]"
	if got := string(must(script.Output())); got != want || list(dir) != "findings" {
		t.Errorf("got %s, want %s; the folder has %s", got, want, list(dir))
	}
}

func TestRunsThatShareAFolderLoseNothing(t *testing.T) {
	const runs = 8
	dir := t.TempDir()
	var stores []*Store
	for range runs {
		stores = append(stores, must(Create(dir)))
	}
	var group sync.WaitGroup
	for seed, store := range stores {
		group.Go(func() {
			f := finding("7c1e94a2")
			f.Before += "# " + strconv.Itoa(seed)
			err := store.Save(f)
			f.Hits++
			if err := errors.Join(err, store.Finish(&result.Report{Seed: uint64(seed), Findings: []result.Finding{*f}})); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	seeds := map[uint64]bool{}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "report*.json"))) {
		var report result.Report
		check(t, readVersioned(path, &report))
		seeds[report.Seed] = true
	}
	if stored := must(Load(dir)); len(seeds) != runs || len(stored) != runs {
		t.Errorf("%d runs left %d reports and %d findings", runs, len(seeds), len(stored))
	}
}

func TestUnwritableFolderIsRefusedAtOnce(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o666))
	_, err := Create(file)
	wantError(t, err, "cannot write to "+file+": not a directory")

	if os.Geteuid() != 0 { // root writes anywhere
		dir := t.TempDir()
		check(t, os.Mkdir(filepath.Join(dir, "findings"), 0o555))
		_, err = Create(dir)
		wantError(t, err, "permission denied")
	}
}

// inChild runs the calling test again in another process, where childDir is set.
func inChild(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "CORPUS_TEST_DIR="+dir)
	return cmd
}

func childDir() string { return os.Getenv("CORPUS_TEST_DIR") }

// A limit on file size stands in for a full disk: either way a write fails half done.
func TestFullDiskIsOneErrorAndDamagesNothing(t *testing.T) {
	if dir := childDir(); dir != "" {
		store, f := must(Create(dir)), finding("7c1e94a2")
		check(t, store.Save(f), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20}))
		f.Original = strings.Repeat("x", 2<<20)
		wantError(t, store.Save(f), "cannot write to "+dir+": file too large")
		wantError(t, store.Finish(&result.Report{}), "cannot write to "+dir+": file too large")
		return
	}
	dir := t.TempDir()
	if out, err := inChild(t, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if stored := must(Load(dir)); len(stored) != 1 || stored[0].Finding.Original != "long\n" || list(dir, "findings") != "7c1e94a2-llvm-22.1.8" {
		t.Errorf("%+v in %s", stored, list(dir, "findings"))
	}
}

func TestKilledRunLeavesWholeFindings(t *testing.T) {
	if dir := childDir(); dir != "" {
		store := must(Create(dir))
		for i := range 100000 {
			f := finding(fmt.Sprintf("%08x", i%5))
			f.Before = fmt.Sprintln("version", i)
			check(t, store.Save(f))
			if i == 4 {
				fmt.Println("all five are saved")
			}
		}
		return
	}
	for round := range 15 {
		dir := t.TempDir()
		child := inChild(t, dir)
		out := bufio.NewReader(must(child.StdoutPipe()))
		check(t, child.Start())
		must(out.ReadString('\n'))
		time.Sleep(time.Duration(round) * 700 * time.Microsecond)
		check(t, child.Process.Kill())
		wantError(t, child.Wait(), "killed")

		ids := map[string]bool{}
		for _, stored := range must(Load(dir)) {
			ids[stored.Finding.ID] = true
			for _, f := range must(filesOf(&stored.Finding)) {
				if read(filepath.Dir(stored.Path), f.name) != f.text {
					t.Errorf("%s is torn", f.name)
				}
			}
		}
		if len(ids) != 5 {
			t.Errorf("only %v survived", ids)
		}
	}
}

// testdata/format1 was written by the first release. Never regenerate it: users have folders like it.
func TestFormat1StillOpens(t *testing.T) {
	stored := must(Load("testdata/format1"))
	if len(stored) != 1 || stored[0].Finding.Want != "0xffffffff" || read(stored[0].Path) != stored[0].Finding.Before {
		t.Errorf("findings: %+v", stored)
	}
	report := must(Merge([]string{"testdata/format1"}))
	if failures := report.NewFailures(); len(failures) != 1 || !reflect.DeepEqual(failures[0], stored[0].Finding) {
		t.Errorf("report: %+v", report)
	}
}

func TestUnreadableFilesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "id": [], "seed": {}}`: "has format 2, and this difftest reads up to format 1",
		`{"format": 1, "id": "7c1`:            "is damaged",
		`{"name": "x"}`:                       "was not written by difftest",
	} {
		dir := t.TempDir()
		check(t, os.WriteFile(filepath.Join(dir, findingFile), []byte(text), 0o666), os.WriteFile(filepath.Join(dir, reportFile), []byte(text), 0o666))
		_, err := Load(dir)
		wantError(t, err, "finding.json "+want)
		_, err = Merge([]string{dir})
		wantError(t, err, "report.json "+want)
	}
}
