package meaning

import "github.com/difftest/difftest/internal/term"

// Flushed returns the float x, with a denormal replaced by the zero of its sign.
func Flushed(x term.Term) term.Term { return flushed(x) }
