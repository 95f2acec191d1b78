package safefile

// A Stamp stands for the content of a file: while the file has the same stamp, it has not
// been written or replaced. The zero Stamp stands for nothing.
//
// It has the time of the inode's last change, which no program can set, unlike that of the
// last write. Clocks tick coarsely, so two writes in a row can have one time. A file
// therefore has no stamp until its last change is older than any tick.
type Stamp struct {
	device, inode    uint64
	size             int64
	written, changed int64 // in nanoseconds
}
