//go:build (arenaguard || arenastrict || arenafault) && !linux && !darwin && !windows

package arena

import "errors"

const canProtect = false

func mapPages(int) ([]byte, error) { return nil, errors.ErrUnsupported }
func protectPages([]byte) error    { return errors.ErrUnsupported }
func unmapPages([]byte) error      { return errors.ErrUnsupported }
