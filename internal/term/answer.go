package term

// Status says whether a boolean term can be true.
type Status uint8

// A solver's three answers.
const (
	Unknown Status = iota // it gave up or ran out of time
	Sat                   // the goal is true for the values in the model
	Unsat                 // the goal is false for all values
)

func (s Status) String() string { return [...]string{"unknown", "sat", "unsat"}[s] }

// Answer is what a solver says about a goal. It is declared here so that those who ask need not
// depend on a solver.
type Answer struct {
	Status Status
	// Model holds, for Sat, a column for each variable below the goal. Evaluated on them, the goal
	// is true in at least one slot.
	Model map[Term]*Column
	// Reason says, for Unknown, why there is no better answer.
	Reason string
}
