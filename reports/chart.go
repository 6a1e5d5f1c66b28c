package reports

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/difftest/difftest/internal/result"
)

// The plot area inside the chart's SVG, which page.html draws at 720 by 280.
const plotLeft, plotRight, plotTop, plotBottom = 50.0, 690.0, 15.0, 235.0

// A chart plots causes found against cases run. A curve that still climbs at its end says that a longer run would
// find more.
type chart struct {
	Curves         []curve
	XTicks, YTicks []tick
}

type curve struct {
	Subject string
	Causes  int
	Hue     int
	Path    string
}

type tick struct {
	At    float64
	Label string
}

// chartOf returns nil when there is nothing to plot.
func chartOf(r *result.Report) *chart {
	firstHits := map[string][]int{} // by subject: how many cases it took to meet each cause
	cases, most := max(r.Cases, 10), 0
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Verdict.Fails(r.Strict) {
			firstHits[f.Subject] = append(firstHits[f.Subject], max(f.Case, 0)+1)
			cases, most = max(cases, f.Case+1), max(most, len(firstHits[f.Subject]))
		}
	}
	if r.Check || most == 0 {
		return nil
	}
	x := func(n int) float64 {
		return math.Round(plotLeft + (plotRight-plotLeft)*math.Log(float64(n))/math.Log(float64(cases)))
	}
	y := func(n int) float64 { return math.Round(plotBottom - (plotBottom-plotTop)*float64(n)/float64(most)) }

	c := &chart{}
	for n := 1; n <= cases && n <= math.MaxInt/10; n *= 10 {
		c.XTicks = append(c.XTicks, tick{x(n), strconv.Itoa(n)})
	}
	for n := 0; n <= most; n += (most + 4) / 5 {
		c.YTicks = append(c.YTicks, tick{y(n), strconv.Itoa(n)})
	}
	for _, column := range columnsOf(r) {
		hits := firstHits[column.Name]
		if len(hits) == 0 {
			continue
		}
		slices.Sort(hits)
		path := fmt.Sprintf("M%g %g", x(1), y(0))
		for i, n := range hits {
			path += fmt.Sprintf("H%gV%g", x(n), y(i+1))
		}
		hue := (210 + 360*len(c.Curves)/len(firstHits)) % 360
		c.Curves = append(c.Curves, curve{column.Name, len(hits), hue, path + fmt.Sprintf("H%g", x(cases))})
	}
	return c
}
