module github.com/zeroalloc/zeroalloc

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/fsnotify/fsnotify v1.10.1
	github.com/golangci/plugin-module-register v0.1.2
	github.com/google/pprof v0.0.0-20261207092506-5fc685c84086
	github.com/rogpeppe/go-internal v1.16.0
	github.com/sourcegraph/jsonrpc2 v0.2.5
	golang.org/x/arch v0.34.0
	golang.org/x/mod v0.43.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.50.0
	golang.org/x/term v0.48.0
	golang.org/x/tools v0.53.0
	honnef.co/go/tools v0.8.2
	pgregory.net/rapid v1.3.0
)

require golang.org/x/exp/typeparams v0.0.0-20231108232855-2478ac86f678 // indirect
