package output

import (
	"bufio"
	"fmt"
	"io"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// Contract writes each root with its verdict, and every waiver that the verdict rests on.
func Contract(w io.Writer, r Run, o Options) error {
	out := bufio.NewWriter(w)
	for _, root := range r.Roots {
		word, detail := Verdict(root)
		c := red
		if word == "proved" {
			c = green
		}
		fmt.Fprintln(out, oneLine(o.located(root.Name, root.Pos)))
		field := func(label, text string) { fmt.Fprintf(out, "    %-10s%s\n", label+":", text) }
		field("verdict", o.paint(c, word)+"; "+detail)
		if root.Contract != "" {
			field("contract", oneLine(root.Contract))
		}
		if root.Steady {
			field("mode", "steady")
		}
		o.writeMeasured(out, "cost:", root.Measured)
		for _, step := range root.RestsOn {
			field("rests on", oneLine(o.located(step.Text, step.Pos)))
		}
		for _, waiver := range root.Waivers {
			field("waiver", oneLine(o.located(waiver.Directive+" -- "+waiver.Reason, waiver.Pos)))
			o.writeMeasured(out, "", waiver.Measured)
		}
	}
	if r.Profile != nil {
		fmt.Fprintln(out, "outside all roots")
		o.writeMeasured(out, "cost:", &r.Profile.Outside)
	}
	return out.Flush()
}

// Verdict returns the word for a root's verdict, and the counts that go with it.
func Verdict(root finding.Root) (word, detail string) {
	detail = Count(root.Functions, "function") + " checked"
	switch {
	case root.Unchecked:
		detail = "generic, and never instantiated"
	case root.Findings > 0:
		detail += ", " + Count(root.Findings, "finding")
	}
	if root.Tolerated > 0 {
		detail += fmt.Sprintf(", %d tolerated outside the steady state", root.Tolerated)
	}
	if len(root.Waivers) > 0 {
		detail += ", " + Count(len(root.Waivers), "waiver")
	}
	return verdict(root), detail
}

func verdict(r finding.Root) string {
	switch {
	case r.Unchecked:
		return "unchecked"
	case r.Findings > 0:
		return "failed"
	}
	return "proved"
}
