package checker

import (
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// The fixtures' findings are each expected by another test, so an excuse that loses one here would fail that.
func TestNoExcuseCanAlwaysHold(t *testing.T) {
	var c Checker
	count := func(config buildgraph.Config, assume sites.Reason) int {
		config.Dir = "../.."
		result, err := c.Check(t.Context(), Options{Config: config, Options: sites.Options{Assume: assume}})
		if err != nil {
			t.Fatal(err)
		}
		return len(result.Findings)
	}
	fixtures := buildgraph.Config{Patterns: []string{"./testdata/src/growth", "./testdata/src/text", "./testdata/src/boxing", "./testdata/src/heap"}}
	all := count(fixtures, 0)
	for reason := sites.Reason(1); reason < sites.NumReasons; reason++ {
		if reason != sites.NoTimer && reason != sites.NoAfterFunc && count(fixtures, reason) >= all {
			t.Errorf("no fixture shows where reason %d fails", reason)
		}
	}
	timers := buildgraph.Config{Patterns: []string{"./internal/checker/testdata/timers"}, Env: []string{"GOOS=js", "GOARCH=wasm"}}
	for reason, want := range map[sites.Reason]int{0: 2, sites.NoTimer: 1, sites.NoAfterFunc: 1} {
		if got := count(timers, reason); got != want {
			t.Errorf("the timers have %d findings if reason %d always holds, want %d", got, reason, want)
		}
	}
}
