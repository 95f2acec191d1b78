//go:build unix && !aix && !solaris

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// hold keeps other stet processes from replacing file until release is called,
// where the file system has locks. It takes over closing the file.
func hold(file *os.File) (release func() error) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	return file.Close
}

// keepOwner gives file the owner and group of like, as far as this user may.
func keepOwner(file *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
