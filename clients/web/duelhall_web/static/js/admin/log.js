// The admin page's Log section: what operators have done, newest first.

import { panel } from "../layout.js";
import { timeElement } from "../format.js";
import { listItem, pagedList } from "./action-lists.js";

/** @param {{done_at: string, sentence: string}} entry */
const actionItem = ({ done_at, sentence }) => listItem(sentence, timeElement(done_at));

export const logSection = async () =>
  panel("What operators have done", await pagedList("actions", {}, actionItem, "Nothing yet."));
