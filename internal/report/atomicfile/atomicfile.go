// Package atomicfile replaces a file so that a reader, or a crash, finds either the old content or the new.
// Unlike the renameio library it also does so on Windows, where a rename is the best on offer.
package atomicfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// Write creates or replaces a file. It keeps the file's mode, writes through a symbolic link, and refuses
// a file that is read-only, which a rename would not.
func Write(name string, content []byte) error {
	return write(name, content, func() error { return nil })
}

// ErrChanged says that a file does not hold what it was expected to.
var ErrChanged = errors.New("it has changed")

// Swap is Write for a file that must still hold old. It looks just before the rename.
func Swap(name string, old, content []byte) error {
	return write(name, content, func() error {
		now, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Equal(now, old) {
			return ErrChanged
		}
		return err
	})
}

func write(name string, content []byte, confirm func() error) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return fmt.Errorf("cannot write %s: it is not a regular file", name)
	case old.Mode()&0o200 == 0:
		return fmt.Errorf("cannot write %s: it is read-only", name)
	}
	if err := replace(name, content, old, confirm); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // its path is the temporary file's
		}
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

func replace(name string, content []byte, old fs.FileInfo, confirm func() error) error {
	removeLeftovers(filepath.Dir(name))
	// Not os.CreateTemp: a new file must get its mode from the umask.
	temp := filepath.Join(filepath.Dir(name), tempPrefix+rand.Text())
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	if old != nil {
		err = file.Chmod(old.Mode())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := confirm(); err != nil {
		return err
	}
	return os.Rename(temp, name)
}

const tempPrefix = ".zeroalloc-"

// tempName matches what replace makes, and no name that a person would choose.
var tempName = regexp.MustCompile(`^` + regexp.QuoteMeta(tempPrefix) + `[A-Z2-7]{26,}$`)

// removeLeftovers deletes the temporary files of runs that were killed. A young one may be in use.
func removeLeftovers(dir string) {
	entries, _ := os.ReadDir(dir) // the write reports a directory that cannot be used
	for _, entry := range entries {
		if !tempName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
