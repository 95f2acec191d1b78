// Bundles libraries.js around the ProseMirror of the test page's import map.

export default {
  define: { "process.env.NODE_ENV": '"production"' },
  build: {
    lib: { entry: "libraries.js", formats: ["es"], fileName: () => "libraries.js" },
    emptyOutDir: false,
    minify: false,
    rolldownOptions: { external: /^prosemirror-(history|model|state|transform|view)$/ },
  },
};
