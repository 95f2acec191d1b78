//go:build unix

// Package pgtest starts a throwaway PostgreSQL server for a test.
package pgtest

import (
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
)

// Start returns the URL of an empty database. Its server listens only on a socket
// in a folder of its own, has the default durability, and ends with the test.
func Start(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts PostgreSQL")
	}
	bin := programs(t)
	dir, err := os.MkdirTemp("", "pg") // a socket's path must be short, and t.TempDir is closed to other users
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	owner := ownerOf(t, dir)
	run := func(program string, args ...string) {
		cmd := exec.Command(filepath.Join(bin, program), append([]string{"--pgdata", filepath.Join(dir, "data")}, args...)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: owner}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
	}
	run("initdb", "--username=stet", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	run("pg_ctl", "start", "--timeout=300", "--log", filepath.Join(dir, "log"), "--options", "-c listen_addresses='' -k "+dir)
	t.Cleanup(func() { run("pg_ctl", "stop", "--mode=immediate") })
	return "postgres://stet@/postgres?host=" + url.QueryEscape(dir)
}

// programs returns the folder of the server's programs, which Debian keeps off PATH.
func programs(t testing.TB) string {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	return filepath.Dir(testenv.Program(t, "initdb"))
}

// ownerOf returns whom to run the server as, or nil for the current user. PostgreSQL
// does not run as root, so root gives dir to the user nobody.
func ownerOf(t testing.TB, dir string) *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		t.Fatal(err)
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	if err := os.Chown(dir, uid, gid); err != nil {
		t.Fatal(err)
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}
