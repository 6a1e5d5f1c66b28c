package rewrite

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

// features are the facts that a bug may need and a rewrite does not, the most telling first. A # stands for a position.
var features = strings.Fields(`scc-read exec-written arg#=undef arg#=poison arg=frame dst=physical arg=physical arg=vcc arg=killed dpp arg=half arg=agpr dst=agpr arg=subreg
	dst=subreg arg#=wide arg#=narrow arg#=snan arg#=nan arg#=inf arg#=denormal arg#=least-normal arg#=huge dst=sext dst=preserve
	dst=sel arg=sel arg=mods arg=retyped flush no-ieee arg=repeated nnan ninf nsz nuw nsw exact disjoint nneg samesign arcp contract afn reassoc omod clamp
	arg#=zero arg=-1 arg=0 arg=literal arg#=negative gives=vector`)

// unusual are the features that few instructions have.
var unusual = strings.Fields("scc-read arg=undef arg=frame dst=physical arg=physical arg=vcc arg=killed")

// fates are the facts about what happened to an instruction that say which fold it was.
var fates = strings.Fields("gone +clamp -clamp +omod -omod +flags +preserve +dst-sel +sel +sdwa +dpp +reversed-dpp +const")

// ownFeatures say nothing of a neighbour: they hold of the whole function, or of the value that the two share.
var ownFeatures = strings.Fields("exec-written flush no-ieee gives=vector arg=retyped")

// valueFeatures say nothing of a move, since they hold of its user too.
var valueFeatures = strings.Fields("arg=-1 arg=0 arg=literal arg0=negative arg1=negative arg=repeated arg=frame")

// IsAboutConstant reports whether a feature only says what kind of ordinary constant an operand is.
func IsAboutConstant(feature record.Term) bool {
	_, value, _ := strings.Cut(string(feature), "=")
	return slices.Contains([]string{"0", "-1", "negative", "literal"}, value)
}

// Description is what can be said of a reduced case.
type Description struct {
	At      int            // the instruction that the rewrite is about
	Pattern record.Pattern // with no features, and no symptom
	// Unit is, for MIR, what holds of other operations of its kind too.
	Unit record.Term
	// Features hold of the case. Those that it needs belong in the pattern, the first as its trigger.
	Features []record.Term
}

// Describe finds the instruction that a reduced case is about.
func (r *Rewrite) Describe() Description {
	at := r.culprit()
	in := &r.before.Insts[at]
	d := Description{At: at}
	if r.before.Lang == prog.MIR {
		d.Unit = record.Term("unit=" + unitNames[in.Info().Unit])
	}
	// An instruction that only took a constant or a modifier could, as a rule, have been any other.
	first := "op=" + operationName(in)
	if r.before.Lang == prog.MIR && r.has(at, "edited") && slices.ContainsFunc(fates, r.At(at)) {
		first = string(d.Unit)
	}
	facts := append([]string{first}, r.holding(at, fates)...)
	var around []string
	for _, side := range []struct {
		prefix string
		next   func(int) []int
	}{{"from.", r.sources}, {"to.", r.usersOf}} {
		for _, k := range r.neighbours(at, side.next) {
			other := &r.before.Insts[k]
			if other.Info().Is(prog.Observes) {
				continue
			}
			said := r.holding(k, fates)
			if r.before.Lang == prog.IR {
				said = []string{"op=" + operationName(other)}
			} else if carries(other) {
				said = nil
			}
			for _, fact := range said {
				facts = append(facts, side.prefix+fact)
			}
			for _, fact := range r.holding(k, features) {
				isInput := other.Info().Meaning == prog.MeansCopy && fact == "arg=physical"
				if !isInput && !slices.Contains(ownFeatures, fact) && (!carries(other) || !slices.Contains(valueFeatures, fact)) {
					around = append(around, side.prefix+fact)
				}
			}
		}
	}
	if r.before.Lang == prog.IR && r.has(at, "constant") {
		facts = append(facts, "constant")
	}
	slices.Sort(facts[1:])
	d.Pattern.Of, d.Features = terms(facts), terms(append(r.holding(at, features), around...))
	d.Pattern.Into = r.Added(func(*prog.Inst) bool { return true })
	return d
}

func terms(facts []string) []record.Term {
	var list []record.Term
	for _, fact := range facts {
		if !slices.Contains(list, record.Term(fact)) {
			list = append(list, record.Term(fact))
		}
	}
	return list
}

// holding returns those of the facts that hold of instruction i.
func (r *Rewrite) holding(i int, facts []string) []string {
	var list []string
	for _, fact := range facts {
		for _, position := range []string{"0", "1", "2"} {
			if one := strings.Replace(fact, "#", position, 1); r.has(i, one) && !slices.Contains(list, one) {
				list = append(list, one)
			}
		}
	}
	return list
}

// culprit returns the last of the instructions that a rewrite is likeliest to be about.
func (r *Rewrite) culprit() int {
	best, bestScore := 0, -1
	for i := range r.before.Insts {
		in := &r.before.Insts[i]
		score := 0
		switch info := in.Info(); {
		case info.Meaning == prog.MeansObserve || in.IsLabel():
		case carries(in) || info.Meaning == prog.MeansImplicitDef || in.IsBranch():
			score = 1
		case strings.HasPrefix(info.Name, "llvm.amdgcn."):
			score = 7
		case info.Unit == prog.Intrinsic:
			score = 6
		default:
			score = 5
		}
		if score > 0 && r.has(i, "gone") {
			score += 3
		} else if score > 0 && r.has(i, "edited") {
			score += 2
		}
		// Where the tool gave nothing, only what an instruction has can tell.
		if r.after == nil && score > 1 && len(r.holding(i, unusual)) > 0 {
			score++
		}
		if score >= bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// contrivances are the facts that no compiler's output has where these passes run.
var contrivances = strings.Fields("=undef =poison arg=physical dst=physical dst=sext exec-written")

// Reach says what input the reduced case is, given the pattern of what it needs. Nobody has tried to reach it from IR yet.
func (r *Rewrite) Reach(p record.Pattern) result.Reach {
	for _, term := range append([]record.Term{p.Trigger}, p.Of...) {
		if !r.before.Allocated && slices.ContainsFunc(contrivances, func(fact string) bool { return strings.HasSuffix(string(term), fact) }) {
			return result.Contrived
		}
	}
	if r.before.Lang == prog.IR {
		return result.FromIR
	}
	return result.FromMIR
}
