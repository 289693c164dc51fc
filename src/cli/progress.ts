import { BAR_COLUMNS, bar } from '../base/columns.js'
import { megabytes } from '../base/text.js'

const REDRAW_MS = 100
const CLEAR_LINE = '\r\x1b[K'

/** Runs `work` under a progress bar on stderr, if that is a terminal. An interrupt exits, so that `exit` handlers tidy up. */
export async function withProgress<T>(
  work: (onProgress: (bytes: number, total: number) => void) => Promise<T>,
): Promise<T> {
  const shows = process.stderr.isTTY && process.env.TERM !== 'dumb'
  let drawnAt = 0
  function draw(bytes: number, total: number): void {
    if (!shows || Date.now() - drawnAt < REDRAW_MS) return
    drawnAt = Date.now()
    const filled = bar(Math.min(bytes, total), total).padEnd(BAR_COLUMNS, '·')
    process.stderr.write(`${CLEAR_LINE}${filled} ${megabytes(bytes)} of ${megabytes(total)}`)
  }
  const clear = (): unknown => drawnAt && process.stderr.write(CLEAR_LINE)
  const interrupt = (signal: NodeJS.Signals): never => {
    clear()
    process.exit(signal === 'SIGINT' ? 130 : 143)
  }
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt)
  try {
    return await work(draw)
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt)
    clear()
  }
}
