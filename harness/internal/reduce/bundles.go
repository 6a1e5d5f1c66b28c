package reduce

import "slices"

// bundles returns edits that make many edits at once, boldest first. They are for a case that ends the tool's process,
// where a round can confirm only one candidate.
func bundles(b *base, edits []edit) []edit {
	var tidying, trimming, simplest []edit // the first edit at each site
	for i, e := range edits {
		if slices.ContainsFunc(edits[max(i-1, 0):i], func(earlier edit) bool { return earlier.site == e.site }) {
			continue
		}
		switch e.site.aspect {
		case "instruction", "observation", "operand", "encoding", "vectors":
		case "constant", "opcode":
			simplest = append(simplest, e)
		case "names", "scratch", "class", "scc", "return", "convention", "mode", "extra":
			tidying = append(tidying, e)
		default:
			trimming = append(trimming, e)
		}
	}
	var cuts [][]edit
	for depth := 1; depth <= 3; depth++ {
		cuts = append(cuts, cutsAt(b, edits, depth))
	}
	var all []edit
	for _, cut := range append(cuts, nil) {
		all = append(all, bundle(cut, tidying, trimming, simplest), bundle(cut, tidying, trimming), bundle(cut, tidying, simplest),
			bundle(cut, tidying), bundle(cut))
	}
	return all
}

// cutsAt returns the edits that take away the instructions more than so many steps from an observer, but for moves of constants.
func cutsAt(b *base, edits []edit, depth int) []edit {
	steps := make([]int, len(b.Insts)) // from an observer
	var cuts []edit
	for i := len(b.Insts) - 1; i >= 0; i-- {
		for _, source := range b.flow.Feeds(i) {
			if steps[source] == 0 || steps[source] > steps[i]+1 {
				steps[source] = steps[i] + 1
			}
		}
		if k := slices.IndexFunc(edits, func(e edit) bool { return e.site == instSite(i) }); k >= 0 && steps[i] > depth && !isMove(&b.Insts[i]) {
			cuts = append(cuts, edits[k])
		}
	}
	return cuts
}

func bundle(lists ...[]edit) edit {
	return edit{site{aspect: "bundle"}, func(d *draft) {
		for _, e := range slices.Concat(lists...) {
			e.change(d)
		}
	}}
}
