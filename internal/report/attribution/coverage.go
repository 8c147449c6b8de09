package attribution

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
)

// A Coverage is what some parts of a program have made of one profile.
type Coverage struct {
	profile *heapprofile.Profile
	samples []sampleState
	lines   map[recordedLine]agreement // of the user's code and of roots, and stale ones of libraries
	notes   []finding.Step

	isOwnRecording bool // it names one of the user's modules, or none
}

type sampleState struct {
	site      site
	isHot     bool // under a root
	isIgnored bool
}

type recordedLine struct {
	*heapprofile.Func
	line int
}

// An agreement says whether a line of a profile is as the source has it.
type agreement struct {
	at       finding.Step // with the name of the function
	agrees   bool
	isKnown  bool // the program has such a function, though it may have changed
	isHot    bool
	isOthers bool // in a library
}

// NewCoverage returns the coverage of a profile by nothing, or nil if there is no profile.
func NewCoverage(p *heapprofile.Profile) *Coverage {
	if p == nil {
		return nil
	}
	return &Coverage{profile: p, samples: make([]sampleState, len(p.Samples)), lines: map[recordedLine]agreement{}}
}

// Merge adds what another part of the program has made of the same profile.
func (c *Coverage) Merge(more *Coverage) {
	for i, s := range more.samples {
		if known := c.samples[i]; !known.isHot && (s.isHot || !filepath.IsAbs(known.site.pos.Filename)) {
			c.samples[i] = s
		}
	}
	for line, a := range more.lines { // one main package may be taken for another
		if known, ok := c.lines[line]; !ok || !known.agrees && (a.agrees || a.isHot) {
			c.lines[line] = a
		}
	}
	c.isOwnRecording = c.isOwnRecording || more.isOwnRecording
	for _, note := range more.notes {
		c.note(note)
	}
}

func (c *Coverage) note(note finding.Step) {
	if !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

// compare records which lines of a stack agree with the source, and reports whether the user's do from the first
// root on.
func (j *join) compare(stack []call, entries []entry, size int64) (isCurrent bool) {
	isCurrent = true
	for i, c := range stack {
		if !c.isOwn && !c.isStale && j.roots[c.SourceLine] == nil {
			continue
		}
		key := recordedLine{c.recorded, c.line}
		a := agreement{
			at: finding.Step{Pos: c.position(), Text: c.label()}, agrees: !c.isStale && (!c.isOwn || j.agrees(stack, i, size)),
			isHot: len(entries) > 0 && i >= entries[0].depth, isOthers: !c.isOwn && j.roots[c.SourceLine] == nil,
		}
		isLost := c.isStale && j.namesake(c.function) == nil
		a.isHot = a.isHot || isLost // it may have been a root
		a.isKnown = !a.isOthers && !isLost && !isInitializer(c.function) && (a.agrees || c.Name != "main.main")
		if known, ok := j.coverage.lines[key]; !ok || !a.agrees && (known.agrees || a.isHot) {
			j.coverage.lines[key] = a
		}
		isCurrent = isCurrent && (a.agrees || !a.isHot || !c.isOwn)
	}
	return isCurrent
}

// Summary returns what the profile shows of the whole program. An error means that it is of another program, or
// that code under a root has changed since: findings then lack some of their figures, and some may be missing.
func (c *Coverage) Summary() (*finding.Profile, error) {
	lines := slices.SortedFunc(maps.Values(c.lines), func(a, b agreement) int {
		return cmp.Or(finding.ComparePos(a.at.Pos, b.at.Pos), cmp.Compare(a.at.Text, b.at.Text))
	})
	if !c.isOwnRecording && !slices.ContainsFunc(lines, func(a agreement) bool { return a.isKnown }) {
		return nil, fmt.Errorf("%s is a profile of another program, or has too few samples: none has a function of these packages", c.profile.Name)
	}
	lines = slices.DeleteFunc(lines, func(a agreement) bool { return a.agrees })
	if i := slices.IndexFunc(lines, func(a agreement) bool { return a.isHot && !a.isOthers }); i >= 0 {
		return nil, fmt.Errorf("%s is stale, or of a build with other flags: it has %s at %s:%d, which does not match the source; record it again",
			c.profile.Name, lines[i].at.Text, filepath.Base(lines[i].at.Pos.Filename), lines[i].at.Pos.Line)
	}

	var total, outside tally
	for i, s := range c.profile.Samples {
		cost, state := finding.Cost{Objects: s.Objects, Bytes: s.Bytes}, c.samples[i]
		if state.isIgnored {
			continue
		}
		if total.Add(cost); !state.isHot {
			outside.add(cost, state.site)
		}
	}
	summary := &finding.Profile{Total: *total.measured(c.profile), Outside: *outside.measured(c.profile)}
	note := func(at finding.Step, format string) {
		summary.Notes = append(summary.Notes, finding.Step{Pos: at.Pos, Text: fmt.Sprintf(format, at.Text)})
	}
	if i := slices.IndexFunc(lines, func(a agreement) bool { return !a.isOthers }); i >= 0 {
		note(lines[i].at, "the profile is stale outside the roots, which changes no finding: %s does not match the source")
	}
	if i := slices.IndexFunc(lines, func(a agreement) bool { return a.isOthers }); i >= 0 {
		note(lines[i].at, "the profile is of another version of Go or of a library, so its figures and lines may be off: %s does not match the source")
	}
	summary.Notes = append(summary.Notes, slices.SortedFunc(slices.Values(c.notes), func(a, b finding.Step) int {
		return cmp.Or(finding.ComparePos(a.Pos, b.Pos), cmp.Compare(a.Text, b.Text))
	})...)
	return summary, nil
}
