package oracle_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/testenv"
	"github.com/difftest/difftest/oracle"
)

func replayFile(t *testing.T, path string) oracle.Replay {
	t.Helper()
	table, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	replay, err := oracle.ReplayVectors(bytes.NewReader(table))
	if err != nil {
		t.Fatal(err)
	}
	for _, failure := range replay.Failed {
		t.Error(failure)
	}
	return replay
}

func TestResultsMeasuredOnGPUs(t *testing.T) {
	replay := replayFile(t, testenv.Shared(t, "reference/hardware-vectors.tsv"))
	if skipped := strings.Join(replay.Skipped, "\n"); 20*len(replay.Skipped) >= replay.Passed || strings.Contains(skipped, "ldexp") {
		t.Errorf("%d rows passed, and these were skipped:\n%s", replay.Passed, skipped)
	}
}

func TestResultsFromTheManuals(t *testing.T) {
	if replay := replayFile(t, "testdata/manual.tsv"); replay.Passed == 0 || len(replay.Skipped) > 0 {
		t.Errorf("%d rows passed; skipped: %q", replay.Passed, replay.Skipped)
	}
}

func TestReplayTellsRowsApart(t *testing.T) {
	replay, err := oracle.ReplayVectors(strings.NewReader(`
s_add_u32 gfx900 3f0 - 1,2 - 00000003 0
s_add_u32 gfx900 3f0 - 1,2 - 00000004 0
s_add_u32 gfx900 3f0 - 1,2 - 00000003 1
s_unheard_of gfx900 3f0 - 1,2 - 00000003 1
`))
	if err != nil || replay.Passed != 1 || len(replay.Failed) != 2 || len(replay.Skipped) != 1 {
		t.Errorf("got %+v, %v", replay, err)
	}
	if replay, err := oracle.ReplayVectors(strings.NewReader("opcode\rs_add_u32 gfx900 3f0 - 1,2 - 00000003 0\r")); err != nil || replay.Passed != 1 {
		t.Errorf("with CR for line ends: got %+v, %v", replay, err)
	}
	if _, err := oracle.ReplayVectors(strings.NewReader("\ns_add_u32 gfx900 3f0 - 1,zz - 3 0\n")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a bad input gave %v", err)
	}
}
