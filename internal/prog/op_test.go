package prog

import "testing"

func TestEveryRowIsFoundByItsName(t *testing.T) {
	for info := range Ops() {
		if op, ok := Lookup(info.Name); !ok || op.Info() != info {
			t.Errorf("%s is not found", info.Name)
		}
	}
}

func TestRegisterNames(t *testing.T) {
	for name, want := range map[string]Reg{
		"sgpr4": SGPR(4, 1), "vgpr2_vgpr3": VGPR(2, 2), "vgpr255": VGPR(255, 1), "exec_hi": {UnitExec + 1, 1}, "vcc": {UnitVCC, 2},
		"sgpr1_sgpr3": {}, "vgpr0_sgpr1": {}, "sgpr106": {}, "agpr4_agpr5": AGPR(4, 2), "vgpr255_agpr0": {}, "": {},
	} {
		got, ok := ParseReg(name)
		if got != want || ok != (want.Count != 0) || ok && got.String() != "$"+name {
			t.Errorf("ParseReg(%q) = %v, %v; want %v", name, got, ok, want)
		}
	}
}
