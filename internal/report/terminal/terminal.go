// Package terminal does what is only right when a person is watching.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// Is reports whether w is a terminal.
func Is(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// EnableColour readies w for ANSI colours, and reports whether to use them.
func EnableColour(w io.Writer) bool {
	return Is(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(w.(*os.File))
}

// Progress shows a line with the time taken, if w is a terminal and stop is not called within two seconds.
// Stop erases the line.
func Progress(w io.Writer, text string) (stop func()) {
	if !Is(w) {
		return func() {}
	}
	// A line that wraps cannot be overwritten.
	if width, _, err := term.GetSize(int(w.(*os.File).Fd())); err == nil && width > 0 {
		text = text[:min(len(text), max(width-len(" (1000s) "), 0))]
	}
	return progress(w, text)
}

func progress(w io.Writer, text string) (stop func()) {
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		line := ""
		for seconds, tick := 1, time.Tick(time.Second); ; seconds++ {
			select {
			case <-tick:
				if seconds >= 2 {
					line = fmt.Sprintf("%s (%ds)", text, seconds)
					fmt.Fprint(w, "\r", line)
				}
			case <-done:
				if line != "" {
					fmt.Fprint(w, "\r", strings.Repeat(" ", len(line)), "\r")
				}
				return
			}
		}
	})
	return func() {
		close(done)
		running.Wait()
	}
}
