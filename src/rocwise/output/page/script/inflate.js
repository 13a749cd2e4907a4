// A snippet's markup and numbers travel compressed. Its style and its script stay readable.

export const packed = atob(String(document.querySelector("template")?.dataset.packed));
const inflated = new Blob([Uint8Array.from(packed, (byte) => byte.charCodeAt(0))])
  .stream()
  .pipeThrough(new DecompressionStream("deflate"));
document.body.innerHTML = await new Response(inflated).text();
