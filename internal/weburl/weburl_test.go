package weburl

import "testing"

func TestSafe(t *testing.T) {
	for want, urls := range map[bool][]string{
		true: {"", "#", "a/b:c", "?q=a:b", "//example.com", "HTTPS://example.com", "ht\ntp://example.com",
			"mailto:a@example.com", "tel:+1", "ftp://example.com", "ftps://example.com", "1a:b", "a b:c", ":a", "é:a"},
		false: {"javascript:go()", " JavaScript:go()", "\x01\x1fjavascript:go()", "java\tscr\nipt\r:go()",
			"vbscript:go", "data:image/png;base64,AA", "file:///a", "blob:a", "web+a.b-1:c", `C:\a`},
	} {
		for _, url := range urls {
			if Safe(url) != want {
				t.Errorf("Safe(%q) = %v", url, !want)
			}
		}
	}
}

func TestEmbeddable(t *testing.T) {
	for want, urls := range map[bool][]string{
		true: {
			"https://youtube.com/embed/a", " HTTPS://WWW.YouTube.com:443/embed/a?b=../c#d",
			"https://www.youtube-nocookie.com/embed/a", "https://player.vimeo.com/video/1",
			"https://www.dailymotion.com/embed/video/a", "https://player.twitch.tv?channel=a",
			"https://player.twitch.tv/?channel=a", "https://w.soundcloud.com/player/?url=a",
			"https://open.spotify.com/embed/track/a", "https://www.google.com/maps/embed?pb=a",
			"https://www.google.com/maps/embed/v1/place",
		},
		false: {
			"", "https:", "/embed/a", "//youtube.com/embed/a", "http://youtube.com/embed/a", "https:youtube.com/embed/a",
			"https://youtube.com/watch", "https://youtube.com/EMBED/a", "https://youtube.com?/embed/",
			"https://youtube.com@example.com/embed/a", "https://a@youtube.com/embed/a", "https://youtube.com:8443/embed/a",
			`https://example.com\youtube.com/embed/a`, `https://youtube.com/embed/a\..\..\b`,
			"https://youtube.com/embed/../b", "https://youtube.com/embed/%2E./b", "https://youtube.com/embed/.\t./b",
			"https://youtube.com/embed/..%2Fb", "https://youtube.com/embed/..;/b",
			"https://youtube.com.example.com/embed/a", "https://notyoutube.com/embed/a", "https://yоutube.com/embed/a",
			"https://sites.google.com/maps/embed", "https://google.com/maps/embedded", "https://vimeo.com/video/1",
		},
	} {
		for _, url := range urls {
			if Embeddable(url) != want {
				t.Errorf("Embeddable(%q) = %v", url, !want)
			}
		}
	}
}

func TestFilterAllow(t *testing.T) {
	for allow, want := range map[string]string{
		"autoplay; camera":                    "autoplay",
		"geolocation;microphone *":            "",
		" Autoplay *;;fullscreen;autoplay ":   "autoplay; fullscreen",
		"autoplay 'none'; picture-in-picture": "picture-in-picture",
	} {
		if got := FilterAllow(allow); got != want {
			t.Errorf("FilterAllow(%q) = %q, want %q", allow, got, want)
		}
	}
}
