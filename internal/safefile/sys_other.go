//go:build !linux && !darwin && !windows

package safefile

import (
	"errors"
	"os"
)

func swap(*os.Root, string, string) error { return errors.ErrUnsupported }

func copyAttributes(to, from *os.File) error { return nil }
