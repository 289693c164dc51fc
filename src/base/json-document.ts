import { getNodeValue, type Node, parseTree } from 'jsonc-parser'
import { appendMember, lineEnding, removeMember, replaceNode, replaceValue } from './json-text.js'
import { parseJsonc } from './jsonc.js'

export type JsonPath = (string | number)[]

/**
 * The text of each object or list that was there, and empty, before Winnow added to it. The key is its path. An empty
 * text stands for a property that was missing.
 */
export type FoundEmpty = Record<string, string>

const keyOf = (path: JsonPath): string => path.join('.')

/** A settings file's text, edited in place. Every method throws rather than lose anything. */
export class JsonDocument {
  constructor(
    public text: string,
    readonly foundEmpty: FoundEmpty = {},
  ) {
    this.check()
  }

  private check(): void {
    const { fault } = parseJsonc(this.text)
    if (fault) throw new Error(fault)
    if ((this.node([])?.type ?? 'object') !== 'object') throw new Error('it must hold an object')
  }

  private change(text: string): void {
    this.text = text
    this.check()
  }

  /** Of two equal keys the last counts, as it does for the hosts. */
  private node(path: JsonPath): Node | undefined {
    let node = parseTree(this.text, [], { allowTrailingComma: true, allowEmptyContent: true })
    for (const step of path) {
      const members = node?.type === (typeof step === 'number' ? 'array' : 'object') ? node.children! : []
      node =
        typeof step === 'number'
          ? members[step]
          : members.findLast(({ children }) => children![0]!.value === step)?.children?.[1]
    }
    return node
  }

  private sourceOf({ offset, length }: Node): string {
    return this.text.slice(offset, offset + length)
  }

  get(path: JsonPath): unknown {
    const node = this.node(path)
    return node && getNodeValue(node)
  }

  /** The elements of the list at `path`. Anything else has none. */
  list(path: JsonPath): unknown[] {
    const value = this.get(path)
    return Array.isArray(value) ? value : []
  }

  /** Adds a property to the object at `path`, or without a `key`, an element to the list. Makes what is missing. */
  add(path: string[], key: string | undefined, value: unknown): void {
    const container = this.node(path)
    const wrapped = key === undefined ? [value] : { [key]: value }
    if (!container && path.length > 0) this.add(path.slice(0, -1), path.at(-1), wrapped)
    else if (!container) {
      const eol = lineEnding(this.text)
      const blank = `${this.text.trim() && this.text.trimEnd() + eol}{}${eol}`
      this.change(appendMember(blank, new JsonDocument(blank).node([])!, key, value))
    } else if (container.type !== (key === undefined ? 'array' : 'object')) {
      throw new Error(`"${keyOf(path)}" must be ${key === undefined ? 'a list' : 'an object'}`)
    } else {
      if (container.children!.length === 0) this.foundEmpty[keyOf(path)] = this.sourceOf(container)
      this.change(appendMember(this.text, container, key, value))
    }
  }

  /** Adds a top-level property that the file needs, and that says nothing of Winnow. */
  addIfMissing(key: string, value: unknown): void {
    if (this.get([key]) !== undefined) return
    this.add([], key, value)
    this.foundEmpty[key] = ''
  }

  /** Takes back `addIfMissing`. */
  removeIfAdded(key: string): void {
    if (this.foundEmpty[key] === '' && this.get([key]) !== undefined) this.remove([key])
  }

  /** Changes a value that is there. */
  set(path: JsonPath, value: string | boolean): void {
    if (this.get(path) !== value) this.change(replaceValue(this.text, this.node(path)!, value))
  }

  /** Removes a member, and then each object or list around it that was only there for its sake. */
  remove(path: JsonPath): void {
    const node = this.node(path)!
    this.change(removeMember(this.text, node.parent!.type === 'property' ? node.parent! : node))
    const outer = path.slice(0, -1)
    const container = this.node(outer)!
    if (container.children!.length > 0) return
    const [now, found] = [this.sourceOf(container), this.foundEmpty[keyOf(outer)]]
    const withoutBlanks = (source: string): string => source.replace(/\s/g, '')
    if (found !== undefined && withoutBlanks(found) === withoutBlanks(now)) {
      this.change(replaceNode(this.text, container, found))
    } else if (withoutBlanks(now).length === 2) {
      if (outer.length > 0) this.remove(outer)
      else this.change(replaceNode(this.text, container, '{}'))
    }
  }
}
