package bridge

import "github.com/stet-engine/stet/tools"

func (s *Session) viewTools() []tools.Definition { return nil }
