//go:build !unix || aix || solaris

package safefile

import (
	"io/fs"
	"os"
)

// hold closes file at once: here an open file cannot be renamed over.
func hold(file *os.File) (release func() error) {
	err := file.Close()
	return func() error { return err }
}

func keepOwner(*os.File, fs.FileInfo) {}
