import { panel } from "../layout.js";
import { timeOf } from "../words.js";
import { item, pagedList } from "./acts.js";

/** @param {any} entry */
function actionItem({ done_at, operator, action, subject, details }) {
  const told = Object.entries(details).map(
    ([name, value]) => ` · ${name}: ${JSON.stringify(value)}`,
  );
  return item(`${operator ?? "At the database"}: ${action} ${subject ?? ""}`, [
    timeOf(done_at),
    told,
  ]);
}

export const logSection = async () =>
  panel("What operators have done", await pagedList("actions", {}, actionItem, "Nothing yet."));
