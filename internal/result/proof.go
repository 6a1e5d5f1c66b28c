package result

// ProofStatus is how an attempt at a proof ended.
type ProofStatus string

// The ends of a proof.
const (
	ProofProved      ProofStatus = "proved"      // right for all inputs, under Licences if there are any
	ProofSampled     ProofStatus = "sampled"     // a rule whose instances were all proved, but are not all there are
	ProofRefuted     ProofStatus = "refuted"     // there is a counterexample, or no valid output
	ProofUnknown     ProofStatus = "unknown"     // neither proved nor refuted
	ProofUnchanged   ProofStatus = "unchanged"   // a function that was not rewritten
	ProofUnsupported ProofStatus = "unsupported" // a function outside the model
)

// Proof is the answer for one rule of our engine, or for one function under one subject.
type Proof struct {
	Rule string `json:"rule,omitempty"`
	Location
	Subject string `json:"subject"`
	Pass    string `json:"pass,omitempty"`
	CPU     string `json:"cpu,omitempty"`

	Status   ProofStatus `json:"status"`
	Licences []string    `json:"licences,omitempty"`
	Reason   string      `json:"reason,omitempty"` // why it is unknown or unsupported
	// Instances is how many functions a rule was run on, and Rewrites how many of them it changed.
	Instances int `json:"instances,omitempty"`
	Rewrites  int `json:"rewrites,omitempty"`
	// Refutation shows the rewrite and the inputs, which were replayed on the interpreter.
	Refutation *Finding `json:"refutation,omitempty"`
}

// Proofs is the report of one run of `difftest prove`.
type Proofs struct {
	Format   int      `json:"format"`
	Solver   bool     `json:"solver"` // without one, only what can be enumerated is decided
	Proofs   []Proof  `json:"proofs"`
	Warnings []string `json:"warnings,omitempty"`
}

// Count returns how many proofs ended that way.
func (r *Proofs) Count(status ProofStatus) int {
	n := 0
	for i := range r.Proofs {
		if r.Proofs[i].Status == status {
			n++
		}
	}
	return n
}
