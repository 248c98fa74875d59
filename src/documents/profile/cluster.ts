import { bareKey } from "../../base/index.js";
import type { KindGuess } from "./guess-kind.js";
import { likeness, NEEDED, neededFor, tellingKeys } from "./likeness.js";
import { compareText } from "./shape.js";
import type { Signature } from "./signature.js";

/** A neighbour with this share of its keys known to a kind is a sparse member of it, whatever it lacks. */
const CONTAINED = 0.8;
/** A kind with this many signatures takes in strays: neighbours that are few, and tiny or partly alike. */
const IRREGULAR = 10;
const STRAYS = { share: 0.05, keys: 3 };

/** The documents that seem to be of one kind. */
export class Cluster {
  readonly signatureIds: string[] = [];
  readonly collections = new Set<string>();
  /** By bare key: its first spelling, and how many documents have it. */
  readonly keys = new Map<string, { readonly spelling: string; count: number }>();
  documents = 0;
  readonly #votes = new Map<string, { readonly guess: KindGuess; count: number }>();
  #guess: KindGuess;
  #core: Set<string> | undefined;

  constructor({ id, keys, collection }: Signature, guess: KindGuess, documents: number) {
    this.documents = documents;
    this.signatureIds.push(id);
    this.collections.add(collection);
    for (const spelling of keys) this.keys.set(bareKey(spelling), { spelling, count: documents });
    this.#votes.set(`${guess.name} ${guess.from}`, { guess, count: documents });
    this.#guess = guess;
  }

  /** The guess that most of its documents make. */
  get guess(): KindGuess {
    return this.#guess;
  }

  /** The bare keys that most of its documents have. */
  get core(): ReadonlySet<string> {
    return (this.#core ??= new Set(
      [...this.keys].flatMap(([key, { count }]) => (count * 2 > this.documents ? key : [])),
    ));
  }

  absorb(other: Cluster): void {
    this.documents += other.documents;
    this.signatureIds.push(...other.signatureIds);
    for (const collection of other.collections) this.collections.add(collection);
    addCounts(this.keys, other.keys);
    addCounts(this.#votes, other.#votes);
    this.#guess = [...this.#votes.values()].reduce((best, vote) =>
      vote.count > best.count ? vote : best,
    ).guess;
    this.#core = undefined;
  }

  /** The likeliest of `hosts` to be of this cluster's kind, if any is. */
  findHost(hosts: Iterable<Cluster>): Cluster | undefined {
    let best: { host: Cluster; margin: number } | undefined;
    for (const host of hosts) {
      const margin = this.#margin(host);
      if (margin >= 0 && (best === undefined || margin > best.margin)) best = { host, margin };
    }
    return best?.host;
  }

  /** By how much the two are more alike than they need to be. */
  #margin(host: Cluster): number {
    const filled = this.core.size > 0 ? this.core : new Set(this.keys.keys());
    const alike = likeness({ filled }, host.keys, [...host.core]);
    const [own, hosts] = [this.guess, host.guess];
    const needed = hosts.from === "nothing" ? NEEDED.noSign : neededFor(hosts.name, own);
    const isNeighbour =
      needed < NEEDED.noSign ||
      (needed < NEEDED.otherKind && [...this.collections].some((one) => host.collections.has(one)));
    if (alike >= needed || !isNeighbour) return alike - needed;
    const isStray =
      host.signatureIds.length >= IRREGULAR &&
      this.documents <= host.documents * STRAYS.share + 1 &&
      (filled.size <= STRAYS.keys || tellingKeys([...filled]).some((key) => host.core.has(key)));
    return isStray || likeness({ filled }, host.keys, []) >= CONTAINED ? 0 : -1;
  }
}

/** Sorts signatures, each with its count of documents, into kinds. The order in which they are given does not matter. */
export function clusterSignatures(counted: readonly (readonly [Signature, number])[]): Cluster[] {
  const guessOf = trustedGuesses(counted);
  // The fullest documents come first, so that sparse ones find their keys known.
  let clusters = counted
    .toSorted(([a], [b]) => b.keys.length - a.keys.length || compareText(a.id, b.id))
    .map(([signature, count]) => new Cluster(signature, guessOf(signature), count));
  for (let before = Infinity; clusters.length < before;) {
    before = clusters.length;
    const hosts: Cluster[] = [];
    for (const cluster of clusters) {
      const host = cluster.findHost(hosts);
      if (host === undefined) hosts.push(cluster);
      else host.absorb(cluster);
    }
    clusters = hosts.sort((a, b) => b.documents - a.documents);
  }
  return clusters;
}

/** Where most files of a folder have a name of their own, those names are of things and not of kinds. */
function trustedGuesses(
  counted: readonly (readonly [Signature, number])[],
): (signature: Signature) => KindGuess {
  const folders = new Map<string, { names: Set<string>; documents: number }>();
  for (const [{ collection, guess }, count] of counted) {
    const folder = folders.get(collection) ?? { names: new Set(), documents: 0 };
    folders.set(collection, folder);
    folder.names.add(guess.name);
    folder.documents += count;
  }
  return ({ collection, guess, innerGuess }) => {
    const { names, documents } = folders.get(collection) ?? { names: new Set(), documents: 0 };
    return names.size >= IRREGULAR && names.size * 2 > documents ? innerGuess : guess;
  };
}

function addCounts<Entry extends { count: number }>(
  sums: Map<string, Entry>,
  more: ReadonlyMap<string, Entry>,
): void {
  for (const [key, entry] of more) {
    const sum = sums.get(key);
    if (sum === undefined) sums.set(key, { ...entry });
    else sum.count += entry.count;
  }
}
