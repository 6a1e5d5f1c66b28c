package prog

func validateMIR(*Func) error { return nil }
