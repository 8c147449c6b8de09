package driver

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

type diagnostic struct {
	analysis.Diagnostic
	kind finding.Kind
}

// A fileIndex finds the engine's positions in the files of a pass. Those positions follow line directives,
// and so name neither the files that cgo generates nor, at times, any Go file.
type fileIndex struct {
	pass  *analysis.Pass
	files map[string]*token.File
	lines map[fileLine][]span
}

type fileLine struct {
	file string
	line int
}

type span struct{ start, end token.Pos }

func newFileIndex(pass *analysis.Pass) *fileIndex {
	return &fileIndex{pass: pass}
}

func (x *fileIndex) spans(at token.Position) []span {
	if x.lines == nil {
		x.build()
	}
	return x.lines[fileLine{at.Filename, at.Line}]
}

func (x *fileIndex) build() {
	x.files, x.lines = map[string]*token.File{}, map[fileLine][]span{}
	for _, syntax := range x.pass.Files {
		file := x.pass.Fset.File(syntax.FileStart)
		x.files[file.Name()] = file
		add := func(start token.Pos) {
			end := syntax.FileEnd
			if line := file.PositionFor(start, false).Line; line < file.LineCount() {
				end = file.LineStart(line+1) - 1
			}
			at := file.Position(start)
			key := fileLine{at.Filename, at.Line}
			x.lines[key] = append(x.lines[key], span{start, end})
		}
		for line := range file.LineCount() {
			add(file.LineStart(line + 1))
		}
		for _, group := range syntax.Comments {
			for _, c := range group.List {
				if strings.HasPrefix(c.Text, "/*line ") {
					add(c.End())
				}
			}
		}
	}
}

func (x *fileIndex) holds(at token.Position) bool { return len(x.spans(at)) > 0 }

// pos returns the place that prints as at, or else the start of its line, or else NoPos.
func (x *fileIndex) pos(at token.Position) token.Pos {
	spans := x.spans(at)
	if len(spans) == 0 {
		return token.NoPos
	}
	best := spans[0].start
	for _, s := range spans {
		file := x.pass.Fset.File(s.start)
		for pos := s.start; pos <= s.end; pos++ {
			// A line directive with no column gives the whole line column 0; the offset tells places apart.
			switch got := file.Position(pos); {
			case got == at:
				return pos
			case got.Line == at.Line && got.Column == at.Column && at.Column > 0:
				best = pos
			}
		}
	}
	return best
}

// diagnostic converts a finding. It has no related entries, which golangci-lint would count as issues.
func (x *fileIndex) diagnostic(f finding.Finding) diagnostic {
	d := analysis.Diagnostic{Pos: x.pos(f.Pos), Category: f.Kind.String(), Message: fmt.Sprintf("%s: %s", f.Kind, f.Message)}
	if !d.Pos.IsValid() {
		d.Pos = packageClause(x.pass)
		for _, step := range f.Chain {
			d.Pos = cmp.Or(x.pos(step.Pos), d.Pos)
		}
		dir, name := filepath.Split(f.Pos.Filename)
		d.Message += fmt.Sprintf(", at %s/%s:%d", filepath.Base(dir), name, f.Pos.Line)
	} else if end := x.pos(f.End); end > d.Pos && x.pass.Fset.File(end) == x.pass.Fset.File(d.Pos) {
		d.End = end
	}
	if f.Fix != nil {
		d.SuggestedFixes = x.fixes(f.Fix)
	}
	return diagnostic{d, f.Kind}
}

// fixes returns the fix, or none if it edits a file that the pass lacks or has only as cgo's output.
func (x *fileIndex) fixes(fix *finding.Fix) []analysis.SuggestedFix {
	suggested := analysis.SuggestedFix{Message: fix.Message}
	for _, edit := range fix.Edits {
		file := x.files[edit.File]
		if file == nil {
			return nil
		}
		suggested.TextEdits = append(suggested.TextEdits,
			analysis.TextEdit{Pos: file.Pos(edit.Start), End: file.Pos(edit.End), NewText: []byte(edit.Text)})
	}
	return []analysis.SuggestedFix{suggested}
}

// packageClause returns a place for what has no line of its own in the package.
func packageClause(pass *analysis.Pass) token.Pos {
	for _, file := range pass.Files {
		// golangci-lint drops what is reported in the files that cgo adds.
		if name := pass.Fset.Position(file.Package).Filename; filepath.Ext(name) == ".go" && !strings.HasPrefix(filepath.Base(name), "_cgo_") {
			return file.Package
		}
	}
	return pass.Files[0].Package
}
