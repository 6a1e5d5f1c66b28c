package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/reports"
)

func (a *app) opsCommand() *cli.Command {
	return &cli.Command{
		Name:      "ops",
		Usage:     "list what is modelled, and on what evidence",
		UsageText: "difftest ops [WORD...]",
		Description: `Lists every opcode and intrinsic, or those with one of the words in their name. The evidence is
manual (AMD's manuals or LLVM's LangRef), hardware (also results that others measured on a GPU),
or disputed (the sources disagree on some inputs).

Examples:
  difftest ops
  difftest ops ldexp`,
		Action: a.ops,
	}
}

func (a *app) ops(_ context.Context, cmd *cli.Command) error {
	words := cmd.Args().Slice()
	var rows [][]string
	grades := map[prog.Evidence]int{}
	for info := range prog.AllOps() {
		named := func(word string) bool { return strings.Contains(strings.ToLower(info.Name), strings.ToLower(word)) }
		if len(words) == 0 || slices.ContainsFunc(words, named) {
			rows = append(rows, opRow(info))
			grades[info.Evidence]++
		}
	}
	if len(rows) == 0 {
		a.warn("nothing that is modelled has %s in its name", strings.Join(words, " or "))
		return nothingJudged
	}
	return a.buffered(func(w io.Writer) error {
		if err := reports.WriteTable(w, []string{"name", "language", "encodings", "processors", "releases", "evidence"}, rows); err != nil {
			return err
		}
		fmt.Fprintf(w, "%d in all: %d hardware, %d manual, %d disputed\n", len(rows), grades[prog.Hardware], grades[prog.Manual], grades[prog.Disputed])
		if len(words) == 0 {
			fmt.Fprintf(w, "families for -only: %s\n", strings.Join(gen.Families(), ", "))
		}
		return nil
	})
}

func opRow(info *prog.Info) []string {
	var encodings []string
	for i, name := range []string{"e32", "e64", "sdwa"} {
		if info.Encs&(prog.E32<<i) != 0 {
			encodings = append(encodings, name)
		}
	}
	cpus := "all"
	if info.CPUs == 0 {
		cpus = "whole programs only"
	} else if info.CPUs != prog.AllCPUs {
		cpus = strings.Join(info.CPUs.Names(), " ")
	}
	releases := fmt.Sprintf("%d-%d", info.Since, prog.NewestRelease)
	return []string{info.Name, info.Lang().String(), strings.Join(encodings, " "), cpus, releases, info.Evidence.String()}
}
