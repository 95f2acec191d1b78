//go:build !linux

package safefile

import "errors"

func syncFileSystems([]string) error { return errors.ErrUnsupported }
