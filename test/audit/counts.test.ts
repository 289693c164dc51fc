// Each request counts once, whatever its host repeats. scripts/check-audit.ts checks the same on the real hosts.
import { copyFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import sqlite from 'node-sqlite3-wasm'
import { describe, expect, it } from 'vitest'
import { storedFrame } from '../../src/base/zstd-frames.js'
import { winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'
import { at, auditFiles, claudeLines, codexLines, countsOf, jsonl, START } from '../support/transcripts.js'

const counts = async (files, options) => countsOf(await auditFiles(files, options))

describe('Claude Code', () => {
  const [main, fork] = [claudeLines('a'), claudeLines('b')]
  const agent = claudeLines('a', { isSidechain: true, agentId: 'x' })

  it('keeps the largest usage of a message, across its lines and the copies in forks', async () => {
    const files = {
      '1.jsonl': jsonl(
        fork.reply('m1', [0, 0, 0, 0]),
        fork.reply('m2', [1, 110, 20, 2]),
        fork.reply('m3', [2, 131, 0, 5]),
      ),
      '2.jsonl': jsonl(
        main.user('go'),
        main.reply('m1', [10, 0, 100, 1]),
        main.reply('m1', [10, 0, 100, 30]),
        main.reply('m2', [1, 110, 20, 7]),
      ),
    }
    expect(await counts(files)).toEqual([2, 3, 374, 241, 42])
    expect(await counts({ ...files, 'again.jsonl': files['2.jsonl'].repeat(2) })).toEqual([2, 3, 374, 241, 42])
  })

  it("counts a subagent in its parent's conversation, from its own file, its parent's progress lines, or both", async () => {
    const nested = main.line({
      type: 'progress',
      data: { type: 'agent_progress', agentId: 'x', message: agent.reply('s1', [50, 0, 0, 1]) },
    })
    const own = {
      'a/subagents/agent-x.jsonl': jsonl(agent.reply('s1', [50, 0, 0, 9])),
      'a/subagents/agent-x.meta.json': '{}',
    }
    const parent = { 'a.jsonl': jsonl(main.reply('m1', [100, 0, 0, 1]), nested) }
    expect(await counts(parent)).toEqual([1, 2, 150, 0, 2])
    const both = await auditFiles({ ...parent, ...own })
    expect([countsOf(both), both.files.problems]).toEqual([[1, 2, 150, 0, 10], []])
  })

  it('counts summaries and the advisor, and not a reply that the host made up', async () => {
    const came = { usage: main.usageOf([5, 100, 0, 40]) }
    const iterations = [
      { type: 'message', ...main.usageOf([100, 0, 0, 1]) },
      { type: 'advisor_message', ...main.usageOf([300, 0, 0, 8]) },
    ]
    const report = await auditFiles({
      'a.jsonl': jsonl(
        { type: 'summary', leafUuid: 'u' },
        main.reply('m1', [100, 0, 0, 1], { more: { iterations } }),
        main.reply('error', [0, 0, 0, 0]),
      ),
      'a/subagents/model-calls/calls.jsonl.record': jsonl(
        agent.line({ type: 'attachment', attachment: { type: 'model_call', came } }),
      ),
    })
    expect([countsOf(report), report.aside.requests]).toEqual([[1, 3, 505, 100, 49], 2])
  })
})

describe('Codex', () => {
  const { meta, count, record } = codexLines
  const [first, second, both] = [
    [100, 0, 10],
    [150, 100, 20],
    [250, 100, 30],
  ]
  const history = (minutes) => [
    count(null),
    count(first, first, minutes),
    count(first, first, minutes),
    count(both, second, minutes),
  ]

  it.each([
    ['repeats and empty events', history(0), [1, 2, 250, 100, 30]],
    ['an estimate after a compaction', [history(0), count(both, [0, 0, 0])], [1, 2, 250, 100, 30]],
    ['totals alone', [count(first), count(both), count(both)], [1, 2, 250, 100, 30]],
    ['totals that start again on resume', [history(0), count([180, 0, 5], [180, 0, 5])], [1, 3, 430, 100, 35]],
    [
      'records beside their events',
      [record('r1', first), count(first, first), record('r1', first), record('summary', second), count(first, first)],
      [1, 2, 250, 100, 30],
    ],
    [
      'an upgrade between two requests',
      [count(first, first), record('r2', second), count(both, second)],
      [1, 2, 250, 100, 30],
    ],
  ])('reads %s', async (_, lines, expected) => {
    expect(await counts({ 'rollout.jsonl': jsonl(meta('a'), lines) })).toEqual(expected)
  })

  it('counts the history that forks and subagents copy once, and equal counts of strangers twice', async () => {
    const spawned = { forked_from_id: 'b', source: { subagent: { thread_spawn: { parent_thread_id: 'b' } } } }
    const third = count([450, 250, 31], [200, 150, 1], 6)
    expect(
      await counts({
        'rollout-2026-03-02T10-09-00-c.jsonl': jsonl(
          meta('c', spawned, 9),
          meta('b', { forked_from_id: 'a' }),
          meta('a'),
          history(9),
          third,
          count([750, 250, 33], [300, 0, 2], 10),
        ),
        'rollout-2026-03-02T10-05-00-b.jsonl': jsonl(meta('b', { forked_from_id: 'a' }, 5), history(5), third),
        'rollout-2026-03-02T10-00-00-a.jsonl': jsonl(meta('a'), history(0)),
        'stranger.jsonl': jsonl(meta('z'), count(first, first)),
      }),
    ).toEqual([3, 5, 850, 250, 43])
  })

  it('counts the copy in a subagent that names only its spawner once, and the equal work of two subagents twice', async () => {
    const spawned = { source: { subagent: { thread_spawn: { parent_thread_id: 'a' } } } }
    const child = (id) => jsonl(meta(id, spawned, 5), history(0), count([450, 250, 31], [200, 150, 1], 6))
    const children = { '2.jsonl': child('b'), '3.jsonl': child('c') }
    const recorded = [record('r1', first), count(first, first), record('r2', second), count(both, second)]
    for (const lines of [history(0), recorded, []]) {
      expect(await counts({ '1.jsonl': jsonl(meta('a'), lines), ...children })).toEqual([1, 4, 650, 400, 32])
    }
  })

  it("does not date a fork's copy of the history by the fork", async () => {
    const time = START.toString(16).padStart(12, '0')
    const parent = `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-000000000000`
    const lines = jsonl(
      meta('b', { forked_from_id: parent }, 5000),
      history(5000),
      count([450, 250, 31], [200, 150, 1], 5001),
    )
    expect(await counts({ 'fork.jsonl': lines }, { since: Date.parse(at(4000)) })).toEqual([1, 1, 200, 150, 1])
  })
})

it('reads Pi, with a fork and a compaction', async () => {
  const usage = { input: 10, cacheRead: 100, cacheWrite: 5, output: 3 }
  const reply = (id) => ({ type: 'message', id, timestamp: at(), message: { role: 'assistant', content: [], usage } })
  const header = (id) => ({ type: 'session', version: 3, id, timestamp: at(), cwd: '/work/shop' })
  const files = {
    'a.jsonl': jsonl(header('a'), reply('1'), {
      type: 'compaction',
      id: '2',
      timestamp: at(),
      summary: 'So far.',
      usage,
    }),
    'b.jsonl': jsonl(header('b'), reply('1'), reply('3')),
  }
  expect(await counts(files)).toEqual([2, 3, 345, 300, 9])
})

it('reads Gemini CLI, as lines and as the one document of older versions', async () => {
  const tokens = { input: 100, cached: 60, output: 5, thoughts: 2 }
  const reply = (id, more = { tokens }) => ({ id, type: 'gemini', timestamp: at(), content: '', ...more })
  const header = (sessionId) => ({ sessionId, projectHash: 'h' })
  const files = {
    'chats/new.jsonl': jsonl(header('a'), reply('1', {}), reply('1'), { $set: { lastUpdated: at() } }, reply('1')),
    'chats/a/agent.jsonl': jsonl(header('x'), reply('2')),
    'chats/old.json': JSON.stringify({ ...header('b'), messages: [reply('3'), reply('4')] }, null, 2),
  }
  expect(await counts(files)).toEqual([2, 4, 400, 240, 28])
})

describe('DSH', () => {
  const usage = { inputTokens: 10, cacheReadTokens: 90, outputTokens: 4 }
  const reply = (id) => ({
    type: 'assistant/message',
    seq: 1,
    time: START,
    data: { usage, message: { id, content: [] } },
  })
  const header = (id, more) => ({ type: 'session', id, createdAt: START, ...more })
  const log = (...lines) => Buffer.concat(lines.map((line) => storedFrame(Buffer.from(jsonl(line)))))

  it('reads every frame, a fork, a subagent and only the newest version of a log', async () => {
    const report = await auditFiles({
      'a/session.jsonl.zstd': log(header('a'), reply('before the migration')),
      'a/session.v4.jsonl.zstd': log(header('a'), reply('1'), reply('2')),
      'b/session.v4.jsonl.zstd': log(
        header('b', { parentSession: 'a' }),
        reply('1'),
        reply('3'),
        reply('torn'),
      ).subarray(0, -9),
      'c/session.v4.jsonl.zstd': log(header('c', { parentSession: 'a', origin: 'subagent' }), reply('4')),
    })
    expect(countsOf(report)).toEqual([2, 4, 400, 360, 16])
    expect(report.files.problems).toMatchObject([{ kind: 'half-written' }])
  })

  it('reads a log that the real host wrote', async () => {
    const report = await auditFiles(fileURLToPath(new URL('../data/dsh-logs/--usr--', import.meta.url)))
    expect(report).toMatchObject({ conversations: 1, hosts: { dsh: { listsTools: true } }, files: { problems: [] } })
  })
})

it("reads OpenCode's database with its write-ahead log, from the bundle, and leaves both as they are", async () => {
  const [live, folder] = [join(tempDir(), 'live.db'), tempDir()]
  const database = new sqlite.Database(live)
  database.exec(`pragma locking_mode = exclusive; pragma journal_mode = wal;
    create table session (id, parent_id, directory, time_created); create table message (id, session_id, time_created, data);
    create table part (id, message_id, data);
    insert into session values ('a', null, '/w', 1), ('child', 'a', '/w', 2), ('fork', null, '/w', 3)`)
  const tokens = { total: 117, input: 10, output: 5, reasoning: 2, cache: { read: 100, write: 0 } }
  for (const [id, [session, time]] of [
    ['a', 1],
    ['child', 2],
    ['fork', 1],
    ['fork', 3],
  ].entries()) {
    const data = JSON.stringify({ role: 'assistant', tokens, time: { created: START + time } })
    database.run('insert into message values (?, ?, ?, ?)', [String(id), session, time, data])
  }
  database.run("insert into part values ('p', '0', '{broken')")
  for (const suffix of ['', '-wal']) copyFileSync(live + suffix, join(folder, `opencode.db${suffix}`))
  database.close()
  const contents = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')])
  const before = contents()

  const report = JSON.parse((await winnow(['audit', folder, '--json'])).stdout)
  expect(countsOf(report)).toEqual([2, 3, 330, 300, 21])
  expect(report.files.problems).toMatchObject([{ kind: 'damaged', detail: '1 row could not be read' }])
  expect(contents()).toEqual(before)
})

describe('files', () => {
  const { user, reply } = claudeLines('a')
  const clean = jsonl(user('größer 世界'), reply('m1', [100, 0, 0, 1]), reply('m2', [10, 100, 0, 2]))

  it.each([
    ['a byte order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
    ['blank lines and no last line break', `\n${clean.replaceAll('\n', '\n\n').trim()}`],
    ['gzip', gzipSync(clean)],
    ['a line longer than a read', jsonl(user('世'.repeat(100_000))) + clean],
  ])('with %s count like a clean one, under any name', async (_, content) => {
    const report = await auditFiles({ 'saved.txt': content })
    expect([countsOf(report), report.files.problems]).toEqual([[1, 2, 210, 100, 3], []])
  })

  it('that are damaged, half-written or unknown are named, and what can be read of them counts', async () => {
    const strange = jsonl(reply('m5', ['many', -5, null, 1.5]), { type: 'assistant', sessionId: 'a' }, null)
    const report = await auditFiles({
      'cut.jsonl': clean + JSON.stringify(reply('m3', [1, 1, 1, 1])).slice(0, 90),
      'damaged.jsonl': `\0\0garbage\n${strange}${jsonl(reply('m4', [7, 0, 0, 1]))}`,
      'empty.jsonl': '',
      'picture.png': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff]),
      'other.jsonl': jsonl({ level: 'info' }),
      'torn.db': `SQLite format 3\0${'x'.repeat(200)}`,
    })
    expect(countsOf(report)).toEqual([1, 3, 217, 100, 4])
    expect(
      Object.fromEntries(report.files.problems.map(({ path, kind }) => [path.replace(/.*[\\/]/, ''), kind])),
    ).toEqual({
      'cut.jsonl': 'half-written',
      'damaged.jsonl': 'damaged',
      'empty.jsonl': 'half-written',
      'picture.png': 'unknown',
      'other.jsonl': 'unknown',
      'torn.db': 'damaged',
    })
  })
})
