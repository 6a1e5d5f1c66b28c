package reports

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"github.com/difftest/difftest/internal/result"
)

// WriteProofs writes the answers of a run of the prover, as JSON or else as a table.
func WriteProofs(w io.Writer, format Format, proofs *result.Proofs, options Options) error {
	out := bufio.NewWriter(w)
	var err error
	if format == JSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(proofs)
	} else {
		err = terminal{w: out, Options: options}.proofs(proofs)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

func (t terminal) proofs(r *result.Proofs) error {
	if err := t.section(proofSection(r)); err != nil {
		return err
	}
	fmt.Fprintln(t.w)
	for _, p := range r.Proofs {
		if p.Refutation == nil {
			continue
		}
		e := explain(p.Refutation)
		e.Heading = cmp.Or(p.Rule, p.Function) + ": " + p.Refutation.Verdict.String()
		if err := t.explanation(e); err != nil {
			return err
		}
		fmt.Fprintln(t.w)
	}
	shade := color.FgGreen
	switch {
	case r.Count(result.ProofRefuted) > 0:
		t.line(notOnGPU)
		shade = color.FgRed
	case r.Count(result.ProofUnknown) > 0 || r.Count(result.ProofProved)+r.Count(result.ProofSampled) == 0:
		shade = color.FgYellow
	}
	t.line(proofSummary(r), color.Bold, shade)
	return nil
}

func proofSection(r *result.Proofs) section {
	s := section{Header: []string{"rule", "function", "subject", "pass", "processor", "instances", "rewritten", "answer", "reason"}}
	for _, p := range r.Proofs {
		if p.Rule != "" {
			s.add(p.Rule, "", "", "", "", strconv.Itoa(p.Instances), strconv.Itoa(p.Rewrites), answer(p), p.Reason)
		} else {
			s.add("", p.Where(), p.Subject, p.Pass, p.CPU, "", "", answer(p), p.Reason)
		}
	}
	if r.Count(result.ProofSampled) > 0 {
		s.notef("sampled N: N rewrites were proved for all register values, but the rule has more instances than were tried.")
	}
	return s.withoutEmptyColumns()
}

func answer(p result.Proof) string {
	text := string(p.Status)
	if p.Status == result.ProofSampled {
		text += " " + strconv.Itoa(p.Rewrites)
	}
	if len(p.Licences) > 0 {
		text += " under " + strings.Join(p.Licences, ", ")
	}
	return text
}

func proofSummary(r *result.Proofs) string {
	var parts []string
	for _, status := range []result.ProofStatus{
		result.ProofProved, result.ProofSampled, result.ProofRefuted, result.ProofUnknown, result.ProofUnchanged, result.ProofUnsupported,
	} {
		if n := r.Count(status); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "there is no function to prove")
}
