package safefile

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

func swap(*os.Root, string, string) error { return errors.ErrUnsupported }

// copyAttributes gives to the ACL of from.
func copyAttributes(to, from *os.File) error {
	acl := func(file *os.File) (*windows.SECURITY_DESCRIPTOR, error) {
		return windows.GetSecurityInfo(windows.Handle(file.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	}
	want, err := acl(from)
	if err != nil || want == nil { // the file system has none
		return nil
	}
	have, err := acl(to)
	if err == nil && have != nil && have.String() == want.String() {
		return nil
	}
	if err := setACL(to.Name(), want); err != nil {
		return fmt.Errorf("saving would change the file's ACL: %w", err)
	}
	return nil
}

func setACL(path string, from *windows.SECURITY_DESCRIPTOR) error {
	list, _, err := from.DACL()
	if err != nil {
		return err
	}
	control, _, err := from.Control()
	if err != nil {
		return err
	}
	var what windows.SECURITY_INFORMATION = windows.DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 { // it inherits nothing from its folder
		what |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, what, nil, nil, list, nil)
}
