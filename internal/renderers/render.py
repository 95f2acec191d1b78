"""Renders Markdown with a real renderer, for the Go tests beside this file.

    python render.py SITE < sources.json > pages.json

SITE is a key of SITES. For each source, the result has the page as a reader sees
it ("shown"), what in it ran or could run ("active"), or the renderer's "error".
"""
import functools, html, json, pathlib, re, subprocess, sys, tempfile, urllib.parse
from html.parser import HTMLParser

import render_check as check

HERE = pathlib.Path(__file__).parent


def github(sources):
    """cmark-gfm alone. GitHub finds emoji in the finished page, where no spelling can stop it."""
    command = "cmark-gfm --unsafe -e table -e strikethrough -e autolink -e tasklist -e footnotes".split()
    return check.each(lambda s: subprocess.run(command, input=check.front(s)[1].encode(), capture_output=True, check=True).stdout.decode(), sources)


def python_markdown(extensions, macros=False):
    """MkDocs, with real includes of "marker.txt", and with Jinja if it has macros."""
    def render(sources):
        import jinja2, markdown
        with tempfile.TemporaryDirectory() as tmp:
            pathlib.Path(tmp, "marker.txt").write_text(check.STUB)
            configs = {"pymdownx.snippets": {"base_path": tmp, "check_paths": True}, "pymdownx.highlight": {"use_pygments": False},
                       "pymdownx.arithmatex": {"generic": True}, "pymdownx.tabbed": {"alternate_style": True},
                       "pymdownx.magiclink": {"repo_url_shorthand": True, "user": "a", "repo": "b"}}
            md = markdown.Markdown(extensions=["toc", "tables", "fenced_code", *extensions], extension_configs=configs)
            jinja = jinja2.Environment(finalize=lambda value: check.STUB)

            def one(source):
                head, body = check.front(source)
                if not head and re.match(r" {0,3}[\w-]+:", body, re.A):
                    body = body.partition("\n\n")[2]  # MkDocs takes it for metadata
                return md.reset().convert(jinja.from_string(body).render() if macros else body)
            return check.each(one, sources)
    return render


MATERIAL = "abbr admonition attr_list def_list footnotes md_in_html".split() + ["pymdownx." + name for name in """arithmatex betterem
blocks.admonition caret details emoji highlight inlinehilite keys magiclink mark smartsymbols snippets superfences tabbed tasklist tilde""".split()]

PANDOC = """local pages = {}
for i, source in ipairs(pandoc.json.decode(io.read("a"), false)) do
  local ok, page = pcall(function() return pandoc.write(pandoc.read(source, "markdown-implicit_figures"), "html", {wrap_text = "none"}) end)
  pages[i] = ok and page or {error = tostring(page)}
end
print(pandoc.json.encode(pages))"""


def pandoc(sources):
    program = pathlib.Path(sys.executable).parents[2] / "pandoc/bin/pandoc"  # as `install` lays it out
    return check.worker([program, "lua", "-e", PANDOC], sources)


def vitepress(sources):
    """A full build reads includes before it renders, wherever they stand."""
    return check.vitepress(None, [re.sub(r"<!--\s*@include:\s*.*?\s*-->", check.STUB, s) for s in sources])


def site(render, name):
    return lambda sources: render(HERE / "testdata/sites" / name, sources)


SITES = {
    "github": github,
    "mkdocs": python_markdown([]),
    "material": python_markdown(MATERIAL),
    "macros": python_markdown(MATERIAL, macros=True),
    "jekyll": site(check.jekyll, "jekyll"),
    "hugo": site(check.hugo, "hugo"),
    "docusaurus": site(check.mdx, "docusaurus"),
    "starlight": site(check.mdx, "starlight"),
    "nextra": site(check.mdx, "nextra"),
    "myst": site(functools.partial(check.myst, substitutions="(?!)"), "myst"),  # the real ones, which spare code
    "vitepress": vitepress,
    "pandoc": pandoc,
}


class Active(HTMLParser):
    """Lists what in a page is code, hides something, or was put there by a template."""

    def __init__(self, markup):
        super().__init__()
        self.found = ["a template or an include"] * markup.count(check.STUB)
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        if tag in ("script", "style", "iframe"):
            self.found.append(tag)
        for name, value in attrs:
            if re.match(r"(data-)?on\w|js$|esm$", name) or re.match(r"javascript:|display:", value or ""):
                self.found.append(f"{tag} {name}={value}")


def unlink_urls(markup):
    """Takes away each link that a renderer has made of a bare address."""
    def plain(s):
        return urllib.parse.unquote(html.unescape(s)).translate(check.FOLD)
    return re.sub(r'<a [^<>]*?href="([^"]*)"[^<>]*>([^<]+)</a>', lambda m: m[2] if ":" in m[1] and plain(m[1]).endswith(plain(m[2])) else m[0], markup)


def page(markup):
    if isinstance(markup, check.Broken):
        return {"error": markup}
    return {"shown": "\n".join(check.lines(check.Page(unlink_urls(markup), "").root)), "active": Active(markup).found,
            "ids": [html.unescape(id) for id in re.findall(r'<(?:h[1-6]|section)\b[^<>]*?\sid="([^"]*)"', markup)]}


if __name__ == "__main__":
    json.dump([page(markup) for markup in SITES[sys.argv[1]](json.load(sys.stdin))], sys.stdout)
