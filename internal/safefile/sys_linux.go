package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// swap exchanges two names in one step. In this order, a program that watches the
// folder last hears that name has arrived, and not that it has left.
func swap(dir *os.Root, name, other string) error {
	file, err := dir.Open(".")
	if err != nil {
		return err
	}
	defer file.Close()
	fd := int(file.Fd())
	return unix.Renameat2(fd, name, fd, other, unix.RENAME_EXCHANGE)
}

// systemsOwn reports whether the system sets an extended attribute for each file
// or content itself, so that a copy would be wrong.
func systemsOwn(attr string) bool {
	return attr == "security.ima" || attr == "security.evm" || attr == "security.capability"
}
