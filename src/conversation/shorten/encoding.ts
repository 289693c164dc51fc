// The condenser reads UTF-8. Output in any other encoding is stored as it came, and the summary says what was done.
import { isUtf8 } from 'node:buffer'
import { fromUtf16 } from '../../base/binary.js'
import { contentId } from '../../base/content-id.js'
import { footer, PREFIX } from '../../base/marks.js'

const REPLACED = `${PREFIX} bytes that are not UTF-8 were replaced with \uFFFD; the original has them exact\n`

/** What the condenser is given for an original. */
export function readable(original: Buffer): Buffer {
  return fromUtf16(original) ?? original
}

/** A summary of `read`, made to name its `original` and to own up to replaced bytes. It ends with the footer for `id`. */
export function aboutOriginal(text: string, id: string, read: Buffer, original: Buffer): string {
  const body = text.slice(0, text.lastIndexOf(footer(id)))
  if (read !== original) return `${body}${footer(contentId(original))}\n`
  return body.includes('\uFFFD') && !isUtf8(read) ? `${body}${REPLACED}${footer(id)}\n` : text
}
