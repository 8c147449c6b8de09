package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/examples/internal/measure"
)

func TestParticleTable(t *testing.T) {
	var out strings.Builder
	if err := compare(&out, []string{"particles"}); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{`heavy +heap +3600 +36000 `, `heavy +pooled +3600 +\d{3,4} +1 `, `light +heap +600 +80 `} {
		if !regexp.MustCompile(row).MatchString(out.String()) {
			t.Errorf("no row like %q in:\n%s", row, &out)
		}
	}
}

func TestUnknownExample(t *testing.T) {
	var out strings.Builder
	err := compare(&out, []string{"particles", "birds"})
	if err == nil || !strings.Contains(err.Error(), `"birds"`) || out.Len() > 0 {
		t.Errorf("error %v, after output %q", err, &out)
	}
}

func TestDifferentChecksumsFail(t *testing.T) {
	table := newTable(io.Discard, "example", "")
	table.add("scene", "heap", 1, measure.Cost{}, 1)
	table.add("scene", "pooled", 1, measure.Cost{}, 2)
	if table.finish() == nil {
		t.Error("no error")
	}
}
