//go:build !race

package fuzz

import "syscall"

// capMemory makes the process fail if it takes more than about n bytes.
func capMemory(n int) error {
	return syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: uint64(n), Max: uint64(n)})
}
