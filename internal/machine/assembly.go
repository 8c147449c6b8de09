package machine

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// A call or jump, with its operand, on amd64, 386, arm64 and wasm.
	branchPattern = regexp.MustCompile(`(?:^|[\s;:])(CALL|JMP|BLR?|BR?|CallIndirect)\b[ \t]*([^;\\]*)`)
	// A label, a symbol or an offset from the program counter.
	directPattern   = regexp.MustCompile(`^([^()*]+|.*\((SB|PC)\))$`)
	registerPattern = regexp.MustCompile(`^([ABCD]X|[SD]I|BP|R\d+|LR)$`)
)

// indirectBranches returns the lines that may make an assembly function call or jump through a register
// or memory. Most of those leave no relocation, so it reads the source. A macro that does so counts for
// every function of the package.
func (p *Program) indirectBranches(f *Func) []int {
	var lines []int
	for _, path := range f.Pkg.Assembly {
		text, err := os.ReadFile(path)
		if err != nil {
			p.fail(f.sym.obj, err)
		}
		number, within, inMacro := 0, false, false
		for line := range strings.Lines(string(text)) {
			number++
			line, _, _ = strings.Cut(line, "//")
			line = strings.TrimSpace(line)
			inMacro = inMacro || strings.HasPrefix(line, "#define")
			if filepath.Base(path) == f.Base && number == f.Line {
				within = true
			} else if strings.HasPrefix(line, "TEXT") && !inMacro {
				within = false
			}
			if within && branchesIndirectly(line) {
				lines = append(lines, number)
			} else if inMacro && branchesIndirectly(line) {
				lines = append(lines, f.Line)
			}
			inMacro = inMacro && strings.HasSuffix(line, `\`)
		}
	}
	return lines
}

func branchesIndirectly(line string) bool {
	for _, match := range branchPattern.FindAllStringSubmatch(line, -1) {
		operand := strings.TrimSpace(match[2])
		isCall := match[1] == "CALL" || strings.HasPrefix(match[1], "BL")
		if !directPattern.MatchString(operand) || registerPattern.MatchString(operand) ||
			isCall && !strings.HasSuffix(operand, ")") { // a register by another name
			return true
		}
	}
	return false
}
