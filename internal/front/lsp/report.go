package lsp

import (
	"context"
	"go/token"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/front/watch"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/report/baseline"
	"github.com/zeroalloc/zeroalloc/internal/report/describe"
	"github.com/zeroalloc/zeroalloc/internal/report/output"
	"github.com/zeroalloc/zeroalloc/internal/report/why"
)

// A report is the last check of a unit that succeeded. It is never changed once it is made.
type report struct {
	findings []finding.Finding
	numFresh int // the findings after so many are in the baseline
	roots    []finding.Root
	hot      []describe.HotFunc
	packages []*buildgraph.Package
	paths    output.Paths
	texts    map[string]*text // as they were checked, of each file that the report names

	unfitProfile error // it is stale, or of another program

	failure  error          // of a later check, which makes the report old
	failedAt token.Position // the first place that failure names, if any
}

// newReport returns buildgraph.ErrChanged if the texts that it reads may not be those that were checked.
func newReport(result *checker.Result, folder string, settings Settings) (*report, error) {
	r := &report{
		findings: result.Findings, numFresh: len(result.Findings), roots: result.Roots, hot: result.Hot,
		packages: result.Own(), paths: output.Paths{Dir: folder, Own: map[string]bool{}}, texts: map[string]*text{},
	}
	for _, pkg := range r.packages {
		r.paths.Own[pkg.Dir] = true
	}
	if settings.Baseline != "" {
		known, err := baseline.Read(watch.Resolve(folder, settings.Baseline), false)
		if err != nil {
			return nil, err
		}
		r.compareWith(known, result.Report)
	}
	if result.Coverage != nil {
		_, r.unfitProfile = result.Coverage.Summary()
	}
	r.readTexts()
	return r, result.Snapshot.Verify()
}

// compareWith marks the findings that a baseline covers, and adds those for new calls that lead to them.
func (r *report) compareWith(known *baseline.File, checked finding.Report) {
	type identity struct {
		pos  token.Position
		kind finding.Kind
		expr string
	}
	r.findings, _, _ = known.Filter(checked, baseline.Scope{})
	r.numFresh = len(r.findings)
	isFresh := map[identity]bool{}
	for _, f := range r.findings {
		isFresh[identity{f.Pos, f.Kind, f.Expr}] = true
	}
	for _, f := range checked.Findings {
		if !isFresh[identity{f.Pos, f.Kind, f.Expr}] {
			r.findings = append(r.findings, f)
		}
	}
}

func (r *report) readTexts() {
	read := func(pos token.Position) {
		if r.texts[pos.Filename] == nil {
			r.texts[pos.Filename] = readText(pos.Filename)
		}
	}
	for _, f := range r.findings {
		read(f.Pos)
		for _, step := range slices.Concat(f.Chain, f.Why) {
			read(step.Pos)
		}
	}
	for _, root := range r.roots {
		read(root.Pos)
	}
	for _, f := range r.hot {
		read(f.Pos)
	}
}

// explained returns the report with the reasons why values escape.
func (r report) explained(ctx context.Context, config buildgraph.Config) (*report, error) {
	r.findings, r.texts = slices.Clone(r.findings), maps.Clone(r.texts)
	err := why.Explain(ctx, config, r.packages, r.findings)
	r.readTexts()
	return &r, err
}

var placeInError = regexp.MustCompile(`(?m)(?:^|: )((?:[A-Za-z]:)?[^:\n]+):(\d+)(?::(\d+))?: `)

// outdated returns the report as it stands after a check in dir has failed.
func (r report) outdated(dir string, failure error) *report {
	r.failure, r.failedAt = failure, token.Position{}
	for _, match := range placeInError.FindAllStringSubmatch(failure.Error(), -1) {
		at := token.Position{Filename: watch.Resolve(dir, match[1])}
		if _, err := os.Stat(at.Filename); err == nil && watch.Within(dir, at.Filename) {
			at.Line, _ = strconv.Atoi(match[2])
			at.Column, _ = strconv.Atoi(match[3])
			r.failedAt = at
			break
		}
	}
	return &r
}

func (r *report) span(pos, end token.Position) span { return r.texts[pos.Filename].span(pos, end) }

// isFile reports whether an editor can go to a position. The code of a wrapper has no file.
func (r *report) isFile(pos token.Position) bool {
	return pos.IsValid() && r.texts[pos.Filename].raw != ""
}

// place returns where to show a finding: for one that is in no file, at the last step of its chain that is.
func (r *report) place(f finding.Finding) (path string, at span) {
	for _, step := range slices.Backward(f.Chain) {
		if !r.isFile(f.Pos) && r.isFile(step.Pos) {
			f.Pos, f.End = step.Pos, token.Position{}
		}
	}
	return f.Pos.Filename, r.span(f.Pos, f.End)
}

// mark starts what is shown of a report that is old.
func (r *report) mark() string {
	if r.failure != nil {
		return "(old) "
	}
	return ""
}
