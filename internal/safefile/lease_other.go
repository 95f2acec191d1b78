//go:build !linux

package safefile

import "os"

// A lease does nothing here: the system does not tell who has a file open.
type lease struct{}

func takeLease(*os.File) (lease, error) { return lease{}, nil }
func (lease) broken() bool              { return false }
func (lease) release()                  {}
