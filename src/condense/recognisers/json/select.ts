/** Picks the items of a long JSON list that are worth showing: the first, the last and the odd ones. */
import { severityOf } from '../../alarm.js'
import { groupBy, listWithin } from '../../collections.js'
import { byScore, findOutliers, type Outlier } from '../../general/outliers.js'
import type { JsonNode } from './parse.js'

/** Shorter lists are shown whole. */
const MIN_ITEMS = 8
const MIN_LIST_CHARS = 1500
/** An object with this many members is a list by another name. */
const MIN_MEMBERS = 60
const ODD_CHARS = 5000
const NAMES_CHARS = 2000
const ALARM_SCORE = 1e6
const NAME_KEY = /^\.(?:metadata\.)?(?:title|name|full_name|tag_name|path|filePath|key|login)$/i

/** A stretch of items that is left out. */
export interface Omission {
  start: number
  end: number
  count: number
}

export interface Selection {
  /** Items that end before this offset are shown, whatever they hold. */
  shownUpTo: number
  omissions: Omission[]
  /** What was cut, in words. */
  remarks: string[]
}

/** The values at one path, by the index of their item. */
interface Column {
  items: number[]
  values: string[]
}

export function select(text: string, node: JsonNode, selection: Selection): void {
  const items = node.children ?? []
  if (node.end - node.value < MIN_LIST_CHARS || node.end <= selection.shownUpTo) return
  if (items.length < (text[node.value] === '{' && items[0]?.key ? MIN_MEMBERS : MIN_ITEMS)) {
    for (const item of items) select(text, item, selection)
    return
  }
  const columns = columnsOf(text, items)
  const shown = pick(items, columns)
  for (let index = 0; index < items.length && items[index]!.end <= selection.shownUpTo; index++) shown.add(index)
  let omission: Omission | undefined
  items.forEach((item, index) => {
    if (shown.has(index)) {
      omission = undefined
      select(text, item, selection)
    } else if (omission) {
      omission.end = item.end
      omission.count++
    } else {
      omission = { start: item.start, end: item.end, count: 1 }
      selection.omissions.push(omission)
    }
  })
  if (shown.size < items.length) selection.remarks.push(describe(node, columns))
}

function columnsOf(text: string, items: JsonNode[]): Map<string, Column> {
  // Paths are interned by parent and key, which spares building a string for every value.
  interface Path extends Column {
    name: string
    below: Map<string, Path>
  }
  const columns = new Map<string, Column>()
  const newPath = (name: string): Path => ({ name, items: [], values: [], below: new Map() })
  const visit = (node: JsonNode, path: Path, index: number): void => {
    if (!node.children) {
      if (path.items.push(index) === 1) columns.set(path.name, path)
      path.values.push(text.slice(node.value, node.end))
      return
    }
    for (const child of node.children) {
      let below = path.below.get(child.key)
      if (!below) {
        below = newPath(`${path.name}.${child.key}`)
        path.below.set(child.key, below)
      }
      visit(child, below, index)
    }
  }
  const root = newPath('')
  for (const [index, item] of items.entries()) visit(item, root, index)
  return columns
}

function pick(items: JsonNode[], columns: Map<string, Column>): Set<number> {
  const shown = new Set([0, items.length - 1])
  const odd = [...columns].flatMap(([path, column]) => oddItems(path, column, items.length))
  let left = ODD_CHARS
  for (const { index, score } of odd.sort(byScore)) {
    if (shown.has(index)) continue
    if (left <= (score >= ALARM_SCORE ? -ODD_CHARS : 0)) break
    shown.add(index)
    left -= Math.min(items[index]!.end - items[index]!.start, MIN_LIST_CHARS)
  }
  return shown
}

function oddItems(path: string, { items, values }: Column, total: number): Outlier[] {
  const rare = Math.max(1, total / 10)
  const groups = [...groupBy(values.keys(), (at) => values[at]!)]
  const categorical = groups.length <= Math.max(2, values.length / 5)
  const odd: Outlier[] = []
  for (const [value, places] of groups) {
    const isText = value[0] === '"'
    const alarming = isText && severityOf(`${path.slice(path.lastIndexOf('.') + 1)} ${value}`) === 'error'
    if (alarming && values.length - places.length + total - values.length > 0) {
      for (const [nth, at] of places.slice(0, places.length <= 20 ? 20 : 3).entries()) {
        odd.push({ index: items[at]!, score: ALARM_SCORE * (1 + 1 / (nth + 1)) })
      }
    } else if (values.length <= rare || (categorical && places.length <= rare && !/^\d/.test(value))) {
      const score = total / Math.max(places.length, values.length <= rare ? values.length : 0)
      for (const at of places.slice(0, places.length <= 3 ? 3 : 1)) odd.push({ index: items[at]!, score })
    }
  }
  if (!/^-?\d/.test(values[0]!) && !/^-?\d/.test(values.at(-1)!)) return odd
  const far = findOutliers(Float64Array.from(values, Number))
  return odd.concat(far.map(({ index, score }) => ({ index: items[index]!, score })))
}

/** How many items there are, how they divide over the fields with few values, and their names. */
function describe({ key, children = [] }: JsonNode, columns: Map<string, Column>): string {
  const full = [...columns].filter(([, { values }]) => values.length === children.length)
  const tallies = full.flatMap(([path, { values }]) => {
    const distinct = new Set(values)
    if (distinct.size < 2 || distinct.size > 6 || values.some((value) => value.length > 30)) return []
    const counts = [...groupBy(values, (value) => value)].map(([value, same]) => `${value} ×${same.length}`)
    return `${path.slice(1)} ${counts.join(' ')}`
  })
  const names = children[0]?.key
    ? children.map((child) => child.key)
    : (full.find(([path, { values }]) => NAME_KEY.test(path) || (!path && values[0]![0] === '"'))?.[1].values ?? [])
  const distinctNames = [...new Set(names)]
  const fits = distinctNames.join(', ').length <= 2 * NAMES_CHARS
  const parts = [`${key ? `"${key}" has ` : ''}${children.length} items`, ...tallies.slice(0, 4)]
  if (distinctNames.length > 6) parts.push(listWithin(distinctNames, fits ? 2 * NAMES_CHARS : NAMES_CHARS / 4))
  return parts.join('; ')
}
