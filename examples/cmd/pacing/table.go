package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"

	"github.com/zeroalloc/zeroalloc/examples/cmd/pacing/internal/trial"
)

// A summary describes frame times. Each percentile is the time of a real frame, by nearest rank.
type summary struct{ mean, p50, p99, p999, max float64 }

func summarize(millis []float64) summary {
	sorted := slices.Sorted(slices.Values(millis))
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	return summary{stat.Mean(sorted, nil), quantile(0.5), quantile(0.99), quantile(0.999), quantile(1)}
}

// writeTable prints Markdown, aligned so that it reads as plain text too.
func writeTable(w io.Writer, comparisons []comparison) error {
	table := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	header := []string{"platform", "version", "clock", "mean ms", "p50", "p99", "p99.9", "max", "GCs", "garbage B/frame", "live MiB", "peak MiB"}
	fmt.Fprintf(table, "| %s\t|\n", strings.Join(header, "\t| "))
	fmt.Fprintf(table, "%s|\n", strings.Repeat("| ---\t", len(header)))
	for _, c := range comparisons {
		writeRow(table, c.platform, "heap", c.heap)
		writeRow(table, c.platform, "zero", c.zero)
	}
	fmt.Fprintln(table, "\n| platform\t| heap p99 ÷ zero p99\t| zero p99 ÷ zero p50\t|\n| ---\t| ---\t| ---\t|")
	for _, c := range comparisons {
		heap, zero := summarize(c.heap.FrameMillis), summarize(c.zero.FrameMillis)
		fmt.Fprintf(table, "| %s\t| %.1f\t| %.2f\t|\n", c.platform, heap.p99/zero.p99, zero.p99/zero.p50)
	}
	return table.Flush()
}

func writeRow(w io.Writer, platform, version string, r trial.Result) {
	const mebibyte = 1 << 20
	s := summarize(r.FrameMillis)
	fmt.Fprintf(w, "| %s\t| %s\t| %s\t| %.2f\t| %.2f\t| %.2f\t| %.2f\t| %.2f\t| %d\t| %d\t| %.0f\t| %.0f\t|\n",
		platform, version, r.Clock, s.mean, s.p50, s.p99, s.p999, s.max,
		r.Cost.Collections, r.Cost.Bytes/uint64(len(r.FrameMillis)),
		float64(r.LiveBytes)/mebibyte, float64(r.PeakBytes)/mebibyte)
}
