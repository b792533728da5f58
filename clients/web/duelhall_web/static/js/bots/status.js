// Says in words what a hosted bot and its newest version are doing.

import { asSentence } from "../api.js";
import { h } from "../dom.js";
import { timeElement } from "../format.js";
import { redrawOnChange } from "./refreshing.js";

/** @param {BotVersion | undefined} version */
export const isPending = (version) =>
  version?.status === "queued" || version?.status === "building";

/**
 * Describe the newest version, unless it has passed.
 * @param {BotVersion | undefined} version
 */
function uploadText(version) {
  if (!version || version.status === "passed") return null;
  const text = {
    queued: "is waiting for a runner.",
    building: "is being built, and then plays a trial.",
    rejected: "was rejected.",
  }[version.status];
  return `Version ${version.number} ${text}`;
}

/** @param {Hosting} hosting */
function playText({ status, live, paused, problem }) {
  const why = problem ? ` ${asSentence(problem)}` : "";
  return {
    none: paused ? "It is paused, and will not play until you resume it." : null,
    waiting: `Version ${live} is live, and waiting for a runner to connect it.${why}`,
    online: `Version ${live} is live and online.`,
    pausing: "It is finishing its matches, and then pauses.",
    paused: `It is paused. Version ${live} plays again when you resume it.`,
  }[status];
}

/**
 * Return a paragraph for the newest upload if it is pending or was rejected, and one for the
 * version that plays.
 * @param {Hosting} hosting
 */
export function statusParagraphs(hosting) {
  const [newest] = hosting.versions;
  const [upload, play] = [uploadText(newest), playText(hosting)];
  return [
    upload &&
      h(
        "p",
        { class: newest.status === "rejected" && "failure" },
        h("strong", null, upload),
        newest.problem && ` ${asSentence(newest.problem)}`,
      ),
    play && h("p", null, play),
  ];
}

/** @param {OwnBot["benched"]} benched */
export const benchNotice = (benched) =>
  benched &&
  h(
    "p",
    { class: "failure" },
    "Benched",
    benched.until && [" until ", timeElement(benched.until)],
    `: ${benched.reason}`,
  );

/** Return an `element` that warns while no runner is online, and a function that updates it. */
export function runnerWarning() {
  const element = h("div", { class: "runner-warning", role: "status" });
  const draw = redrawOnChange(
    element,
    (/** @type {boolean} */ isMissed) =>
      isMissed &&
      h(
        "p",
        null,
        h("strong", null, "No runner is online."),
        " Uploads are kept, but nothing is built or played until one is. If this goes on, tell the operator.",
      ),
  );
  /** @param {HostingOverview} overview */
  const show = ({ runners, may_upload, bots }) => draw(!runners && (may_upload || bots.length > 0));
  return { element, show };
}
