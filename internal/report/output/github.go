package output

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// errorsPerStep is how many errors GitHub makes annotations of. The rest are only in the log.
const errorsPerStep = 10

// GitHub writes workflow commands, which GitHub Actions shows as annotations, the most important first.
func GitHub(w io.Writer, r Run, o Options) error {
	out := bufio.NewWriter(w)
	var source sourceLines
	for _, f := range ranked(r.Findings) {
		f = placed(f)
		properties := fmt.Sprintf("file=%s,line=%d", escapeProperty.Replace(o.Name(f.Pos.Filename)), f.Pos.Line)
		if f.End.Line == f.Pos.Line { // columns are allowed only within one line, and the last is included
			properties += fmt.Sprintf(",col=%d,endColumn=%d", source.runeColumn(f.Pos), source.runeColumn(f.End)-1)
		} else if f.End.IsValid() {
			properties += fmt.Sprintf(",endLine=%d", f.End.Line)
		}
		// The job's log shows the text alone, so it repeats the place.
		var text strings.Builder
		Options{Paths: o.Paths, All: o.All}.write(&text, f, &source)
		fmt.Fprintf(out, "::error %s,title=zeroalloc %s::%s\n", properties, f.Kind, escapeData.Replace(strings.TrimSpace(text.String())))
	}
	if len(r.Findings) > errorsPerStep {
		fmt.Fprintf(out, "::notice title=zeroalloc::GitHub annotates the first %d of %d findings; the step's log has them all\n", errorsPerStep, len(r.Findings))
	}
	for _, g := range r.Gone {
		fmt.Fprintf(out, "::notice file=%s,line=%d,title=zeroalloc baseline::%s\n",
			escapeProperty.Replace(o.Name(g.Pos.Filename)), g.Pos.Line, escapeData.Replace(g.Describe(o.Paths)))
	}
	return out.Flush()
}
