package meaning

// Licences is a set of the liberties that the program before a rewrite may take.
type Licences uint8

// The licences.
const (
	NaNBits Licences = 1 << iota
	SNaN
	MinMaxZero
	DenormalOutput
	DenormalInput
	FastMath
	Approx
	AtomicOrder
)

var licenceNames = [...]string{"nan-bits", "snan", "minmax-zero", "denormal-output", "denormal-input", "fast-math", "approx", "atomic-order"}

// Names returns the names of the licences in the set.
func (l Licences) Names() []string {
	var names []string
	for i, name := range licenceNames {
		if l>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Boldest returns the name of the licence in the set that a reader would least expect.
func (l Licences) Boldest() string {
	for _, one := range [...]Licences{DenormalInput, AtomicOrder, FastMath, Approx, DenormalOutput, MinMaxZero, SNaN, NaNBits} {
		if l&one != 0 {
			return one.Names()[0]
		}
	}
	return ""
}
