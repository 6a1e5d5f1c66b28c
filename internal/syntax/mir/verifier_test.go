package mir_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax/mir"
)

var mutants = flag.Int("mutants", 900, "instructions that each release's verifier is asked about")

func pick[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

// wildOperand returns an operand of any kind, mostly of the given size.
func wildOperand(r *rand.Rand, f *prog.Func, dwords int, isDef bool) prog.Operand {
	if r.IntN(20) == 0 || dwords == 3 { // older releases have no three SGPRs
		dwords = 1 + r.IntN(2)
	}
	switch kind := r.IntN(10); {
	case kind < 3 && !isDef:
		return prog.Immediate(pick[int64](r, 0, -1, 64, 65, -16, -17, 1000, 1000, 0xffff, 0x3c00, 0xbc00, -0x4400, 0x10001, 0x10000,
			0x3c003c00, 0x3c000000, 0x3f800000, 0xbf800000, -0x40800000, 0xffffffff, 0x3ff0<<48, 0x4024<<48, 1<<32|1, 0x8000, -0x8000))
	case kind == 3 && !isDef && r.IntN(2) == 0:
		f.Stack = append(f.Stack, prog.StackObject{Size: 4, Align: 4})
		return prog.Operand{Kind: prog.Frame, ID: int32(r.IntN(len(f.Stack)))}
	case kind < 6:
		special := prog.Reg{First: pick[uint16](r, prog.UnitVCC, prog.UnitExec), Count: uint8(min(dwords, 2))}
		if dwords == 1 {
			special.First = pick[uint16](r, special.First, special.First+1, prog.UnitM0, prog.UnitNull)
		}
		return prog.Register(pick(r, prog.SGPR(4*r.IntN(2), dwords), prog.VGPR(pick(r, 4, 13, 200), dwords), special))
	case kind == 6 && !isDef && len(f.Values) > 0:
		return wildPart(r, f, prog.Operand{Kind: prog.Virtual, ID: int32(r.IntN(len(f.Values)))}, dwords)
	}
	names := [][]string{
		{"vgpr_32", "vgpr_32", "sreg_32", "sreg_32_xm0", "sreg_32_xm0_xexec", "sgpr_32", "sreg_32_xexec_hi"},
		{"vreg_64", "sreg_64", "sreg_64_xexec", "sgpr_64"},
		{"vreg_128", "sgpr_128"},
	}
	size := min(dwords-1, 2)
	if !isDef && r.IntN(3) == 0 {
		size = min(size+1, 2)
	}
	class, _ := prog.ParseClass(pick(r, names[size]...))
	if isDef {
		return f.NewValue(prog.Value{Class: class})
	}
	return wildPart(r, f, f.NewValue(prog.Value{Class: class}), dwords)
}

func wildPart(r *rand.Rand, f *prog.Func, o prog.Operand, dwords int) prog.Operand {
	if whole := f.Dwords(o); whole > dwords {
		o.Sub = prog.SubReg{First: uint8(r.IntN(whole - dwords + 1)), Count: uint8(dwords)}
	}
	return o
}

// mutant returns a function with one instruction, some of whose operands are wild.
func mutant(r *rand.Rand, release int, target prog.Target, form prog.Inst) *prog.Func {
	f, in, info, enc := newFunc("mutant", release, target), sample(form, target), form.Info(), form.Enc
	explicit := func(s prog.Slot) bool { return s.Number != prog.LaneMask || enc == prog.E64 }
	for i, slot := range info.Sources {
		if explicit(slot) && r.IntN(2) == 0 && (slot.Role != prog.Constant || info.Unit != prog.Memory) {
			o := wildOperand(r, f, slot.Dwords(target), false)
			if tied := slot.Role == prog.Tied || info.Meaning == prog.MeansSwap; o.IsReg() || !tied { // llc cannot parse that
				in.Args[i] = o
			}
		}
	}
	for id := range f.Values {
		f.Insts = append(f.Insts, prog.Inst{Op: prog.MustOp("IMPLICIT_DEF"), Defs: [2]prog.Operand{{Kind: prog.Virtual, ID: int32(id)}}})
	}
	for i, slot := range info.Results {
		if (explicit(slot) || enc == prog.SDWA && i == 0) && r.IntN(4) == 0 {
			in.Defs[i] = wildOperand(r, f, slot.Dwords(target), true)
		}
	}
	return alone(f, in)
}

// Rows are picked by the shape of their operands, or compares would crowd out the rest.
func shapes(release int, cpu prog.CPU) [][]prog.Inst {
	var groups [][]prog.Inst
	places := map[string]int{}
	for form := range encodings(release, cpu) {
		info := form.Info()
		key := fmt.Sprint(info.Unit, form.Enc, form.DPP.On, info.Is(prog.OnHalves), info.Results, info.Sources, info.Is(prog.CrossLane))
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], form)
	}
	return groups
}

var complaint = regexp.MustCompile(`\*\*\* Bad machine code: (.*) \*\*\*\n.*\n- basic block: %bb\.(\d+)`)

// What Validate accepts, llc must accept. Validate may be stricter, where the
// verifier overlooks something, but not by much.
func TestValidateAgreesWithTheVerifier(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		r := rand.New(rand.NewPCG(1, uint64(release)))
		var accepted, refused, verifierRefused int
		all := targets(release)
		for _, target := range []prog.Target{all[0], all[1+r.IntN(len(all)-1)], all[len(all)-1]} {
			groups := shapes(release, target.CPU)
			cases := make([]*prog.Func, *mutants/3)
			for i := range cases {
				form := pick(r, pick(r, groups...)...)
				cases[i] = mutant(r, release, target, form)
			}
			complaints := runVerifier(t, release, cases)
			for i, f := range cases {
				err := verify.Func(f)
				if err == nil {
					accepted++
				} else {
					refused++
				}
				switch {
				case err == nil && complaints[i] != "":
					t.Errorf("%v: llc says %q of %s", target, complaints[i], describe(f))
				case complaints[i] != "":
					verifierRefused++
				case err != nil:
					t.Logf("%v: only we say %q of %s", target, err, describe(f))
				}
			}
		}
		if accepted < *mutants/4 || verifierRefused < refused*3/4 {
			t.Errorf("we accept %d and refuse %d, of which llc refuses %d", accepted, refused, verifierRefused)
		}
	})
}

func describe(f *prog.Func) string {
	return strings.NewReplacer(" = IMPLICIT_DEF", "", "\nS_ENDPGM 0\n", "", "\n", "; ").Replace(body(f, f.Release))
}

// runVerifier returns the verifier's first complaint about each case.
func runVerifier(t *testing.T, release int, cases []*prog.Func) []string {
	t.Helper()
	_, stderr := runLLC(t, release, mir.AppendPacks(nil, []mir.Pack{{Name: "p", Cases: cases}}, release), "-run-pass=none")
	complaints := make([]string, len(cases))
	found := complaint.FindAllStringSubmatch(stderr, -1)
	if !strings.Contains(stderr, "machine code errors") {
		t.Fatalf("the verifier did not finish: %s", stderr[max(0, len(stderr)-1500):])
	}
	for _, match := range found {
		if block, _ := strconv.Atoi(match[2]); complaints[block] == "" {
			complaints[block] = match[1]
		}
	}
	return complaints
}
