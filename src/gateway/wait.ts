/** Resolves when `work` settles, either way, or after `ms`. The work goes on. */
export function waitAtMost(work: Promise<unknown>, ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.max(ms, 0))
    const done = (): void => resolve(clearTimeout(timer))
    work.then(done, done)
  })
}
