package markdown

// taskStatuses are Obsidian's tasks that are neither open nor done, such as "[/]".
// They read as not checked.
var taskStatuses = &extension{
	name:       "task status",
	departures: anyTaskStatus,
}
