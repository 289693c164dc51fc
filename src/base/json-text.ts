// Adds and removes one member of a JSON text, and touches no other byte. Removing what was added gives the old text
// back. jsonc-parser's `modify` cannot promise that: it reformats the neighbouring lines, and drops their comments.
import { createScanner, type Node } from 'jsonc-parser'

const splice = (text: string, start: number, end: number, insert = ''): string =>
  text.slice(0, start) + insert + text.slice(end)

const endOf = (node: Node): number => node.offset + node.length

/** Where the blanks that end at `offset` begin. */
const beforeBlanks = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1
  return /^[ \t]*/.exec(text.slice(lineStart, offset))![0]
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

export function lineEnding(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? '\n'
}

/** Plain ASCII, which is right in any encoding. */
function stringify(value: unknown, unit?: string): string {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value, null, unit).replace(/[\u0080-\uffff]/g, escaped)
}

/** Adds a last member to `container`: a property if there is a `key`, else an element. */
export function appendMember(text: string, container: Node, key: string | undefined, value: unknown): string {
  const close = endOf(container) - 1
  const last = container.children?.at(-1)
  const label = key === undefined ? '' : `${stringify(key)}: `
  const isOneLine = !/[\r\n]/.test(text.slice(container.offset, close))
  const [eol, outer] = [lineEnding(text), indentAt(text, container.offset)]
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const startsLine = last && /[\r\n]/.test(text.slice(container.offset, last.offset))
  const newLine = eol + (startsLine ? indentAt(text, last.offset) : outer + unit)
  const member =
    last && isOneLine ? ` ${label}${stringify(value)}` : `\n${label}${stringify(value, unit)}`.replaceAll('\n', newLine)

  const at = beforeBlanks(text, close)
  if (!last) return splice(text, at, at, isOneLine ? member + eol + outer : member)
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`)
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ',')
}

/** Removes a property or an element, with one comma. Comments around it stay. */
export function removeMember(text: string, member: Node): string {
  const siblings = member.parent!.children!
  const previous = siblings[siblings.indexOf(member) - 1]
  const after = commaAfter(text, member)
  const before = after === undefined && previous ? commaAfter(text, previous) : undefined
  let edited = after === undefined ? text : splice(text, after, after + 1)
  const start = beforeBlanks(text, member.offset)
  // If more follows on its line, that must not move up into a line comment.
  const staysOnLine = /[\r\n]/.test(text.slice(start, member.offset)) && /\/\/[^\r\n]*$/.test(text.slice(0, start))
  const isFollowed = /^[ \t]*[^\s]/.test(edited.slice(endOf(member)))
  edited = splice(edited, staysOnLine && isFollowed ? member.offset : start, endOf(member))
  return before === undefined ? edited : splice(edited, before, before + 1)
}

export function replaceNode(text: string, node: Node, source: string): string {
  return splice(text, node.offset, endOf(node), source)
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return replaceNode(text, node, stringify(value))
}
