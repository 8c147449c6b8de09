package main

import (
	"flag"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryFlagIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/command.md")
	if err != nil {
		t.Fatal(err)
	}
	new(options).flagSet().VisitAll(func(f *flag.Flag) {
		if !regexp.MustCompile(`(?m)^  -` + f.Name + ` `).MatchString(help) {
			t.Errorf("help.txt lacks -%s", f.Name)
		}
		if !regexp.MustCompile("(?m)^\\| `-" + f.Name + "[ =`]").Match(manual) {
			t.Errorf("docs/command.md lacks -%s", f.Name)
		}
	})
}

type panicking struct{ io.Writer }

func (panicking) Write([]byte) (int, error) { panic("a bug") }

func TestPanicIsExitUnchecked(t *testing.T) {
	for _, trace := range []string{"", "1"} {
		t.Setenv("ZEROALLOC_TRACE", trace)
		var stderr strings.Builder
		status := run(t.Context(), []string{"-version"}, panicking{}, &stderr, new(pacer))
		said := stderr.String()
		if status != exitUnchecked || !strings.Contains(said, "internal error, so nothing was checked: a bug") ||
			strings.Contains(said, "goroutine") != (trace != "") {
			t.Errorf("with ZEROALLOC_TRACE=%s: status %d, and\n%s", trace, status, said)
		}
	}
}
