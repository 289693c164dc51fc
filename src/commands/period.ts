const MAX_DAYS = 3660

/** The value of `--days`. */
export function parseDays(text: string): number {
  const days = /^\d+$/.test(text) ? Number(text) : 0
  if (days < 1 || days > MAX_DAYS) throw new Error(`--days takes a whole number from 1 to ${MAX_DAYS}, not "${text}".`)
  return days
}

/** Local midnight, `daysAgo` days before today. */
export function startOfDay(daysAgo: number): Date {
  const now = new Date()
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)
}

export function periodName(days: number): string {
  return days === 1 ? 'Today' : `Last ${days} days`
}
