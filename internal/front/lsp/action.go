package lsp

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
)

const quickFix = "quickfix"

// codeActions offers the fixes and waivers of the findings on some lines, if the file is as it was checked.
// Each edit names the version that it is for, so that the editor refuses it after any later change.
func (s *server) codeActions(path string, p documentParams) any {
	fixes, waivers := []object{}, []object{}
	if len(p.Context.Only) > 0 && !slices.Contains(p.Context.Only, quickFix) {
		return fixes
	}
	now, offered := s.current(path), map[string]bool{}
	for _, r := range s.reports {
		checked := r.texts[path]
		if checked == nil || r.failure != nil || !checked.shows(now) {
			continue
		}
		for i, f := range r.findings {
			if f.Pos.Filename != path || !r.span(f.Pos, f.End).sharesLine(p.Range) {
				continue
			}
			offer := func(actions *[]object, title string, edits []finding.Edit) {
				if key := fmt.Sprint(edits); !offered[key] {
					_, d := s.diagnostic(r, i)
					offered[key], *actions = true, append(*actions, object{
						"title": title, "kind": quickFix, "diagnostics": []diagnostic{d}, "isPreferred": actions == &fixes,
						"edit": s.workspaceEdit(path, checked, edits),
					})
				}
			}
			if f.Fix != nil && fits(f.Fix, path, checked) {
				offer(&fixes, strings.ToUpper(f.Fix.Message[:1])+f.Fix.Message[1:], f.Fix.Edits)
			}
			if edit, ok := waiver(checked, f); ok {
				offer(&waivers, fmt.Sprintf("Waive with //hot:allow %s, and type the reason", f.Kind), []finding.Edit{edit})
			}
		}
	}
	return append(fixes, waivers...)
}

// fits reports whether all edits of a fix were made for a text.
func fits(fix *finding.Fix, path string, t *text) bool {
	digest := sha256.Sum256([]byte(t.raw))
	return !slices.ContainsFunc(fix.Edits, func(e finding.Edit) bool { return e.File != path || e.Checked != digest })
}

func (s *server) workspaceEdit(path string, checked *text, edits []finding.Edit) object {
	now := s.current(path)
	at := func(offset int) position {
		p := checked.atOffset(offset)
		if d := s.documents[path]; p.Line == 0 && d != nil && strings.HasPrefix(d.raw, byteOrderMark) {
			p.Character++ // this editor counts it
		}
		return p
	}
	var converted []textEdit
	for _, e := range edits {
		text := strings.ReplaceAll(strings.ReplaceAll(e.Text, "\r\n", "\n"), "\n", now.newline())
		converted = append(converted, textEdit{span{at(e.Start), at(e.End)}, text})
	}
	if !s.client.Workspace.WorkspaceEdit.DocumentChanges {
		return object{"changes": object{s.uri(path): converted}}
	}
	id := object{"uri": s.uri(path), "version": nil}
	if d := s.documents[path]; d != nil {
		id["version"] = d.version
	}
	return object{"documentChanges": []object{{"textDocument": id, "edits": converted}}}
}

// waiver returns the edit that adds a //hot:allow for a finding: at the end of its line, or else above its
// statement. It has no reason, and so is a finding itself until one is typed.
func waiver(t *text, f finding.Finding) (finding.Edit, bool) {
	if !finding.Waivable.Has(f.Kind) || f.Pos.Line < 1 || f.Pos.Line > len(t.goLines) {
		return finding.Edit{}, false
	}
	comment := fmt.Sprintf("//hot:allow %s -- ", f.Kind)
	line := t.atOffset(t.goLines[f.Pos.Line-1]).Line
	end := t.starts[line] + len(t.lines[line])
	if waives(t.raw[:end]+" "+comment+"reason"+t.raw[end:], f, f.Pos.Line) {
		return finding.Edit{Start: t.starts[line] + len(strings.TrimRight(t.lines[line], " \t")), End: end, Text: " " + comment}, true
	}
	line = t.atOffset(statementAround(t, t.goLines[f.Pos.Line-1]+max(f.Pos.Column-1, 0))).Line
	start := t.starts[line]
	comment = strings.TrimSuffix(t.lines[line], strings.TrimLeft(t.lines[line], " \t")) + comment
	return finding.Edit{Start: start, End: start, Text: comment + "\n"}, waives(t.raw[:start]+comment+"reason\n"+t.raw[start:], f, f.Pos.Line+1)
}

// waives reports whether source has an allow for the kind of a finding on a line.
func waives(source string, f finding.Finding, line int) bool {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, f.Pos.Filename, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	var set directive.Set
	set.Scan(fset, file)
	return slices.ContainsFunc(set.AllowsAt(f.Pos.Filename, line), func(allow *directive.OnLines) bool { return allow.Kinds.Has(f.Kind) })
}

// statementAround returns the start of the innermost statement that holds an offset, or else the offset.
func statementAround(t *text, offset int) int {
	file, _ := parser.ParseFile(token.NewFileSet(), "", t.raw, parser.SkipObjectResolution)
	start, pos := offset, file.FileStart+token.Pos(offset)
	for n := range ast.Preorder(file) {
		if _, ok := n.(ast.Stmt); ok && n.Pos() <= pos && pos < n.End() {
			start = int(n.Pos() - file.FileStart)
		}
	}
	return start
}
