//go:build !linux && !darwin

package safefile

// Stamp returns the zero Stamp, since this system does not tell when a file last changed.
func (f File) Stamp() Stamp { return Stamp{} }
