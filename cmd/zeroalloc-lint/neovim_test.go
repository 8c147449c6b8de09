package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestNeovim opens a file in a real editor, sees a finding, applies its fix, saves, and sees it go.
func TestNeovim(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("nvim"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("nvim is missing")
	}
	const source = "package game\r\n\r\n//hot:frame\r\nfunc Sum(é string) (n rune) {\r\n\tfor _, r := range /* 😀 */ []rune(é) {\r\n\t\tn += r\r\n\t}\r\n\treturn n\r\n}\r\n"
	dir := folderOf(t, map[string]string{"go.mod": gameModule, "jeu d'été.go": source})
	args := []string{"--clean", "--headless", "-n", "jeu d'été.go"}
	for _, command := range []string{
		`lua vim.lsp.buf_attach_client(0, vim.lsp.start_client{cmd = {vim.env.LINT, '-lsp'}, root_dir = vim.fn.getcwd()})`,
		`lua function await(done) if not vim.wait(300000, done, 20) then vim.cmd('cquit') end end`,
		`lua await(function() d = vim.diagnostic.get(0)[1]; return d ~= nil end)`,
		`lua io.write(d.code, ': ', vim.fn.getline(d.lnum + 1):sub(d.col + 1, d.end_col)); vim.fn.cursor(d.lnum + 1, d.col + 1)`,
		`lua vim.ui.select = function(actions, _, choose) choose(actions[1]) end; vim.lsp.buf.code_action()`,
		`lua await(function() return vim.bo.modified end)`,
		`write`,
		`lua await(function() return #vim.diagnostic.get(0) == 0 end)`,
		`quit!`,
	} {
		args = append(args, "-c", command)
	}
	var shown, said strings.Builder
	nvim := exec.Command("nvim", args...)
	nvim.Dir, nvim.Stdout, nvim.Stderr = dir, &shown, &said
	nvim.Env = append(nvim.Environ(), "LINT="+linter(t).Path, "XDG_STATE_HOME="+t.TempDir())
	if err := nvim.Run(); err != nil || !strings.HasSuffix(shown.String(), ": []rune(é)") {
		t.Fatalf("Neovim ends with %v, shows %q, and says %s", err, &shown, &said)
	}
	if saved, _ := os.ReadFile(filepath.Join(dir, "jeu d'été.go")); string(saved) != strings.Replace(source, "[]rune(é)", "é", 1) {
		t.Errorf("it saved %q", saved)
	}
}
