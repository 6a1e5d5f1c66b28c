package main

import (
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/internal/record"
)

// knownList returns the list of -known, or nil. It is read once, since it may be a pipe.
func (a *app) knownList(cmd *cli.Command) (known *corpus.Known, err error) {
	if a.known == nil && cmd.IsSet("known") {
		a.known, err = corpus.ReadKnown(cmd.String("known"))
	}
	return a.known, err
}

// records returns the user's records, and those of ours that name findings. Ours step aside where the user speaks of
// findings by their hashed ids, which a record's row would not have.
func (a *app) records(cmd *cli.Command, reduces bool) (record.Book, error) {
	var book record.Book
	known, err := a.knownList(cmd)
	if err != nil {
		return book, err
	}
	if known != nil {
		book.Listed = known.Records()
	}
	if !reduces || slices.ContainsFunc(book.Listed, func(r record.Record) bool { return len(r.Patterns) == 0 }) {
		return book, nil
	}
	shipped, err := corpus.Shipped()
	if err != nil {
		return book, err
	}
	match := cmd.String("match")
	book.Shipped = slices.DeleteFunc(shipped.Records(), func(r record.Record) bool { return match != "" && r.ID != match })
	return book, nil
}
