package checker

import (
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

func TestTooMuchLibraryCodeIsRefused(t *testing.T) {
	o := Options{Config: buildgraph.Config{Dir: "../..", Patterns: []string{"./testdata/src/stdlib"}}, maxLegs: 10}
	if result, err := Check(t.Context(), o); err == nil || !strings.Contains(err.Error(), "more than 10 functions") {
		t.Errorf("got %v and the error %v, want a refusal", result, err)
	}
}
