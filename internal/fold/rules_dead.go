package fold

import "github.com/difftest/difftest/internal/prog"

func deadCodeRules() []rule {
	return []rule{{
		name: "dead-move", on: isMove, backward: true,
		guard:     []condition{writesOnlyAVirtual, resultIsUnread},
		rewrite:   (*site).remove,
		instances: deadMoveInstances,
	}}
}

func isMove(info *prog.Info) bool {
	switch info.Op {
	case opCopy, opRegSequence, opInsert, opSMov32, opSMov64, opSMov64Any, opSMovK, opVMov32, opVMov64:
		return true
	}
	return false
}

func writesOnlyAVirtual(s *site) bool {
	return s.in.Defs[0].Kind == prog.Virtual && len(s.in.Extra) == 0
}

func resultIsUnread(s *site) bool { return s.usage.reads[s.in.Defs[0].ID] == 0 }

// deadMoveInstances makes two constants and observes one. Either may pass
// through a physical register, and a move to EXEC may follow them.
func deadMoveInstances(su *suite, _ *rule) {
	for range 200 {
		d := su.newMIR(form{info: opCopy.Info()})
		live := d.constant(su.coin(), 1+su.random.IntN(2), su.bits())
		d.constant(su.coin(), 1+su.random.IntN(2), su.bits())
		d.perhapsChangeExec()
		su.add(d.end(live))
	}
}
