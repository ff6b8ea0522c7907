// Opens an answer's citations in the files of a chat's subject, which is `{workspace}` or `{repo}`.
import { get } from "../lib/api.js";
import { linkCitationsTo, showCitedFile } from "../lib/citations.js";

/** Opens a file as it is now, at the lines that were cited. */
export async function openFile(subject, citation) {
  await showCitedFile(await get("/v1/chat/file", { ...subject, path: citation.path }), citation);
}

/** Turns the citations in a rendered answer into links. Returns the answer. */
export function linkCitations(answer, citations, subject) {
  return linkCitationsTo(answer, citations, (citation) => openFile(subject, citation));
}
