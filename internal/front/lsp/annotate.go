package lsp

import (
	"fmt"
	"go/token"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/report/output"
)

// This file answers the requests for hovers, code lenses and inlay hints.

// maxNamedRoots is how many roots a hint names.
const maxNamedRoots = 2

// reportsOn yields the reports that name a file, each with where its lines are now.
func (s *server) reportsOn(path string) iter.Seq2[*report, shift] {
	return func(yield func(*report, shift) bool) {
		for _, r := range s.reports {
			if checked := r.texts[path]; checked != nil && !yield(r, shiftBetween(checked, s.current(path))) {
				return
			}
		}
	}
}

// hover gives what the command prints of the findings and roots at a position, and which roots reach a
// function that starts on its line.
func (s *server) hover(path string, p documentParams) any {
	var parts []string
	add := func(r *report, text string) {
		if text = r.mark() + strings.TrimSpace(text); !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	for r, moved := range s.reportsOn(path) {
		for _, f := range r.findings {
			file, at := r.place(f)
			if at, sure := moved.apply(at); file == path && sure && at.holds(p.Position) {
				var text strings.Builder
				f.Fix = nil // it is a code action here
				output.Text(&text, output.Run{Report: finding.Report{Findings: []finding.Finding{f}}}, output.Options{Paths: r.paths})
				add(r, text.String())
			}
		}
		for root, at := range r.rootsIn(path, moved) {
			if at.Start.Line == p.Position.Line {
				var text strings.Builder
				output.Contract(&text, output.Run{Report: finding.Report{Roots: []finding.Root{*root}}}, output.Options{Paths: r.paths})
				add(r, text.String())
			}
		}
		for end, roots := range r.hotIn(path, moved) {
			if end.Line == p.Position.Line {
				add(r, hotVia(roots, 10*maxNamedRoots))
			}
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return object{"contents": object{"kind": "markdown", "value": codeBlock(strings.Join(parts, "\n\n"))}}
}

// codeBlock returns Markdown in which no part of text is taken for markup.
func codeBlock(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + "\n" + fence
}

func (s *server) codeLenses(path string, _ documentParams) any {
	type lens struct {
		at    span
		title string
	}
	lenses, seen := []object{}, map[lens]bool{}
	for r, moved := range s.reportsOn(path) {
		for root, at := range r.rootsIn(path, moved) {
			at.Start.Character = 0
			word, detail := output.Verdict(*root)
			if l := (lens{at, fmt.Sprintf("%s%s: %s; %s", r.mark(), root.Name, word, detail)}); !seen[l] {
				seen[l], lenses = true, append(lenses, object{"range": at, "command": object{"title": l.title, "command": ""}})
			}
		}
	}
	return lenses
}

func (s *server) inlayHints(path string, p documentParams) any {
	labels := map[position]string{}
	for r, moved := range s.reportsOn(path) {
		for end, roots := range r.hotIn(path, moved) {
			if p.Range.sharesLine(span{end, end}) {
				labels[end] = r.mark() + hotVia(roots, maxNamedRoots)
			}
		}
	}
	hints := []object{}
	for _, end := range slices.SortedFunc(maps.Keys(labels), position.compare) {
		hints = append(hints, object{"position": end, "label": labels[end], "paddingLeft": true})
	}
	return hints
}

func hotVia(roots []string, most int) string {
	if len(roots) > most {
		return fmt.Sprintf("hot via %s and %d more", strings.Join(roots[:most], ", "), len(roots)-most)
	}
	return "hot via " + strings.Join(roots, ", ")
}

// rootsIn yields the roots of a file whose lines have not been edited.
func (r *report) rootsIn(path string, moved shift) iter.Seq2[*finding.Root, span] {
	return func(yield func(*finding.Root, span) bool) {
		for i, root := range r.roots {
			if root.Pos.Filename != path {
				continue
			}
			if at, sure := moved.apply(r.span(root.Pos, token.Position{})); sure && !yield(&r.roots[i], at) {
				return
			}
		}
	}
}

// hotIn returns the roots that reach each function of a file that is no root itself, by the end of its first line.
func (r *report) hotIn(path string, moved shift) map[position][]string {
	isRoot := map[int]bool{}
	for _, at := range r.rootsIn(path, moved) {
		isRoot[at.Start.Line] = true
	}
	hot := map[position][]string{}
	for _, f := range r.hot {
		if f.Pos.Filename != path {
			continue
		}
		if at, sure := moved.apply(r.span(f.Pos, token.Position{})); sure && !isRoot[at.Start.Line] {
			hot[at.End] = append(hot[at.End], f.Root)
		}
	}
	for end, roots := range hot {
		slices.Sort(roots)
		hot[end] = slices.Compact(roots)
	}
	return hot
}
