package llvm

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/difftest/difftest/internal/prog"
)

// Status says what became of a case.
type Status uint8

// The outcomes of a case.
const (
	Done       Status = iota // After is the tool's output
	Rejected                 // the tool would not read the input, which is our fault
	Unreadable               // the output is outside our model
	Invalid                  // the output fails the verifier
	Crashed
	TimedOut
	NotRun // the build lacks the tool, or the tool failed too often to go on
)

// Result is what a tool made of one case.
type Result struct {
	Status  Status
	Packed  bool       // the case had neighbours in its function
	After   *prog.Func // set for Done, and for Invalid where the output could be had
	Reason  string     // one line, without names or addresses that differ from case to case
	Message string     // the tool's standard error
}

// maxFunctions is the most functions for one process: llc holds about 150 KB for each until it exits.
const maxFunctions = 1000

// Run rewrites each case as a function of its own. The cases may differ in pass and processor. A case that makes the
// tool fail costs that case alone; the error is for a tool that cannot be started, or for the end of ctx.
func (t *Toolchain) Run(ctx context.Context, cases []*prog.Func) ([]Result, error) {
	return t.run(ctx, cases, false, new(prog.Arena))
}

// RunPacked is Run with neighbours of equal settings in one function, and with outputs that live in the arena.
func (t *Toolchain) RunPacked(ctx context.Context, cases []*prog.Func, arena *prog.Arena) ([]Result, error) {
	return t.run(ctx, cases, true, arena)
}

func (t *Toolchain) run(ctx context.Context, cases []*prog.Func, packed bool, arena *prog.Arena) ([]Result, error) {
	results := make([]Result, len(cases))
	err := t.eachClass(cases, results, arena, func(b *batch, members group) (err error) {
		if packed {
			err = b.solvePacked(ctx, members)
		} else {
			err = b.solve(ctx, members.apart())
		}
		if err != nil {
			return err
		}
		return b.fetchInvalid(ctx, members)
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// errNewWord ends a batch that has met a word which the tool does not know.
var errNewWord = errors.New("the tool has refused a word")

// eachClass has solve give results to those cases of each class that the tools can take. A batch that meets an unknown
// word begins anew, so that its results do not depend on which batch met the word first.
func (t *Toolchain) eachClass(cases []*prog.Func, results []Result, arena *prog.Arena, solve func(*batch, group) error) error {
	for _, members := range byClass(cases) {
		err := errNewWord
		for errors.Is(err, errNewWord) {
			b := t.newBatch(cases, results, arena, t.dialect.unknownWords())
			admitted := b.admit(members)
			if err = nil; len(admitted) > 0 {
				err = solve(b, admitted)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// admit settles the cases that the tool cannot be given, and returns the others.
func (b *batch) admit(members group) group {
	b.settleAll([]group{members}, Result{})
	if lang := b.cases[members[0]].Lang; b.tools.Tool(lang) == "" {
		b.settleAll([]group{members}, Result{Status: NotRun, Reason: "this subject has no " + toolName(lang)})
		return nil
	}
	if !b.unknown.anyEssential() {
		return members
	}
	return slices.DeleteFunc(slices.Clone(members), func(i int) bool {
		word := b.unknown.needed(b.codec.print([]group{{i}}))
		if word != "" {
			b.results[i] = Result{Status: Rejected, Reason: "it does not take " + word + " as LLVM " + strconv.Itoa(b.codec.release) + " does"}.steady()
		}
		return word != ""
	})
}

// FirstFailure runs each case as a function of its own, and returns the first that crashes, hangs or fails the verifier,
// or -1. Cases of one Class take one process.
func (t *Toolchain) FirstFailure(ctx context.Context, cases []*prog.Func) (int, Result, error) {
	results := make([]Result, len(cases))
	err := t.eachClass(cases, results, new(prog.Arena), func(b *batch, members group) error {
		b.firstOnly = true
		return b.solve(ctx, members.apart())
	})
	if err != nil {
		return -1, Result{}, err
	}
	i := slices.IndexFunc(results, func(r Result) bool { return r.Status.fails() })
	if i < 0 {
		return -1, Result{}, nil
	}
	return i, results[i], nil
}

// fails reports whether the status is the tool's fault.
func (s Status) fails() bool { return s == Invalid || s == Crashed || s == TimedOut }

// Class is what the cases of one process have in common.
type Class struct {
	Lang           prog.Lang
	Pass, Features string
	// Target is set for MIR only. llc could mix processors too, but it builds its tables of names anew for every function
	// whose processor is not that of the first, which takes as long as four hundred cases.
	Target prog.Target
}

// ClassOf returns the class of a case.
func ClassOf(f *prog.Func) Class {
	if f.Lang == prog.IR {
		return Class{Lang: f.Lang, Pass: f.Pass, Features: f.Features}
	}
	return Class{f.Lang, f.Pass, f.Features, f.Target}
}

// byClass returns the positions of the cases, a list for each class.
func byClass(cases []*prog.Func) []group {
	var lists []group
	for i, f := range cases {
		at := slices.IndexFunc(lists, func(list group) bool { return ClassOf(cases[list[0]]) == ClassOf(f) })
		if at < 0 {
			at, lists = len(lists), append(lists, nil)
		}
		lists[at] = append(lists[at], i)
	}
	return lists
}
