// Reads a JSON array of posts, and prints the blocks that WordPress finds in each.
import { readFileSync } from "node:fs";
import { parse } from "@wordpress/block-serialization-default-parser";

/** @type {string[]} */
const posts = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(posts.map((post) => parse(post))));
