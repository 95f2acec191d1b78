package tools

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/tokens"
)

// Page sizes of the contract.
const (
	maxMatches = 50
	maxBlocks  = 200
	maxEditors = 200
)

// paged ends a result that may go on.
type paged struct {
	Truncated bool   `json:"truncated"`
	Cursor    string `json:"cursor,omitempty"`
}

// A cursor is where a listing goes on: a position or offset in one revision, or a name.
type cursor struct {
	editor.Cursor
	name string
}

// listing identifies what c lists, so that a cursor is not taken for another's.
func (c *Call) listing() uint32 {
	format := strings.TrimPrefix(c.Args.String("format"), "html")
	return crc32.ChecksumIEEE(fmt.Append(nil, []any{c.Tool, c.ID, c.Args.String("text"), format, c.Args.Bool("headings_only"), c.Args.String("state")}))
}

// next returns the end of a result that goes on at the cursor.
func (c *Call) next(at cursor) paged {
	return paged{true, fmt.Sprintf("%x.%x.%x.%s", at.Pos, at.Revision, c.listing(), base64.RawURLEncoding.EncodeToString([]byte(at.name)))}
}

// nextAt is next for an editor's cursor, which is nil on the last page.
func (c *Call) nextAt(at *editor.Cursor, name string) paged {
	if at == nil {
		return paged{}
	}
	return c.next(cursor{*at, name})
}

// cursor returns the cursor that c was given, or nil.
func (c *Call) cursor() (*cursor, error) {
	text := c.Args.String("cursor")
	if text == "" {
		return nil, nil
	}
	var at cursor
	var listing uint32
	_, err := fmt.Sscanf(text, "%x.%x.%x.", &at.Pos, &at.Revision, &listing)
	name, nameErr := base64.RawURLEncoding.DecodeString(text[strings.LastIndexByte(text, '.')+1:])
	if err != nil || nameErr != nil || listing != c.listing() || at.Pos < 0 {
		return nil, Errorf(InvalidArgument, "cursor is not from an earlier result of this same call")
	}
	at.name = string(name)
	return &at, nil
}

// A budget is the characters that a result's content may still take.
type budget struct {
	left int
}

// take spends what text takes in JSON, and overhead, and reports whether that fitted.
func (b *budget) take(text string, overhead int) bool {
	b.left -= tokens.Weight(string(doc.AppendValue(nil, text))) + overhead
	return b.left >= 0
}

// page returns a page of at most max entries that stays within b.
func (b *budget) page(at *cursor, max, overhead int) editor.Page {
	p := editor.Page{Max: max, Fits: func(text string) bool { return b.take(text, overhead) }}
	if at != nil {
		p.Cursor = &at.Cursor
	}
	return p
}

// part returns the part of text that c's cursor asks for. The parts add up to
// exactly the text, and each ends at the best boundary near the cap.
func (c *Call) part(text string, revision int, html bool) (string, paged, error) {
	at, err := c.cursor()
	if err != nil {
		return "", paged{}, err
	}
	start := 0
	if at != nil {
		if start = at.Pos; at.Revision != revision || start > len(text) {
			return "", paged{}, Errorf(StaleRevision, "the document has changed since the cursor was given")
		}
	}
	rest := text[start:]
	fits := tokens.Prefix(rest, c.MaxChars())
	if len(fits) == len(rest) {
		return rest, paged{}, nil
	}
	end := boundary(fits, html)
	return rest[:end], c.next(cursor{Cursor: editor.Cursor{Pos: start + end, Revision: revision}}), nil
}

// boundary returns where to cut s: after a block, or else a line, a sentence or
// a word, in its second half if one is there. It keeps out of an HTML tag.
func boundary(s string, html bool) int {
	kinds := [][]string{{"\n\n"}, {"\n"}, {". ", "。"}, {" "}}
	if html {
		if open := strings.LastIndexByte(s, '<'); open > 0 && open > strings.LastIndexByte(s, '>') {
			s = s[:open]
		}
		kinds[0] = []string{"</p>", "</pre>", "</ul>", "</ol>", "</table>", "</blockquote>", "</div>", "</li>", "</tr>"}
	}
	for _, marks := range kinds {
		end := 0
		for _, mark := range marks {
			if i := strings.LastIndex(s, mark); i >= 0 {
				end = max(end, i+len(mark))
			}
		}
		if open := strings.LastIndexByte(s[:end], '<'); html && open > strings.LastIndexByte(s[:end], '>') {
			end = open
		}
		if end > len(s)/2 {
			return end
		}
	}
	return len(s)
}
