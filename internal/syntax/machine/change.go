package machine

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Edit is some lines that a pass has put in the place of others.
type Edit struct {
	// At is where the old lines start.
	At       int
	Old, New []Line
}

// Edits returns what differs between two bodies, in pieces as small as can be told apart.
func Edits(before, after []Line) (edits []Edit) {
	plain := func(lines []Line) (texts []string) {
		for _, l := range lines {
			texts = append(texts, l.Plain)
		}
		return texts
	}
	for _, d := range lcs.DiffLines(plain(before), plain(after)) {
		old, fresh := before[d.Start:d.End], after[d.ReplStart:d.ReplEnd]
		// Lines that end alike by their results are one instruction, rewritten.
		var tail []Edit
		for len(old) > 1 && len(fresh) > 0 && old[len(old)-1].result == fresh[len(fresh)-1].result {
			tail = append(tail, Edit{d.Start + len(old) - 1, old[len(old)-1:], fresh[len(fresh)-1:]})
			old, fresh = old[:len(old)-1], fresh[:len(fresh)-1]
		}
		slices.Reverse(tail)
		edits = append(append(edits, Edit{d.Start, old, fresh}), tail...)
	}
	return edits
}

// Show writes edits as a diff without context, of no more than so many lines.
func Show(edits []Edit, most int) string {
	var lines []string
	for i, e := range edits {
		if i > 0 && edits[i-1].At+len(edits[i-1].Old) < e.At {
			lines = append(lines, "  ...")
		}
		for _, l := range e.Old {
			lines = append(lines, "- "+l.Text)
		}
		for _, l := range e.New {
			lines = append(lines, "+ "+l.Text)
		}
	}
	if len(lines) > most {
		lines = append(lines[:most], "  ... and more")
	}
	return strings.Join(append(lines, ""), "\n")
}

// Edited returns the file with one of its functions made of an earlier reading of it, and of some of the edits that
// lead from there.
func (file *File) Edited(earlier *Func, edits []Edit) *File {
	f := *file.Func(earlier.Name)
	f.classes, f.blocks = maps.Clone(earlier.classes), nil
	maps.Copy(f.classes, file.Func(earlier.Name).classes)
	lines := earlier.Lines()
	for _, e := range slices.Backward(edits) {
		lines = slices.Replace(lines, e.At, e.At+len(e.Old), e.New...)
	}
	for _, l := range lines {
		if l.block != nil {
			f.blocks = append(f.blocks, &block{number: l.block.number, liveIns: l.block.liveIns})
		} else if len(f.blocks) > 0 {
			last := f.blocks[len(f.blocks)-1]
			last.insts = append(last.insts, l.inst)
		}
	}
	edited := *file
	edited.Funcs = slices.Clone(file.Funcs)
	edited.Funcs[slices.Index(file.Funcs, file.Func(f.Name))] = &f
	return &edited
}
