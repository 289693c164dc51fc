export function mean(values: readonly (number | boolean)[]): number {
  return values.reduce<number>((sum, value) => sum + Number(value), 0) / (values.length || 1)
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`
export const whole = (value: number): string => Math.round(value).toLocaleString('en')

/** Prints rows as a Markdown table, with their keys as its headings. */
export function printTable(title: string, rows: Record<string, string>[]): void {
  const headings = Object.keys(rows[0] ?? {})
  const lines = [headings, headings.map(() => '---'), ...rows.map(Object.values)]
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`)
}
