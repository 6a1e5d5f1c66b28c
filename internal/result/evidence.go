package result

import (
	"bytes"
	"encoding/json"
	"errors"
)

// Evidence is the oracle's account of one difference between two programs.
type Evidence struct {
	Inputs      Inputs   `json:"inputs"`
	Want        string   `json:"want"`                  // what `before` gives, in hex
	Got         string   `json:"got"`                   // what `after` gives: hex, "poison" or "undef"
	Observation string   `json:"observation,omitempty"` // where they differ: "return value", "S_ENDPGM operand 1"
	Lane        *int     `json:"lane,omitempty"`        // nil unless the lane matters
	Mode        string   `json:"mode,omitempty"`        // the FP mode, where it matters
	Licences    []string `json:"licences,omitempty"`    // the licences that a licensed case needs
	Reason      string   `json:"reason,omitempty"`      // why it is disputed, undecided or unsupported
	Values      []Value  `json:"values,omitempty"`      // every value on both sides, in program order
}

// Side says which of the two programs a value belongs to.
type Side string

// The two sides of a rewrite.
const (
	Before Side = "before"
	After  Side = "after"
)

// Value is one result of one instruction, on the inputs of the evidence.
type Value struct {
	Side        Side   `json:"side"`
	Name        string `json:"name"`                  // "%3", "$scc"
	Index       int    `json:"index"`                 // of the instruction in its program; -1 for an input
	Instruction string `json:"instruction,omitempty"` // its text
	Type        string `json:"type,omitempty"`        // "i32", "f16", "b64"
	Hex         string `json:"hex"`
	Float       string `json:"float,omitempty"` // the same bits as a number, where they are one
	Poison      bool   `json:"poison,omitempty"`
	Undefined   bool   `json:"undefined,omitempty"` // some bits may be anything
	First       bool   `json:"first,omitempty"`     // the first value that differs between the sides
}

// Input is an argument or a live-in register, and its bits in hex.
type Input struct{ Name, Value string }

// Inputs is in the program's own order. In JSON it is an object from name to value.
type Inputs []Input

// MarshalJSON writes an object whose keys keep their order.
func (in Inputs) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, input := range in {
		if i > 0 {
			out = append(out, ',')
		}
		name, nameErr := json.Marshal(input.Name)
		value, valueErr := json.Marshal(input.Value)
		if err := errors.Join(nameErr, valueErr); err != nil {
			return nil, err
		}
		out = append(append(append(out, name...), ':'), value...)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON reads an object and keeps the order of its keys.
func (in *Inputs) UnmarshalJSON(data []byte) error {
	*in = nil
	decoder := json.NewDecoder(bytes.NewReader(data))
	open, err := decoder.Token()
	if err != nil || open == nil {
		return err
	}
	if open != json.Delim('{') {
		return errors.New("inputs must be an object")
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var input Input
		input.Name, _ = key.(string) // an object's keys are always strings
		if err := decoder.Decode(&input.Value); err != nil {
			return err
		}
		*in = append(*in, input)
	}
	return nil
}

// Ruling is the oracle's word on a whole program.
type Ruling struct {
	Verdict Verdict
	Evidence
	// Fault says in a few words how a miscompile shows, such as "a wrong value" or "a missing wait".
	Fault string
	// Tried is how many inputs were tried, the failing one included.
	Tried int
	// Work is how many instructions were run until a miscompile showed.
	Work int
	// Notes say what the verdict does not cover: inputs that were dropped, and blocks that no lane reached.
	Notes []string
}

// The faults that the harness tells apart from the rest.
const (
	WrongValue = "a wrong value"
	// StaleLoad is that of a scalar load that misses an earlier vector store.
	StaleLoad   = "a stale scalar load"
	StrayAccess = "an access that the IR does not make"
	Endless     = "code that does not end"
)

// NothingKnown is why a whole program is undecided that has run without a fault.
const NothingKnown = "no bit of any result is known: it stores and returns nothing, or only poison and undef"

// Sides holds what the two machines give on one input, by name: "return", or a place in a buffer.
type Sides struct {
	IR      Inputs `json:"ir"`
	Machine Inputs `json:"machine"`
}
