package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// swap exchanges two names in one step.
func swap(dir *os.Root, name, other string) error {
	file, err := dir.Open(".")
	if err != nil {
		return err
	}
	defer file.Close()
	fd := int(file.Fd())
	return unix.RenameatxNp(fd, name, fd, other, unix.RENAME_SWAP)
}

// systemsOwn reports whether the system sets an extended attribute for each file
// or content itself, so that a copy would be wrong.
func systemsOwn(attr string) bool {
	return attr == "com.apple.provenance" || attr == "com.apple.macl" || attr == "com.apple.decmpfs"
}
