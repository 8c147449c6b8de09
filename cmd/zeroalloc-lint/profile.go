package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
)

func (o *options) setFrames(text string) error {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return errors.New("it takes the number of frames that the profile covers, such as 600")
	}
	o.frames = int(n)
	return nil
}

// readProfile reads the -profile, if there is one.
func (c *command) readProfile() (err error) {
	if c.profileName == "" {
		return nil
	}
	name := filepath.Clean(c.profileName)
	if !filepath.IsAbs(name) {
		name = filepath.Join(c.dir, name)
	}
	if c.profile, err = heapprofile.Read(name, c.frames); err != nil {
		return fmt.Errorf("-profile: %w", err)
	}
	return nil
}
