// Package tiptaptest compares stet with real Tiptap, which its tests run in Node.
// Run npm ci here first.
package tiptaptest
