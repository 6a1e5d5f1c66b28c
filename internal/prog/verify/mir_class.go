package verify

import (
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// specials are the registers that some operands exclude. A virtual register is
// excluded if its class holds one of them.
type specials uint8

const (
	mayBeExec specials = 1 << iota
	mayBeM0
)

// mayBe returns the special registers that a scalar operand is, or may be given.
func mayBe(f *prog.Func, o *prog.Operand) specials {
	var s specials
	if o.Kind == prog.Physical {
		if o.Reg.IsExec() {
			s |= mayBeExec
		}
		if o.Reg.First == prog.UnitM0 {
			s |= mayBeM0
		}
		return s
	}
	class := f.Values[o.ID].Class
	name, general := strings.CutPrefix(class.String(), "sreg_")
	if !general || class.Dwords() > 2 {
		return 0
	}
	if !strings.Contains(name, "_xexec") || strings.HasSuffix(name, "_hi") {
		s |= mayBeExec
	}
	if class.Dwords() == 1 && !strings.Contains(name, "_xm0") {
		s |= mayBeM0
	}
	return s
}

// isAddressClass reports whether a pair of scalars can be neither EXEC nor null, which a global access takes for no base.
func isAddressClass(f *prog.Func, o *prog.Operand) bool {
	if o.Kind == prog.Physical || o.Sub.Count != 0 {
		return !o.Reg.IsExec()
	}
	name := f.Values[o.ID].Class.String()
	return name != "sreg_64" && (name != "sreg_64_xexec" || f.Release < 20)
}
