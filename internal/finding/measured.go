package finding

import "go/token"

// A Cost is what was allocated over a whole profile.
type Cost struct{ Objects, Bytes int64 }

// Add adds another cost.
func (c *Cost) Add(more Cost) { c.Objects, c.Bytes = c.Objects+more.Objects, c.Bytes+more.Bytes }

// A Measured is what a profile shows of one finding, root or waiver.
type Measured struct {
	Cost
	Frames  int            // that the profile covers; 0 if that is not known
	Sampled bool           // the figures are estimates
	Sites   []MeasuredSite // the lines that allocated most, by objects; none if that is only the finding's own
}

// PerFrame divides a figure by the number of frames, if that is known.
func (m *Measured) PerFrame(n int64) float64 { return float64(n) / float64(max(m.Frames, 1)) }

// FramesPerObject is the rate at which a tolerated line fails: an object in so many frames.
const FramesPerObject = 10

// IsFrequent reports whether the figures would fail a tolerated line. It is false for nil.
func (m *Measured) IsFrequent() bool {
	return m != nil && m.Frames > 0 && !m.Sampled && m.Objects > int64(m.Frames-1)/FramesPerObject
}

// A MeasuredSite is a line that was seen to allocate.
type MeasuredSite struct {
	Cost
	Pos   token.Position
	Func  string // as //hot:trust spells it
	Label string // the same, with the name of its package in place of the path
	Via   Step   // if Pos is in the standard library: the nearest caller outside it, unless that is the finding
}

// A Profile is what a profile shows of a whole program.
type Profile struct {
	Total   Measured
	Outside Measured // allocated with no root on the stack
	Notes   []Step   // doubts about the profile, and about the linter
}
