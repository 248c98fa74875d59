import { describe } from "vitest";
import { correctionsContract } from "./contract/corrections.js";
import { erasureContract } from "./contract/erasure.js";
import { changesContract } from "./contract/changes.js";
import { gateContract } from "./contract/gate.js";
import { pagesContract } from "./contract/pages.js";
import { racesContract } from "./contract/races.js";
import { recordsContract } from "./contract/records.js";
import { reviewContract } from "./contract/review.js";
import { rollbackContract } from "./contract/rollback.js";
import { versionsContract } from "./contract/versions.js";

/** The tests that every back end passes. `makeLocation` gives an empty store's folder or URL, and may be async. */
export function storeContract(makeLocation, { isShared = true } = {}) {
  describe("versions", () => {
    versionsContract(makeLocation);
  });
  describe("records", () => {
    recordsContract(makeLocation);
    pagesContract(makeLocation);
  });
  describe("corrections", () => {
    correctionsContract(makeLocation);
  });
  describe("erasure and compaction", () => {
    erasureContract(makeLocation);
  });
  describe("held answers", () => {
    reviewContract(makeLocation);
  });
  describe("the gate", () => {
    gateContract(makeLocation);
    changesContract(makeLocation);
  });
  describe("rollback", () => {
    rollbackContract(makeLocation);
  });
  describe("races", () => {
    racesContract(makeLocation, { isShared });
  });
}
