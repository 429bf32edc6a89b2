// How a data set is read. Reading large files takes a while, so the last result serves until something changes.
import { get } from "../core/api.js";
import { lang } from "../core/words.js";

let last = {};

export async function readingOf(upload) {
  const key = JSON.stringify(upload);
  if (last.key !== key) last = { key, reading: await get(`/uploads/${upload.id}/reading?lang=${lang}`) };
  return last.reading;
}

export function forgetReading() {
  last = {};
}
