package prog

// Invalid says why LLVM would not accept a function.
type Invalid struct {
	Inst   int // the index of the guilty instruction
	Reason string
}

func (e *Invalid) Error() string { return e.Reason }

// Validate returns an *Invalid unless f is a valid program for its release and
// processor. The oracle and the engine may assume that of their input.
func Validate(f *Func) error {
	if f.Lang == IR {
		return validateIR(f)
	}
	return validateMIR(f)
}
