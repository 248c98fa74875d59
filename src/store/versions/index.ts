// The manifest as data. A door of its own, because it does not load Zod.
export { type Actor, currentPerson } from "./actor.js";
export { successorOf } from "./former-ids.js";
export {
  COMPATIBILITY_RULES,
  type GateSettings,
  type ListedVersion,
  type Manifest,
  REVIEW_RULES,
  type Version,
  type VersionFacts,
  type VersionId,
} from "./manifest.js";
export { stateUnder } from "./record-states.js";
export { awaitsReview, settingsFor, sharesDrafts } from "./settings.js";
export { isHeld, stampedName, stampedVersion, stampOf, stands } from "./stamps.js";
export { toListed } from "./version-state.js";
export {
  activeVersion,
  activeVersions,
  allVersions,
  currentVersion,
  findVersion,
  isOvertaken,
  label,
  latestActivated,
  listNames,
  requireActive,
  requireName,
  requireVersion,
  versionsByName,
  versionsOf,
} from "./versions.js";
