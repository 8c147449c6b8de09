// Command typesonly stands in for a go command whose go list -export names only types, as that of Go 1.28
// is to. It runs the go command on PATH, and replaces each archive in a listing by its export data in the
// indexed format. CI names it in ZEROALLOC_GO.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/zeroalloc/zeroalloc/internal/report/atomicfile"
)

func main() {
	err := run(os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "running go for typesonly:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	if !slices.Contains(args, "list") || !slices.Contains(args, "-export") {
		cmd.Stdout = os.Stdout
		return cmd.Run()
	}
	listing, err := cmd.Output()
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); ; {
		var pkg map[string]any
		if err := decoder.Decode(&pkg); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if archive, ok := pkg["Export"].(string); ok {
			path, _, _ := strings.Cut(pkg["ImportPath"].(string), " [")
			if pkg["Export"], err = extractTypes(archive, path); err != nil {
				return err
			}
		}
		delete(pkg, "BuildID")
		if err := json.NewEncoder(os.Stdout).Encode(pkg); err != nil {
			return err
		}
	}
}

// extractTypes returns a file with the types in an archive. Such files are kept beside the executable.
func extractTypes(archive, path string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir := self + ".cache"
	name := filepath.Join(dir, filepath.Base(archive)) // the build cache names a file by its content
	if _, err := os.Stat(name); err == nil {
		return name, nil
	}
	file, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer file.Close()
	//lint:ignore SA1019 this is an archive
	data, err := gcexportdata.NewReader(bufio.NewReader(file))
	if err != nil {
		return "", err
	}
	fset := token.NewFileSet()
	pkg, err := gcexportdata.Read(data, fset, map[string]*types.Package{}, path)
	if err != nil {
		return "", err
	}
	var indexed bytes.Buffer
	if err := errors.Join(gcexportdata.Write(&indexed, fset, pkg), os.MkdirAll(dir, 0o777)); err != nil {
		return "", err
	}
	return name, atomicfile.Write(name, indexed.Bytes())
}
