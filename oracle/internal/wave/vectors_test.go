package wave

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/testenv"
	"github.com/difftest/difftest/oracle/internal/meaning"
	table "github.com/difftest/difftest/oracle/internal/vector"
)

// holdsInWave runs the row's instruction in a wave whose other lanes hold junk.
func holdsInWave(t *testing.T, row *table.Row, forms *meaning.Forms) bool {
	const lane = 19
	in := row.Func.Insts[0]
	for i, slot := range in.Info().Sources {
		if slot.Role == prog.Constant { // The decoder extends it.
			in.Args[i].Imm = row.Func.Encode(&in, i).Bits
		}
	}
	object := &code.Object{Target: row.Func.Target, Insts: []code.Inst{{Kind: code.Compute, ALU: []code.ALU{{Inst: in}}}}}
	w := &wave{run: &run{Program: newProgram(object, forms), ctx: t.Context()}, mode: row.Func.Mode.Register(), next: 1}
	w.reset(1)
	defer w.release()
	w.setScalar(prog.Reg{First: prog.UnitExec, Count: 2}, w.target.AllLanes())
	isMask := func(reg prog.Reg) bool {
		for i, slot := range in.Info().Sources {
			if in.Args[i].Reg == reg && slot.Number == prog.LaneMask {
				return true
			}
		}
		return reg == row.Flag && reg != prog.SCC()
	}
	if old := in.Defs[0].Reg; old.IsVector() { // The table's destinations start as zero.
		w.write(old, &term.Column{}, 1<<lane)
	} else if old.Count > 0 {
		w.setScalar(old, 0)
	}
	for reg, value := range row.Inputs {
		switch {
		case reg.IsVector():
			w.write(reg, &term.Column{lane: value}, 1<<lane)
		case isMask(reg):
			w.setScalar(reg, value<<lane)
		default:
			w.setScalar(reg, value)
		}
	}
	w.compute(&object.Insts[0])
	read := func(reg prog.Reg) (bits uint64) {
		switch {
		case isMask(reg):
			return w.scalar(reg) >> lane & 1
		case !reg.IsVector():
			return w.scalar(reg)
		}
		for i := range int(reg.Count) {
			bits |= uint64(w.vector(int(reg.First) + i)[lane]) << (32 * i)
		}
		return bits
	}
	return (row.Asserted == 0 || read(in.Defs[0].Reg)&row.Asserted == row.Result) && (!row.AssertsFlag || read(row.Flag) == row.FlagValue)
}

func replayInWave(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var forms meaning.Forms
	var rows, skipped int
	for line := range strings.Lines(string(text)) {
		if strings.TrimSpace(line) == "" || line[0] == '#' || strings.HasPrefix(line, "opcode") {
			continue
		}
		row, err := table.Parse(line)
		if rows++; errors.Is(err, table.ErrNotModelled) {
			skipped++
			t.Log(err)
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		if !holdsInWave(t, row, &forms) {
			t.Errorf("fails: %s", line)
		}
		if row.Result, row.FlagValue = ^row.Result&row.Asserted, row.FlagValue^1; holdsInWave(t, row, &forms) {
			t.Errorf("holds when it is spoilt: %s", line)
		}
	}
	if t.Logf("%d rows, of which %d are not modelled", rows, skipped); 20*skipped >= rows {
		t.Error("too few rows were run")
	}
}

func TestResultsMeasuredOnGPUs(t *testing.T) {
	replayInWave(t, testenv.Shared(t, "reference/hardware-vectors.tsv"))
}

func TestResultsFromTheManuals(t *testing.T) { replayInWave(t, "../../testdata/manual.tsv") }
