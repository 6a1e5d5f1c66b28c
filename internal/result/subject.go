package result

import (
	"cmp"
	"math"
	"slices"
)

// EngineName is the Subject.Name of our own fold engine.
const EngineName = "engine"

// BaselinePrefix starts the Subject.Name of the baseline.
const BaselinePrefix = "baseline-"

// Subject is the tally of one thing under test: our engine, or one LLVM.
type Subject struct {
	Name           string         `json:"name"`
	Release        int            `json:"release,omitempty"` // LLVM's major version; 0 for anything else
	Counts         Counts         `json:"counts"`
	Rules          map[string]int `json:"rules,omitempty"` // how often each rule fired, zeros included
	ToolCPUSeconds float64        `json:"tool_cpu_seconds,omitempty"`

	Families  map[string]Counts `json:"families,omitempty"`
	Passes    map[string]Counts `json:"passes,omitempty"`
	Opcodes   map[string]Opcode `json:"opcodes,omitempty"`
	Mnemonics map[string]int    `json:"mnemonics,omitempty"` // the cases for the back end whose final code has each
	Rejected  int               `json:"rejected,omitempty"`  // generated cases that LLVM refused to read: our fault
	Reasons   []Reason          `json:"reasons,omitempty"`   // why cases were unsupported or undecided
	Functions []Function        `json:"functions,omitempty"` // `check` only: the verdict on each function
}

// Opcode counts the cases that contain one opcode or intrinsic.
type Opcode struct {
	Seen        int            `json:"seen"`
	Rewritten   int            `json:"rewritten,omitempty"`
	Failing     int            `json:"failing,omitempty"`
	Changes     map[string]int `json:"changes,omitempty"`      // rewrites by kind of change
	EngineOnly  int            `json:"engine_only,omitempty"`  // our engine folded it and this subject did not
	SubjectOnly int            `json:"subject_only,omitempty"` // this subject folded it and our engine did not
}

// Reason counts the cases that could not be judged for one reason.
type Reason struct {
	Verdict Verdict `json:"verdict"`
	Text    string  `json:"reason"`
	Count   int     `json:"count"`
}

// Function is the verdict on one function of a user's file.
type Function struct {
	Location
	Verdict Verdict `json:"verdict"`
	Pass    string  `json:"pass,omitempty"`
	CPU     string  `json:"cpu,omitempty"`
	Codegen string  `json:"codegen,omitempty"` // as in a finding
	Note    string  `json:"note,omitempty"`    // what the verdict on a whole program does not cover
	Reason  string  `json:"reason,omitempty"`  // for unsupported and undecided; Line is then the line at fault
	Finding string  `json:"finding,omitempty"` // the finding's ID, if there is one
}

// Merge adds other's tallies to s, and shares no memory with other afterwards.
func (s *Subject) Merge(other Subject) {
	s.Counts.Add(other.Counts)
	s.Rejected += other.Rejected
	// Whole microseconds add exactly, in any order.
	s.ToolCPUSeconds = (math.Round(s.ToolCPUSeconds*1e6) + math.Round(other.ToolCPUSeconds*1e6)) / 1e6
	s.Rules = mergeMaps(s.Rules, other.Rules, addInts)
	s.Families, s.Passes = mergeMaps(s.Families, other.Families, addCounts), mergeMaps(s.Passes, other.Passes, addCounts)
	s.Opcodes = mergeMaps(s.Opcodes, other.Opcodes, addOpcodes)
	s.Mnemonics = mergeMaps(s.Mnemonics, other.Mnemonics, addInts)
	for _, reason := range other.Reasons {
		s.AddReason(reason.Verdict, reason.Text, reason.Count)
	}
	s.Functions = append(s.Functions, other.Functions...)
	slices.SortFunc(s.Functions, func(a, b Function) int {
		return cmp.Or(a.compare(b.Location), cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.CPU, b.CPU), cmp.Compare(a.Codegen, b.Codegen),
			cmp.Compare(a.Verdict, b.Verdict), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Finding, b.Finding), cmp.Compare(a.Note, b.Note))
	})
}

// AddReason counts n more cases under a reason, and keeps Reasons sorted.
func (s *Subject) AddReason(verdict Verdict, text string, n int) {
	reason := Reason{Verdict: verdict, Text: text}
	i, found := slices.BinarySearchFunc(s.Reasons, reason, func(a, b Reason) int {
		return cmp.Or(cmp.Compare(a.Verdict, b.Verdict), cmp.Compare(a.Text, b.Text))
	})
	if !found {
		s.Reasons = slices.Insert(s.Reasons, i, reason)
	}
	s.Reasons[i].Count += n
}

func addOpcodes(a, b Opcode) Opcode {
	a.Seen += b.Seen
	a.Rewritten += b.Rewritten
	a.Failing += b.Failing
	a.EngineOnly += b.EngineOnly
	a.SubjectOnly += b.SubjectOnly
	a.Changes = mergeMaps(a.Changes, b.Changes, addInts)
	return a
}

func addCounts(a, b Counts) Counts {
	a.Add(b)
	return a
}

func addInts(a, b int) int { return a + b }

func mergeMaps[V any](into, from map[string]V, add func(a, b V) V) map[string]V {
	if into == nil && len(from) > 0 {
		into = make(map[string]V, len(from))
	}
	for key, value := range from {
		into[key] = add(into[key], value)
	}
	return into
}
