package output

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// shownSites is how many of the lines that allocated are listed in text, unless Options.All is set.
const shownSites = 3

// Figures returns "25.3 objects and 2.1 KiB a frame", or the totals if the number of frames is not known.
func Figures(m *finding.Measured) string {
	text := figures(m, m.Cost)
	if m.Frames > 0 {
		text += " a frame"
	}
	if m.Sampled {
		text += ", estimated from samples"
	}
	return text
}

func figures(m *finding.Measured, c finding.Cost) string {
	objects, noun := round(m.PerFrame(c.Objects)), " objects and "
	if objects == "1" {
		noun = " object and "
	}
	size, units := m.PerFrame(c.Bytes), []string{"B", "KiB", "MiB", "GiB"}
	for ; size >= 1024 && len(units) > 1; units = units[1:] {
		size /= 1024
	}
	return objects + noun + round(size) + " " + units[0]
}

// round keeps three digits, or all those before the point. Nothing but zero becomes 0.
func round(x float64) string {
	if x >= 100 {
		return strconv.FormatFloat(math.Round(x), 'f', 0, 64)
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// measuredLines returns the figures, and then the lines that allocated.
func (o Options) measuredLines(m *finding.Measured) []string {
	if m == nil {
		return nil
	}
	lines := []string{"measured " + Figures(m)}
	for i, s := range m.Sites {
		if i == shownSites && !o.All {
			break
		}
		line := o.located(figures(m, s.Cost)+" in "+s.Label, s.Pos)
		if s.Via.Text != "" {
			line += o.located(", for "+s.Via.Text, s.Via.Pos)
		}
		lines = append(lines, line)
	}
	return lines
}

// writeMeasured writes figures as a field of the report on a root.
func (o Options) writeMeasured(w io.Writer, label string, m *finding.Measured) {
	for _, line := range o.measuredLines(m) {
		fmt.Fprintf(w, "    %-10s%s\n", label, oneLine(line))
		label = ""
	}
}

// ProfileNotes returns the lines that sum a profile up, and say what to doubt in it.
func ProfileNotes(p *finding.Profile, paths Paths) (lines []string) {
	if p == nil {
		return nil
	}
	for _, note := range p.Notes {
		lines = append(lines, oneLine(Options{Paths: paths}.located("note: "+note.Text, note.Pos)))
	}
	hot := p.Total
	hot.Objects, hot.Bytes = hot.Objects-p.Outside.Objects, hot.Bytes-p.Outside.Bytes
	text := "under the roots the profile has " + Figures(&hot) + ", and outside them " + figures(&p.Outside, p.Outside.Cost)
	switch {
	case p.Total.Sampled:
		text += "; a sampled profile fails no line (set runtime.MemProfileRate to 1)"
	case p.Total.Frames == 0:
		text += "; without -frames it fails no line"
	}
	return append(lines, text)
}

type (
	jsonCost struct {
		Objects         int64    `json:"objects"`
		Bytes           int64    `json:"bytes"`
		ObjectsPerFrame *float64 `json:"objectsPerFrame,omitempty"`
		BytesPerFrame   *float64 `json:"bytesPerFrame,omitempty"`
	}
	jsonMeasured struct {
		jsonCost
		Sites []jsonMeasuredSite `json:"sites"`
	}
	jsonMeasuredSite struct {
		jsonPlace
		Function string `json:"function"`
		jsonCost
		Via *jsonStep `json:"via,omitempty"`
	}
	jsonProfile struct {
		Frames  int           `json:"frames,omitempty"`
		Sampled bool          `json:"sampled"`
		Total   jsonCost      `json:"total"`
		Outside *jsonMeasured `json:"outside"`
		Notes   []jsonStep    `json:"notes"`
	}
)

func jsonCostOf(m *finding.Measured, c finding.Cost) jsonCost {
	j := jsonCost{Objects: c.Objects, Bytes: c.Bytes}
	if m.Frames > 0 {
		j.ObjectsPerFrame, j.BytesPerFrame = new(m.PerFrame(c.Objects)), new(m.PerFrame(c.Bytes))
	}
	return j
}

func (p Paths) jsonMeasured(m *finding.Measured) *jsonMeasured {
	if m == nil {
		return nil
	}
	return &jsonMeasured{jsonCostOf(m, m.Cost), convert(m.Sites, func(s finding.MeasuredSite) jsonMeasuredSite {
		j := jsonMeasuredSite{jsonPlace: p.jsonPlace(s.Pos), Function: s.Func, jsonCost: jsonCostOf(m, s.Cost)}
		if s.Via.Text != "" {
			j.Via = &jsonStep{p.jsonPlace(s.Via.Pos), s.Via.Text}
		}
		return j
	})}
}

func (p Paths) jsonProfile(profile *finding.Profile) *jsonProfile {
	if profile == nil {
		return nil
	}
	total := &profile.Total
	notes := convert(profile.Notes, func(s finding.Step) jsonStep { return jsonStep{p.jsonPlace(s.Pos), s.Text} })
	return &jsonProfile{total.Frames, total.Sampled, jsonCostOf(total, total.Cost), p.jsonMeasured(&profile.Outside), notes}
}
