package output

import (
	"bufio"
	"fmt"
	"go/token"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

const (
	maxSteps   = 12 // a longer chain keeps only its two ends, unless Options.All is set
	labelWidth = len("remedy: ")
)

// Options says how to write a report.
type Options struct {
	Paths
	All      bool // list every site under a call, and every step of a chain
	Colour   bool
	Excerpts bool // quote the source line of each finding
}

// Text writes one line for each finding, and indented lines that explain it.
func Text(w io.Writer, r Run, o Options) error {
	out := bufio.NewWriter(w)
	var source sourceLines
	for _, f := range r.Findings {
		o.write(out, f, &source)
	}
	return out.Flush()
}

func (o Options) write(w io.Writer, f finding.Finding, source *sourceLines) {
	fmt.Fprintln(w, o.paint(bold, oneLine(o.place(f.Pos))+":"), o.paint(red, f.Kind.String()+":"), oneLine(f.Message))
	if o.Excerpts {
		o.excerpt(w, source.at(f.Pos), f)
	}
	for _, s := range o.explain(f) {
		o.writeLabelled(w, s.label, s.lines...)
	}
	if o.Excerpts {
		fmt.Fprintln(w)
	}
}

// A section is one labelled part of the explanation of a finding.
type section struct {
	label string
	lines []string
}

func (o Options) explain(f finding.Finding) []section {
	sections := []section{{"chain", o.steps(f.Chain)}, {"why", o.steps(f.Why)}, {"cost", o.measuredLines(f.Measured)}}
	if o.All && len(f.Sites) > 1 {
		var lines []string
		for _, s := range f.Sites[1:] {
			lines = append(lines, o.located(describe(s), s.Pos))
		}
		sections = append(sections, section{"also", lines})
	}
	if f.Remedy != "" {
		sections = append(sections, section{"remedy", strings.Split(f.Remedy, "\n")})
	}
	if f.Fix != nil {
		sections = append(sections, section{"fix", []string{f.Fix.Message + " (-fix does it)"}})
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.lines) == 0 })
}

func describe(s finding.Site) string {
	return fmt.Sprintf("%s: %s %s [%s, %s]", s.Func, s.Expr, s.Effect, s.Kind, s.Class)
}

func (o Options) steps(steps []finding.Step) []string {
	if len(steps) > maxSteps && !o.All {
		const kept = maxSteps/2 - 1
		gap := finding.Step{Text: fmt.Sprintf("… %d more steps (-all lists them)", len(steps)-2*kept)}
		steps = slices.Concat(steps[:kept], []finding.Step{gap}, steps[len(steps)-kept:])
	}
	var lines []string
	for _, s := range steps {
		lines = append(lines, o.located(s.Text, s.Pos))
	}
	return lines
}

// located puts the place last, so that tools which match "file:line:" count only the finding itself.
func (o Options) located(text string, pos token.Position) string {
	if !pos.IsValid() {
		return text
	}
	return fmt.Sprintf("%s (%s)", text, o.line(pos))
}

// oneLine keeps text from the source from starting a line of its own or steering the terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
