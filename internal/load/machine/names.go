package machine

import "strings"

// withoutTypeArgs turns "p.(*T[go.shape.int]).M" into "p.(*T).M".
func withoutTypeArgs(name string) string {
	if !strings.Contains(name, "[") {
		return name
	}
	var b strings.Builder
	depth, quoted := 0, false
	for i, c := range []byte(name) {
		switch {
		case depth > 0 && c == '"' && (i-len(strings.TrimRight(name[:i], `\`)))%2 == 0: // a struct tag
			quoted = !quoted
		case quoted:
		case c == '[':
			depth++
		case c == ']':
			depth--
		case depth == 0:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// packagePrefix returns the escaped import path at the start of a symbol name.
func packagePrefix(name string) string {
	head, _, _ := strings.Cut(name, "[")
	head, _, _ = strings.Cut(head, "(")
	slash := strings.LastIndex(head, "/") + 1
	last, _, _ := strings.Cut(head[slash:], ".")
	return head[:slash+len(last)]
}

// localName turns "import/path.(*T[int]).M" into "T.M".
func localName(name string) string {
	name = withoutTypeArgs(name)
	name = strings.TrimPrefix(name[len(packagePrefix(name)):], ".")
	if before, after, ok := strings.Cut(name, "(*"); ok {
		name = before + strings.Replace(after, ")", "", 1)
	}
	return name
}

// numberedSuffix returns "func" for "p.F.func2", "" for "p.F.func2.1", and "range" for "p.F-range1".
func numberedSuffix(name string) (word string, ok bool) {
	name, _, _ = strings.Cut(localName(name), "#")
	i := strings.LastIndexAny(name, ".-")
	word = strings.TrimRight(name[i+1:], "0123456789")
	return word, i >= 0 && word != name[i+1:] && name[:i] != "init" && name[:i] != "map.init" || word == "func" && i >= 0
}

// isLiteral reports whether a name is that of a func literal or of the body of a range over a function.
func isLiteral(name string) bool {
	word, ok := numberedSuffix(name)
	return ok && (word == "" || word == "func" || word == "range" && strings.Contains(name, "-range"))
}

// isStatementWrapper reports whether a name is that of the closure that a go or defer statement runs.
func isStatementWrapper(name string) bool {
	word, ok := numberedSuffix(name)
	return ok && (word == "gowrap" || word == "deferwrap")
}
