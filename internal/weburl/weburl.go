// Package weburl decides which URLs a document may link to and embed. It reads
// a URL as a browser does, which net/url does not.
package weburl

import (
	"slices"
	"strings"
)

// Schemes returns the schemes that [Safe] accepts.
func Schemes() []string { return []string{"http", "https", "mailto", "tel", "ftp", "ftps"} }

// Safe reports whether url is relative or has one of the [Schemes].
func Safe(url string) bool {
	scheme := Scheme(url)
	return scheme == "" || slices.Contains(Schemes(), scheme)
}

// Scheme returns the scheme of url in lower case, or "" if url is relative.
func Scheme(url string) string {
	url = strip(url)
	for i := range len(url) {
		switch c := url[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		case i > 0 && ('0' <= c && c <= '9' || c == '+' || c == '-' || c == '.'):
		case c == ':':
			return strings.ToLower(url[:i])
		default:
			return ""
		}
	}
	return ""
}

var ignored = strings.NewReplacer("\t", "", "\n", "", "\r", "")

// strip removes what a browser ignores: controls and spaces at either end, and
// tabs and newlines anywhere.
func strip(url string) string {
	url = strings.TrimFunc(url, func(r rune) bool { return r <= ' ' })
	if strings.ContainsAny(url, "\t\n\r") {
		return ignored.Replace(url)
	}
	return url
}

// An Embed is a place that an iframe may load from, over https.
type Embed struct {
	Host string // in lower case; it also matches with "www." before it
	Path string // matches itself and what lies below it; "" matches every path
}

// Embeds returns the players that an iframe may show.
func Embeds() []Embed {
	return []Embed{
		{"youtube.com", "/embed/"},
		{"youtube-nocookie.com", "/embed/"},
		{"player.vimeo.com", "/video/"},
		{"dailymotion.com", "/embed/"},
		{"player.twitch.tv", ""},
		{"w.soundcloud.com", "/player"},
		{"open.spotify.com", "/embed/"},
		{"google.com", "/maps/embed"},
	}
}

// Embeddable reports whether url matches one of the [Embeds].
func Embeddable(url string) bool {
	return slices.ContainsFunc(Embeds(), func(e Embed) bool { return e.Matches(url) })
}

// Matches reports whether url is an https URL at e. Spellings that could lead
// elsewhere never match: a user name, a port other than 443, a backslash, a dot
// segment or an encoded slash.
func (e Embed) Matches(url string) bool {
	const prefix = "https://"
	url = strip(url)
	if Scheme(url) != "https" || !strings.HasPrefix(url[len("https"):], "://") {
		return false
	}
	url = url[len(prefix):]
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		url = url[:i]
	}
	host, path, _ := strings.Cut(url, "/")
	host = strings.TrimSuffix(host, ":443")
	// Equal lengths rule out letters beyond ASCII that fold to ASCII ones.
	is := func(want string) bool { return len(host) == len(want) && strings.EqualFold(host, want) }
	if !is(e.Host) && !is("www."+e.Host) || !plainPath(path) {
		return false
	}
	below, ok := strings.CutPrefix("/"+path, e.Path)
	return ok && (below == "" || below[0] == '/' || strings.HasSuffix(e.Path, "/"))
}

// plainPath reports whether path leads where it reads.
func plainPath(path string) bool {
	path = strings.ReplaceAll(strings.ToLower(path), "%2e", ".")
	if strings.Contains(path, `\`) || strings.Contains(path, "%2f") || strings.Contains(path, "%5c") {
		return false
	}
	for segment := range strings.SplitSeq(path, "/") {
		// Some servers drop what follows a semicolon in a segment.
		if segment, _, _ = strings.Cut(segment, ";"); segment == "." || segment == ".." {
			return false
		}
	}
	return true
}

// FilterAllow returns the value of an iframe's allow attribute with only the
// features that a media player needs, each once and for the frame's own origin
// alone, joined by "; ".
func FilterAllow(allow string) string {
	var kept []string
	for directive := range strings.SplitSeq(strings.ToLower(allow), ";") {
		words := strings.Fields(directive)
		if len(words) == 0 || slices.Contains(words[1:], "'none'") || slices.Contains(kept, words[0]) {
			continue
		}
		switch words[0] {
		case "accelerometer", "autoplay", "clipboard-write", "encrypted-media",
			"fullscreen", "gyroscope", "picture-in-picture", "web-share":
			kept = append(kept, words[0])
		}
	}
	return strings.Join(kept, "; ")
}
