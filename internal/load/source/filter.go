package source

import (
	"bytes"
	"go/ast"
	"slices"
	"unicode"
)

// A Filter passes all code that can refer to something, going by what it must spell to do so. It spares
// type-checking the rest. Code that passes is then judged by its types, so a Filter never decides an answer.
type Filter struct {
	Identifier string
	IsMember   bool // it is a field or a method, which is selected or is a key
	SkipsCalls bool // the identifier does not count before a parenthesis: calling a field only reads it
	Unkeyed    int  // if not 0, a composite literal with so many elements and no keys passes too
}

// Spells reports whether the package's text holds an identifier. It parses nothing.
func (p *Package) Spells(identifier string) bool {
	return slices.ContainsFunc(p.contents(), Filter{Identifier: identifier}.isSpelledIn)
}

// Passes reports whether any of the package's code passes.
func (f Filter) Passes(p *Package) bool {
	return slices.ContainsFunc(p.contents(), f.isSpelledIn) || slices.ContainsFunc(p.files, func(file func() *ast.File) bool { return f.Unkeyed > 0 && f.hasUnkeyed(file()) })
}

// PassesFunc reports whether the body of a function passes.
func (f Filter) PassesFunc(d *Postponed) bool { return f.passesNode(d.Decl.Body, d.body) }

func (f Filter) passesNode(n ast.Node, text []byte) bool {
	return f.isSpelledIn(text) || f.Unkeyed > 0 && f.hasUnkeyed(n)
}

func (f Filter) hasUnkeyed(within ast.Node) bool {
	for n := range ast.Preorder(within) {
		if literal, ok := n.(*ast.CompositeLit); ok && len(literal.Elts) == f.Unkeyed {
			_, isKeyed := literal.Elts[0].(*ast.KeyValueExpr)
			if _, isList := literal.Type.(*ast.ArrayType); !isKeyed && !isList {
				return true
			}
		}
	}
	return false
}

func (f Filter) isSpelledIn(text []byte) bool {
	word := f.Identifier
	continues := func(c byte) bool {
		return c == '_' || c < 0x80 && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
	}
	for from := 0; ; {
		i := bytes.Index(text[from:], []byte(word))
		if i < 0 {
			return false
		}
		i += from
		from = i + len(word)
		if (i == 0 || !continues(text[i-1])) && (from == len(text) || !continues(text[from])) && !endsInComment(text[:i]) &&
			(!f.IsMember || mayBeMember(text[:i], text[from:])) && !(f.SkipsCalls && bytes.HasPrefix(text[from:], []byte("("))) {
			return true
		}
	}
}

// mayBeMember reports whether an identifier may follow a dot or precede a colon, given the text around it.
func mayBeMember(before, after []byte) bool {
	before, after = bytes.TrimRight(before, " \t\r"), bytes.TrimLeft(after, " \t")
	return len(before) == 0 || len(after) == 0 || bytes.ContainsAny(before[len(before)-1:], "./\n") || bytes.ContainsAny(after[:1], ":/")
}

// endsInComment reports whether the last line of text is a comment, and closes no string or comment before it.
func endsInComment(text []byte) bool {
	line := bytes.TrimSpace(text[bytes.LastIndexByte(text, '\n')+1:])
	return bytes.HasPrefix(line, []byte("//")) && !bytes.HasPrefix(line, []byte("//go:")) && !bytes.ContainsAny(line, "`*")
}
