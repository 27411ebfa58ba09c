// A worker that unpacks the game. The memory that this takes is given back when it ends.
import start, { unpack } from "./unpacker.js";

onmessage = async ({ data }) => {
  try {
    await start({ module_or_path: new URL("unpacker_bg.wasm", import.meta.url) });
    const bytes = unpack(new Uint8Array(data));
    postMessage(bytes, [bytes.buffer]);
  } catch (error) {
    reportError(error);
  }
  close();
};
