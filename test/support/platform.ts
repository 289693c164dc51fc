export const ON_WINDOWS = process.platform === 'win32'

/** `text` with Windows' separators, plain or escaped for JSON, written as Winnow writes them. */
export const withSlashes = (text: string) => (ON_WINDOWS ? text.replace(/\\\\?/g, '/') : text)
