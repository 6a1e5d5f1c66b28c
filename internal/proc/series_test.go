package proc_test

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"

	"github.com/difftest/difftest/internal/proc"
)

func startSeries(t *testing.T, c proc.Command, files int) *proc.Series {
	t.Helper()
	s, err := proc.StartSeries(c, files)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestSeriesAnswersEachFileInTurn(t *testing.T) {
	s, mark := startSeries(t, proc.Command{Path: "cat"}, 6), []byte("<end>")
	for n, content := range [][]byte{[]byte("one"), bytes.Repeat([]byte("more than a pipe holds"), 50000), nil} {
		answer, err := s.Feed(t.Context(), time.Minute, mark, content, mark)
		if err != nil || !bytes.Equal(answer, content) || s.Left() != 4-2*n {
			t.Errorf("file %d: %d bytes of %d, %d files left, %v", n, len(answer), len(content), s.Left(), err)
		}
	}
}

func TestSeriesEndsWhenNoAnswerComes(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range []struct {
		script    string
		timeout   time.Duration
		cancelled bool
		want      error
	}{
		{"exit 1", time.Minute, false, proc.ErrExited},
		{"sleep 60", 50 * time.Millisecond, false, proc.ErrTimeout},
		{"sleep 60", time.Minute, true, context.Canceled},
		{"yes", time.Minute, false, proc.ErrFlooded},
	} {
		c, ctx := shell(test.script), t.Context()
		if c.MaxOutput = 1 << 16; test.cancelled {
			ctx = cancelled
		}
		s := startSeries(t, c, 2)
		if _, err := s.Feed(ctx, test.timeout, []byte("<end>"), make([]byte, 1<<20)); !errors.Is(err, test.want) || s.Left() != 0 {
			t.Errorf("%s: %v, and %d files are left", test.script, err, s.Left())
		}
	}
}
