package markdown

// fourSpaceLists are Python-Markdown's lists, where content belongs to an item only
// if it is indented by four columns.
var fourSpaceLists = &extension{
	name:       "four-space list",
	departures: fourSpaceItems,
}
