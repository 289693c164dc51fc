// The wording that messages in every layer share.

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** As in `1 file` and `12400 files`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`
}

export function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MB`
}
