// Command custom-gcl is golangci-lint with the zeroalloc plugin of this checkout. It is what
// "golangci-lint custom" builds, but needs only the Go module proxy.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/zeroalloc/zeroalloc/golangci"
)

func main() {
	// With no version, golangci-lint keys its cache on the executable, so a rebuild clears it.
	if err := commands.Execute(commands.BuildInfo{GoVersion: runtime.Version()}); err != nil {
		fmt.Fprintln(os.Stderr, "custom-gcl:", err)
		os.Exit(exitcodes.Failure)
	}
}
