package objfile

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
)

// ReadBuiltins returns the names of the symbols that a Builtin reference counts. The list differs between
// releases, so goroot must be the one that compiled the code.
func ReadBuiltins(goroot string) ([]string, error) {
	path := filepath.Join(goroot, "src", "cmd", "internal", "goobj", "builtinlist.go")
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("reading the compiler's list of runtime functions: %w", err)
	}
	var names []string
	for n := range ast.Preorder(file) {
		if lit, ok := n.(*ast.BasicLit); ok && lit.Kind == token.STRING {
			name, _ := strconv.Unquote(lit.Value) // the parser accepted it
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s lists no runtime functions", path)
	}
	return names, nil
}
