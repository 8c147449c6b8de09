package output

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/report/ranking"
)

// manyFindings is how many findings it takes for the summary to point to -top.
const manyFindings = 10

// Top writes the findings that matter most, and then the directives that would settle the most.
func Top(w io.Writer, r Run, o Options) error {
	out := bufio.NewWriter(w)
	for _, f := range r.Top.Findings {
		fmt.Fprintln(out, o.paint(bold, oneLine(o.place(f.Pos))+":"), o.paint(red, f.Kind.String()+":"), oneLine(f.Message))
		if f.Measured != nil && f.Measured.Objects > 0 {
			o.writeLabelled(out, "cost", o.measuredLines(f.Measured)[:min(2, 1+len(f.Measured.Sites))]...)
		} else if f.Measured != nil {
			o.writeLabelled(out, "cost", "not seen to allocate in the profile")
		}
		o.writeLabelled(out, "runs", wordWay(f))
		o.writeLabelled(out, "remedy", strings.Split(f.Remedy, "\n")...)
	}
	for _, s := range r.Top.Suggestions {
		fmt.Fprintf(out, "\n%s %s\n", o.paint(bold, Count(s.Settles, "finding")+":"), oneLine(s.Advice))
		if s.EveryFrame > 0 {
			fmt.Fprintf(out, "    but it would hide %d that may allocate on every frame\n", s.EveryFrame)
		}
		fmt.Fprintf(out, "    paste %s:\n    %s\n", oneLine(o.wordPlacement(s)), o.paint(cyan, oneLine(s.Directive)))
	}
	return out.Flush()
}

func (o Options) writeLabelled(w io.Writer, label string, lines ...string) {
	label = o.paint(cyan, fmt.Sprintf("%-*s", labelWidth, label+":"))
	for _, line := range lines {
		if line != "" {
			fmt.Fprintf(w, "    %s%s\n", label, oneLine(line))
			label = strings.Repeat(" ", labelWidth)
		}
	}
}

// wordWay says why a finding has its rank, or returns "" if it has no way from a root.
func wordWay(f ranking.Ranked) string {
	if len(f.Route) == 0 {
		return ""
	}
	text := "on every frame"
	if f.Conditions > 0 {
		text = "behind " + Count(f.Conditions, "condition")
	}
	if f.Countdowns > 0 {
		text += " (" + Count(f.Countdowns, "countdown") + ")"
	}
	if f.Loops > 0 {
		text += ", in " + Count(f.Loops, "loop")
	}
	if f.Class != finding.Always {
		text += ", but allocates only outside a steady state"
	}
	return text + ", via " + strings.Join(f.Route, " → ")
}

func (p Paths) wordPlacement(s ranking.Suggestion) string {
	switch s.Where {
	case ranking.InPackage:
		return "at the top level of " + p.Name(s.Pos.Filename)
	case ranking.AboveLine:
		return "above the func literal at " + p.line(s.Pos)
	case ranking.PlainMarks:
		return "in place of each plain mark, such as that of " + s.Subject + " at " + p.line(s.Pos)
	}
	return "at the top level of any file, such as " + p.Name(s.Pos.Filename)
}

type (
	jsonTop struct {
		Findings   []jsonRanked     `json:"findings"`
		Directives []jsonSuggestion `json:"directives"`
	}
	jsonRanked struct {
		jsonFinding
		Conditions int `json:"conditions"`
		Countdowns int `json:"countdowns"`
		Loops      int `json:"loops"`
	}
	jsonSuggestion struct {
		jsonPlace
		Directive  string `json:"directive"`
		Paste      string `json:"paste"`
		Advice     string `json:"advice"`
		Settles    int    `json:"settles"`
		EveryFrame int    `json:"everyFrame"`
	}
)

func (p Paths) jsonTop(top *ranking.Top) *jsonTop {
	if top == nil {
		return nil
	}
	return &jsonTop{
		convert(top.Findings, func(f ranking.Ranked) jsonRanked {
			return jsonRanked{p.jsonFinding(f.Finding), f.Conditions, f.Countdowns, f.Loops}
		}),
		convert(top.Suggestions, func(s ranking.Suggestion) jsonSuggestion {
			return jsonSuggestion{p.jsonPlace(s.Pos), s.Directive, p.wordPlacement(s), s.Advice, s.Settles, s.EveryFrame}
		}),
	}
}
