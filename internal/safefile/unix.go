//go:build unix && !aix && !solaris

package safefile

import (
	"fmt"
	"os"
	"syscall"
)

const renamesOverOpenFiles = true

// neverBlock is the flag with which opening a pipe does not wait for its writer.
const neverBlock = syscall.O_NONBLOCK

// tryLock fails only if someone else has the lock, not where the file system has none.
func tryLock(file *os.File) error {
	if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == syscall.EWOULDBLOCK {
		return ErrLocked
	}
	return nil
}

func unlock(file *os.File) { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }

// copyMetadata gives to the owner, extended attributes and mode of from. The mode
// comes last: its group bits are an ACL's mask, and alone would grant more.
func copyMetadata(to, from *os.File) error {
	want, err := from.Stat()
	if err != nil {
		return err
	}
	have, err := to.Stat()
	if err != nil {
		return err
	}
	owner, mine := want.Sys().(*syscall.Stat_t), have.Sys().(*syscall.Stat_t)
	if owner.Uid != mine.Uid || owner.Gid != mine.Gid {
		if err := syscall.Fchown(int(to.Fd()), int(owner.Uid), int(owner.Gid)); err != nil {
			return fmt.Errorf("saving would change the file's owner or group, which is %d:%d: %w", owner.Uid, owner.Gid, err)
		}
	}
	if err := copyAttributes(to, from); err != nil {
		return err
	}
	return to.Chmod(want.Mode())
}

func ownedByUser(info os.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }
