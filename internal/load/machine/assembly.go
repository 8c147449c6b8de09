package machine

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	commentPattern  = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//.*|/\*(?s:.*?)\*/`)
	definePattern   = regexp.MustCompile(`^#\s*define\s+([\pL\w]+)(\([^)]*\))?`)
	mnemonicPattern = regexp.MustCompile(`^\s*(?:[\pL\w]+\s*:\s*)*(TEXT|CALL|JMP|RET|BL?|CallIndirect)\b(.*)`)
	// A symbol, or an offset from the program counter.
	addressPattern  = regexp.MustCompile(`^[^*]*\((SB|PC)\)$`)
	labelPattern    = regexp.MustCompile(`^[\pL\w]+$`)
	registerPattern = regexp.MustCompile(`^([ABCD]X|[SD]I|[BS]P|R\d+(_PLATFORM)?|LR|g)$`)
)

// indirectBranches returns the lines that may make an assembly function call or jump through a register
// or memory. Most of those leave no relocation, so it reads the source. It cannot see an instruction that
// is spelled in bytes, or a register that reaches a jump as the argument of a macro.
func (p *Program) indirectBranches(f *Func) []int {
	if p.assembly[f.Pkg] == nil {
		p.assembly[f.Pkg] = new(assembly)
		for _, path := range f.Pkg.Assembly {
			text, err := os.ReadFile(path)
			if err != nil {
				p.fail(f.sym.obj, err)
			}
			p.assembly[f.Pkg].scan(filepath.Base(path), string(text))
		}
	}
	return p.assembly[f.Pkg].indirectLines(f.Base, f.Line)
}

// An assembly holds the branches in the assembly files and headers of a package.
type assembly struct {
	branches []branch
	macros   []string
}

// A branch is a call, jump or return on amd64, 386, arm64 or wasm.
type branch struct {
	mnemonic, operand string
	file              string
	line              int
	textLine          int // of the TEXT above it; 0 in a macro, or where there is none
}

func (asm *assembly) scan(file, text string) {
	text = commentPattern.ReplaceAllStringFunc(text, func(comment string) string {
		blank := " " + strings.Repeat("\\\n", strings.Count(comment, "\n"))
		if strings.HasPrefix(comment, "//") && strings.HasSuffix(strings.TrimSpace(comment), `\`) {
			return blank + `\`
		}
		return blank
	})
	number, textLine, inMacro := 0, 0, false
	for line := range strings.Lines(text) {
		number++
		line, continued := strings.CutSuffix(strings.TrimSpace(line), `\`)
		if m := definePattern.FindStringSubmatch(line); m != nil {
			asm.macros = append(asm.macros, m[1])
			line, inMacro = line[len(m[0]):], true
		}
		for statement := range strings.SplitSeq(line, ";") {
			switch m := mnemonicPattern.FindStringSubmatch(statement); {
			case m == nil || m[1] == "TEXT" && inMacro:
			case m[1] == "TEXT":
				textLine = number
			case inMacro:
				asm.branches = append(asm.branches, branch{m[1], strings.TrimSpace(m[2]), file, number, 0})
			default:
				asm.branches = append(asm.branches, branch{m[1], strings.TrimSpace(m[2]), file, number, textLine})
			}
		}
		inMacro = inMacro && continued
	}
}

// indirectLines returns the lines of the indirect branches of the function that starts at a line. One in
// a macro or an included fragment counts for every function, at its start.
func (asm *assembly) indirectLines(file string, start int) []int {
	var lines []int
	for _, b := range asm.branches {
		switch {
		case !asm.isIndirect(b):
		case b.textLine == 0:
			lines = append(lines, start)
		case b.file == file && b.textLine <= start && start <= b.line: // a macro may have written its TEXT
			lines = append(lines, b.line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func (asm *assembly) isIndirect(b branch) bool {
	switch {
	case addressPattern.MatchString(b.operand):
		return false
	case b.mnemonic == "RET":
		return !slices.Contains([]string{"", "R30", "(R30)", "LR", "(LR)"}, b.operand)
	case b.mnemonic == "JMP" || b.mnemonic == "B":
		return !labelPattern.MatchString(b.operand) || registerPattern.MatchString(b.operand) ||
			slices.Contains(asm.macros, b.operand)
	}
	return true
}
