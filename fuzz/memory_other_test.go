//go:build !linux || race

package fuzz

// capMemory does nothing where there is no cap to set, or the race detector's own
// memory would count. What a process took is still checked afterwards.
func capMemory(int) error { return nil }
