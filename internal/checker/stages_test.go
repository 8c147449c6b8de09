package checker

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestStagesImportOnlyEarlierOnes(t *testing.T) {
	stages := []string{"finding", "load", "controlflow", "callgraph", "facts", "allocation", "lifetime", "report", "checker", "front", "measure"}
	stageOf := func(path string) int {
		_, rest, _ := strings.Cut(path, "/zeroalloc/internal/")
		name, _, _ := strings.Cut(rest, "/")
		return slices.Index(stages, name)
	}
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if stageOf(paths[0]) < 0 || stageOf(imported) > stageOf(paths[0]) {
				t.Fatalf("%s is in no stage, or in an earlier one than %s", paths[0], imported)
			}
		}
	}
}
