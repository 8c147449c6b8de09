package analyzers_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/analyzers"
)

func TestAllAreValidAndHaveAManual(t *testing.T) {
	if err := analysis.Validate(analyzers.All()); err != nil {
		t.Fatal(err)
	}
	for _, a := range analyzers.All() {
		title, body, _ := strings.Cut(a.Doc, "\n\n")
		if !strings.HasPrefix(title, "report ") || strings.Contains(title, "\n") {
			t.Errorf("%s has the title %q", a.Name, title)
		}
		if !strings.Contains(body, "\n\t") || strings.Contains(body, "\n//") || strings.Contains(body, "package "+a.Name) {
			t.Errorf("%s has no example, or more than its comment, in its manual:\n%s", a.Name, body)
		}
	}
}
