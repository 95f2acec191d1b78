package safefile

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.md")
	check(t, os.WriteFile(path, []byte(content), 0o640))
	return path
}

func wantOnly(t *testing.T, path, want string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("the file is %q, want %q", got, want)
	}
	if all, _ := os.ReadDir(filepath.Dir(path)); len(all) != 1 {
		t.Errorf("the folder holds %v", all)
	}
}

// tryEdit makes one try at replacing old with now in the file.
func tryEdit(ctx context.Context, path, old, now string) error {
	held, err := At(path).Lock()
	if err != nil {
		return err
	}
	defer held.Unlock()
	data, err := held.Read(1 << 20)
	if err != nil {
		return err
	}
	return held.Replace(ctx, data, []byte(strings.Replace(string(data), old, now, 1)))
}

func edit(ctx context.Context, path, old, now string) error {
	return Retry(ctx, func() error { return tryEdit(ctx, path, old, now) })
}

func TestWaitsForASaveInPlace(t *testing.T) {
	path := newFile(t, "one\n")
	saving, err := os.Create(path)
	check(t, err)
	saving.WriteString("one\n")
	if err := tryEdit(t.Context(), path, "one", "1"); !errors.Is(err, ErrBusy) {
		t.Fatalf("in the middle of a save, the error is %v", err)
	}
	saving.WriteString("two\n")
	saving.Close()
	check(t, edit(t.Context(), path, "one", "1"))
	wantOnly(t, path, "1\ntwo\n")
}

func TestSaveAtTheLastMoment(t *testing.T) {
	for name, save := range map[string]func(path string, begun func()){
		"by rename": func(path string, begun func()) {
			os.WriteFile(path+"~", []byte("one\n\n2\n"), 0o640)
			os.Rename(path+"~", path)
			begun()
		},
		"in place": func(path string, begun func()) {
			unix.Open(path, unix.O_WRONLY|unix.O_NONBLOCK, 0) // breaks the lease, as the call below would
			old, _ := unix.Open(path, unix.O_PATH, 0)
			defer unix.Close(old)
			begun()
			os.WriteFile(fmt.Sprint("/proc/self/fd/", old), []byte("one\n\n2\n"), 0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := newFile(t, "one\n\ntwo\n")
			var saver sync.WaitGroup
			ctx := context.WithValue(t.Context(), beforeSwapKey{}, func() {
				begun := make(chan struct{})
				saver.Go(func() { save(path, func() { close(begun) }) })
				<-begun
			})
			err := tryEdit(ctx, path, "one", "1")
			saver.Wait()
			if !errors.Is(err, ErrChanged) {
				t.Errorf("the error is %v", err)
			}
			wantOnly(t, path, "one\n\n2\n")
		})
	}
}

func TestRescue(t *testing.T) {
	const base = "one\n\ntwo\n"
	for _, test := range []struct{ name, now, late, want, beside string }{
		{"nothing came", "1\n\ntwo\n", base, "1\n\ntwo\n", ""},
		{"a save", "1\n\ntwo\n", "one\n\n2\n", "1\n\n2\n", ""},
		{"a line, after which another came", "1\n\ntwo\nb\n", base + "a\n", "1\n\ntwo\nb\na\n", ""},
		{"the same word", "1\n\ntwo\n", "uno\n\ntwo\n", "1\n\ntwo\n", "uno\n\ntwo\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			path := newFile(t, test.now)
			held, err := At(path).Lock()
			check(t, err)
			defer held.Unlock()
			old, err := os.Open(newFile(t, test.late))
			check(t, err)
			defer old.Close()
			held.rescue(displaced{old, []byte(base)})
			if test.beside != "" {
				copies, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "a.conflict-*.md"))
				if len(copies) != 1 {
					t.Fatalf("the copies are %q", copies)
				}
				moved := filepath.Join(t.TempDir(), "copy")
				check(t, os.Rename(copies[0], moved))
				wantOnly(t, moved, test.beside)
			}
			wantOnly(t, path, test.want)
		})
	}
}

func TestNoAppendedLineIsLost(t *testing.T) {
	const edits = 100
	path := newFile(t, "v0\n")
	done, appended := make(chan struct{}), make(chan int)
	go func() {
		for n := 0; ; n++ {
			select {
			case <-done:
				appended <- n
				return
			case <-time.After(200 * time.Microsecond):
			}
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
			if err != nil {
				t.Error(err)
			}
			fmt.Fprintf(file, "line %d\n", n)
			file.Close()
		}
	}()
	for i := range edits {
		if err := edit(t.Context(), path, fmt.Sprintf("v%d\n", i), fmt.Sprintf("v%d\n", i+1)); err != nil {
			t.Error(err)
		}
	}
	close(done)
	lines := <-appended
	data, _ := os.ReadFile(path)
	if got := strings.Count(string(data), "line"); got != lines || !strings.HasPrefix(string(data), fmt.Sprintf("v%d\n", edits)) {
		t.Errorf("the file has %d of %d lines, and starts %.10q", got, lines, data)
	}
}

func TestCanceledWriteNeverLands(t *testing.T) {
	path := newFile(t, "one\n")
	other, err := At(path).Lock()
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := edit(ctx, path, "one", "1"); !errors.Is(err, context.DeadlineExceeded) || !errors.Is(err, ErrBusy) {
		t.Errorf("while the file is locked, the error is %v", err)
	}
	other.Unlock()
	if err := edit(ctx, path, "one", "1"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("once it is free, the error is %v", err)
	}
	wantOnly(t, path, "one\n")
}

// acl returns, in the kernel's form, an ACL by which one other user may write and the group may do nothing.
func acl(user uint32) []byte {
	const owner, namedUser, group, mask, others, noID = 1, 2, 4, 16, 32, 1<<32 - 1
	data := binary.LittleEndian.AppendUint32(nil, 2)
	for _, e := range [][3]uint32{{owner, 6, noID}, {namedUser, 6, user}, {group, 0, noID}, {mask, 6, noID}, {others, 0, noID}} {
		data = binary.LittleEndian.AppendUint32(data, e[0]|e[1]<<16)
		data = binary.LittleEndian.AppendUint32(data, e[2])
	}
	return data
}

func TestMetadataStays(t *testing.T) {
	describe := func(path string) map[string]string {
		var stat unix.Stat_t
		check(t, unix.Stat(path, &stat))
		found := map[string]string{"stat": fmt.Sprintf("%o %d:%d", stat.Mode, stat.Uid, stat.Gid)}
		for _, name := range []string{"user.tag", "system.posix_acl_access"} {
			buf := make([]byte, 256)
			if n, err := unix.Getxattr(path, name, buf); err == nil {
				found[name] = string(buf[:n])
			}
		}
		return found
	}
	for name, set := range map[string]func(path string) error{
		"an attribute": func(path string) error { return unix.Setxattr(path, "user.tag", []byte("red"), 0) },
		"an ACL":       func(path string) error { return unix.Setxattr(path, "system.posix_acl_access", acl(1234), 0) },
		"its folder's ACL": func(path string) error {
			return unix.Setxattr(filepath.Dir(path), "system.posix_acl_default", acl(1234), 0)
		},
		"another owner": func(path string) error { return os.Chown(path, 1234, 4321) },
	} {
		t.Run(name, func(t *testing.T) {
			path := newFile(t, "one\n")
			if err := set(path); err != nil {
				t.Skipf("this user or file system cannot set that: %v", err)
			}
			want := describe(path)
			check(t, edit(t.Context(), path, "one", "1"))
			wantOnly(t, path, "1\n")
			if got := describe(path); !maps.Equal(got, want) {
				t.Errorf("the file has %q, want %q", got, want)
			}
		})
	}
}

func TestWriteFollowsAReplacedFolder(t *testing.T) {
	path := newFile(t, "one\n")
	dir, old := filepath.Dir(path), filepath.Join(t.TempDir(), "old")
	held, err := Under(dir, "a.md").Lock()
	check(t, err)
	defer held.Unlock()
	check(t, os.Rename(dir, old))
	check(t, os.CopyFS(dir, os.DirFS(old)))
	if err := held.Replace(t.Context(), []byte("one\n"), []byte("1\n")); !errors.Is(err, ErrChanged) {
		t.Errorf("the error is %v", err)
	}
	wantOnly(t, filepath.Join(old, "a.md"), "one\n")
}

func TestRefusesToChangeTheOwner(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can act as another user")
	}
	path := newFile(t, "one\n")
	check(t, errors.Join(os.Chmod(path, 0o666), os.Chmod(filepath.Dir(path), 0o777)))
	held, err := At(path).Lock()
	check(t, err)
	defer held.Unlock()
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // the thread, with its user, ends with the goroutine
		unix.Setfsuid(1234)
		done <- held.Replace(t.Context(), []byte("one\n"), []byte("1\n"))
	}()
	if err := <-done; err == nil || !strings.Contains(err.Error(), "would change the file's owner") {
		t.Errorf("the error is %v", err)
	}
	wantOnly(t, path, "one\n")
}

// A second write could have the same time as the first, whatever the file's own time says.
func TestAFileThatHasJustChangedHasNoStamp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	start := time.Now()
	if err := errors.Join(os.WriteFile(path, []byte("a"), 0o666), os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0))); err != nil {
		t.Fatal(err)
	}
	if stamp := At(path).Stamp(); stamp != (Stamp{}) && time.Since(start) < time.Second {
		t.Errorf("it has the stamp %v", stamp)
	}
}
