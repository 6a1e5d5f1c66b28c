package llvm

import (
	"errors"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// codec turns groups of cases into a tool's input, and its output into results.
type codec struct {
	cases   []*prog.Func
	release int
	arena   *prog.Arena // holds the results

	input    []byte
	joined   prog.Arena
	splitter irSplitter
}

const unreadable = "the output cannot be read: "

func packable(f *prog.Func) bool { return f.Lang == prog.IR && packableIR(f) }

// print returns a file with a function for each group. It holds until the next call.
func (c *codec) print(groups []group) []byte {
	c.joined.Reset()
	funcs := make([]*prog.Func, len(groups))
	for position, g := range groups {
		if len(g) == 1 {
			renamed := *c.cases[g[0]]
			funcs[position] = &renamed
		} else {
			funcs[position] = joinIR(c.cases, g, &c.joined)
		}
		funcs[position].Name = nameAt(position)
	}
	c.input = syntax.Append(c.input[:0], funcs, c.release)
	return c.input
}

// read fills in the results of the groups. It returns the cases that have none because of a neighbour, or an error if
// the output is not the file that was asked for.
func (c *codec) read(groups []group, output []byte, results []Result) (spoiled group, err error) {
	first := c.cases[groups[0][0]]
	name := [...]string{prog.IR: "output.ll", prog.MIR: "output.mir"}[first.Lang]
	file, err := syntax.Read(name, output, syntax.Options{Release: c.release, Target: first.Target, Arena: c.arena})
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, errors.New(syntaxErr.Message)
	} else if err != nil {
		return nil, err
	}
	entries := make([]*syntax.Entry, len(groups))
	for i := range file.Entries {
		if position := positionOf(file.Entries[i].Name); position >= 0 && position < len(groups) {
			entries[position] = &file.Entries[i]
		}
	}
	for position, g := range groups {
		switch e := entries[position]; {
		case e == nil:
			return nil, errors.New("the function is missing")
		case len(g) > 1:
			spoiled = append(spoiled, c.readPack(e.Func, g, results)...)
		case e.Func == nil:
			results[g[0]] = Result{Status: Unreadable, Reason: unreadable + e.Unsupported.Reason}.steady()
		default:
			results[g[0]] = c.done(g[0], e.Func, false)
		}
	}
	return spoiled, nil
}

func (c *codec) readPack(joined *prog.Func, g group, results []Result) (spoiled group) {
	if joined == nil {
		return g
	}
	parts := c.splitter.split(joined, c.cases, g, c.arena)
	if parts == nil {
		return g
	}
	for place, i := range g {
		results[i] = c.done(i, parts[place], true)
	}
	return nil
}

// done gives an output what text does not carry.
func (c *codec) done(i int, after *prog.Func, packed bool) Result {
	before := c.cases[i]
	after.Setting, after.Name, after.Family = before.Setting, before.Name, before.Family
	return Result{Status: Done, After: after, Packed: packed}
}
