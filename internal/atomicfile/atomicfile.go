// Package atomicfile replaces a file so that a reader, or a crash, finds either the old content or the new.
// Unlike the renameio library it also does so on Windows, where a rename is the best on offer.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces a file. It keeps the file's mode, writes through a symbolic link, and refuses
// a file that is read-only, which a rename would not.
func Write(name string, content []byte) error {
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
	if err := replace(name, content, old); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // its path is the temporary file's
		}
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

func replace(name string, content []byte, old fs.FileInfo) error {
	// Not os.CreateTemp: a new file must get its mode from the umask.
	temp := filepath.Join(filepath.Dir(name), ".zeroalloc-"+rand.Text())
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
	return os.Rename(temp, name)
}
