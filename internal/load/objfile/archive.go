// Package objfile reads the archives and object files that the Go compiler and assembler write.
//
// Parsing checks every table, so the accessors of a File cannot fail. A File shares no memory with the data.
package objfile

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	archiveMagic     = "!<arch>\n"
	memberHeaderSize = 60
)

// ParseArchive returns the Go object files of a package archive, the compiler's first. Members that
// hold export data or C code are left out.
func ParseArchive(data []byte) ([]*File, error) {
	rest, ok := bytes.CutPrefix(data, []byte(archiveMagic))
	if !ok {
		return nil, errors.New("not a package archive")
	}
	var files []*File
	for len(rest) > 0 {
		if len(rest) < memberHeaderSize {
			return nil, errTruncated
		}
		name := strings.TrimSpace(string(rest[:16]))
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[48:58])))
		rest = rest[memberHeaderSize:]
		if err != nil || size < 0 || size > len(rest) {
			return nil, errTruncated
		}
		member := rest[:size]
		rest = rest[min(size+size%2, len(rest)):]

		isGo := bytes.HasPrefix(member, []byte("go object "))
		if name == "__.PKGDEF" || !isGo && name != "_go_.o" {
			continue
		}
		_, object, ok := bytes.Cut(member, []byte("\n!\n"))
		if !ok || !isGo {
			return nil, fmt.Errorf("%s: not a Go object file", name)
		}
		f, err := Parse(object)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files = append(files, f)
	}
	if len(files) == 0 || files[0].FromAssembly() {
		return nil, errors.New("the archive holds no compiled Go code")
	}
	return files, nil
}
