// Loads the game behind a progress bar, and says plainly why it cannot start or go on.
"use strict";

(async () => {
  const MESSAGES = {
    loading: ["Loading Sloshbox…", "正在载入 Sloshbox…"],
    reload: ["Reload", "重新载入"],
    file: [
      "This page must come from a web server. Run “python3 -m http.server” in its folder, or use the desktop program.",
      "此页面需要通过网页服务器打开。请在它的文件夹中运行“python3 -m http.server”，或改用桌面程序。",
    ],
    old: [
      "This browser is too old for Sloshbox. Update it, or use the desktop program.",
      "此浏览器版本过旧，无法运行 Sloshbox。请更新浏览器，或改用桌面程序。",
    ],
    webgl: [
      "Sloshbox needs WebGL2, which this browser lacks or has turned off. Turn on hardware acceleration, try another browser, or use the desktop program.",
      "Sloshbox 需要 WebGL2，但此浏览器不支持或已将其关闭。请开启硬件加速、换一个浏览器，或改用桌面程序。",
    ],
    network: ["Sloshbox could not be downloaded. Check the connection.", "Sloshbox 下载失败，请检查网络连接。"],
    lost: ["The browser has taken the graphics away from this page.", "浏览器收回了此页面的图形资源。"],
    stopped: ["Sloshbox has stopped because of a fault.", "Sloshbox 因故障停止了运行。"],
    kept: ["Your work is kept, and comes back when you reload.", "你的工作已保留，重新载入后会恢复。"],
    unkept: ["The browser's storage is full, so your work has been downloaded.", "浏览器的存储空间已满，你的工作已作为文件下载。"],
  };
  const OWN_WORK = "sloshbox-own-work";
  const folder = document.currentScript.src;
  const [root, cover, progress] = [document.documentElement, element("cover"), element("progress")];
  const words = (key) => MESSAGES[key][Number(root.lang === "zh")];
  let game = null;
  let hasFailed = false;

  // Returns the key of what became of the work, if there was any.
  function keepWork() {
    try {
      const path = game?.keep_work();
      sessionStorage.setItem(OWN_WORK, path ?? "");
      return path && "kept";
    } catch {
      return game?.has_work() && "unkept";
    }
  }

  function stop(key, detail) {
    if (hasFailed) return;
    hasFailed = true;
    const fate = keepWork();
    if (fate === "unkept") game.download_work();
    element("message").textContent = [words(key), fate && words(fate), detail].filter(Boolean).join(" ");
    Object.assign(element("reload"), { textContent: words("reload"), hidden: false, onclick: () => location.reload() });
    [cover.hidden, progress.hidden] = [false, true];
  }

  Object.assign(host, {
    fail: (reason) => stop("stopped", `(${reason})`),
    work_before_reload() {
      try {
        const isReturn = performance.getEntriesByType("navigation")[0].type !== "navigate";
        return (isReturn && sessionStorage.getItem(OWN_WORK)) || undefined;
      } catch {
        return undefined;
      }
    },
    show_frame(title, language, notice) {
      if (hasFailed) return;
      if (document.title !== title) document.title = title;
      if (root.lang !== language) root.lang = language;
      // For screen readers, which cannot see into a canvas.
      if (element("notice").textContent !== notice) element("notice").textContent = notice;
      if (!cover.hidden && window === top) element("game").focus();
      cover.hidden = true;
    },
  });
  addEventListener("beforeunload", (event) => !hasFailed && keepWork() === "unkept" && event.preventDefault());
  document.addEventListener("visibilitychange", () => document.hidden && keepWork());
  element("game").addEventListener("webglcontextlost", () => stop("lost"));

  const asked = location.hash.match(/[#&]lang=(\w+)/i)?.[1] ?? navigator.language;
  root.lang = /^zh/i.test(asked) ? "zh" : "en";
  element("message").textContent = words("loading");
  if (location.protocol === "file:") return stop("file");
  if (!window.WebAssembly) return stop("old");
  if (!document.createElement("canvas").getContext("webgl2")) return stop("webgl");

  async function download() {
    const response = await fetch(new URL("sloshbox.wasm.packed", folder));
    const count = (chunk, next) => {
      progress.value += chunk.length;
      next.enqueue(chunk);
    };
    const packed = await new Response(response.body.pipeThrough(new TransformStream({ transform: count }))).arrayBuffer();
    // The bar goes on moving while the game is unpacked and started.
    progress.removeAttribute("value");
    const worker = new Worker(new URL("unpack.js", folder), { type: "module" });
    worker.postMessage(packed, [packed]);
    return (await new Promise((onmessage, onerror) => Object.assign(worker, { onmessage, onerror }))).data;
  }
  const program = await Promise.all([import(new URL("sloshbox.js", folder)), download()]).catch(console.error);
  if (!program) return stop("network");
  const [bindings, bytes] = program;
  try {
    await bindings.default({ module_or_path: bytes });
  } catch (error) {
    return stop(error instanceof WebAssembly.CompileError ? "old" : "stopped", `(${error})`);
  }
  game = bindings;
  window.sloshbox = { run: game.run };
  // Without it, the page only does not work offline.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
})();
