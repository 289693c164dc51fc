/**
 * Finds the lines that share a template, with no knowledge of the tool or the language.
 *
 * Lines are split by their first field, each part by its second, and so on. A value that many lines share is a
 * constant of the template. Where a field has few other values, their lines are the odd ones; where it has many, the
 * field is a variable such as a name. So "rare" is always judged among a line's own kind.
 */
import { groupBy } from '../collections.js'
import type { Line } from '../line.js'
import { END, type Grid } from './grid.js'
import { findOutliers, type Oddity } from './outliers.js'

/** Lines that it takes to make a template. */
const MIN_FAMILY = 6
/** The largest share of a group that can be called exceptions to it. */
const ODD_SHARE = 0.12
/** If a field has more frequent values than this, as a route has, their lines are one kind and share one example. */
const MAX_KINDS = 3
/** A family smaller than this may be a few distinct messages behind one logger's prefix. */
const LARGE_FAMILY = 25
/** A number on this share of all lines is usual, however rare in one part of them. */
const USUAL_SHARE = 0.05

export interface Family {
  lines: Line[]
  /** Fields that all its lines share, but for their numbers. */
  constants: number
  /** Those of the constants that are words or marks, and not numbers. */
  words: number
  /** Fields that differ from line to line. */
  variables: number
  /** Equal for families that differ only in such a field, so that they share one example. */
  kind: string
  /** Each line's first variable. */
  names: () => string[]
}

export interface Templates {
  families: Family[]
  /** Lines with a word that the others of their kind lack. They are in no family. */
  odd: Oddity[]
  /** Lines of a family with a number or a file type that stands out. */
  outliers: Oddity[]
  /** Lines like no others. */
  single: Line[]
}

interface Branch {
  rows: number[]
  position: number
  constants: number
  words: number
  variables: number
  namePosition: number
  kind: string
}

export function findTemplates(grid: Grid): Templates {
  return new TemplateFinder(grid).find()
}

/** Whether a family is real, since lines of prose or code may start alike by chance. A template has about as much that is fixed as varies. */
export function isTemplate({ lines, constants, words, variables }: Family): boolean {
  if (variables === 0) return true
  return lines.length < LARGE_FAMILY ? words >= 2 * variables - 1 : words > 0 && constants >= variables
}

class TemplateFinder {
  private readonly lines: Line[]
  private readonly usualValues: Set<number>[] = []
  private readonly leaves: Branch[] = []
  private readonly found: Templates = { families: [], odd: [], outliers: [], single: [] }

  constructor(private readonly grid: Grid) {
    this.lines = grid.lines
  }

  find(): Templates {
    if (this.lines.length < MIN_FAMILY) return { ...this.found, single: this.lines }
    const rows = this.lines.map((_, row) => row)
    this.split({ rows, position: 0, constants: 0, words: 0, variables: 0, namePosition: END, kind: '' })
    for (const siblings of groupBy(this.leaves, (leaf) => leaf.kind).values()) this.compareSiblings(siblings)
    return this.found
  }

  private split(branch: Branch): void {
    const { rows, position } = branch
    const first = this.grid.hash(rows[0]!, position)
    if (rows.every((row) => this.grid.hash(row, position) === first)) {
      this.followConstant(branch, rows, `${branch.kind} ${first}`)
      return
    }
    const groups = [...groupBy(rows, (row) => this.grid.hash(row, position))]
    const common = groups.filter(([, group]) => group.length >= MIN_FAMILY)
    const typical = rows.length / common.length / 4
    for (const [hash, group] of common) {
      const choice = common.length > MAX_KINDS && group.length >= typical
      this.followConstant(branch, group, `${branch.kind} ${choice ? '*' : hash}`)
    }
    const rare = groups.map(([, group]) => group).filter((group) => group.length < MIN_FAMILY)
    if (rare.length > 0) this.followRare(branch, rare)
  }

  private followConstant(branch: Branch, rows: number[], kind: string): void {
    const { position } = branch
    if (this.grid.hash(rows[0]!, position) === END) {
      this.addFamily({ ...branch, rows, kind })
      return
    }
    const letters = this.grid.letters(rows[0]!, position)
    if (letters <= 4) this.noteOutliers(rows, position)
    const words = branch.words + (letters >= 2 || !/\d/.test(this.grid.text(rows[0]!, position)) ? 1 : 0)
    this.split({ ...branch, rows, kind, words, position: position + 1, constants: branch.constants + 1 })
  }

  private followRare(branch: Branch, groups: number[][]): void {
    const rows = groups.flat().sort((a, b) => a - b)
    if (rows.length < MIN_FAMILY || rows.length <= ODD_SHARE * branch.rows.length) {
      for (const group of groups) this.addExceptions(branch, group, groups.length)
      return
    }
    const { position } = branch
    this.noteOddTypes(rows, position)
    const namePosition = branch.namePosition === END ? position : branch.namePosition
    const kind = branch.kind.endsWith('?') ? branch.kind : `${branch.kind} ?`
    this.split({ ...branch, rows, kind, namePosition, position: position + 1, variables: branch.variables + 1 })
  }

  private addExceptions(branch: Branch, rows: number[], rivals: number): void {
    rows.forEach((row, repeat) => {
      const line = this.lines[row]!
      if (branch.constants === 0) this.found.single.push(line)
      else this.found.odd.push({ line, score: branch.rows.length / rivals / (repeat + 1) ** 2 })
    })
  }

  private addFamily(leaf: Branch): void {
    const { rows, constants, words, variables, kind, namePosition } = leaf
    this.leaves.push(leaf)
    const names = (): string[] => (namePosition === END ? [] : rows.map((row) => this.grid.text(row, namePosition)))
    this.found.families.push({ lines: rows.map((row) => this.lines[row]!), constants, words, variables, kind, names })
  }

  /** Finds a whole family whose numbers stand out from its siblings', such as the one route that is always slow. */
  private compareSiblings(siblings: Branch[]): void {
    if (siblings.length < MIN_FAMILY) return
    for (let position = 0; position < siblings[0]!.position; position++) {
      const middles = siblings.map(({ rows }) => {
        const sample = rows.slice(0, 9).map((row) => ({ row, value: this.grid.value(row, position) }))
        return sample.sort((a, b) => a.value - b.value)[sample.length >> 1]!
      })
      for (const { index, score } of findOutliers(Float64Array.from(middles, ({ value }) => value))) {
        this.found.outliers.push({ line: this.lines[middles[index]!.row]!, score })
      }
    }
  }

  private noteOutliers(rows: number[], position: number): void {
    const valueAt = (row: number): number => this.grid.value(row, position)
    if (Number.isNaN(valueAt(rows[0]!)) && Number.isNaN(valueAt(rows[1]!))) return
    const values = new Float64Array(rows.length)
    for (let i = 0; i < rows.length; i++) values[i] = valueAt(rows[i]!)
    for (const { index, score } of findOutliers(values)) {
      if (!this.isUsual(values[index]!, position)) this.found.outliers.push({ line: this.lines[rows[index]!]!, score })
    }
  }

  private isUsual(value: number, position: number): boolean {
    this.usualValues[position] ??= new Set(
      [...groupBy(this.lines.keys(), (row) => this.grid.value(row, position))]
        .filter(([, rows]) => rows.length >= Math.max(LARGE_FAMILY, USUAL_SHARE * this.lines.length))
        .map(([usual]) => usual),
    )
    return this.usualValues[position].has(value)
  }

  /** Finds, among file names that all differ, the few with an extension of their own. */
  private noteOddTypes(rows: number[], position: number): void {
    if (rows.length < 4 * MIN_FAMILY) return
    const types = [...groupBy(rows, (row) => /\.[a-z]\w{0,7}$/i.exec(this.grid.text(row, position))?.[0]).values()]
    const rare = types.filter((group) => group.length <= 2).flat()
    if (rare.length > ODD_SHARE * rows.length) return
    for (const row of rare) this.found.outliers.push({ line: this.lines[row]!, score: rows.length / rare.length })
  }
}

/** The lines of a kind, which is one family or several that share an example. */
export function countOf(kind: Family[]): number {
  return kind.reduce((sum, { lines }) => sum + lines.length, 0)
}
