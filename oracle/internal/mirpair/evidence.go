package mirpair

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/result"
)

// ruling explains an input on which the sides differ.
func (j *judge) ruling(a *attempt, verdict result.Verdict) result.Ruling {
	r := result.Ruling{Verdict: verdict, Fault: "a wrong value", Evidence: result.Evidence{Observation: a.where, Want: a.want, Got: a.got, Reason: a.reason}}
	if a.fault != nil {
		r.Fault, r.Observation, r.Reason = string(a.fault.Kind), string(a.fault.Kind), a.fault.Text
	}
	lanes := a.launch.Lanes(0)
	lane := bits.TrailingZeros64(lanes)
	if a.lane >= 0 {
		lane, r.Lane = a.lane, &a.lane
	}
	add := func(name, value string) { r.Inputs = append(r.Inputs, result.Input{Name: name, Value: value}) }
	if j.launched {
		for i, p := range a.launch.Func.Params {
			if p.Type.Kind != module.Pointer && len(a.launch.Args[i]) > 0 {
				add("%"+p.Value.Name, fmt.Sprintf("%#x", a.launch.Args[i][0][lane]))
			}
		}
	}
	for _, unit := range slices.Sorted(maps.Keys(a.open.Registers)) {
		switch column := a.open.Registers[unit]; {
		case j.launched:
		case unit < prog.UnitVGPR:
			add(registerName(unit), show(column[0], 0))
		case j.crossesLanes():
			add(registerName(unit), strings.ReplaceAll(fmt.Sprintf("%#x", column[:a.launch.Wave]), ",", ""))
		default:
			add(registerName(unit), show(column[lane], 0))
		}
	}
	add("$exec", fmt.Sprintf("%#x", lanes))
	return r
}

func registerName(unit int) string {
	if unit >= prog.UnitAGPR {
		return fmt.Sprintf("$agpr%d", unit-prog.UnitAGPR)
	}
	return prog.Reg{First: uint16(unit), Count: 1}.String()
}

// crossesLanes reports whether a lane's result may depend on the registers of another.
func (j *judge) crossesLanes() bool {
	for _, in := range j.before.object.Insts {
		if in.Routing.RowMask != 0 || len(in.ALU) > 0 && (in.ALU[0].Lanes != nil || in.ALU[0].Info().Is(prog.CrossLane)) {
			return true
		}
	}
	return false
}
