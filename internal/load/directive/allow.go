package directive

import (
	"go/ast"
	"go/token"
	"slices"
)

// attachAllows gives each allow its lines: the one that it ends, or those of the statement below it.
func (sc *scanner) attachAllows(file *ast.File) {
	var code map[int]token.Pos
	var statements map[int]ast.Stmt
	for _, group := range file.Comments {
		for _, c := range group.List {
			p := sc.loose[c]
			if p == nil || p.Verb != Allow {
				continue
			}
			if code == nil {
				code, statements = sc.indexLines(file)
			}
			at := sc.fset.Position(c.Pos())
			allow := &OnLines{Placed: p, File: at.Filename}
			if first, ok := code[at.Line]; ok && first < c.Pos() {
				allow.Lines = []int{at.Line}
			} else if stmt := statements[sc.line(group.End())+1]; stmt != nil {
				allow.Lines = sc.ownLines(stmt)
			} else {
				continue
			}
			delete(sc.loose, c)
			sc.set.addAllow(allow)
		}
	}
}

func (s *Set) addAllow(allow *OnLines) {
	if s.allowsByLine == nil {
		s.allowsByLine = map[fileLine][]*OnLines{}
	}
	s.Allows = append(s.Allows, allow)
	for _, line := range allow.Lines {
		key := fileLine{allow.File, line}
		s.allowsByLine[key] = append(s.allowsByLine[key], allow)
	}
}

func (sc *scanner) line(pos token.Pos) int { return sc.fset.Position(pos).Line }

// indexLines returns, by line, the position of some code and the first statement, within functions.
func (sc *scanner) indexLines(file *ast.File) (map[int]token.Pos, map[int]ast.Stmt) {
	code, statements := map[int]token.Pos{}, map[int]ast.Stmt{}
	index := func(n ast.Node) bool {
		switch n.(type) {
		case nil, *ast.CommentGroup:
			return false
		}
		for _, pos := range []token.Pos{n.Pos(), n.End() - 1} {
			if old, ok := code[sc.line(pos)]; !ok || pos < old {
				code[sc.line(pos)] = pos
			}
		}
		if stmt, ok := n.(ast.Stmt); ok && statements[sc.line(n.Pos())] == nil {
			statements[sc.line(n.Pos())] = stmt
		}
		return true
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			ast.Inspect(n, index)
			return false
		}
		return true
	})
	return code, statements
}

// ownLines returns the lines of a statement, less those of the blocks and func literals within it: an
// allow above a loop must not hide whatever is later added to its body.
func (sc *scanner) ownLines(stmt ast.Stmt) []int {
	end := stmt.End()
	switch stmt := stmt.(type) {
	case *ast.LabeledStmt:
		return sc.ownLines(stmt.Stmt)
	case *ast.CaseClause:
		end = stmt.Colon
	case *ast.CommClause:
		end = stmt.Colon
	case *ast.IfStmt:
		end = stmt.Body.Lbrace
	}
	var lines []int
	for line := sc.line(stmt.Pos()); line <= sc.line(end); line++ {
		lines = append(lines, line)
	}
	ast.Inspect(stmt, func(n ast.Node) bool {
		block, ok := n.(*ast.BlockStmt)
		if ok {
			from, to := sc.line(block.Lbrace), sc.line(block.Rbrace)
			lines = slices.DeleteFunc(lines, func(line int) bool { return from < line && line < to })
		}
		return !ok
	})
	return lines
}
