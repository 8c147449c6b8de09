package output

import (
	"bufio"
	"fmt"
	"io"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// Explanations writes a line for each site and call, and indented lines that say why it passes or fails.
func Explanations(w io.Writer, all []finding.Explanation, o Options) error {
	out := bufio.NewWriter(w)
	for _, e := range all {
		place := o.place(e.Pos)
		if e.Pos.Column == 0 {
			place = o.line(e.Pos)
		}
		fmt.Fprintln(out, oneLine(place+": "+e.Text))
		for _, step := range e.Details {
			fmt.Fprintln(out, "   ", oneLine(o.located(step.Text, step.Pos)))
		}
	}
	return out.Flush()
}
