package oracle_test

import (
	"os"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/testenv"
	"github.com/difftest/difftest/oracle"
)

func TestResultsMeasuredOnGPUs(t *testing.T) {
	table, err := os.Open(testenv.Shared(t, "reference/hardware-vectors.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	replay, err := oracle.ReplayVectors(table)
	if err != nil {
		t.Fatal(err)
	}
	for _, failure := range replay.Failed {
		t.Error(failure)
	}
	if skipped := strings.Join(replay.Skipped, "\n"); 20*len(replay.Skipped) > replay.Passed || strings.Contains(skipped, "ldexp") {
		t.Errorf("%d rows passed, and these were skipped:\n%s", replay.Passed, skipped)
	}
	t.Log(replay.Passed, replay.Skipped)
}
