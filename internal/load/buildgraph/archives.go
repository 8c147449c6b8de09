package buildgraph

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// findArchives sets the archive of each package. Up to Go 1.27 go list names it as the export data.
// A later one names only types there, and compiles nothing. Nor does go list apply a profile, unless
// go build has left it in the cache.
func findArchives(ctx context.Context, c Config, toolchain Toolchain, all []*listed) error {
	i := slices.IndexFunc(all, func(p *listed) bool { return p.Export != "" })
	if i < 0 || !isArchive(all[i].Export) || usesProfile(c, toolchain, all) {
		return buildArchives(ctx, c, toolchain, all)
	}
	for _, p := range all {
		p.archive = p.Export
	}
	return nil
}

func usesProfile(c Config, toolchain Toolchain, all []*listed) bool {
	if profile := lastFlag(toolchain.Flags, c.Flags, "pgo"); profile != "" && profile != "auto" {
		return profile != "off"
	}
	return slices.ContainsFunc(all, func(p *listed) bool {
		if p.Name != "main" {
			return false
		}
		_, err := os.Stat(filepath.Join(p.Dir, "default.pgo"))
		return err == nil
	})
}

func isArchive(path string) bool {
	const magic = "!<arch>\n"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(head) == magic
}

// buildArchives compiles the packages, and learns their archives from what the go command would give to
// the linker. For the libraries that no program imports, it makes up programs that do.
func buildArchives(ctx context.Context, c Config, toolchain Toolchain, all []*listed) error {
	temp, err := os.MkdirTemp("", "zeroalloc")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	byID := indexByID(all)
	all = needingArchives(all)
	stubs := stubPrograms(all, byID, toolchain)
	overlay, err := writeOverlay(temp, stubs)
	if err != nil {
		return err
	}

	link := func(tests bool, flags, patterns []string) error {
		t, err := c.compileOnly(ctx, tests, append(flags, "-x"), patterns)
		if err != nil {
			return err
		}
		for program, archives := range t.linkerInputs() {
			tops := []string{program}
			if byID[program] == nil { // a stub, whose import path is the go command's to choose
				tops = slices.Collect(maps.Keys(archives))
			}
			visit(tops, byID, func(p *listed) { p.archive = cmp.Or(p.archive, archives[p.path()]) })
		}
		return t.failure(func(id string) bool { return byID[id] != nil && byID[id].hasCode() && byID[id].archive == "" })
	}
	if err := link(false, []string{"-overlay=" + overlay}, slices.Concat(c.Patterns, slices.Sorted(maps.Keys(stubs)))); err != nil {
		return err
	}
	if slices.ContainsFunc(all, isTestMain) {
		if err := link(true, nil, c.Patterns); err != nil {
			return err
		}
	}

	hasGcflags := strings.Contains(toolchain.Flags+strings.Join(c.Flags, " "), "gcflags")
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range all {
		// Named alone, a package would lose its variant, and the -gcflags of its imports would change.
		if p.archive == "" && !p.isVariant() && p.Name != "main" && !hasGcflags {
			group.Go(func() error { return buildAlone(ctx, c, p, filepath.Join(temp, fmt.Sprint(i, ".a"))) })
		}
	}
	return group.Wait()
}

func indexByID(all []*listed) map[string]*listed {
	byID := map[string]*listed{}
	for _, p := range all {
		byID[p.ImportPath] = p
	}
	return byID
}

// needingArchives leaves out the packages with no code, and those that only the linker adds to a program.
func needingArchives(all []*listed) (needing []*listed) {
	var tops []string
	for _, p := range all {
		if !p.DepOnly {
			tops = append(tops, p.ImportPath)
		}
	}
	visit(tops, indexByID(all), func(p *listed) {
		if p.hasCode() {
			needing = append(needing, p)
		}
	})
	return needing
}

// visit calls f once for each of tops and all that they import.
func visit(tops []string, byID map[string]*listed, f func(*listed)) {
	seen := map[string]bool{}
	for queue := slices.Clone(tops); len(queue) > 0; queue = queue[1:] {
		if p := byID[queue[0]]; p != nil && !seen[p.ImportPath] {
			seen[p.ImportPath] = true
			f(p)
			queue = append(queue, p.Imports...)
		}
	}
}

// stubPrograms returns, by directory, the imports of main packages that reach the given libraries.
// It leaves out those that only code in a directory that we cannot add to may import.
func stubPrograms(all []*listed, byID map[string]*listed, toolchain Toolchain) map[string][]string {
	var programs []string
	var mainModule string
	for _, p := range all {
		if p.Name == "main" && !p.DepOnly && !isTestMain(p) {
			programs = append(programs, p.ImportPath)
		}
		if p.Module != nil && p.Module.Main {
			mainModule = p.Module.Dir
		}
	}
	linked := map[*listed]bool{}
	visit(programs, byID, func(p *listed) { linked[p] = true })

	stubs := map[string][]string{}
	dirs := map[string]string{} // by the tree that may import a package; "" is everywhere
	for _, p := range all {
		if p.DepOnly || p.isVariant() || p.Name == "main" || linked[p] || p.ImportPath == namedFiles {
			continue
		}
		var tree, dir string
		if i := strings.LastIndex("/"+p.ImportPath+"/", "/internal/"); i >= 0 {
			tree = p.ImportPath[:i] + "internal"
		} else if p.Standard && strings.HasPrefix(p.ImportPath, "vendor/") {
			continue
		}
		switch {
		case p.Module != nil && p.Module.Main, p.Module == nil && !p.Standard && !toolchain.inModuleCache(p.Dir):
			dir = p.Dir
		case tree == "" && mainModule != "":
			dir = mainModule
		default:
			continue
		}
		dirs[tree] = cmp.Or(dirs[tree], filepath.Join(dir, "_zeroalloc"))
		stubs[dirs[tree]] = append(stubs[dirs[tree]], p.ImportPath)
	}
	return stubs
}

// writeOverlay writes the stubs to temp, and returns the file for -overlay that puts each in its directory.
func writeOverlay(temp string, stubs map[string][]string) (string, error) {
	replace := map[string]string{}
	for dir, imports := range stubs {
		text := []byte("package main\n")
		for _, path := range imports {
			text = fmt.Appendf(text, "import _ %q\n", path)
		}
		file := filepath.Join(temp, fmt.Sprint(len(replace), ".go"))
		if err := os.WriteFile(file, append(text, "func main() {}\n"...), 0o666); err != nil {
			return "", err
		}
		replace[filepath.Join(dir, "main.go")] = file
	}
	data, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	file := filepath.Join(temp, "overlay.json")
	return file, os.WriteFile(file, data, 0o666)
}

// buildAlone finds the archive of a library that no program can import. go build -o copies it from the
// cache, or else compiles it and copies it there.
func buildAlone(ctx context.Context, c Config, p *listed, output string) error {
	patterns := []string{p.ImportPath}
	if p.ImportPath == namedFiles {
		patterns = p.inDir(p.GoFiles, p.CgoFiles)
	}
	t, err := c.compileOnly(ctx, false, []string{"-x", "-o", output}, patterns)
	if err != nil || t.err != nil {
		return cmp.Or(err, t.failure(func(string) bool { return true }), t.err)
	}
	for _, e := range t.events {
		if _, to, ok := cacheCopy(e.Output); ok && e.ImportPath == p.ImportPath {
			p.archive = to
		} else if command, ok := strings.CutSuffix(e.Output, " "+output+"\n"); ok && p.archive == "" {
			if from, ok := strings.CutPrefix(command, "cp "); ok {
				p.archive = from
			}
		}
	}
	return nil
}
