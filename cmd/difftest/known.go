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
	"github.com/difftest/difftest/internal/result"
)

const knownExamples = `Examples:
  difftest known add 7c1e94a2 -known known.txt -releases 11-22 -reason 'x | -1 becomes x'
  difftest known add 7c1e94a2 -known known.txt -from findings
  difftest known add -known known.txt -from findings`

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
With -from and no ID, every failing finding in the folder is added.

` + knownExamples,
			Flags: []cli.Flag{
				stringFlag("known", "the list to edit, a `FILE`"),
				listFlag("from", "take the releases and the reason from the findings in the -out folder `DIR`"),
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
		entry, err := knownEntry(cmd, strings.ToLower(id), known, findings)
		if err != nil {
			return err
		}
		if err := known.Add(entry); err != nil {
			return err
		}
		fmt.Fprintf(&added, "%s is known for %s\n", entry.ID, known.Entry(entry.ID).Releases)
	}
	if err := known.Write(path); err != nil {
		return err
	}
	_, err = fmt.Fprint(a.stdout, added.String())
	return err
}

// knownEntry takes each field from its flag, or else from the list or the findings.
func knownEntry(cmd *cli.Command, id string, known *corpus.Known, findings []result.Finding) (result.KnownEntry, error) {
	listed := cmp.Or(known.Entry(id), &result.KnownEntry{})
	entry := result.KnownEntry{ID: id, Link: cmd.String("link"), Reason: cmp.Or(cmd.String("reason"), listed.Reason)}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f result.Finding) bool { return !f.Answers(id) })
	if len(findings) == 0 && cmd.IsSet("from") {
		return entry, fmt.Errorf("no finding %s in %s", id, strings.Join(cmd.StringSlice("from"), ", "))
	}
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
