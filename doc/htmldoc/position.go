package htmldoc

// Lines returns a function that tells on which line of the file, from 1, a position
// of [Source.Doc] lies. The function is not safe for concurrent use.
func (s *Source) Lines() func(pos int) int { return s.file.Lines() }
