// What the game asks of the browser. `src/platform/browser.rs` and `src/window/page.rs` call these.
"use strict";

const element = (id) => document.getElementById(id);

const host = (() => {
  const events = [];
  // The file that was last picked or dropped.
  let given = null;
  let largestFile = 0;
  let wake = () => {};
  let audio = null;

  // A path with a folder is in the browser's storage, after a line with the time at which it was written.
  const isStored = (path) => path.includes("/");
  function stored(path) {
    try {
      const entry = localStorage.getItem(path);
      const cut = entry.indexOf("\n");
      return { time: Number(entry.slice(0, cut)), text: entry.slice(cut + 1) };
    } catch {
      return null;
    }
  }

  function download(name, bytes) {
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  function tell(kind, text) {
    events.push([kind, text]);
    wake();
  }

  async function give(kind, file) {
    if (!file) return;
    // The game says why a file that is too large, or that cannot be read, does not open.
    const bytes = file.size > largestFile ? new ArrayBuffer(0) : await file.arrayBuffer().catch(() => null);
    given = bytes && { name: file.name, length: file.size, bytes: new Uint8Array(bytes) };
    tell(kind, file.name);
  }

  element("picker").addEventListener("change", ({ target }) => give("picked", target.files[0]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    give("dropped", event.dataTransfer.files[0]);
  });
  addEventListener("hashchange", () => location.hash && tell("link", location.hash));
  // A page may make a sound only after it has been touched.
  for (const kind of ["pointerup", "keydown"]) {
    addEventListener(kind, () => (audio ??= new AudioContext()).resume(), true);
  }

  // Where a phone's screen is emulated, this leaves out its pixel ratio. Without it, the window measures itself as in Safari.
  delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;

  // A page that is served over plain HTTP, as on a school's own network, has only the older way to copy.
  if (!navigator.clipboard) {
    const writeText = async (text) => {
      const fill = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
        event.stopImmediatePropagation();
      };
      addEventListener("copy", fill, true);
      document.execCommand("copy");
      removeEventListener("copy", fill, true);
    };
    Object.defineProperty(navigator, "clipboard", { value: { writeText } });
  }

  return {
    tell,
    connect(waker, largest) {
      [wake, largestFile] = [waker, largest];
    },
    next_event: () => events.shift() ?? [],
    fragment: () => location.hash,
    address: () => location.origin + location.pathname,
    instance: () => crypto.getRandomValues(new Uint32Array(1))[0],
    time_now: () => Date.now(),

    file_length: (path) => (isStored(path) ? stored(path)?.text.length : given?.name === path ? given.length : undefined),
    read: (path) => (isStored(path) ? new TextEncoder().encode(stored(path)?.text) : given.bytes),
    time_written: (path) => stored(path)?.time ?? 0,
    write(path, bytes) {
      try {
        if (isStored(path)) localStorage.setItem(path, `${Date.now()}\n${new TextDecoder().decode(bytes)}`);
        else download(path, bytes);
        return true;
      } catch {
        return false;
      }
    },
    remove: (path) => stored(path) && localStorage.removeItem(path),
    stored_in(folder) {
      try {
        return Object.keys(localStorage).filter((path) => path.startsWith(`${folder}/`));
      } catch {
        return [];
      }
    },
    pick_file() {
      element("picker").value = "";
      element("picker").click();
    },

    // Unlike a timer, a message is not slowed down in a tab that is out of sight.
    make_way: () =>
      new Promise((resume) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resume(port1.close());
        port2.postMessage(null);
      }),

    play_sound(samples, rate) {
      if (audio?.state !== "running") return;
      const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
      buffer.copyToChannel(samples, 0);
      const source = new AudioBufferSourceNode(audio, { buffer });
      source.connect(audio.destination);
      source.start();
    },
  };
})();
