package prog

// Update is what an atomic access does to the old value, named as in atomicrmw.
type Update string

// The updates that code asks for.
const (
	Exchange        Update = "xchg"
	CompareExchange Update = "cmpxchg"
)

// updates holds the row that computes each update from the old value and the operand.
var updates = map[Update]string{
	Exchange: "atomic.xchg", CompareExchange: "atomic.cmpxchg",
	"add": "add", "sub": "sub", "and": "and", "or": "or", "xor": "xor", "nand": "atomic.nand",
	"max": "llvm.smax", "min": "llvm.smin", "umax": "llvm.umax", "umin": "llvm.umin",
	"uinc_wrap": "atomic.inc", "udec_wrap": "atomic.dec", "usub_cond": "atomic.cond_sub", "usub_sat": "llvm.usub.sat",
	"fadd": "fadd", "fsub": "fsub", "fmax": "llvm.maxnum", "fmin": "llvm.minnum", "fmaximum": "llvm.maximum", "fminimum": "llvm.minimum",
}

// Op returns the opcode that computes the new value, or 0 for an unknown update.
func (u Update) Op() Op { return byName[updates[u]] }

// IsFloat reports whether the update reads its operands as floats.
func (u Update) IsFloat() bool { return u != "" && u[0] == 'f' }

// Commutes reports whether many such updates give one result in any order.
func (u Update) Commutes() bool {
	switch u {
	case "add", "sub", "and", "or", "xor", "max", "min", "umax", "umin":
		return true
	}
	return false
}

// bufferUpdates holds the names that AMD's instructions and the buffer intrinsics give to updates.
var bufferUpdates = map[string]Update{
	"swap": Exchange, "cmpswap": CompareExchange, "add": "add", "sub": "sub", "and": "and", "or": "or", "xor": "xor",
	"smax": "max", "smin": "min", "umax": "umax", "umin": "umin", "inc": "uinc_wrap", "dec": "udec_wrap",
	"fadd": "fadd", "fmax": "fmax", "fmin": "fmin",
}

// UpdateNamed returns the update that AMD calls so, or "".
func UpdateNamed(name string) Update { return bufferUpdates[name] }
