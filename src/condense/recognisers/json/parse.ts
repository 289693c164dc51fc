/** A JSON reader that keeps positions, so that what is shown is the original's own text, large numbers included. */

/** Deeper documents are left to the general path. */
const MAX_DEPTH = 200
/** And so are larger ones: a value costs some 300 bytes by the time that its list is thinned. */
const MAX_VALUES = 600_000
const SCALAR = /-?\d[\d.eE+-]*|true|false|null/y

export interface JsonNode {
  /** Its name in its object, or empty. */
  key: string
  /** Where it starts, its key included. */
  start: number
  /** Where its value starts. */
  value: number
  end: number
  /** Absent for a scalar. */
  children: JsonNode[] | undefined
}

export class JsonReader {
  /** After a failed read, how far the text was JSON. */
  at = 0
  private values = 0

  constructor(private readonly text: string) {}

  read(start: number): JsonNode | undefined {
    this.at = start
    return this.member(false, 0)
  }

  private member(keyed: boolean, depth: number): JsonNode | undefined {
    if (++this.values > MAX_VALUES) return undefined
    const start = this.skipSpace()
    let key = ''
    if (keyed) {
      if (!this.string()) return undefined
      key = this.text.slice(start + 1, this.at - 1)
      if (!this.take(':')) return undefined
    }
    const value = this.skipSpace()
    const opener = this.text[value]
    let children: JsonNode[] | undefined
    if (opener === '{' || opener === '[') {
      children = depth < MAX_DEPTH ? this.children(opener === '{', depth) : undefined
      if (!children) return undefined
    } else if (!this.string() && !this.scalar()) return undefined
    return { key, start, value, end: this.at, children }
  }

  private children(keyed: boolean, depth: number): JsonNode[] | undefined {
    const closer = keyed ? '}' : ']'
    const children: JsonNode[] = []
    this.at++
    if (this.take(closer)) return children
    do {
      const child = this.member(keyed, depth + 1)
      if (!child) return undefined
      children.push(child)
    } while (this.take(','))
    return this.take(closer) ? children : undefined
  }

  private string(): boolean {
    if (this.text[this.at] !== '"') return false
    for (let at = this.at + 1; at < this.text.length; at++) {
      const code = this.text.charCodeAt(at)
      if (code === 0x0a) break
      if (code === 0x5c) at++
      else if (code === 0x22) {
        this.at = at + 1
        return true
      }
    }
    return false
  }

  private scalar(): boolean {
    SCALAR.lastIndex = this.at
    if (!SCALAR.test(this.text)) return false
    this.at = SCALAR.lastIndex
    return true
  }

  private take(char: string): boolean {
    if (this.text[this.skipSpace()] !== char) return false
    this.at++
    return true
  }

  private skipSpace(): number {
    while (this.at < this.text.length && this.text.charCodeAt(this.at) <= 0x20) this.at++
    return this.at
  }
}
