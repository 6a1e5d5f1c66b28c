package oracle_test

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax"
)

// rewrite is one case of testdata/ir*.txt or testdata/mir*.txt.
type rewrite struct {
	name, verdict, reason string
	before, after         *prog.Func
}

func rewrites(t *testing.T) []rewrite {
	t.Helper()
	var all []rewrite
	for _, name := range []string{"ir", "ir_licences", "mir", "mir_licences", "mir_later"} {
		lang := prog.IR
		if strings.HasPrefix(name, "mir") {
			lang = prog.MIR
		}
		text, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range strings.Split(string(text), "\n== ")[1:] {
			lines := strings.SplitN(section, "\n", 3)
			expected, name, _ := strings.Cut(lines[0], ": ")
			verdict, reason, _ := strings.Cut(expected, " ")
			before, rest, _ := strings.Cut(lines[2], "\n--")
			header, after, _ := strings.Cut(rest, "\n")
			header = cmp.Or(strings.TrimSpace(header), lines[1])
			all = append(all, rewrite{name, verdict, reason, function(t, lang, lines[1], before+"\n"), function(t, lang, header, after+"\n")})
		}
	}
	return all
}

const mirFrame = `# RUN: llc -mcpu=%s -run-pass=none
---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 16, alignment: 4 }
machineFunctionInfo:
  scratchRSrcReg: '$sgpr4_sgpr5_sgpr6_sgpr7'
  stackPtrOffsetReg: '$sgpr32'
  mode:
    dx10-clamp: true
%sbody: |
  bb.0:
    liveins: $sgpr0_sgpr1, $sgpr4_sgpr5_sgpr6_sgpr7, $sgpr8_sgpr9_sgpr10_sgpr11, $sgpr32, $vgpr0_vgpr1
    %s
...
`

func function(t *testing.T, lang prog.Lang, header, body string) *prog.Func {
	t.Helper()
	name, text := "f.ll", "define "+strings.Replace(header, " (", " @f(", 1)+" {\n"+body+"}\n"
	var options syntax.Options
	if lang == prog.MIR {
		fields, off := strings.Fields(header), ""
		for _, key := range fields[2:] {
			off += "    " + key + ": false\n"
		}
		options.Release, _ = strconv.Atoi(fields[1])
		name, text = "f.mir", fmt.Sprintf(mirFrame, fields[0], off, strings.ReplaceAll(strings.TrimSpace(body), "\n", "\n    "))
	}
	file, err := syntax.Read(name, []byte(text), options)
	if err != nil || len(file.Funcs()) != 1 {
		t.Fatalf("%s\n%v %+v", text, err, file)
	}
	if err := verify.Func(file.Funcs()[0]); err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return file.Funcs()[0]
}
