// Package renderers holds the tests in which a site's own renderer judges what
// stet writes: Python-Markdown, Liquid and kramdown, Hugo, MDX, MyST, VitePress,
// Pandoc and cmark-gfm. The script "install" puts those in place, and the tests
// skip without them. docs/fidelity.md has the method and the figures.
package renderers
