package markdown

// wholeElements is how kramdown and Python-Markdown read raw HTML. Only a block-level
// tag starts an HTML block. That goes on to the matching end tag, across blank lines,
// and no further.
var wholeElements = &extension{
	name:       "raw element",
	departures: htmlByElement,
}
