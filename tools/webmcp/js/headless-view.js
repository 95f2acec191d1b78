// A stand-in for an EditorView where there is no DOM.

/** @import { EditorState, Transaction } from "prosemirror-state" */

/**
 * Holds an editor's state and runs its plugins' views, so that `attach` can join a
 * shared document from Node. It suits plugins that show nothing, such as ySyncPlugin,
 * and its state keeps the plugins that it starts with.
 */
export class HeadlessView {
  isDestroyed = false;
  /** @type {import("prosemirror-state").PluginView[]} */
  #pluginViews = [];

  /** @param {EditorState} state */
  constructor(state) {
    this.state = state;
    this.dispatch = this.dispatch.bind(this);
    for (const { spec } of state.plugins) {
      if (spec.view) this.#pluginViews.push(spec.view(/** @type {any} */ (this)));
    }
  }

  /** False while a plugin says so, as Yjs's does while it shows a snapshot. */
  get editable() {
    return this.state.plugins.every((plugin) => plugin.props.editable?.call(plugin, this.state) !== false);
  }

  hasFocus() {
    return false;
  }

  /** @param {Transaction} tr */
  dispatch(tr) {
    this.updateState(this.state.apply(tr));
  }

  /** @param {EditorState} state */
  updateState(state) {
    const before = this.state;
    this.state = state;
    for (const view of this.#pluginViews) view.update?.(/** @type {any} */ (this), before);
  }

  destroy() {
    this.isDestroyed = true;
    for (const view of this.#pluginViews.splice(0)) view.destroy?.();
  }
}
