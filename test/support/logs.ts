export const LOG_ERROR = 'ERROR payment-worker: ledger row 48213 violates constraint fk_account'

/** A service log of about `bytes`, with `error` a third of the way in. */
export function serviceLog(bytes: number, error = LOG_ERROR) {
  const lines = Array.from({ length: Math.ceil(bytes / 70) }, (_, n) => {
    const time = new Date(Date.UTC(2026, 0, 1) + n * 1000).toISOString()
    return `${time} INFO handled request id=${100000 + n} in ${(n * 7) % 40}ms é`
  })
  lines.splice(Math.floor(lines.length / 3), 0, error)
  return `${lines.join('\n')}\n`
}

export function recallId(text: string) {
  return [...text.matchAll(/recall ([0-9a-f]{16})/g)].at(-1)?.[1]
}
