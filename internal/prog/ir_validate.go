package prog

func validateIR(*Func) error { return nil }
