import { styleText } from 'node:util'

const WIDTH = Math.min(Math.max(process.stdout.columns ?? 120, 60), 180)
const COLUMN = Math.floor((WIDTH - 3) / 2)
const EXCERPT_LINES = 9

export type Style = 'bold' | 'dim' | 'green' | 'red'
export interface Cell {
  text: string
  style?: Style
}

export function styled({ text, style }: Cell): string {
  return style && process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text
}

function padded({ text, style }: Cell = { text: '' }): string {
  const flat = text.replace(/\s/g, ' ')
  return styled({ text: flat.length > COLUMN ? `${flat.slice(0, COLUMN - 1)}…` : flat.padEnd(COLUMN), style })
}

export function heading(title: string): string {
  return `\n${styled({ text: title, style: 'bold' })}\n${'─'.repeat(COLUMN + 1)}┬${'─'.repeat(COLUMN + 1)}`
}

export function sideBySide(left: Cell[], right: Cell[]): string {
  const rows = Array.from(
    { length: Math.max(left.length, right.length) },
    (_, row) => `${padded(left[row])} │ ${padded(right[row])}`,
  )
  return rows.map((row) => row.trimEnd()).join('\n')
}

/** A few lines of `text`: its start, its end, and the first line that `highlight` matches. */
export function excerpt(text: string, highlight?: RegExp): Cell[] {
  const lines = text.trimEnd().split('\n')
  const marked = lines.findIndex((line) => highlight?.test(line))
  const cells: Cell[] = []
  let hidden = 0
  for (const [index, line] of lines.entries()) {
    if (lines.length > EXCERPT_LINES && index >= 3 && index < lines.length - 3 && index !== marked) hidden++
    else {
      if (hidden > 0) cells.push({ text: `⋮ ${hidden} more ${hidden === 1 ? 'line' : 'lines'} received`, style: 'dim' })
      hidden = 0
      cells.push({ text: line, style: index === marked ? 'green' : undefined })
    }
  }
  return cells
}
