package describe

import (
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

func TestNoRemedyAsksForFiguresThatItHas(t *testing.T) {
	for want, m := range map[string]finding.Measured{
		remedyMissing:     {Cost: finding.Cost{Objects: 10}, Frames: 100},
		"seldom or never": {Cost: finding.Cost{Objects: 9}, Frames: 100},
		remedyMeasure:     {Frames: 100, Sampled: true},
	} {
		f := finding.Finding{Remedy: remedyMeasure + "tolerate it"}
		if SetMeasured(&f, &m); !strings.Contains(f.Remedy, want) {
			t.Errorf("for %+v the remedy is %q", m, f.Remedy)
		}
	}
}
