// Compiles only if the package has types, and they are not all "any".

import type { EditorView } from "prosemirror-view";
import { attach, HeadlessView, install, type Envelope, type Thread } from "stet-webmcp";
import { load } from "stet-webmcp/core";

declare const view: EditorView;

await install({ allow: ({ readOnly }) => readOnly });
const stet = await load({ comments: true });
export const result: Envelope = await stet.call("openleaf_list_editors");
export const threads: Thread[] | undefined = await (await attach(view, { stet }))?.threads();
await attach(new HeadlessView(view.state));

// @ts-expect-error: a state is not a view
await attach(view.state);
// @ts-expect-error: not an answer
await load({ approve: () => "yes" });
