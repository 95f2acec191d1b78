// Loads the playground, and says so if it cannot. It imports nothing itself, so
// it runs even when another module is missing.

try {
  await import("./main.js");
} catch (error) {
  const reason = String(error instanceof Error ? error.message : error).replace(/^stet: /, "");
  document.body.classList.add("failed");
  document.getElementById("status")?.replaceChildren("Not running");
  document.getElementById("reason")?.replaceChildren(reason);
  document.getElementById("failure")?.removeAttribute("hidden");
}

export {};
