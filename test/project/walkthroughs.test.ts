// test/package/walkthroughs.test.ts follows the same pages with the real npm and npx.
import { CLI, ROOT } from "../support/cli.js";
import { userProject } from "../support/user-project.js";
import { testWalkthroughs } from "../support/walkthroughs.js";

/** Stands in for what needs the registry. Like the real `npx`, it finds a program only where npm has installed. */
const withoutRegistry = (project) => `
npm() {
  if [ "$1" = install ]; then ln -sfn "${project}/node_modules" node_modules; else command npm "$@"; fi
}
npx() {
  local program="$1"; shift
  [ -e node_modules ] || return 127
  if [ "$program" = gedanken ]; then "${process.execPath}" "${CLI}" "$@"; else "${ROOT}node_modules/.bin/$program" "$@"; fi
}`;

testWalkthroughs(() => ({ prelude: withoutRegistry(userProject()) }));
