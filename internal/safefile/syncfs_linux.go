package safefile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// syncFileSystems syncs, once each, the file systems that dirs are on.
func syncFileSystems(dirs []string) error {
	done := map[uint64]bool{}
	for _, dir := range dirs {
		var stat unix.Stat_t
		if unix.Stat(dir, &stat) != nil || done[uint64(stat.Dev)] {
			continue
		}
		done[uint64(stat.Dev)] = true
		file, err := os.Open(dir)
		if err != nil {
			return err
		}
		if err := errors.Join(unix.Syncfs(int(file.Fd())), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
