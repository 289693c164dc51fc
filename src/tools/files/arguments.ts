// Models send `null` or an empty string for an argument that they mean to leave out, and quote numbers and booleans.

type Args = Record<string, unknown>

const isAbsent = (value: unknown): boolean => value === undefined || value === null || value === ''

export function textArgument(args: Args, name: string): string | undefined {
  const value = args[name]
  if (isAbsent(value)) return undefined
  if (typeof value === 'string' || typeof value === 'number') return String(value)
  throw new Error(`${name} must be a string.`)
}

/** An empty pattern matches everything. */
export function patternArgument(args: Args): string {
  if (args.pattern === undefined || args.pattern === null) throw new Error('pattern is required.')
  return textArgument(args, 'pattern') ?? ''
}

export function flagArgument(args: Args, name: string): boolean {
  const value = args[name]
  if (isAbsent(value) || value === false || value === 'false') return false
  if (value === true || value === 'true') return true
  throw new Error(`${name} must be true or false.`)
}

/** Rounded down, and raised to `least`. */
export function countArgument(args: Args, name: string, fallback: number, least: number): number {
  const value = args[name]
  if (isAbsent(value)) return fallback
  const number = typeof value === 'number' || typeof value === 'string' ? Number(value) : Number.NaN
  if (Number.isNaN(number)) throw new Error(`${name} must be a number.`)
  return Math.max(least, Math.floor(number))
}
