package machine

import (
	"slices"
	"strings"
	"testing"
)

func indirectLinesOf(text string, start int) []int {
	var asm assembly
	asm.scan("a.s", text)
	return asm.indirectLines("a.s", start)
}

var indirectStatements = []string{
	"CALL AX", "CALL (AX)", "CALL *AX", "CALL *·hook(SB)", "CALL 8(SP)", "CALL target", "JMP R12", "JMP DI", "JMP (AX)(CX*8)",
	"JMP ·table(SB)(AX*8)", "BL (R1)", "BL R1", "B (R1)", "B R2", "RET (R1)", "CallIndirect $0", "CALL", "JMP",
	"again: JMP AX", "a: b:JMP AX", "NOP; JMP AX; NOP", "/* first */ CALL AX", "CALL AX // last", "CALL\tAX\r",
}

var directStatements = []string{
	"CALL ·f(SB)", "CALL f<>(SB)", "JMP runtime·memmove(SB)", "JMP loop", "JMP 2(PC)", "B done", "BL ·f(SB)", "BEQ done",
	"RET", "RET (R30)", "RET ·f(SB)", "Br 1", "// CALL AX", "/* CALL AX */", "JMP loop /* (back) */", "CALLER(AX)",
	"MOVB AL, BL", "MOVB BL, (DI)", "ADDL A, B", "MOVQ B+8(FP), AX", `DATA s<>(SB)/8, $"; JMP AX"`,
}

func TestAssemblyStatements(t *testing.T) {
	for _, statement := range slices.Concat(indirectStatements, directStatements) {
		var want []int
		if slices.Contains(indirectStatements, statement) {
			want = []int{2}
		}
		if got := indirectLinesOf("TEXT ·f(SB), 0, $0\n\t"+statement+"\n\tRET\n", 1); !slices.Equal(got, want) {
			t.Errorf("%q: got lines %v, want %v", statement, got, want)
		}
	}
}

func TestAssemblyScopes(t *testing.T) {
	const two = "TEXT ·f(SB)\nJMP AX\nTEXT ·g(SB)\nRET\nTEXT ·h(SB)\nJMP AX\nJMP BX\n"
	for name, c := range map[string]struct {
		text  string
		start int
		want  []int
	}{
		"first function":       {two, 1, []int{2}},
		"between two":          {two, 3, nil},
		"last function":        {two, 5, []int{6, 7}},
		"macro":                {"#define GO(r) CALL r\nTEXT ·f(SB)\nGO(AX)\n", 2, []int{2}},
		"long macro":           {"TEXT ·g(SB)\n#define GO \\\nNOP \\ // why\nJMP AX\nTEXT ·f(SB)\nGO\n", 5, []int{5}},
		"comments in a macro":  {"TEXT ·g(SB)\n#define GO /* a\nb */ NOP // c \\\nJMP AX\nTEXT ·f(SB)\nGO\n", 5, []int{5}},
		"after a macro":        {"TEXT ·g(SB)\n#define N 1\nJMP AX\nTEXT ·f(SB)\nRET\n", 4, nil},
		"macro with labels":    {"#define SKIP(l) JMP l\nTEXT ·f(SB)\nSKIP(end)\nend: RET\n", 2, nil},
		"renamed register":     {"#define next R8\nTEXT ·f(SB)\nJMP next\n", 2, []int{3}},
		"TEXT from a macro":    {"#define FUNC(n) TEXT n(SB)\nTEXT ·g(SB)\nRET\nFUNC(·f)\nJMP AX\n", 4, []int{5}},
		"lines of a comment":   {"/*\nJMP AX\n*/\nTEXT ·f(SB)\nJMP AX\n", 4, []int{5}},
		"comment in a comment": {"TEXT ·f(SB) // /*\nJMP AX\n// */\n", 1, []int{2}},
	} {
		if got := indirectLinesOf(c.text, c.start); !slices.Equal(got, c.want) {
			t.Errorf("%s: got lines %v, want %v", name, got, c.want)
		}
	}
}

func TestAssemblyAcrossFiles(t *testing.T) {
	var asm assembly
	asm.scan("other.s", "TEXT ·g(SB)\nJMP AX\n")
	asm.scan("a.s", "TEXT ·f(SB)\n#include \"body.h\"\n")
	if got := asm.indirectLines("a.s", 1); got != nil {
		t.Errorf("a function of another file gives lines %v", got)
	}
	asm.scan("body.h", "NOP\nJMP AX\n")
	if got := asm.indirectLines("a.s", 1); !slices.Equal(got, []int{1}) {
		t.Errorf("an included fragment gives lines %v, want [1]", got)
	}
}

// Whatever comes before it, a function that jumps through a register is found, at a line of the file.
func FuzzAssembly(f *testing.F) {
	for _, statement := range slices.Concat(indirectStatements, directStatements) {
		f.Add("#define M(a) \\\n" + statement + "\nTEXT ·g(SB)\n" + statement)
	}
	f.Fuzz(func(t *testing.T, before string) {
		start := strings.Count(before, "\n") + 3
		lines := indirectLinesOf(before+"\n\nTEXT ·f(SB), 0, $0\n\tJMP AX\n", start)
		if len(lines) == 0 || lines[0] < start || lines[len(lines)-1] != start+1 {
			t.Errorf("got lines %v for a jump at line %d", lines, start+1)
		}
	})
}
