package policy

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Faults returns the findings about the directives of the given packages. reportable says which kinds of
// finding an instruction could ever get.
func (p *Policy) Faults(reportable func(ir.Instruction) finding.Kinds) []finding.Finding {
	given := slices.DeleteFunc(slices.Clone(p.packages), func(pkg *source.Package) bool { return !pkg.Given })
	source.Each(given, func(pkg *source.Package) {
		if len(pkg.Directives().Allows) > 0 {
			pkg.Funcs()
		}
	})
	var all []finding.Finding
	for _, pkg := range given {
		c := checker{p, pkg, nil}
		for _, problem := range pkg.Directives().Problems {
			c.report(problem.Comment, problem.Message, "correct the comment, or remove it", problem.Corrected, problem.Corrected != "")
		}
		c.checkContracts()
		c.checkNames()
		c.checkAllows(reportable)
		all = append(all, c.findings...)
	}
	return all
}

type checker struct {
	*Policy
	pkg      *source.Package
	findings []finding.Finding
}

// report adds a finding on a comment. If it is fixable, the fix replaces the comment.
func (c *checker) report(comment *ast.Comment, message, remedy, replacement string, fixable bool) {
	if !c.Covers(c.pkg, comment.Pos()) {
		return
	}
	src := c.prog.Source
	f := finding.Finding{
		Pos: src.Position(comment.Pos()), End: src.Position(comment.End()), Kind: finding.Directive,
		Message: message, Remedy: remedy, Expr: strings.Join(strings.Fields(comment.Text), " "),
	}
	if edit, ok := c.replace(comment, replacement); ok && fixable {
		f.Fix = &finding.Fix{Message: "write " + replacement, Edits: []finding.Edit{edit}}
		if replacement == "" {
			f.Fix.Message = "remove the directive"
		}
	}
	c.findings = append(c.findings, f)
}

// replace returns the edit that puts text in the place of a comment. With no text, it also removes the
// blanks before the comment, and its line if that leaves it empty. Files that cgo rewrote get no edits.
func (c *checker) replace(comment *ast.Comment, text string) (finding.Edit, bool) {
	at := c.prog.Source.Fset.PositionFor(comment.Pos(), false)
	if !slices.Contains(c.pkg.Files, at.Filename) || strings.Contains(comment.Text, "\n") {
		return finding.Edit{}, false
	}
	contents := c.pkg.Text(at.Filename)
	edit := finding.Edit{File: at.Filename, Start: at.Offset, End: at.Offset + len(comment.Text), Text: text, Checked: sha256.Sum256(contents)}
	rest, _, _ := bytes.Cut(contents[edit.End:], []byte("\n"))
	if len(bytes.TrimSpace(rest)) > 0 { // a line comment would swallow it
		return edit, false
	}
	if text == "" {
		edit.Start = len(bytes.TrimRight(contents[:edit.Start], " \t"))
		if edit.Start > 0 && contents[edit.Start-1] == '\n' {
			edit.End = min(edit.End+len(rest)+1, len(contents))
		}
	}
	return edit, true
}

func (c *checker) checkContracts() {
	for _, d := range c.pkg.Directives().Contracts {
		if !isContractable(c.pkg.Marked(d)) {
			c.report(d.Comment, fmt.Sprintf("//hot:frame is attached to nothing that can be called: %s is not a method of a named interface, a defined func type or a func-typed field", d.Name.Name),
				"move the directive, or remove it", "", false)
		}
	}
}

// checkNames reports the directives that name nothing. A waiver for a package that is not in the build may
// be for another target, but a mark that checks nothing must not pass in silence.
func (c *checker) checkNames() {
	for _, d := range c.pkg.Directives().Named {
		packages, name := c.resolve(d.Name)
		isMark, matches := d.Verb == directive.Frame, name == "*" && len(packages) > 0
		if !matches {
			for range c.declarations(d.Name) {
				matches = true
			}
		}
		switch {
		case matches || isMark && isContractable(c.member(d.Name)):
		case len(packages) > 0:
			c.report(d.Comment, fmt.Sprintf("%s matches nothing: package %s has no function or method %s", d, packages[0].Path, name),
				"spell it as -all does: import/path.Func or import/path.Type.Method, without type arguments or a star", "", false)
		case isMark:
			c.report(d.Comment, fmt.Sprintf("%s matches nothing: no such package is in the build", d),
				"write the whole import path, and put the mark in a package that imports it", "", false)
		}
	}
}

// checkAllows reports the allows of kinds that nothing on their lines could get. That goes by the source
// alone, so that an allow which only some target or toolchain needs is not stale on the others.
func (c *checker) checkAllows(reportable func(ir.Instruction) finding.Kinds) {
	set, src := c.pkg.Directives(), c.prog.Source
	if len(set.Allows) == 0 {
		return
	}
	possible := map[*directive.OnLines]finding.Kinds{}
	note := func(from, to token.Pos, kinds finding.Kinds) {
		first, last := src.Position(from), src.Position(to)
		for line := first.Line; line <= max(first.Line, last.Line); line++ {
			for _, allow := range set.AllowsAt(first.Filename, line) {
				possible[allow] |= kinds
			}
		}
	}
	for _, fn := range c.pkg.Funcs() {
		if loop, ok := fn.Source().(*ast.RangeStmt); ok {
			note(loop.Pos(), loop.X.End(), finding.Waivable)
		}
		for instr := range source.Instructions(fn) {
			if syntax := source.Syntax(instr); syntax != nil {
				from, to := source.Extent(syntax)
				note(from, to, reportable(instr))
			}
		}
	}
	for _, allow := range set.Allows {
		stale := allow.Kinds &^ possible[allow]
		if stale == 0 {
			continue
		}
		rest, replacement := allow.Directive, ""
		if rest.Kinds &^= stale; rest.Kinds != 0 {
			replacement = rest.String() + " -- " + rest.Reason
		}
		var names []string
		for kind := range stale.All() {
			names = append(names, kind.String())
		}
		c.report(allow.Comment, fmt.Sprintf("%s is stale: nothing of kind %s could be reported there", allow.Directive, strings.Join(names, " or ")),
			"remove it, or move it to the line of the finding; above a statement with a block, it covers only the header", replacement, true)
	}
}
