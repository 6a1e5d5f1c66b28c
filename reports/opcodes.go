package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/result"
)

const (
	maxCompared = 20 // opcodes in a comparison whose -only names none
	maxNamed    = 8  // opcodes in a sentence
)

// opcodesOf returns every opcode that any subject saw, sorted.
func opcodesOf(r *result.Report) []string {
	var names []string
	for i := range r.Subjects {
		names = slices.AppendSeq(names, maps.Keys(r.Subjects[i].Opcodes))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reviewSection is for the reviewer of a patch: under -only, how often each subject rewrote each opcode, and which
// findings came or went from one build to the next.
func reviewSection(r *result.Report) section {
	s := section{Title: "Cases rewritten, by opcode", Header: []string{"opcode"}}
	builds := llvmSubjects(r)
	if len(r.Only) == 0 || len(builds) == 0 {
		return s
	}
	for i := range r.Subjects {
		s.Header = append(s.Header, r.Subjects[i].Name)
	}
	for _, name := range reviewedOpcodes(r, builds) {
		row := []string{name}
		for i := range r.Subjects {
			opcode := r.Subjects[i].Opcodes[name]
			cell := fmt.Sprintf("%d of %d", opcode.Rewritten, opcode.Seen)
			if opcode.Failing > 0 {
				cell += fmt.Sprintf(", %d failing", opcode.Failing)
			}
			row = append(row, cell)
		}
		s.add(row...)
	}
	verdicts := verdictsByID(r)
	for i := 1; i < len(builds); i++ {
		earlier, later := builds[i-1].Name, builds[i].Name
		came, went := failingOnlyIn(r, verdicts, later, earlier), failingOnlyIn(r, verdicts, earlier, later)
		if len(came) > 0 || len(builds) == 2 {
			s.notef("New in %s, against %s: %s.", later, earlier, cmp.Or(strings.Join(came, ", "), "none"))
		}
		if len(went) > 0 {
			s.notef("Gone in %s, against %s: %s.", later, earlier, strings.Join(went, ", "))
		}
	}
	return s
}

func failingOnlyIn(r *result.Report, verdicts map[string]map[string]result.Verdict, subject, other string) []string {
	var ids []string
	for id, bySubject := range verdicts {
		if bySubject[subject].Fails(r.Strict) && !bySubject[other].Fails(r.Strict) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// reviewedOpcodes are those that -only names or, if it names families, those on which the builds differ most.
func reviewedOpcodes(r *result.Report, builds []*result.Subject) []string {
	all := opcodesOf(r)
	named := slices.DeleteFunc(slices.Clone(all), func(opcode string) bool {
		return !slices.ContainsFunc(r.Only, func(name string) bool { return namesOpcode(name, opcode) })
	})
	if len(named) > 0 {
		return named
	}
	first, last := builds[0], builds[len(builds)-1]
	return topOpcodes(all, maxCompared, func(name string) int {
		change := last.Opcodes[name].Rewritten - first.Opcodes[name].Rewritten
		return max(change, -change)
	})
}

// namesOpcode lets V_ADD_F32 stand for V_ADD_F32_e64, and ldexp for llvm.amdgcn.ldexp.
func namesOpcode(name, opcode string) bool {
	name, opcode = strings.ToLower(name), strings.ToLower(opcode)
	return opcode == name || strings.HasPrefix(opcode, name+"_") || strings.HasSuffix(opcode, "."+name)
}

// topOpcodes returns at most n of the opcodes with a positive score, highest first.
func topOpcodes(names []string, n int, score func(string) int) []string {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return score(name) <= 0 })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(score(b), score(a)) })
	return names[:min(n, len(names))]
}

// reachSection compares the last LLVM named with our engine, and lists what it left alone.
func reachSection(r *result.Report) section {
	builds := llvmSubjects(r)
	if len(builds) == 0 {
		return section{}
	}
	subject := builds[len(builds)-1]
	s := section{Title: "For information: what " + subject.Name + " folds"}
	names := slices.Sorted(maps.Keys(subject.Opcodes))
	list := func(lead string, count func(result.Opcode) int) {
		score := func(name string) int { return count(subject.Opcodes[name]) }
		top := topOpcodes(names, len(names), score)
		var parts []string
		for _, name := range top[:min(len(top), maxNamed)] {
			parts = append(parts, fmt.Sprintf("%s (%d)", name, score(name)))
		}
		if len(top) > maxNamed {
			parts = append(parts, fmt.Sprintf("and %d more", len(top)-maxNamed))
		}
		if len(parts) > 0 {
			s.notef("%s: %s.", lead, strings.Join(parts, ", "))
		}
	}
	list("Our engine folds and it does not", func(o result.Opcode) int { return o.EngineOnly })
	list("It folds and our engine does not", func(o result.Opcode) int { return o.SubjectOnly })
	list("Never rewritten", func(o result.Opcode) int {
		if o.Rewritten > 0 {
			return 0
		}
		return o.Seen
	})
	if len(s.Notes) > 0 {
		s.notef("The numbers are cases. The JSON and HTML reports have every opcode and subject.")
	}
	return s
}
