//go:build !unix || aix || solaris

package safefile

import "os"

// Here a file may have to be closed before another takes its place, so no lock on it would last.
const renamesOverOpenFiles = false

const neverBlock = 0

func tryLock(*os.File) error { return nil }
func unlock(*os.File)        {}

// copyMetadata gives to the access rights and the mode of from.
func copyMetadata(to, from *os.File) error {
	want, err := from.Stat()
	if err != nil {
		return err
	}
	if err := copyAttributes(to, from); err != nil {
		return err
	}
	return to.Chmod(want.Mode())
}

func ownedByUser(os.FileInfo) bool { return true }
