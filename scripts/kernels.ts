import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'

/** Compiles each AssemblyScript `NAME.as.ts` to `NAME.wasm`. A first line `// asc: FLAGS` adds compiler flags. */
export async function compileKernels(sources: string[], outDir: string, cacheDir: string): Promise<void> {
  for (const source of sources) {
    const text = readFileSync(source, 'utf8')
    const own = /^\/\/ asc: (.+)/.exec(text)?.[1]?.split(' ') ?? []
    const flags = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', ...own]
    const digest = createHash('sha256').update(flags.join(' ')).update(text).digest('hex')
    const cached = join(cacheDir, `${digest.slice(0, 16)}.wasm`)
    if (!existsSync(cached)) {
      mkdirSync(cacheDir, { recursive: true })
      const asc = await import('assemblyscript/asc')
      const { error, stderr } = await asc.main([source, '--outFile', cached, ...flags])
      if (error) throw new Error(`${source} did not compile:\n${stderr}`)
    }
    copyFileSync(cached, join(outDir, `${basename(source, '.as.ts')}.wasm`))
  }
}
