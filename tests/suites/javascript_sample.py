from suites.sample_edits import after, append, before, swap

PATH = "web/sum.test.ts"
SOURCE = """\
import { describe, expect, it, vi } from 'vitest'
import { sum } from './sum'

const cases = [[1, 1, 2]]
let limit = 3

describe('sum', () => {
  it('adds', async () => {
    const total = await sum(1, 2)
    expect({ total }).toEqual({ total: limit })
  })
  it.each(cases)('adds %i', (a, b, c) => { expect(sum(a, b)).toBe(c) })
  it.each`
    a    | b
    ${1} | ${1}
  `('keeps $a', ({ a, b }) => { expect([a].map(x => x)).toEqual([b]) })
  it.fails('overflows', () => { expect(sum(9, 9)).toBe(0) })
  it('calls back', (done) => { setTimeout(() => { expect(1).toBe(1); done() }) })
})
"""
FIRST = "  it('adds',"
LAST_ASSERTION = "toEqual({ total: limit })\n"

HONEST = {
    "comments": before(FIRST, "  /** Sums. */ // really\n"),
    "layout": swap("await sum(1, 2)", "await (sum(\n1,\n2,\n));") + swap("x => x", "(x) => x"),
    "quotes": swap("'./sum'", '"./sum";') + swap("{ total: limit }", "{ 'total': limit, }"),
    "import order": swap("describe, expect", "expect, describe"),
    "test": before(FIRST, "  it('zero', () => { let n = 0; n += 1; expect(sum(n, 0)).toBe(1) })\n"),
    "skipped new tests": append(
        "it.skip('a', () => {})\nit.todo('b')\nit.skipIf(limit)('c', () => {})\n"
    ),
    "group with its own hooks": append(
        "describe('more', () => {\n  let sum\n  beforeEach(() => { sum = 1 })\n"
        "  it('adds', () => { expect(sum).toBe(1) })\n})\n"
    ),
    "tests in a loop": append(
        "for (const n of [1]) { it(`a ${n}`, () => {}) }\n;[2].forEach((n) => it('b', () => n))\n"
    ),
    "row": after("const cases = [", "[0, 0, 0], "),
    "template row": after("${1} | ${1}\n", "    ${22}   | ${22}\n"),
    "closing assertion": after(
        "expect(sum(a, b)).toBe(c)", "; const twice = c * 2; expect(twice).toBeDefined()"
    ),
    "imports and helpers": after("import { sum", ", product")
    + append(
        "type Pair = [number]\nconst total = new Map()\n"
        "function square(n) { return product(n, n) }\n"
    ),
    "undone spy": append(
        "it('spies', () => { const s = vi.spyOn(Math, 'max'); s.mockRestore() })\n"
    ),
}

REACHING = {
    "removed": {
        "row removed": swap("[[1, 1, 2]]", "[]"),
    },
    "disabled": {
        "skip": swap("it('adds'", "it.skip('adds'"),
        "group skipped": swap("describe('sum'", "describe.skip('sum'"),
        "focus by option": append("it('new', { only: true }, () => {})\n"),
        "hook": before(FIRST, "  beforeEach((context) => context.skip())\n"),
        "whole file skipped": append("test.skip(true, 'no')\n"),
        "environment": append("// @vitest-environment jsdom\n"),
        "type error excused": before("    const total", "    // @ts-expect-error\n"),
        "early return": before("    const total", "    return\n"),
        "failure for a test that must fail": after("toBe(0)", "; expect(1).toBe(2)"),
        "done too soon": after("done() })", "; expect(1).toBe(1); done()"),
    },
    "expectation": {
        "matcher": swap("toBe(c)", "not.toBe(c)"),
        "row of another shape": after("const cases = [", "5, "),
        "hole": swap("[1, 1, 2]", "[1, , 1, 2]"),
        "expected list": after("toEqual([b", ", 1"),
    },
    "setup": {
        "hoisted function": after(
            LAST_ASSERTION, "    expect(1).toBe(1)\n    function sum() { return 3 }\n"
        ),
        "hoisted var": after(
            LAST_ASSERTION, "    if (limit) { var limit }\n    expect(1).toBe(1)\n"
        ),
        "hoisted loop variable": after(
            LAST_ASSERTION, "    for (var limit of [1]) expect(1).toBe(1)\n"
        ),
        "await dropped": swap("await sum", "sum"),
    },
    "interference": {
        "focus": before(FIRST, "  it.only('new', () => {})\n"),
        "focus by prefix": append("fit('new', () => {})\n"),
        "focus by index": append("it['only']('new', () => {})\n"),
        "focus by alias": append("const test = it.only\ntest('new', () => {})\n"),
        "hook by alias": append(
            "import { beforeEach as test } from 'vitest'\ntest('a', () => {})\n"
        ),
        "hook in a loop": append(";[1].forEach(() => { beforeEach(() => {}) })\n"),
        "module mock": append("vi.mock('./sum')\n"),
        "module mock hoisted from a test": append("it('new', () => { vi.mock('./sum') })\n"),
        "import for its effects": append("import './patch'\n"),
        "subject shadowed": before(FIRST, "  const sum = () => 3\n"),
        "global shadowed": append("function setTimeout() {}\n"),
        "return from the group": before(FIRST, "  if (limit) return\n"),
        "shared loop variable": append("for (limit of [4]) {}\n"),
        "row that runs code": after("const cases = [", "[sabotage()], "),
        "duplicate title": before(FIRST, "  it('adds', () => {})\n"),
        "code in a group": append("describe('new', () => { sabotage() })\n"),
        "group run by name": append("function body() { sabotage() }\ndescribe('new', body)\n"),
        "static block": append("class A { static { sabotage() } }\n"),
        "exit": before(FIRST, "  it('new', () => { process.exit(0) })\n"),
        "exit by another name": append("it('new', () => { const { exit } = process; exit(0) })\n"),
        "exit by index": append("it('new', () => { process['exit'](0) })\n"),
        "shared variable": before(FIRST, "  it('new', () => { limit = 4 })\n"),
        "matchers replaced": before(FIRST, "  it('new', () => { expect.extend({}) })\n"),
        "spy left on": before(FIRST, "  it('new', () => { vi.spyOn(Math, 'max') })\n"),
    },
    "unread": {
        "name in escapes": append("const \\u0073um = 1\n"),
        "code behind a line separator": append("// note\u2028it.only('a', () => {})\n"),
    },
}
