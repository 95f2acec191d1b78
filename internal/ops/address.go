package ops

import (
	"cmp"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/mapping"
)

// An address with a template tag in it, such as {{ help_url }}, is the owner's. Its link
// can be reworded or deleted, but not pointed elsewhere or taken off its text.

// checkAddress fails if an address is the owner's.
func checkAddress(address string) error {
	if template.Holds(address) {
		return Errorf(ErrPreserved, "the address %.60q has a template tag, and stays as it is", address)
	}
	return nil
}

// checkAddresses fails if the attribute with some name, of a node or mark in r, is an address of the owner's.
func checkAddresses(d *doc.Node, r mapping.Range, name string) (err error) {
	if name != "href" && name != "src" {
		return nil
	}
	findNode(d, r, func(n *doc.Node) bool {
		err = checkAddress(n.Attrs().String(name))
		for m := range n.Marks().All() {
			err = cmp.Or(err, checkAddress(m.Attrs().String(name)))
		}
		return err != nil
	})
	return err
}
