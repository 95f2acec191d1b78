// Package htmltest has edited HTML files judged by the programs that read them:
// WordPress's block parser, and Chromium with Vue, AngularJS and its XML parser.
// Run "npm ci" here first.
package htmltest
