// Has dev-hooks.js stop collecting, and put back what it wrapped.
dispatchEvent(new CustomEvent("outrigger-dev-stop"));
