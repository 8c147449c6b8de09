package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/zeroalloc/zeroalloc/examples/cmd/pacing/internal/trial"
)

// writeGraph draws a panel for each platform, two to a row, and replaces the file atomically.
func writeGraph(path string, comparisons []comparison) error {
	const columns, panelWidth, panelHeight = 2, 7.5 * vg.Inch, 3.6 * vg.Inch
	var panels [][]*plot.Plot
	for pair := range slices.Chunk(comparisons, columns) {
		// The panels of a row share a scale, with room at the top for the legend.
		var slowest float64
		for _, c := range pair {
			slowest = max(slowest, slices.Max(c.heap.FrameMillis), slices.Max(c.zero.FrameMillis))
		}
		row := make([]*plot.Plot, columns)
		for i, c := range pair {
			var err error
			if row[i], err = newPanel(c, slowest*1.3); err != nil {
				return err
			}
		}
		panels = append(panels, row)
	}

	format := strings.TrimPrefix(filepath.Ext(path), ".")
	canvas, err := draw.NewFormattedCanvas(columns*panelWidth, vg.Length(len(panels))*panelHeight, format)
	if err != nil {
		return err
	}
	const pad = vg.Inch / 5
	tiles := draw.Tiles{Rows: len(panels), Cols: columns, PadX: 2 * pad, PadY: pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}
	for y, row := range plot.Align(panels, tiles, draw.New(canvas)) {
		for x, tile := range row {
			panels[y][x].Draw(tile)
		}
	}
	var picture bytes.Buffer
	if _, err := canvas.WriteTo(&picture); err != nil {
		return err
	}
	return maybe.WriteFile(path, picture.Bytes(), 0o644)
}

func newPanel(c comparison, topMillis float64) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text = c.platform
	p.X.Label.Text = "frame"
	p.Y.Label.Text = c.heap.Clock + " time, ms"
	p.Legend.Top = true
	p.Title.TextStyle.Font = sans(18)
	for _, text := range []*draw.TextStyle{&p.Legend.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label} {
		text.Font = sans(14)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 225}
	p.Add(grid)

	// Orange and blue stay apart for colour-blind readers.
	err := errors.Join(
		addSeries(p, "heap", c.heap, color.RGBA{R: 230, G: 110, B: 40, A: 255}),
		addSeries(p, "zero allocation", c.zero, color.RGBA{G: 95, B: 180, A: 255}),
	)
	p.Y.Min, p.Y.Max = 0, topMillis
	return p, err
}

func addSeries(p *plot.Plot, name string, r trial.Result, ink color.Color) error {
	points := make(plotter.XYs, len(r.FrameMillis))
	for i, millis := range r.FrameMillis {
		points[i] = plotter.XY{X: float64(i), Y: millis}
	}
	line, err := plotter.NewLine(points)
	if err != nil {
		return err
	}
	line.Color = ink
	p.Add(line)
	p.Legend.Add(fmt.Sprintf("%s: p99 %.1f ms, %d GCs", name, summarize(r.FrameMillis).p99, r.Cost.Collections), line)
	return nil
}

func sans(size font.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}
