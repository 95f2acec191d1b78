package doc

// An HTMLRule ties a node or mark type to an HTML element, for reading and writing.
type HTMLRule struct {
	Tag string `json:"tag"`
}
