package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// A lease makes other programs wait in their call to open a file for writing. It
// must be short. The zero lease, where the system gives none, does nothing.
type lease struct {
	file *os.File
}

// takeLease fails with errWriting if any process has file open for writing. The
// system tells that only to the file's owner and to root.
func takeLease(file *os.File) (lease, error) {
	// The system announces a waiting writer by a signal. The usual one, SIGIO, ends
	// a process that has no handler for it, and this one does not.
	_, _ = unix.FcntlInt(file.Fd(), unix.F_SETSIG, int(unix.SIGURG))
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	switch {
	case err == nil:
		return lease{file}, nil
	case err == unix.EAGAIN && !remote(file):
		return lease{}, errWriting
	}
	return lease{}, nil
}

// remote reports whether file is on a file system that also refuses a lease when
// its server has not granted one.
func remote(file *os.File) bool {
	var fs unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &fs) != nil {
		return false
	}
	switch uint32(fs.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return true
	}
	return false
}

// broken reports whether a writer is waiting.
func (l lease) broken() bool {
	if l.file == nil {
		return false
	}
	kind, err := unix.FcntlInt(l.file.Fd(), unix.F_GETLEASE, 0)
	return err == nil && kind != unix.F_RDLCK
}

func (l lease) release() {
	if l.file != nil {
		_, _ = unix.FcntlInt(l.file.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
	}
}
