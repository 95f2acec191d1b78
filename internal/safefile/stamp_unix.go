//go:build linux || darwin

package safefile

import (
	"time"

	"golang.org/x/sys/unix"
)

// longestTick is more than that of any file system's clock. FAT's is two seconds.
const longestTick = 2500 * time.Millisecond

// Stamp returns the file's stamp, if it has one. Like [File.Skim], it follows any link.
func (f File) Stamp() Stamp {
	settled := time.Now().Add(-longestTick).UnixNano()
	var stat unix.Stat_t
	if unix.Stat(f.path(), &stat) != nil || stat.Ctim.Nano() > settled {
		return Stamp{}
	}
	return Stamp{uint64(stat.Dev), stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}
}
