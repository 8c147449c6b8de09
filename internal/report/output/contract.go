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
		word, detail, c := verdict(root), Count(root.Functions, "function")+" checked", red
		switch {
		case root.Unchecked:
			detail = "generic, and never instantiated"
		case root.Findings > 0:
			detail += ", " + Count(root.Findings, "finding")
		default:
			c = green
		}
		if root.Tolerated > 0 {
			detail += fmt.Sprintf(", %d tolerated outside the steady state", root.Tolerated)
		}
		if len(root.Waivers) > 0 {
			detail += ", " + Count(len(root.Waivers), "waiver")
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

func verdict(r finding.Root) string {
	switch {
	case r.Unchecked:
		return "unchecked"
	case r.Findings > 0:
		return "failed"
	}
	return "proved"
}
