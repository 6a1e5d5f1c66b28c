package oracle

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/vector"
)

// Replay is the result of ReplayVectors.
type Replay struct {
	Passed int
	// Failed and Skipped hold a line of text for each such row.
	Failed, Skipped []string
}

// ReplayVectors runs a table of results that were measured on GPUs. Its
// tab-separated columns are opcode, gfx, mode, mods, inputs, scc_in, result and scc_out.
func ReplayVectors(table io.Reader) (Replay, error) {
	var replay Replay
	text, err := io.ReadAll(table)
	if err != nil {
		return replay, err
	}
	j, number := NewJudge(), 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		number, line = number+1, strings.TrimSpace(line)
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "opcode") {
			continue
		}
		row, err := vector.Parse(line)
		if errors.Is(err, vector.ErrNotModelled) {
			replay.Skipped = append(replay.Skipped, fmt.Sprintf("line %d: %v", number, err))
			continue
		}
		if err == nil {
			err = j.replay(row, &replay, "line "+strconv.Itoa(number)+": "+strings.Join(strings.Fields(line), " "))
		}
		if err != nil {
			return replay, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return replay, nil
}

func (j *Judge) replay(row *vector.Row, replay *Replay, where string) error {
	run, err := j.runAlone(row.Func)
	if err != nil {
		return err
	}
	j.sample.Clear(true)
	for reg, value := range row.Inputs {
		if err := j.setInput(row.Func, reg.String(), value); err != nil {
			return err
		}
	}
	j.evaluateValues([]*meaning.Run{run})
	var result, flag uint64
	for _, v := range run.Values {
		if bits := j.e.Value(v.Bits)[0]; v.Def == prog.Register(row.Flag) {
			flag = bits & 1
		} else {
			result = bits
		}
	}
	if result&row.Asserted == row.Result && (!row.AssertsFlag || flag == row.FlagValue) {
		replay.Passed++
	} else {
		replay.Failed = append(replay.Failed, fmt.Sprintf("%s: got %#x, flag %d", where, result, flag))
	}
	return nil
}
