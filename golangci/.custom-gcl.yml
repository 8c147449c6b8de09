# Copy this file to your project. Then "golangci-lint custom" builds ./custom-gcl.
version: v2.15.0
plugins:
  - module: github.com/zeroalloc/zeroalloc
    import: github.com/zeroalloc/zeroalloc/golangci
    # Put here what "go list -m -f '{{.Version}}' github.com/zeroalloc/zeroalloc@latest" prints:
    # golangci-lint's cache cannot tell one "latest" from the next.
    version: latest
