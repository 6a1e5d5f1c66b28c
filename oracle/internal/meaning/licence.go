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
)

var licenceNames = [...]string{"nan-bits", "snan", "minmax-zero", "denormal-output", "denormal-input", "fast-math", "approx"}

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
