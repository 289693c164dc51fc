// Matches a path against any number of globs in one pass. The globs share an NFA shaped like a trie, which is turned
// into a DFA as paths need it. A walker keeps the state reached after `folder/` and feeds it only each name, so the
// cost is one table look-up a byte, and no glob can make it backtrack.
import type { BytePath } from './byte-path.js'
import { SLASH, type Token } from './glob.js'

/** What the last rule that matches says: a plain one, one that starts with `!`, or none. */
export type Verdict = 'plain' | 'negated' | undefined

export interface Rule {
  tokens: Token[]
  /** A literal name that follows the tokens. It costs no states, but only `verdict` sees it, and only given a bare name. */
  name?: BytePath
  negated: boolean
  foldersOnly: boolean
}

/** A state costs up to 2 KB. Past this many they are dropped and built again on demand. */
const MAX_STATES = 4096

/** The last rule that ends somewhere, for a file and for a folder. */
interface Ending {
  fileRule: number
  folderRule: number
}

class Node implements Ending {
  readonly bytes = new Map<number, Node>()
  readonly tests: { accepts: (byte: number) => boolean; to: Node }[] = []
  /** Whether a test tells apart other bytes than `/`. */
  hasClass = false
  /** Reached without reading a byte. */
  readonly also: Node[] = []
  readonly shared = new Map<string, Node>()
  names: Map<BytePath, Ending> | undefined
  fileRule = -1
  folderRule = -1
  constructor(readonly id: number) {}
}

/** Where a set of globs stands after the start of a path. */
export class GlobState implements Ending {
  readonly next: (GlobState | undefined)[] = new Array(256)
  /** What follows any byte that no glob names at this point. */
  other: GlobState | undefined
  /** No path that starts this way can match. */
  readonly dead: boolean
  readonly fileRule: number = -1
  readonly folderRule: number = -1
  private readonly names: Map<BytePath, Ending>[] = []

  constructor(
    private readonly set: GlobSet,
    readonly nodes: Node[],
  ) {
    this.dead = nodes.length === 0
    for (const { fileRule, folderRule, names } of nodes) {
      this.fileRule = Math.max(this.fileRule, fileRule)
      this.folderRule = Math.max(this.folderRule, folderRule)
      if (names) this.names.push(names)
    }
  }

  after(text: BytePath, from = 0, to = text.length): GlobState {
    let state: GlobState = this
    for (let i = from; i < to; i++) {
      const byte = text.charCodeAt(i)
      state = state.next[byte] ?? this.set.step(state, byte)
    }
    return state
  }

  /** The state for what lies in the folder `name`. */
  inside(name: BytePath): GlobState {
    return this.after(name).after('/')
  }

  verdict(name: BytePath, isFolder: boolean): Verdict {
    if (this.dead) return undefined
    const end = this.after(name)
    let last = isFolder ? end.folderRule : end.fileRule
    for (let i = 0; i < this.names.length; i++) {
      const named = this.names[i]!.get(name)
      if (named) last = Math.max(last, isFolder ? named.folderRule : named.fileRule)
    }
    return last < 0 ? undefined : this.set.rules[last]!.negated ? 'negated' : 'plain'
  }
}

function endingOf(node: Node, name: BytePath): Ending {
  node.names ??= new Map()
  if (!node.names.has(name)) node.names.set(name, { fileRule: -1, folderRule: -1 })
  return node.names.get(name)!
}

class GlobSet {
  readonly start: GlobState
  /** Bound, so that V8 does not compile all of this rare path into each of a walk's hot functions. */
  readonly step = this.addStep.bind(this)
  private nodeCount = 0
  private readonly states = new Map<string, GlobState>()

  constructor(readonly rules: Rule[]) {
    const root = this.node()
    rules.forEach((rule, index) => {
      const node = this.extend(root, rule.tokens)
      const end = rule.name === undefined ? node : endingOf(node, rule.name)
      end.folderRule = index
      if (!rule.foldersOnly) end.fileRule = index
    })
    this.start = this.stateOf(new Set([root]))
  }

  private addStep(from: GlobState, byte: number): GlobState {
    const isNamed = byte === SLASH || from.nodes.some((node) => node.hasClass || node.bytes.has(byte))
    if (!isNamed) from.other ??= this.follow(from, byte)
    const state = isNamed ? this.follow(from, byte) : from.other!
    from.next[byte] = state
    return state
  }

  private follow(from: GlobState, byte: number): GlobState {
    const reached = new Set<Node>()
    for (const node of from.nodes) {
      const literal = node.bytes.get(byte)
      if (literal) reached.add(literal)
      for (const { accepts, to } of node.tests) if (accepts(byte)) reached.add(to)
    }
    return this.stateOf(reached)
  }

  private stateOf(reached: Set<Node>): GlobState {
    for (const node of reached) for (const other of node.also) reached.add(other)
    const nodes = [...reached].sort((a, b) => a.id - b.id)
    const key = nodes.map((node) => node.id).join()
    const known = this.states.get(key)
    if (known) return known
    if (this.states.size >= MAX_STATES) {
      for (const state of [this.start, ...this.states.values()]) {
        state.next.fill(undefined)
        state.other = undefined
      }
      this.states.clear()
    }
    const state = new GlobState(this, nodes)
    this.states.set(key, state)
    return state
  }

  private node(): Node {
    return new Node(this.nodeCount++)
  }

  private extend(from: Node, tokens: Token[]): Node {
    return tokens.reduce((node, token) => this.child(node, token), from)
  }

  private child(from: Node, token: Token): Node {
    if (token.kind === 'either') {
      const end = this.node()
      for (const branch of token.branches) this.extend(from, branch).also.push(end)
      return end
    }
    if (token.kind === 'byte') {
      if (!from.bytes.has(token.byte)) from.bytes.set(token.byte, this.node())
      return from.bytes.get(token.byte)!
    }
    const key = token.kind === 'class' ? `${token.negated}${token.ranges}` : token.kind
    if (!from.shared.has(key)) from.shared.set(key, this.wildcard(from, token))
    return from.shared.get(key)!
  }

  private wildcard(from: Node, token: Token): Node {
    const to = this.node()
    if (token.kind === 'class') {
      const { negated, ranges } = token
      from.hasClass = true
      from.tests.push({ to, accepts: (byte) => negated !== ranges.some(([low, high]) => low <= byte && byte <= high) })
      return to
    }
    from.also.push(to)
    if (token.kind === 'folders')
      this.child(from, { kind: 'rest' }).tests.push({ to, accepts: (byte) => byte === SLASH })
    else to.tests.push({ to, accepts: (byte) => token.kind === 'rest' || byte !== SLASH })
    return to
  }
}

/** The state of `rules` at the start of a path. */
export function compileGlobs(rules: Rule[]): GlobState {
  return new GlobSet(rules).start
}
