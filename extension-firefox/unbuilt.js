// Firefox loads this folder even without pkg/, and would then do nothing at all.
fetch("pkg/host.js")
  .then((response) => response.text())
  .catch(() => browser.tabs.create({ url: "unbuilt.html" }));
