// Requests to the app, which are all that this page may make.

export const { root = "", unreachable = "", mostBytes, tooLarge } = document.body.dataset;
export const { lang } = document.documentElement;

let running = 0;

/** A refusal, in the page's language. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {BodyInit | null} body Null for a GET.
 */
export async function ask(path, body = "") {
  const url = new URL(path, location.href);
  url.searchParams.set("lang", lang);
  document.body.classList.toggle("asking", ++running > 0);
  try {
    const answer = await fetch(url, { method: body === null ? "GET" : "POST", body }).catch(() => {
      throw new Refusal(unreachable);
    });
    if (!answer.ok) throw new Refusal(await answer.text());
    return answer;
  } finally {
    document.body.classList.toggle("asking", --running > 0);
  }
}

/**
 * Add files to a study, or start one with them. Returns its address.
 * @param {File[]} files
 * @param {string} study
 */
export async function upload(files, study = "") {
  // A browser shows no answer to an upload that is cut short, so this limit is told here too.
  if (files.some((file) => file.size > Number(mostBytes))) throw new Refusal(tooLarge);
  let address = study;
  for (const file of files) {
    const path = address ? `${address}/files` : `${root}studies`;
    const answer = await ask(`${path}?${new URLSearchParams({ name: file.name })}`, file);
    address = answer.headers.get("Location") ?? "";
  }
  return address;
}
