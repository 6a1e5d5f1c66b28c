package main

import (
	"strings"
	"testing"
)

func TestSummaryCountsAndExplains(t *testing.T) {
	events := `
{"Action":"output","Package":"m/a","Test":"TestGood","Output":"chatter\n"}
{"Action":"pass","Package":"m/a","Test":"TestGood"}
{"Action":"output","Package":"m/a","Test":"TestProof","Output":"    a_test.go:9: z3 is not on PATH\n"}
{"Action":"output","Package":"m/a","Test":"TestProof","Output":"--- SKIP: TestProof (0.00s)\n"}
{"Action":"skip","Package":"m/a","Test":"TestProof"}
{"Action":"output","Package":"m/a","Test":"TestBad","Output":"got 1, want 2\n"}
{"Action":"fail","Package":"m/a","Test":"TestBad"}
{"Action":"fail","Package":"m/a"}
{"Action":"build-output","Output":"b.go:1: undefined: x\n"}
{"Action":"fail","Package":"m/b"}
{"Action":"output","Package":"m/c","Test":"TestHang","Output":"panic: test timed out\n"}
{"Action":"fail","Package":"m/c"}
{"Action":"skip","Package":"m/no-tests"}
`
	want := "got 1, want 2\nb.go:1: undefined: x\npanic: test timed out\n" +
		"skipped: z3 is not on PATH\n\ta.TestProof\n1 passed, 3 failed, 1 skipped\n"
	var got strings.Builder
	if err := summarize(&got, strings.NewReader(events)); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
	}
}
