//go:build linux || darwin

package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes gives to the extended attributes of from, and no others. On Linux an
// ACL is one of them, and a new file can have inherited one from its folder.
func copyAttributes(to, from *os.File) error {
	want, err := xattrs(from)
	if err != nil {
		return err
	}
	have, err := xattrs(to)
	if err != nil {
		return err
	}
	for name := range have {
		if _, wanted := want[name]; wanted {
			continue
		}
		if err := unix.Fremovexattr(int(to.Fd()), name); err != nil {
			return fmt.Errorf("saving would add the extended attribute %s: %w", name, err)
		}
	}
	for name, value := range want {
		if old, ok := have[name]; ok && bytes.Equal(old, value) {
			continue
		}
		if err := unix.Fsetxattr(int(to.Fd()), name, value, 0); err != nil {
			return fmt.Errorf("saving would drop the extended attribute %s: %w", name, err)
		}
	}
	return nil
}

func xattrs(file *os.File) (map[string][]byte, error) {
	fd := int(file.Fd())
	names, err := sized(func(buf []byte) (int, error) { return unix.Flistxattr(fd, buf) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("listing extended attributes: %w", err)
	}
	attrs := map[string][]byte{}
	for name := range strings.SplitSeq(string(names), "\x00") {
		if name == "" || systemsOwn(name) {
			continue
		}
		attrs[name], err = sized(func(buf []byte) (int, error) { return unix.Fgetxattr(fd, name, buf) })
		if err != nil {
			return nil, fmt.Errorf("reading the extended attribute %s: %w", name, err)
		}
	}
	return attrs, nil
}

// sized calls get twice: for the size of a value, and then for the value.
func sized(get func(buf []byte) (int, error)) ([]byte, error) {
	n, err := get(nil)
	if err != nil || n == 0 {
		return nil, err
	}
	buf := make([]byte, n)
	n, err = get(buf)
	if err != nil {
		return nil, err
	}
	return buf[:n], nil
}
