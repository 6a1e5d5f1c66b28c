package llvm

import (
	"errors"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/mir"
)

// codec turns groups of cases into a tool's input, and its output into results.
type codec struct {
	cases   []*prog.Func
	release int
	arena   *prog.Arena // holds the results

	packed bool // a group is a pack, even if it has one case; otherwise each group is one case, printed as it is

	input    []byte
	packs    []mir.Pack // what print made of the groups
	blocks   []mir.Block
	joined   prog.Arena
	splitter irSplitter
}

const unreadable = "the output cannot be read: "

// print returns a file with a function for each group. It holds until the next call.
func (c *codec) print(groups []group) []byte {
	if c.packsMIR(groups) {
		return c.printBlocks(groups)
	}
	c.joined.Reset()
	funcs := make([]*prog.Func, len(groups))
	for position, g := range groups {
		if !c.packed {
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
	if c.packsMIR(groups) {
		return c.readBlocks(groups, output, results)
	}
	first := c.cases[groups[0][0]]
	name := [...]string{prog.IR: "output.ll", prog.MIR: "output.mir"}[first.Lang]
	file, err := syntax.Read(name, output, syntax.Options{Release: c.release, Target: first.Target, Arena: c.arena, FromTool: true})
	if err != nil {
		return nil, withoutPosition(err)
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
		case c.packed:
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

func (c *codec) packsMIR(groups []group) bool {
	return c.packed && c.cases[groups[0][0]].Lang == prog.MIR
}

func (c *codec) printBlocks(groups []group) []byte {
	c.packs = c.packs[:0]
	for position, g := range groups {
		p := mir.Pack{Name: nameAt(position), Cases: make([]*prog.Func, len(g))}
		for place, i := range g {
			p.Cases[place] = c.cases[i]
		}
		c.packs = append(c.packs, p)
	}
	c.input = mir.AppendPacks(c.input[:0], c.packs, c.release)
	return c.input
}

func (c *codec) readBlocks(groups []group, output []byte, results []Result) (spoiled group, err error) {
	if c.blocks, err = mir.ReadPacks(c.blocks[:0], output, c.packs, c.arena); err != nil {
		return nil, withoutPosition(err)
	}
	for k, i := range slices.Concat(groups...) {
		if after := c.blocks[k].Func; after != nil {
			results[i] = c.done(i, after, true)
		} else {
			spoiled = append(spoiled, i)
		}
	}
	return spoiled, nil
}

// withoutPosition drops a place in a file that the user never sees.
func withoutPosition(err error) error {
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		return errors.New(syntaxErr.Message)
	}
	return err
}

// done gives an output what text does not carry.
func (c *codec) done(i int, after *prog.Func, packed bool) Result {
	before := c.cases[i]
	after.Setting, after.Name, after.Family = before.Setting, before.Name, before.Family
	return Result{Status: Done, After: after, Packed: packed}
}
