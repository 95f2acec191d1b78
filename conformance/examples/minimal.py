"""The least that `conform -exec` can test: two tools, over HTML kept as a string.

    go run ./cmd/conform -exec 'python3 conformance/examples/minimal.py' -run identity/id-and-label
"""

import json
import sys


class Unsupported(Exception):
    """Skips the case."""


editors = {}  # by id


def start(request):
    if "policy" in request or "options" in request:
        raise Unsupported("policies and options")
    editors.clear()


def mount(request):
    editor = request["editor"]
    if "id" not in editor or "html" not in editor:
        raise Unsupported("an editor without an id and HTML")
    editors[editor["id"]] = editor


def call(request):
    tool, args = request["tool"], request["args"]
    if tool == "openleaf_list_editors":
        return {"ok": True, "editors": [{"id": id, "label": e.get("label")} for id, e in editors.items()]}
    if tool != "openleaf_get_document":
        raise Unsupported(f"the tool {tool}")
    id = args.get("id") if isinstance(args, dict) else None
    if not isinstance(id, str) or not id:
        return {"ok": False, "error": "invalid-argument", "message": "Give an editor's id."}
    if id not in editors:
        return {"ok": False, "error": "unknown-editor", "message": "List the editors to see their ids."}
    return {"ok": True, "id": id, "html": editors[id]["html"]}


def author(request):
    raise Unsupported("the author's steps")


def snapshot(request):
    if request["view"] != "html":
        raise Unsupported(f"the view {request['view']}")
    return editors[request["id"]]["html"]


def close(request):
    pass


ops = {op.__name__: op for op in (start, mount, call, author, snapshot, close)}

for line in sys.stdin.buffer:  # bytes, since the protocol is UTF-8 in any locale
    request = json.loads(line)
    try:
        reply = {"value": ops[request["op"]](request)}
    except Unsupported as reason:
        reply = {"unsupported": str(reason)}
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
