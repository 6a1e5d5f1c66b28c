package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/fatih/color"
	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/reports"
)

const defaultMinJudged = 90

// reportFlags are the flags that openOutput reads.
func reportFlags() []cli.Flag {
	exit := stringFlag("exit", "exit with the codes of `MODE`: bisect for git bisect run, reduce for llvm-reduce")
	exit.Validator = checkExitMode
	return []cli.Flag{
		&cli.BoolFlag{Name: "v", Usage: "print the whole report, and announce findings as they come", Local: true, HideDefault: true},
		stringFlag("out", "keep the findings and the whole report in `DIR`"),
		stringFlag("known", "findings listed in `FILE` do not fail the run"),
		stringFlag("format", "print the report as `F`: table (default), json, junit, markdown or html"),
		listFlag("report", "also write `FILE`, in the format of its extension"),
		intFlag("min-judged", "exit 3 unless each subject and pass has judged `PERCENT` of its cases (default: 90 in a campaign, 0 in check)", 0, 100),
		exit,
		stringFlag("match", "with -exit, only the finding `ID` counts"),
	}
}

// output is everywhere that the results of a run go.
type output struct {
	*app
	format    reports.Format
	files     []string
	dir       string
	store     *corpus.Store // nil without -out
	match     string
	minJudged *int // nil for the default
	strict    bool
	verbose   bool
	bisecting bool
	seedShown bool
	announced map[[2]string]bool       // by subject and id
	bar       *progressbar.ProgressBar // nil unless standard error is a terminal
}

// openOutput reads reportFlags, and makes sure now that everything can be written at the end.
func (a *app) openOutput(cmd *cli.Command) (*output, error) {
	o := &output{
		app: a, format: reports.Table, files: cmd.StringSlice("report"), dir: cmd.String("out"),
		match: cmd.String("match"), strict: cmd.Bool("strict"), bisecting: cmd.String("exit") == "bisect",
		verbose: cmd.Bool("v"), announced: map[[2]string]bool{},
	}
	if cmd.IsSet("min-judged") {
		o.minJudged = new(cmd.Int("min-judged"))
	}
	var err error
	if cmd.IsSet("format") {
		if o.format, err = reports.ParseFormat(cmd.String("format")); err != nil {
			return nil, err
		}
	}
	if _, err = a.knownList(cmd); err != nil {
		return nil, err
	}
	if o.dir != "" { // first, since a -report may be inside it
		if o.store, err = corpus.Create(o.dir); err != nil {
			return nil, err
		}
		o.files = append(o.files, filepath.Join(o.dir, "report.html"), filepath.Join(o.dir, "report.txt"))
	}
	for _, path := range o.files {
		if err := reports.CheckFile(path); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// showSeed prints the seed before anything can go wrong. Only a table has room for it on standard output.
func (o *output) showSeed(seed uint64) {
	w := o.stderr
	if o.format == reports.Table {
		w, o.seedShown = o.stdout, true
	}
	fmt.Fprintf(w, "seed %d\n", seed)
}

// showProgress starts a progress bar for so many cases, or for an unknown number if that is -1.
func (o *output) showProgress(cases int) {
	if isTerminal(o.stderr) {
		o.bar = progressbar.NewOptions(cases,
			progressbar.OptionSetWriter(o.stderr), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
			progressbar.OptionSetItsString("cases"), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (o *output) progress(cases int) {
	if o.bar != nil {
		_ = o.bar.Add(cases) // a bar that cannot be drawn is no reason to stop
	}
}

func (o *output) clearProgress() {
	if o.bar != nil {
		_ = o.bar.Clear()
	}
}

// found saves a finding and only then announces it, so that whatever was shown is on disk.
func (o *output) found(f *result.Finding, _ bool) error {
	if o.known != nil {
		o.known.Mark(f)
	}
	if o.store != nil {
		if err := o.store.Save(f); err != nil {
			return err
		}
	}
	if key := [2]string{f.Subject, f.ID}; !o.announced[key] && !f.Known && f.Verdict.Fails(o.strict) {
		o.announced[key] = true
		o.announce(f)
	}
	return nil
}

// announce gives a new finding a line, unless that would only push the brief report off the screen.
func (o *output) announce(f *result.Finding) {
	if o.bar != nil {
		o.bar.Describe(fmt.Sprintf("%d new", len(o.announced)))
	}
	if o.verbose || o.store != nil || o.format != reports.Table {
		o.clearProgress()
		fmt.Fprintln(o.stderr, result.Printable(fmt.Sprintf("found %s %s in %s: %s", f.Verdict, f.ID, f.Subject, f.Title)))
	}
}

// conclude ends a run of the harness: whatever it has judged is reported, even if an error then stopped it.
func (o *output) conclude(report *result.Report, runErr error) error {
	o.clearProgress()
	runErr = o.savePanic(runErr)
	if report == nil || runErr != nil && report.Cases == 0 && len(report.Findings) == 0 {
		return runErr
	}
	report.Version = buildName()
	if err := o.finish(report); runErr == nil {
		return err
	}
	return runErr
}

// finish marks the known findings, writes the report everywhere, and returns its outcome. A place that cannot be
// written does not keep the report from the others.
func (o *output) finish(report *result.Report) error {
	if o.minJudged != nil {
		report.MinJudged = *o.minJudged
	} else if !report.Check {
		report.MinJudged = defaultMinJudged
	}
	if o.known != nil {
		o.known.Apply(report)
	}
	for _, warning := range report.Warnings {
		o.warn("warning: %s", warning)
	}
	var errs []error
	if o.store != nil {
		errs = append(errs, o.store.Finish(report))
	}
	for _, path := range o.files {
		errs = append(errs, reports.WriteFile(path, report))
	}
	errs = append(errs, o.buffered(func(w io.Writer) error {
		return reports.Write(w, o.format, report, reports.Options{Color: !color.NoColor, OmitSeed: o.seedShown, Brief: !o.verbose, Out: o.dir})
	}))
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	end, why := decide(report, o.match)
	if o.bisecting && end != failed && report.Stopped == errInterrupted.Error() {
		return errInterrupted // neither good nor bad
	}
	if why != "" {
		o.warn("%s", why)
	}
	return end
}

// buffered lets write fill standard output, and returns the first error of either.
func (a *app) buffered(write func(io.Writer) error) error {
	w := bufio.NewWriter(a.stdout)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

// savePanic keeps the case of an internal error, in the -out folder or else among the temporary files.
func (o *output) savePanic(err error) error {
	crash, ok := errors.AsType[*harness.PanicError](err)
	if !ok {
		return err
	}
	fmt.Fprintf(o.stderr, "%s\n", crash.Stack)
	if len(crash.Text) == 0 {
		return err
	}
	file, saveErr := os.CreateTemp(o.dir, "difftest-panic-*"+crash.Extension)
	if saveErr == nil {
		_, saveErr = file.Write(crash.Text)
		saveErr = errors.Join(saveErr, file.Close())
	}
	if saveErr != nil {
		fmt.Fprintf(o.stderr, "%s\n", crash.Text)
		return fmt.Errorf("%w; its case is printed above, for it could not be saved: %w", err, saveErr)
	}
	return fmt.Errorf("%w; its case is saved as %s", err, file.Name())
}
