package prog

func validateMIR(f *Func) error {
	for i := range f.Insts {
		if reason := f.CheckInst(&f.Insts[i]); reason != "" {
			return &Invalid{i, reason}
		}
	}
	return nil
}
