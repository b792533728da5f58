import { panel } from "../layout.js";
import { timeOf } from "../words.js";
import { item, pagedList } from "./acts.js";

/** @param {{done_at: string, sentence: string}} entry */
const actionItem = ({ done_at, sentence }) => item(sentence, timeOf(done_at));

export const logSection = async () =>
  panel("What operators have done", await pagedList("actions", {}, actionItem, "Nothing yet."));
