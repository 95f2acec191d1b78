package sanitize_test

import (
	"fmt"

	"github.com/stet-engine/stet/sanitize"
)

func ExampleHTML() {
	c := sanitize.HTML(`<p onclick="go()">Now <span style="font-weight:700">60</span> days<script>go()</script></p>`)
	fmt.Println(c.HTML())
	fmt.Println(c.Removed())
	// Output:
	// <p>Now <strong>60</strong> days</p>
	// [onclick style script]
}

func ExamplePolicy() {
	p := sanitize.Default()
	delete(p.Elements, "img")
	p.Schemes = []string{"https"}

	c := p.Markdown("[Old](http://example.com) and [new](https://example.com)![logo](logo.png)")
	fmt.Println(c.HTML())
	// Output:
	// <p>Old and <a href="https://example.com">new</a></p>
}
