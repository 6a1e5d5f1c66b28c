package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

const knownExamples = `Examples:
  difftest known add -known known.txt -from findings
  difftest known add 7c1e94a2 -known known.txt -from findings -reason 'x | -1 becomes x'
  difftest known add 5ca1ab1e -known known.txt -from findings -as 7c1e94a2
  difftest known add 7c1e94a2 -known known.txt -releases 23`

func (a *app) knownCommand() *cli.Command {
	return &cli.Command{
		Name:        "known",
		Usage:       "edit the list of findings that do not fail a run",
		UsageText:   "difftest known add [ID...] -known FILE [flags]",
		Description: knownExamples,
		Action: func(context.Context, *cli.Command) error {
			return errors.New("known has one command, add (see difftest known add -h)")
		},
		Commands: []*cli.Command{{
			Name:      "add",
			Usage:     "list findings as known",
			UsageText: "difftest known add [ID...] -known FILE [flags]",
			Description: `The file is created if need be, and stays sorted. For a finding that is listed already, the releases add up.
With -from, a finding becomes a record of its wrong rewrites; with no ID, every failing finding in the folder does.
Without -from, a new entry is a bare id, which also covers any other bug with the same symptom.

` + knownExamples,
			Flags: []cli.Flag{
				stringFlag("known", "the list to edit, a `FILE`"),
				listFlag("from", "take the patterns, the releases and the reason from the findings in the -out folder `DIR`"),
				stringFlag("as", "with -from, the findings are more cases of the listed bug `ID`"),
				stringFlag("releases", "a `LIST` such as 22, 11-17,22 or 18- (and later); or engine, or all"),
				stringFlag("link", "the `URL` of the bug report"),
				stringFlag("reason", "what is wrong, in one line of `TEXT`"),
			},
			Action: a.addKnown,
		}},
	}
}

func (a *app) addKnown(_ context.Context, cmd *cli.Command) error {
	path := cmd.String("known")
	if path == "" {
		return errors.New("known add needs -known FILE, the list to edit")
	}
	known, err := corpus.ReadKnown(path)
	if errors.Is(err, fs.ErrNotExist) {
		known = &corpus.Known{}
	} else if err != nil {
		return err
	}
	findings, err := storedFindings(cmd.StringSlice("from"))
	if err != nil {
		return fmt.Errorf("-from: %w", err)
	}
	findings = slices.DeleteFunc(findings, func(f result.Finding) bool { return f.Baseline != "" })
	ids := cmd.Args().Slice()
	if len(ids) == 0 {
		if ids = failingIDs(findings); len(ids) == 0 {
			return errors.New("nothing to add: name a finding's ID, or with -from a folder that has failing findings")
		}
	}
	var added strings.Builder
	for _, id := range ids {
		entry, err := addEntry(cmd, strings.ToLower(id), known, findings)
		if err != nil {
			return err
		}
		fmt.Fprintf(&added, "%s is known for %s\n", entry.ID, entry.Releases)
		if isBare := func(r record.Record) bool { return r.ID == entry.ID && len(r.Patterns) == 0 }; cmd.IsSet("from") && slices.ContainsFunc(known.Records(), isBare) {
			added.WriteString("  it has no pattern, so it covers any bug with that symptom\n")
		}
	}
	if err := known.Write(path); err != nil {
		return err
	}
	_, err = fmt.Fprint(a.stdout, added.String())
	return err
}

// addEntry lists the findings that answer to id, under that id or the one of -as.
func addEntry(cmd *cli.Command, id string, known *corpus.Known, findings []result.Finding) (*result.KnownEntry, error) {
	exact := slices.ContainsFunc(findings, func(f result.Finding) bool { return f.ID == id })
	findings = slices.DeleteFunc(slices.Clone(findings), func(f result.Finding) bool { return f.ID != id && (exact || !slices.Contains(f.Aliases, id)) })
	if len(findings) == 0 && cmd.IsSet("from") {
		return nil, fmt.Errorf("no finding %s in %s", id, strings.Join(cmd.StringSlice("from"), ", "))
	}
	if cmd.IsSet("as") {
		if id = strings.ToLower(cmd.String("as")); known.Entry(id) == nil || len(findings) == 0 {
			return nil, fmt.Errorf("-as %s: it takes -from, and the id of a listed bug", id)
		}
	}
	entry, err := knownEntry(cmd, id, known, findings)
	if err != nil {
		return nil, err
	}
	if err := known.Add(entry); err != nil {
		return nil, err
	}
	for i := range findings {
		if err := known.Learn(id, &findings[i]); err != nil {
			return nil, err
		}
	}
	return known.Entry(id), nil
}

// knownEntry takes each field from its flag, or else from the list or the findings.
func knownEntry(cmd *cli.Command, id string, known *corpus.Known, findings []result.Finding) (result.KnownEntry, error) {
	listed := cmp.Or(known.Entry(id), &result.KnownEntry{})
	entry := result.KnownEntry{ID: id, Link: cmd.String("link"), Reason: cmp.Or(cmd.String("reason"), listed.Reason)}
	var hit []string
	for _, f := range findings {
		entry.Reason = cmp.Or(entry.Reason, f.Title, f.Reason)
		if f.Release > 0 {
			hit = append(hit, strconv.Itoa(f.Release))
		} else if f.Subject == result.EngineName {
			hit = append(hit, result.EngineName)
		}
	}
	if entry.Releases = cmp.Or(cmd.String("releases"), strings.Join(hit, ","), listed.Releases); entry.Releases == "" {
		return entry, fmt.Errorf("say which releases have %s, with -releases LIST or -from DIR", id)
	}
	return entry, nil
}

func failingIDs(findings []result.Finding) []string {
	var ids []string
	for _, f := range findings {
		if f.Verdict.Fails(false) {
			ids = append(ids, f.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
